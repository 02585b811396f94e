"""Loads the labelled lookups, each with the tree that it asks about.

A row that quotes others has no `query`, but a `quote` that says where to read it:

    semble:FILE:DIGEST      an annotation of semble's benchmark, which gives the files too
    swe-qa:FILE:LINE        a question of SWE-QA
    swe-bench:INSTANCE      a bug report of SWE-bench Lite; `swe-bench-title` is its first line
"""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from qc.harness.boards.lookups import Lookup, Place
from training.sources import DATA, PINS, Row, SourceError, read_rows
from training.sources.archives import pinned_archives, unpacked
from training.workspace import Workspace, digest

OWN_LOOKUPS = sorted((DATA / "lookups").glob("*.jsonl"))
APPLICATION_LOOKUPS = sorted((DATA / "lookups/applications").glob("*.jsonl"))
MIXED_LOOKUPS = DATA / "mixed_lookups.jsonl"
SEARCHES = DATA / "searches.jsonl"

Labelled = list[tuple[Lookup, Path]]

csv.field_size_limit(1 << 30)


class Quotes:
    """Reads others' questions and annotations from the repositories that published them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._file, self._reports = cache(self._read), cache(self._read_reports)

    def filled(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Yields each row with what it quotes, unless that source is to be left out."""
        for row in rows:
            if "quote" not in row:
                yield row
                continue
            kind, *place = row["quote"].split(":")
            source = kind.removesuffix("-title")
            if PINS[source]["repository"] in self._workspace.without:
                continue
            if kind == "semble":
                yield row | self._annotation(place[0], place[1], row.get("lines"))
            elif kind == "swe-qa":
                line = self._file(source, place[0]).splitlines()[int(place[1]) - 1]
                yield row | {"query": json.loads(line)["question"]}
            else:
                report = self._reports()[place[0]]
                yield row | {"query": report if kind == source else report.splitlines()[0].strip()}

    def _read(self, source: str, file: str = "") -> bytes:
        pin = PINS[source]
        name, commit = pin["repository"], pin.get("commit") or pin["commits"][file]
        try:
            return self._workspace.repositories.read(name, commit, [pin["path"].format(file)])[0]
        except SourceError as error:
            raise SourceError(f"{error}\nTo leave out its rows, give WITHOUT={name}") from None

    def _read_reports(self) -> dict[str, str]:
        table = csv.DictReader(io.StringIO(self._file("swe-bench").decode(), newline=""))
        return {row["instance_id"]: row["problem_statement"] for row in table}

    def _annotation(self, file: str, wanted: str, lines: list[int] | None) -> Row:
        """Finds an annotation by the digest of its query. `lines` are those of its first file."""
        for entry in json.loads(self._file("semble", file)):
            if digest(entry["query"].encode()) == wanted:
                named = (*entry["relevant"], *entry["secondary"])
                first, *others = (it if isinstance(it, str) else it["path"] for it in named)
                places = [{"path": first, "lines": lines}, *({"path": path} for path in others)]
                return {"query": entry["query"], "expected": places}
        raise SourceError(f"semble's annotations of {file} have no query with the digest {wanted}")


def lookup_of(row: Row, tree: Path) -> Lookup:
    """Makes a row's lookup. Others labelled other releases, so files that are gone are dropped."""
    places = tuple(
        Place(it["path"], (it["lines"][0], it["lines"][1]) if it.get("lines") else None)
        for it in row["expected"]
        if (tree / it["path"]).exists()
    )
    if row["expected"] and not places:
        raise SourceError(f"{tree} has none of the files that answer {row['query'][:80]!r}")
    return Lookup(row["query"], places, row.get("corpus") or row["repo"], row["kind"])


def in_archives(workspace: Workspace, *files: Path) -> Labelled:
    """Loads lookups whose `corpus` names a source archive."""
    rows = list(Quotes(workspace).filled(row for file in files for row in read_rows(file)))
    names = dict.fromkeys(row["corpus"] for row in rows)
    trees = {name: unpacked(workspace, pinned_archives()[name]) for name in names}
    return [(lookup_of(row, trees[row["corpus"]]), trees[row["corpus"]]) for row in rows]


def in_repositories(workspace: Workspace, *files: Path) -> Labelled:
    """Loads lookups that name a `repo` and a `commit`."""
    rows = [row for file in files for row in read_rows(file)]
    pins = dict.fromkeys((row["repo"], row["commit"]) for row in rows)
    trees = {name: workspace.tree(name, commit) for name, commit in pins}
    return [(lookup_of(row, trees[row["repo"]]), trees[row["repo"]]) for row in rows]


def search_texts(workspace: Workspace) -> list[str]:
    """Gives the texts of all of semble's searches that qc has pointers to."""
    rows = (*read_rows(SEARCHES), *read_rows(MIXED_LOOKUPS))
    quoted = (it for it in rows if it.get("quote", "").startswith("semble:"))
    return [row["query"] for row in Quotes(workspace).filled(quoted)]


def searches(workspace: Workspace) -> tuple[Labelled, Labelled]:
    """Loads semble's searches twice: asked of the whole tree, and of the folder that it asks."""
    whole, rooted = [], []
    for row in Quotes(workspace).filled(read_rows(SEARCHES)):
        tree = workspace.tree(row["repo"], row["commit"])
        lookup = lookup_of(row, tree)
        paths = (Path(place.path).relative_to(row["root"]).as_posix() for place in lookup.expected)
        whole.append((lookup, tree))
        rooted.append((replace(lookup, expected=tuple(map(Place, paths))), tree / row["root"]))
    return whole, rooted
