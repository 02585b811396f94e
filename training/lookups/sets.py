"""Loads sets of labelled lookups, each with the repository that it asks about."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from qc.answers.repository import Repository
from qc.harness.boards.lookups import Lookup, Place, read_lookups

OWN_LOOKUPS = Path(__file__).parents[1] / "data" / "lookups"

_repository = cache(Repository)


@dataclass(frozen=True)
class LabelledSet:
    """Holds lookups that are scored together. `weight` is how much each counts in a fit."""

    name: str
    rows: Sequence[tuple[Lookup, Repository]]
    weight: float = 1.0


def load_set(name: str, files: Iterable[Path], corpora: Path, weight: float = 1.0) -> LabelledSet:
    lookups = [lookup for file in sorted(files) for lookup in read_lookups(file)]
    rows = [(lookup, _repository(corpora / lookup.corpus)) for lookup in lookups]
    return LabelledSet(name, rows, weight)


def _asked_in(folder: str, row: dict[str, Any], trees: Path) -> tuple[Lookup, Repository]:
    paths = (Path(place["path"]).relative_to(folder).as_posix() for place in row["expected"])
    lookup = Lookup(row["query"], tuple(map(Place, paths)), row["repo"], row["kind"])
    return lookup, _repository(trees / row["repo"] / folder)


def load_searches(file: Path, trees: Path) -> tuple[LabelledSet, LabelledSet]:
    """Loads a polyglot file's `search` rows: asked of the whole tree, and of each row's `root`."""
    rows = [
        row for row in map(json.loads, file.read_bytes().splitlines()) if row["kind"] == "search"
    ]
    # Each question is asked twice, so each time counts for less.
    return (
        LabelledSet("search", [_asked_in("", row, trees) for row in rows], 0.7),
        LabelledSet(
            "search in its root", [_asked_in(row["root"], row, trees) for row in rows], 0.5
        ),
    )
