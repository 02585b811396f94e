"""Finds the symbols or files that a description may mean, for a step that needs one by name."""

from __future__ import annotations

from typing import NamedTuple

from qc.answers.lookups import LOCATE, confidence
from qc.answers.lookups.files import describe_files, rank_files
from qc.answers.lookups.lines import read_files
from qc.answers.lookups.model import LookupModel
from qc.answers.question.arguments import parse_arguments
from qc.answers.question.cues import TEST
from qc.answers.question.topic import Topic
from qc.answers.relations.hits import probabilities
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import SourceFile, Sources
from qc.answers.retrieve.evidence import shortlist
from qc.answers.retrieve.phrases import Phrase
from qc.answers.retrieve.query import plan_query
from qc.index.symbols import Symbol

_SHORTLIST, _MOST = 40, 3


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
    """Lists the likeliest few meanings, best first. With `tests`, they are tests of the topic."""
    index, model = scope.narrow(sources.index), model or LookupModel.shipped()
    arguments = parse_arguments(topic.text)._replace(cues=frozenset([TEST] * tests))
    query = plan_query(index, arguments)
    coarse, total = shortlist(index, query, _SHORTLIST)
    if not coarse:
        return []
    ranked = rank_files(describe_files(index, query, coarse), model.files, _MOST, LOCATE)
    if not (readings := read_files(Phrase(index, arguments), query, ranked, model.blocks)):
        return []
    chance, _ = confidence.judge(query, LOCATE, total, readings, model.confidence)
    found = []
    chances = probabilities(chance, [reading.candidate.share for reading in readings])
    for reading, share in zip(readings, chances, strict=True):
        file, (line, *_) = sources.file(index, reading.candidate.file), reading.lines(LOCATE) or [1]
        symbol = None if topic.kind == "file" else file.outline.enclosing(line)
        if sources.allow(file.path):
            found.append(Described(file, symbol, symbol.line if symbol else line, share))
    return found
