"""Ranks the files that a prompt is likely to lead to, each with its chance of being opened."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from math import exp, log, prod
from operator import itemgetter
from typing import NamedTuple

from qc.answers.leads.candidates import Candidates, anything
from qc.answers.leads.memories import Memories
from qc.answers.leads.pairs import WordPair
from qc.answers.leads.signals import FEATURES, describe
from qc.answers.question.arguments import Arguments
from qc.answers.retrieve.contrast import contrast
from qc.answers.retrieve.evidence import Evidence
from qc.answers.retrieve.query import Query
from qc.base.english.context import Context
from qc.base.errors import DamagedCacheError
from qc.base.nearness import nearness
from qc.index.view import Index
from qc.kernels.floats import float32s
from qc.kernels.models.cache import shipped
from qc.kernels.models.matrix import softmax
from qc.kernels.models.network import Floats, Network, load_networks, sigmoid

WEIGHTS = "leads.qcm"
MAX_LISTED = 5
# The ranker's scores only order the files. A second network turns a score into a probability, and
# for that it also sees these features. More of them would mislead in an unseen repository.
_EVIDENCE = ("strength", "is_doc", "words", "any_named", "asks", "seen.count", "context.any")
CHANCE_FEATURES = ("log_share", "listed_share", "asked_before", *_EVIDENCE)
_COLUMN_OF = {name: column for column, name in enumerate(FEATURES)}
_evidence_in = itemgetter(*map(FEATURES.index, _EVIDENCE))
_asked_before = itemgetter(*map(FEATURES.index, ("history.similar", "history.nearest", "terms")))
# A lone match would get all of the softmax, however weak it is. So a short list is padded to the
# usual length with imaginary weak rivals.
_USUAL_CANDIDATES, _ODDS_OF_A_RIVAL = 50, 0.05
# An agent opens the files that it works in. The answer to a question, or the fault in a report, is
# as often where its words are. With no past sessions to go by, a fault is mostly there.
_AS_A_LOOKUP, _AS_A_LOOKUP_ALONE = 0.3, 0.7
_DUMP_HANDICAP = 4


class LeadModel(NamedTuple):
    """Holds the fitted networks: one orders files, and one gives each its chance."""

    rank: Network
    chance: Network

    @classmethod
    def shipped(cls) -> LeadModel:
        return shipped(WEIGHTS, cls.read)

    @classmethod
    def read(cls, path: str) -> LeadModel:
        networks = load_networks(path)
        return cls(networks["rank"].over(FEATURES), networks["chance"].over(CHANCE_FEATURES))


class RankedFile(NamedTuple):
    """Holds a file, its share of the candidates' softmax, and its row of `FEATURES`.

    `chance` is that of the agent opening it for this prompt, and 0 if the session already has.
    """

    file: int
    path: str
    share: float
    chance: float
    row: memoryview[float]

    def feature(self, name: str) -> float:
        return self.row[_COLUMN_OF[name]]


class Ranking(NamedTuple):
    """Holds the candidates, best first, and how many files `matched`. `asks` marks a question."""

    query: Query
    asks: bool
    files: list[RankedFile]
    matched: int
    pairs: Sequence[WordPair]


class Leads(NamedTuple):
    """Holds paths, best first, the chance that each is opened, and how many files matched.

    `signals` says why the first is above the second, if that was asked for.
    """

    paths: tuple[str, ...] = ()
    chances: tuple[float, ...] = ()
    total: int = 0
    signals: tuple[tuple[str, float], ...] = ()


def file_scores(network: Network, table: Evidence) -> list[float]:
    """Scores the candidates by the fitted network, and by two rules that the logs cannot teach."""
    scores, is_report = network.score(table.rows), any(table.column("is_report"))
    if is_report or any(table.column("asks")):
        is_alone = is_report and not any(table.column("history.any"))
        share = _AS_A_LOOKUP_ALONE if is_alone else _AS_A_LOOKUP
        as_lookup = zip(scores, table.column("lookup.log_share"), strict=True)
        scores = [own + share * (other - own) for own, other in as_lookup]
    files = zip(scores, table.column("is_dump"), table.column("named"), strict=True)
    return [score - _DUMP_HANDICAP * (is_dump and not named) for score, is_dump, named in files]


def chance_rows(scores: Sequence[float], rows: Iterable[Sequence[float]]) -> memoryview[float]:
    """Computes `CHANCE_FEATURES`, from all the scores, best first, and the top files' rows."""
    odds = [exp(score - scores[0]) for score in scores]
    total = sum(odds) + _ODDS_OF_A_RIVAL * max(_USUAL_CANDIDATES - len(odds), 0)
    offset, listed = scores[0] + log(total), sum(odds[:MAX_LISTED]) / total
    values: list[float] = []
    for score, row in zip(scores, rows, strict=False):
        values += score - offset, listed, prod(_asked_before(row))
        values += _evidence_in(row)
    return float32s(values)


def chances_of(network: Network, rows: Floats) -> list[float]:
    """Gives each lead's chance. No lead is likelier than one that is ranked above it."""
    return list(accumulate(map(sigmoid, network.score(rows)), min))


def rank_files(
    index: Index,
    arguments: Arguments,
    memories: Memories,
    context: Context | None = None,
    seen: Sequence[str] = (),
    folder: str = "",
    model: LeadModel | None = None,
    *,
    allowed: Callable[[str], bool] = anything,
    wanted: int = 0,
) -> Ranking:
    """Ranks the files that a prompt may lead to, at least `wanted` of them if so many match.

    `seen` is what the session has read, oldest first. Without it and a `context`, the chances are
    those of a session's first prompt. Files near `folder`, where the asker is, win ties. A file
    that is not `allowed` is neither read nor listed.
    """
    model = model or LeadModel.shipped()
    try:
        found = Candidates(index, arguments, memories, wanted, context, seen, allowed)
        table = describe(found)
    except DamagedCacheError:
        # If the damage is the index's, this raises again and the caller rebuilds that.
        found = Candidates(index, arguments, Memories(), wanted, context, seen, allowed)
        table = describe(found)
        memories.discard()
    paths, scores = list(map(index.path, table.files)), file_scores(model.rank, table)
    if folder:
        scores = [it + log(nearness(path, folder)) for it, path in zip(scores, paths, strict=True)]
    order = sorted(range(len(paths)), key=lambda at: (-scores[at], paths[at]))
    order, width = [at for at in order if allowed(paths[at])], len(FEATURES)
    rows = {at: table.rows[at * width : (at + 1) * width] for at in order}
    unseen = [at for at in order if not rows[at][_COLUMN_OF["seen"]]]
    chances: dict[int, float] = {}
    if unseen:
        described = chance_rows([scores[at] for at in unseen], map(rows.__getitem__, unseen))
        chances.update(zip(unseen, chances_of(model.chance, described), strict=True))
    shares = softmax(scores) if scores else []
    files = [
        RankedFile(table.files[at], paths[at], shares[at], chances.get(at, 0.0), rows[at])
        for at in order
    ]
    return Ranking(found.query, found.asks, files, found.matched, found.pairs)


def rank_leads(
    index: Index,
    arguments: Arguments,
    memories: Memories,
    limit: int,
    context: Context | None = None,
    seen: Sequence[str] = (),
    explain: bool = False,
) -> Leads:
    """Lists the best files that the session has not `seen`."""
    ranking = rank_files(index, arguments, memories, context, seen, wanted=limit + len(seen))
    best = [it for it in ranking.files if not it.feature("seen")][:limit]
    if not best:
        return Leads()
    leads = Leads(tuple(it.path for it in best), tuple(it.chance for it in best), ranking.matched)
    if explain and len(best) > 1:
        return leads._replace(signals=contrast(LeadModel.shipped().rank, best[0].row, best[1].row))
    return leads
