"""Finds the symbols or files that a description may mean, for a step that needs one by name."""

from __future__ import annotations

from typing import NamedTuple

from qc.answers.lookups import LOCATE, confidence
from qc.answers.lookups.files import describe_files, rank_files
from qc.answers.lookups.lines import read_files
from qc.answers.lookups.model import LookupModel
from qc.answers.lookups.objections import plain_objection
from qc.answers.lookups.pinpoint import worth_reading
from qc.answers.lookups.symbols import describe_places, rank_places
from qc.answers.question.arguments import Framing, parse_arguments
from qc.answers.question.cues import TEST
from qc.answers.question.topic import FILE, FUNCTION, TYPE, Topic
from qc.answers.relations.hits import probabilities
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import SourceFile, Sources
from qc.answers.retrieve.evidence import SHORTLIST, shortlist
from qc.answers.retrieve.phrases import Phrase
from qc.answers.retrieve.query import plan_query
from qc.index.symbols import CALLABLE_KINDS, TYPE_KINDS, Symbol

_MOST_FILES, _MOST_MEANINGS = 10, 3
_KINDS = {FUNCTION: CALLABLE_KINDS, TYPE: TYPE_KINDS}


class Described(NamedTuple):
    """Is one meaning of a description. `symbol` is None for a file, or for a line outside any."""

    file: SourceFile
    symbol: Symbol | None
    line: int
    chance: float


def describe(
    sources: Sources,
    topic: Topic,
    scope: Scope = EVERYWHERE,
    *,
    tests: bool = False,
    model: LookupModel | None = None,
) -> list[Described]:
    """Lists the likeliest few meanings of the topic's kind, best first.

    A chance is that of this very symbol: its wrapper would have other callers. With `tests`, the
    meanings are tests of the topic, and any of them will do.
    """
    index, model = scope.narrow(sources.index), model or LookupModel.shipped()
    cues = {TEST} if tests else _KINDS.keys() & {topic.kind}
    arguments = parse_arguments(topic.text, Framing(frozenset(cues)))
    query = plan_query(index, arguments)
    coarse, total = shortlist(index, query, SHORTLIST)
    if not coarse:
        return []
    ranked = rank_files(describe_files(index, query, coarse), model.files, _MOST_FILES, LOCATE)
    candidates = worth_reading(ranked, LOCATE)
    readings = read_files(sources, Phrase(index, arguments), query, candidates, model.blocks)
    places = describe_places(query, readings)
    if tests:
        places = [it for it in places if it.is_test]
    elif kinds := _KINDS.get(topic.kind):
        places = [it for it in places if it.symbol and it.symbol.kind in kinds]
    if not (places := rank_places(places, model.symbols)):
        return []
    readings.sort(key=lambda it: it is not places[0].reading)
    chance = confidence.of_file(query, LOCATE, total, readings, places, model.confidence)
    if topic.kind == FILE:
        places = [next(it for it in places if it.reading is reading) for reading in readings]
    else:
        chance *= confidence.of_symbol(query, places, model.lines if tests else model.meanings)
    if objection := plain_objection(query, LOCATE, readings[0]):
        chance = min(chance, objection[0])
    del places[_MOST_MEANINGS:]
    found = []
    for place, share in zip(
        places, probabilities(chance, [it.share for it in places]), strict=True
    ):
        file, symbol = place.reading.file, None if topic.kind == FILE else place.symbol
        if sources.allow(file.path):
            found.append(Described(file, symbol, symbol.line if symbol else place.line, share))
    return found
