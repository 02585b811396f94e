"""Finds candidates from the last excerpt: the definitions that it uses, and what uses it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from qc.answers.question.arguments import whole_stem
from qc.base.formats import segment as f
from qc.briefs.code.candidates import Candidate, Candidates
from qc.briefs.code.draft import Move
from qc.briefs.code.signals import Reading
from qc.briefs.code.sources import Passage, Source
from qc.index.symbols import CALLABLE_KINDS
from qc.index.view import Index

# A definition gains this multiple of the weight of a line that uses it, and more if its name has
# the prompt's terms. A symbol's users share a part of its Δ.
PASSED_ON, PASSED_ON_IF_ASKED, PASSED_BACK, _MOST_PASSED = 0.6, 4.0, 0.1, 0.5
_IF_NAMED = 3
# Less weight than this is not followed into a file that has not been read.
_WORTH_A_FILE = 0.01
_LEAST_DELTA = 0.01
_MOST_DEFINERS, _MOST_USERS, _MOST_FOLLOWED = 3, 8, 12
_USING = 1 << f.CALL | 1 << f.CODE
_CODE = ("source", "header")

_stem_of = lru_cache(maxsize=1 << 14)(whole_stem)


@lru_cache(maxsize=1 << 12)
def _names_in(source: Source, passage: Passage) -> tuple[tuple[str, int], ...]:
    references = source.outline.references_in(passage.start, passage.end)
    return tuple((it.name, it.line) for it in references if it.role != "import")


def _code_files(index: Index, name: str, roles: int, most: int) -> list[int]:
    """Lists the files of code that have a name in one of these roles, unless it is common."""
    files = index.searcher.files_with(_stem_of(name), roles)
    if len(files) > 5 * most:
        return []
    files = [file for file in files if f.FILE_KINDS[index.kind(file)] in _CODE]
    return sorted(files, key=index.path) if len(files) <= most else []


def _credited(
    candidates: Candidates, reading: Reading, section: int, operator: str, origin: str
) -> Candidate:
    """Gives a section's candidate, credited to this move unless it matched the prompt itself."""
    candidate = candidates.candidate(reading, section)
    if candidate.operator == "open" and sum(candidate.weights) < _LEAST_DELTA:
        candidate.operator, candidate.origin = operator, origin
    return candidate


def _definitions(candidates: Candidates, shown: Candidate, move: Move) -> Iterator[Candidate]:
    """Passes weight on to the definitions of the names that the shown lines use."""
    strengths, terms = dict[str, float](), candidates.terms
    for passage in shown.passages:
        if not move.gains.keys().isdisjoint(range(passage.start, passage.end + 1)):
            for name, line in _names_in(shown.source, passage):
                strengths[name] = max(strengths.get(name, 0), move.gains.get(line, 0))
    asked = {name: terms.cover[terms.in_name(name)[0]] for name in strengths}
    weights = {
        name: strengths[name] * (PASSED_ON + PASSED_ON_IF_ASKED * asked[name]) for name in asked
    }
    origin = move.target.partition(" ")[0]
    for name in sorted(weights, key=lambda name: (-weights[name], name))[:_MOST_FOLLOWED]:
        near = [shown.reading] if name in shown.source.defined else [*candidates.readings.values()]
        readings = [reading for reading in near if name in reading.source.defined]
        if not readings and weights[name] >= _WORTH_A_FILE:
            files = _code_files(candidates.index, name, 1 << f.NAME, _MOST_DEFINERS)
            readings = list(filter(None, map(candidates.follow_into, files)))
        found = [(it, at) for it in readings for at in it.source.defined.get(name, ())]
        for reading, section in found if len(found) <= _MOST_DEFINERS else ():
            if (
                candidate := _credited(candidates, reading, section, "follow", origin)
            ) is not shown:
                candidate.add(weights[name] / len(found))
                yield candidate


def _users(candidates: Candidates, shown: Candidate, move: Move) -> Iterator[Candidate]:
    """Passes weight back to the passages that call the shown function, or use the type or value."""
    if not (symbol := shown.symbol) or symbol.kind == "section" or symbol.line not in move.gains:
        return
    name, weight, users = symbol.name, PASSED_BACK * min(move.delta, _MOST_PASSED), []
    weight *= _IF_NAMED if name in candidates.terms.names else 1
    for file in _code_files(candidates.index, name, _USING, _MOST_USERS):
        is_worth_it = weight >= 2 * _WORTH_A_FILE
        if (
            reading := candidates.follow_into(file)
            if is_worth_it
            else candidates.readings.get(file)
        ):
            references = reading.source.outline.references(name)
            lines = [it.line for it in references if it.role not in ("mention", "import")]
            users += [(reading, place) for place in map(reading.source.place, lines) if place]
    operator, users = (
        "callers" if symbol.kind in CALLABLE_KINDS else "uses",
        [*dict.fromkeys(users)],
    )
    for reading, (section, passage) in users if len(users) <= _MOST_USERS else ():
        if (candidate := _credited(candidates, reading, section, operator, name)) is not shown:
            candidate.weights[passage] += weight / len(users)
            yield candidate


def follow(candidates: Candidates, move: Move) -> list[Candidate]:
    """Returns the candidates that gain weight from a move's lines. Some will be new."""
    if not (shown := move.candidate) or move.delta < _LEAST_DELTA:
        return []
    return list(
        dict.fromkeys((*_definitions(candidates, shown, move), *_users(candidates, shown, move)))
    )
