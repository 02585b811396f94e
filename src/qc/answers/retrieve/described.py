"""Finds the files that an intent describes by their paths: "the admin login template"."""

from __future__ import annotations

from qc.answers.question.synonyms import synonyms_of
from qc.answers.retrieve.evidence import shortlist
from qc.answers.retrieve.named import files_named
from qc.answers.retrieve.query import Query
from qc.base.english.chunks import PATH
from qc.base.formats import segment as f
from qc.index.view import Index

_FILES_TRIED = 200
_SEPARATORS = b"_-. "
# These words match any file of the listed kinds, even if its path lacks them.
_KIND_WORDS = {
    "config": ("config",), "configuration": ("config",), "script": ("script", "source"),
    "template": ("markup",), "changelog": ("changelog",), "translation": ("translation",),
}  # fmt: skip
_KIND_WEIGHTS = {"test": 0.6, "data": 0.5, "example": 0.8, "doc": 0.8, "header": 0.9}


def _fit(path: bytes, kind: str, wanted: list[tuple[str, list[bytes]]], spare: int) -> float:
    """Scores how much of a file's name the words cover.

    The score is 0 if the path lacks more than `spare` of the words.
    """
    path = path.lower()
    name = path.rpartition(b"/")[2]
    name = (name.rpartition(b".")[0] or name).translate(None, _SEPARATORS)
    joined, spelled, unaccounted = path.translate(None, _SEPARATORS), 0, 0
    for word, spellings in wanted:
        is_there = any(form in joined for form in spellings) or kind in _KIND_WORDS.get(word, ())
        unaccounted += not is_there
        spelled += max(len(form) for form in (b"", *spellings) if form in name)
    if unaccounted > spare:
        return 0.0
    share = min(spelled / max(len(name), 1), 1)
    return (0.5 + share) / (1 + unaccounted + 0.1 * path.count(b"/"))


def files_described(index: Index, query: Query) -> dict[int, float]:
    """Scores the files whose paths have every word, or half of them if a path was typed too."""
    given = query.arguments
    wanted = [
        (word := term.word.lower(), [word.encode(), term.stem, *synonyms_of(term.stem)])
        for term in query.terms
        if term.weight >= 1 and term.type != PATH
    ]
    if given.paths:
        files = [file for file, share in files_named(index, given.paths[0]).items() if share == 1]
    else:
        files = list(shortlist(index, query, _FILES_TRIED)[0]) if wanted else []
    spare, fits = len(wanted) // 2 if given.paths else 0, {}
    for file in files:
        kind = f.FILE_KINDS[index.kind(file)]
        if fit := _fit(index.raw_path(file), kind, wanted, spare):
            fits[file] = fit * (1.0 if kind in given.cues else _KIND_WEIGHTS.get(kind, 1.0))
    return fits
