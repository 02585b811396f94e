"""Reads a lookup's best files, picks their lines, and says how likely the first is to be right."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from qc.answers.lookups import LOCATE, confidence
from qc.answers.lookups.files import Candidate
from qc.answers.lookups.lines import Reading, asks_for_a_name, read_files
from qc.answers.lookups.model import LookupModel
from qc.answers.lookups.objections import plain_objection, role_objection
from qc.answers.lookups.symbols import Place, describe_places, file_shares, rank_places
from qc.answers.relations.sources import Sources
from qc.answers.retrieve.phrases import Phrase
from qc.answers.retrieve.query import Query
from qc.index.kinds import TEST
from qc.kernels.models.network import Network

# The confidence needs a runner-up, whatever the limit.
FEWEST_READ = 2
# Of the files that `locate` found, those with less of a chance are listed without being read.
_WORTH_READING = 0.02
_CLEAR_LEAD = 0.6


class Pinpointed(NamedTuple):
    """Holds the files that were read, best first, with their `shares` and their `lines`.

    `places` are their symbols, best first, if the question describes one.
    """

    readings: list[Reading]
    shares: list[float]
    lines: list[list[int]]
    places: list[Place]

    @property
    def is_a_test(self) -> bool:
        return self.places[0].is_test if self.places else self.readings[0].file.kind == TEST


def worth_reading(ranked: Sequence[Candidate], source: str) -> Sequence[Candidate]:
    least = _WORTH_READING if source == LOCATE else 0
    return ranked[: max(sum(it.share >= least for it in ranked), FEWEST_READ)]


def is_description(query: Query, source: str) -> bool:
    return source == LOCATE and not asks_for_a_name(query)


def choose(query: Query, source: str, readings: list[Reading], network: Network) -> Pinpointed:
    """Picks each file's lines. For a description, the files' symbols may change their order."""
    lines = {reading: reading.lines(source) for reading in readings}
    shares = {reading: reading.candidate.share for reading in readings}
    is_described = is_description(query, source)
    undecided = [it for it in readings if is_described or not lines[it]]
    places = rank_places(describe_places(query, undecided), network) if undecided else []
    for place in places:
        lines[place.reading] = lines[place.reading] or [place.line]
    if is_described:
        total = sum(shares.values())
        shares = {reading: share * total for reading, share in file_shares(places).items()}
    ordered = [lines[reading] if reading.text else [] for reading in shares]
    return Pinpointed(list(shares), list(shares.values()), ordered, places if is_described else [])


def pinpoint(
    sources: Sources,
    phrase: Phrase,
    query: Query,
    source: str,
    candidates: Sequence[Candidate],
    model: LookupModel,
) -> Pinpointed | None:
    """Gives None if none of the files can be read any more."""
    readings = read_files(sources, phrase, query, candidates, model.blocks)
    return choose(query, source, readings, model.symbols) if readings else None


def judge(
    query: Query, source: str, total: int, found: Pinpointed, model: LookupModel
) -> tuple[float, str]:
    """Gives the chance that the first line is right, and the likeliest reason why not."""
    first = found.readings[0]
    chance = confidence.of_file(
        query, source, total, found.readings, found.places, model.confidence
    )
    doubt = "no one place bears out all of the question"
    if found.shares[0] < _CLEAR_LEAD:
        doubt = "several files fit about equally well"
    if found.places and found.lines[0] == [found.places[0].line]:
        within = confidence.of_symbol(query, found.places, model.lines)
        doubt = f"several places in {first.file} fit" if within < chance else doubt
        chance *= within
    objections = (
        plain_objection(query, source, first),
        role_objection(query, source, first.file, found.lines[0]),
    )
    for ceiling, reason in filter(None, objections):
        chance, doubt = min(chance, ceiling), reason
    return chance, doubt
