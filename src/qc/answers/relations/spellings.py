"""Finds the symbols that are spelled nearly as a name is."""

from __future__ import annotations

from collections.abc import Iterator

from qc.answers.question.arguments import stems_of, whole_stem
from qc.answers.question.names import Name, fold
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import NAMING, Scan, SourceFile, Sources
from qc.index.symbols import Symbol

# The chance that it is the symbol meant: in another case or with other marks, and after a slip.
_RESPELLED, _MISTYPED = 0.9, 0.8
_SHORTEST_MISTYPED = 6
_LEAST_LIKENESS = 0.88


def _readable(sources: Sources, scan: Scan, files: list[SourceFile]) -> Iterator[SourceFile]:
    """Passes over refused files in silence, or a guess at a name in one would be confirmed."""
    return scan.having("", (it for it in files if sources.allow(it.path)))


def _mistyped(
    sources: Sources, word: str, scope: Scope, scan: Scan
) -> Iterator[tuple[SourceFile, Symbol]]:
    from difflib import SequenceMatcher

    term = whole_stem(word)
    # One of the parts is likely to be right, and leads a search by command to the file.
    parts = [part.decode(errors="ignore") for terms in stems_of(word) for part in terms[:-1]]
    for index in dict.fromkeys(map(sources.index_for, parts or [word[:3]])):
        similar = index.searcher.similar_terms(term, 2)
        numbers = {file for other in similar for file in index.searcher.files_with(other, NAMING)}
        for file in _readable(sources, scan, sources.ranked(index, numbers, scope)):
            for symbol in file.outline.symbols:
                if abs(len(symbol.name) - len(word)) > len(parts) + 1:
                    continue
                likeness = SequenceMatcher(None, fold(word), fold(symbol.name))
                if likeness.quick_ratio() >= _LEAST_LIKENESS <= likeness.ratio():
                    yield file, symbol


def near_spellings(
    sources: Sources, name: Name, scope: Scope, scan: Scan
) -> list[tuple[SourceFile, Symbol, float]]:
    """Lists them with their chances. A slip is considered only for a name that is nowhere."""
    word, folded = name.name, fold(name.name)
    respelled = [
        (file, symbol, _RESPELLED)
        for file in _readable(sources, scan, sources.proposed(word, scope, NAMING))
        for symbol in file.outline.symbols
        if symbol.name != word and fold(symbol.name) == folded
    ]
    could_slip = name.is_code and len(folded) >= _SHORTEST_MISTYPED and folded.isalpha()
    if (
        respelled
        or not could_slip
        or any(it.has(word) for it in sources.proposed(word, EVERYWHERE))
    ):
        return respelled
    return [(*found, _MISTYPED) for found in _mistyped(sources, word, scope, scan)]
