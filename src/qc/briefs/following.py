"""Opens new moves from what the last one showed: the names that it uses, and what uses it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from qc.briefs.draft import Move
from qc.briefs.needs import Need, Needs
from qc.briefs.signals import Reading
from qc.briefs.sources import Passage, Source
from qc.formats import segment as f
from qc.index.view import Index
from qc.intent.arguments import whole_stem
from qc.symbols import CALLABLE_KINDS

# A move that covers less than this is not followed into a file that has not been read.
_WORTH_A_FILE = 0.04
_LEAST_DELTA = 0.01
_MOST_DEFINERS, _MOST_USERS, _MOST_FOLLOWED = 3, 8, 12
_USING = 1 << f.CALL | 1 << f.CODE
_CODE = ("source", "header")

_stem_of = lru_cache(maxsize=1 << 14)(whole_stem)


@lru_cache(maxsize=1 << 12)
def _names_in(source: Source, passage: Passage) -> frozenset[str]:
    references = source.outline.references_in(passage.start, passage.end)
    return frozenset(it.name for it in references if it.role != "import")


def _code_files(index: Index, name: str, roles: int, most: int) -> list[int]:
    """Lists the files of code that have a name in one of these roles, unless it is common."""
    files = index.searcher.files_with(_stem_of(name), roles)
    if len(files) > 5 * most:
        return []
    files = [file for file in files if f.FILE_KINDS[index.kind(file)] in _CODE]
    return sorted(files, key=index.path) if len(files) <= most else []


def _need(needs: Needs, reading: Reading, section: int, operator: str, origin: str) -> Need:
    is_new = (reading.file.file, section) not in needs.all
    need = needs.need(reading, section)
    if is_new:
        need.operator, need.origin = operator, origin
    return need


def _definitions(needs: Needs, shown: Need, move: Move) -> Iterator[Need]:
    """Links the definitions of the names that the shown passages use."""
    strengths: dict[str, float] = {}
    for at in move.passages:
        for name in _names_in(shown.source, shown.passages[at]):
            strengths[name] = strengths.get(name, 0) + shown.weights[at]
    wording, origin = needs.wording, move.target.partition(" ")[0]
    asked = {name: wording.cover[wording.terms_of(name)[0]] for name in strengths}
    followed = 0
    for name in sorted(strengths, key=lambda name: (-strengths[name] * (0.1 + asked[name]), name)):
        is_near = name in shown.source.defined
        near = [shown.reading] if is_near else [*needs.readings.values()]
        readings = [reading for reading in near if name in reading.source.defined]
        if not readings and asked[name] and move.delta >= _WORTH_A_FILE:
            files = _code_files(needs.index, name, 1 << f.NAME, _MOST_DEFINERS)
            readings = list(filter(None, map(needs.follow_into, files)))
        found = [(it, at) for it in readings for at in it.source.defined.get(name, ())]
        for reading, section in found if len(found) <= _MOST_DEFINERS else ():
            if (need := _need(needs, reading, section, "follow", origin)) is not shown:
                need.link("is_used_by_shown", min(strengths[name], 1) ** 0.5)
                yield need
        if (followed := followed + bool(found)) == _MOST_FOLLOWED:
            return


def _users(needs: Needs, shown: Need, move: Move) -> Iterator[Need]:
    """Links the passages that call the shown function, or that use the shown type or value."""
    if not (symbol := shown.symbol) or symbol.kind == "section":
        return
    name, strength, users = symbol.name, min(move.delta, 1) ** 0.5, []
    for file in _code_files(needs.index, name, _USING, _MOST_USERS):
        is_worth_it = move.delta >= _WORTH_A_FILE
        if reading := needs.follow_into(file) if is_worth_it else needs.readings.get(file):
            references = reading.source.outline.references(name)
            lines = [it.line for it in references if it.role not in ("mention", "import")]
            users += [(reading, place) for place in map(reading.source.place, lines) if place]
    operator = "callers" if symbol.kind in CALLABLE_KINDS else "uses"
    for reading, (section, passage) in users if len(users) <= _MOST_FOLLOWED else ():
        if (need := _need(needs, reading, section, operator, name)) is not shown:
            need.link("uses_shown", strength / len(users) ** 0.25, [passage])
            need.link("section.uses_shown", strength / len(users) ** 0.25)
            yield need


def follow(needs: Needs, move: Move) -> list[Need]:
    """Weighs again, and returns, the needs that a move's result bears on. Some will be new."""
    if not (shown := move.need) or move.delta < _LEAST_DELTA:
        return []
    linked = list(dict.fromkeys((*_definitions(needs, shown, move), *_users(needs, shown, move))))
    for need in linked:
        needs.weigh(need)
    return linked
