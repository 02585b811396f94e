"""Shortlists the files that match a query, and computes their ranking features."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from math import log2

from qc.answers.question import cues as c
from qc.answers.question.arguments import Arguments
from qc.answers.retrieve.named import all_named, relative_to_root, scope_folder
from qc.answers.retrieve.query import Query
from qc.base.formats import segment as f
from qc.index.view import Index
from qc.kernels.floats import float32s

SHORTLIST = 40

# How likely each kind of file is to be meant when the intent asks for no kind.
_PRIORS = {"source": 1.0, "header": 0.85, "config": 0.8, "script": 0.8, "markup": 0.75, "doc": 0.7}
_OTHER_PRIOR = 0.6
_WANTED_PRIOR = 1.5
_MAX_NAMED = 20
_ANYWHERE = 0xFFFF

FEATURES = (
    *f.FILE_FEATURES,
    "coarse",
    "coarse_share",
    "coarse_rank",
    "named",
    "attached",
    "in_scope",
    "wanted",
    "unwanted",
    "hinted",
    "hidden",
)


@cache
def _columns_of(features: tuple[str, ...]) -> dict[str, int]:
    return {name: column for column, name in enumerate(features)}


class Evidence:
    """A table of float32 with a row for each of `files` and a column for each of `features`."""

    __slots__ = ("_columns", "features", "files", "rows")

    def __init__(self, files: list[int], features: Sequence[str], rows: bytearray) -> None:
        self.files, self.features = files, features
        self._columns = _columns_of(tuple(features))
        self.rows = memoryview(rows).cast("f")

    def column(self, name: str) -> list[float]:
        return self.rows[self._columns[name] :: len(self.features)].tolist()  # type: ignore[return-value]

    def fill(self, name: str, values: Iterable[float]) -> None:
        self.rows[self._columns[name] :: len(self.features)] = float32s(values)


def wanted_kinds(arguments: Arguments) -> frozenset[str]:
    """Lists the kinds of file that the cues ask for. A changelog is a document too."""
    kinds = arguments.cues.intersection(f.FILE_KINDS)
    return kinds | {c.CHANGELOG} if c.DOC in kinds else kinds


def shortlist(
    index: Index, query: Query, keep: int, required: int = 0, roles: int = _ANYWHERE
) -> tuple[dict[int, float], int]:
    """Returns the best `keep` files by a cheap first score, and how many files matched.

    `required` is a bit mask of the terms that a file must have, and `roles` one of the ways in
    which they must occur. If nothing matches in the folder that the question names, the whole tree
    is searched, since "in I/O" only looks like a folder.
    """
    wanted = wanted_kinds(query.arguments)
    priors = [_WANTED_PRIOR if k in wanted else _PRIORS.get(k, _OTHER_PRIOR) for k in f.FILE_KINDS]
    scope = scope_folder(index, query.arguments)
    for folder in dict.fromkeys((scope.encode("utf-8", "replace"), b"")):
        best, total = index.searcher.shortlist(query.request, priors, keep, required, roles, folder)
        if total:
            break
    return dict(best), total


def describe(
    index: Index, query: Query, coarse: dict[int, float], features: Sequence[str] = FEATURES
) -> Evidence:
    """Computes `FEATURES` for the shortlisted files. Any further `features` are left at zero."""
    files, arguments = list(coarse), query.arguments
    spare = len(features) - len(f.FILE_FEATURES)
    evidence = Evidence(files, features, index.searcher.describe(query.request, files, spare))
    best = max(coarse.values(), default=0) or 1.0
    evidence.fill("coarse", coarse.values())
    evidence.fill("coarse_share", [score / best for score in coarse.values()])
    evidence.fill("coarse_rank", [bool(s) / log2(2 + n) for n, s in enumerate(coarse.values())])
    paths = list(map(index.raw_path, files))
    evidence.fill("hidden", [path.startswith(b".") for path in paths])
    for name, named in (("named", arguments.paths), ("attached", arguments.attached)):
        if named:
            sureness = all_named(index, named)
            evidence.fill(name, [sureness.get(file, 0.0) for file in files])
    if folders := [p for p in (*arguments.paths[:_MAX_NAMED], arguments.scope) if p]:
        inside = [
            f"/{relative_to_root(index.root, p).strip('/')}/".encode("utf-8", "replace")
            for p in folders
        ]
        evidence.fill(
            "in_scope", [any(folder in b"/" + path for folder in inside) for path in paths]
        )
    if wanted := wanted_kinds(arguments):
        is_wanted = [f.FILE_KINDS[index.kind(file)] in wanted for file in files]
        if arguments.cues.isdisjoint((c.TEST, c.DOC, c.CHANGELOG)):
            evidence.fill("hinted", is_wanted)
        else:
            evidence.fill("wanted", is_wanted)
            evidence.fill("unwanted", [not flag for flag in is_wanted])
    return evidence


def with_named(index: Index, query: Query, coarse: dict[int, float]) -> dict[int, float]:
    """Appends to the shortlist the files whose paths the question gives."""
    named = all_named(index, query.arguments.paths)
    surest = sorted(named, key=lambda file: (-named[file], index.raw_path(file)))[:_MAX_NAMED]
    return coarse | {file: 0.0 for file in surest if file not in coarse}
