"""Finds the files that a prompt names: by path, in a stack trace, or through a document."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from math import exp

from qc.answers.question.frames import Frame
from qc.answers.retrieve.named import files_named
from qc.answers.retrieve.query import Query
from qc.base.formats.segment import FILE_FEATURES
from qc.index.kinds import DOC
from qc.index.view import Index

_MAX_PATHS, _DOCUMENTS_READ = 24, 3
_PATH = re.compile(rb"(?<![\w@./()\[\]-])[\w@./()\[\]-]{3,200}")
# A file's name that has no extension, and so does not read as a path: ".gitignore", "Makefile".
_BARE_NAME = re.compile(r"(?<![\w./)\]-])(?:\.[a-z][\w-]+|[A-Z][a-z]+file)(?![\w/(-]|\.\w)")
_COVER = FILE_FEATURES.index("anywhere")
# A namesake that lacks a tenth of the prompt's weight is e times less likely to be meant.
_SHARPNESS = 10


def _meant(index: Index, query: Query, path: str) -> dict[int, float]:
    """Scores the files that a path may mean. Of several, those with the other words score most."""
    found = files_named(index, path)
    if len(found) < 2:
        return found
    rows = memoryview(index.searcher.describe(query.request, list(found), 0)).cast("f")
    odds = [exp(_SHARPNESS * cover) for cover in rows[_COVER :: len(FILE_FEATURES)]]
    total = sum(odds)
    return {it: found[it] * (own / total) ** 0.5 for it, own in zip(found, odds, strict=True)}


def named_files(index: Index, query: Query) -> dict[int, float]:
    """Says how surely each file is meant by one of the prompt's paths."""
    sureness: dict[int, float] = {}
    typed = dict.fromkeys((*query.arguments.paths, *_BARE_NAME.findall(query.arguments.text)))
    for path in islice(typed, _MAX_PATHS):
        for file, share in _meant(index, query, path).items():
            sureness[file] = max(sureness.get(file, 0.0), share)
    return sureness


def traced_files(index: Index, query: Query, frames: Iterable[Frame]) -> dict[int, float]:
    """Weighs the tree's files in a stack trace. The first, nearest to the fault, weighs most."""
    weights: dict[int, float] = {}
    paths = dict.fromkeys(frame.path for frame in frames)
    for depth, found in enumerate(filter(None, (_meant(index, query, it) for it in paths))):
        weights = {file: share / (1 + depth) for file, share in found.items()} | weights
    return weights


def cited_files(
    index: Index, named: Mapping[int, float], allowed: Callable[[str], bool]
) -> Counter[int]:
    """Counts the paths that are written in the documents which are surely `named`."""
    sure = (file for file, sureness in named.items() if sureness == 1)
    documents = [file for file in sure if index.kind(file) == DOC and allowed(index.path(file))]
    cited = Counter[int]()
    for document in documents[:_DOCUMENTS_READ]:
        for word, count in Counter(_PATH.findall(index.text(document) or b"")).items():
            file = index.find(word.strip(b"().")) if b"/" in word else None
            if file is not None and file not in named:
                cited[file] += count
    return cited
