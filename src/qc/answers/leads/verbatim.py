"""Computes the features of what a prompt spells out: a name, a file's name, or a run of words."""

from __future__ import annotations

import re
from functools import lru_cache
from heapq import nlargest
from math import log1p, sqrt

from qc.answers.leads.candidates import Candidates
from qc.answers.lookups.layout import layout_of
from qc.answers.question.arguments import whole_stem
from qc.answers.retrieve.evidence import Evidence
from qc.answers.retrieve.phrases import Phrase
from qc.base.formats.segment import IN_FOLDER, NAME

FEATURES = (
    "verbatim.names",
    "verbatim.defines",
    "verbatim.file",
    "verbatim.like_file",
    "verbatim.module",
    "verbatim.folders",
    "verbatim.run",
)
_MOST_NAMES, _MOST_WEIGHT_OF_NAMES = 20, 2
_SHORTEST_MODULE, _LONG_MODULE = 5, 16
_FILES_READ = 6
_IN_TEXT = IN_FOLDER - 1
_WORD = re.compile(r"\w[\w.-]*\w")
_PART, _BEGINNING = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Za-z][a-z\d]{2,}"), 5
_NO_SEPARATORS = str.maketrans("", "", "/_-. ")


def _holders(found: Candidates, roles: int) -> dict[int, float]:
    """Shares one vote for each of the prompt's names among the files that have it in `roles`."""
    votes = dict.fromkeys(found.files.values(), 0.0)
    for symbol in found.query.arguments.symbols[:_MOST_NAMES]:
        for stem in filter(None, map(whole_stem, re.split(r"\W+", symbol)[-2:])):
            files = found.index.searcher.files_with(stem, roles)
            for file in votes.keys() & files:
                votes[file] += 1 / len(files)
    return votes


def _beginnings(text: str) -> set[str]:
    """Gives the first letters of each word, by which "gorelease" finds `.goreleaser.yaml`."""
    return {part[:_BEGINNING].lower() for part in _PART.findall(text)}


@lru_cache(maxsize=1 << 12)
def _name_beginnings(path: str) -> set[str]:
    return _beginnings(path.rpartition("/")[2].lstrip(".").partition(".")[0])


def describe(table: Evidence, found: Candidates) -> None:
    index, arguments = found.index, found.query.arguments
    for name, roles in (("verbatim.names", _IN_TEXT), ("verbatim.defines", 1 << NAME)):
        votes = _holders(found, roles)
        table.fill(name, [sqrt(min(votes[it], _MOST_WEIGHT_OF_NAMES)) for it in table.files])

    paths = list(map(index.path, table.files))
    text, layouts = arguments.text.lower(), list(map(layout_of, paths))
    words, letters = set(_WORD.findall(text)), text.translate(_NO_SEPARATORS)
    stems = (it.name.lstrip(".").partition(".")[0] for it in layouts)
    table.fill("verbatim.file", [stem in words for stem in stems])
    said, parts = _beginnings(arguments.text), map(_name_beginnings, paths)
    table.fill("verbatim.like_file", [len(it & said) / (len(it) or 1) for it in parts])
    table.fill(
        "verbatim.folders", [len(words.intersection(it.folder.split("/"))) for it in layouts]
    )
    lengths = (len(it.module) * (it.module in letters) for it in layouts)
    table.fill(
        "verbatim.module", [min(n / _LONG_MODULE, 1) * (n >= _SHORTEST_MODULE) for n in lengths]
    )

    if arguments.quotes:
        phrase = Phrase(index, arguments)
        closest = nlargest(_FILES_READ, zip(table.column("window"), found.paths, strict=True))
        read = {it for it in (found.files[p] for _, p in closest) if found.allowed(index.path(it))}
        runs = (phrase.read(file)[1].words if file in read else 0 for file in table.files)
        table.fill("verbatim.run", map(log1p, runs))
