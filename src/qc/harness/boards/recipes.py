"""Scores proposed commands against those that were run. It only compares text."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from heapq import heappop, heappush
from typing import Any, NamedTuple

import numpy as np

from qc.agents.records import Pair
from qc.base.errors import InputError
from qc.harness.metrics import Bin, Interval, Resampler, calibration
from qc.harness.tables import Board, Table, percent, span
from qc.history.recipes import PLAUSIBLE, SURE, confidences, shipped_network
from qc.history.recipes.book import RecipeBook, forms_of, serves_prompt, shell_calls
from qc.history.recipes.evidence import gather
from qc.kernels.models.network import Network

DESCRIPTIONS, PROMPTS = "descriptions", "prompts"
COVERAGES = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.75, 1.0)

_EDGES = (0.01, 0.2, PLAUSIBLE, SURE, 0.8, 1.0)
_TITLES = {DESCRIPTIONS: "the agents' descriptions of commands", PROMPTS: "people's own prompts"}


class Example(NamedTuple):
    """Holds a phrase, its candidates' features, and which of them were run for it.

    `known` says that a right recipe had been learned at all.
    """

    kind: str
    project: str
    family: str
    rows: array[float]
    right: list[bool]
    known: bool


@dataclass(frozen=True)
class Point:
    """Scores the most confident `coverage` of the phrases: `count`, down to `confidence`."""

    coverage: float
    count: int
    confidence: float
    accuracy: float
    interval: Interval | None


@dataclass(frozen=True)
class Curve:
    """Holds accuracy against coverage for one kind of phrase.

    `known` is the share of phrases for which a right recipe had been learned.
    """

    phrases: int
    known: float
    points: Sequence[Point]
    calibration: Sequence[Bin]


@dataclass(frozen=True)
class RecipesBoard(Board):
    curves: dict[str, Curve]
    live: bool

    def as_dict(self) -> dict[str, Any]:
        return {"live": self.live} | {kind: asdict(curve) for kind, curve in self.curves.items()}

    def tables(self) -> list[Table]:
        learned = "all earlier prompts" if self.live else "sessions that had ended"
        method = (
            f"Each project is replayed in time order, learning from {learned}. Right means the "
            "command that was run or one of its cores, in any spelling, in the same folder. For a "
            "prompt, any command that followed it counts, but not a mere look around before a "
            "write."
        )
        bands = [
            (
                kind,
                f"{b.low:.2f}–{b.high:.2f}",
                f"{b.count:,}",
                *map(percent, (b.stated, b.observed)),
            )
            for kind, curve in self.curves.items()
            for b in curve.calibration
        ]
        header = ("phrases", "confidence", "count", "stated", "observed")
        return [
            *(_curve_table(kind, curve) for kind, curve in self.curves.items()),
            Table("Calibration", header, bands, [method]),
        ]


def _curve_table(kind: str, curve: Curve) -> Table:
    rows = [
        (
            f"{point.coverage:.0%}",
            f"{point.count:,}",
            f"{point.confidence:.2f}",
            percent(point.accuracy),
            span(point.interval),
        )
        for point in curve.points
    ]
    note = f"A right recipe had been learned for {percent(curve.known)} of {curve.phrases:,}."
    header = ("surest", "count", "confidence", "right", "95%")
    return Table(f"Recipes for {_TITLES[kind]}", header, rows, [note])


def examples_of(pairs: Iterable[Pair], *, live: bool = False) -> Iterator[Example]:
    """Gives an example for each phrase, with only earlier work learned.

    `pairs` are in time order. A session is learned when it ends, or as it goes if `live`.
    """
    projects = defaultdict(list)
    for pair in pairs:
        projects[pair.project].append(pair)
    for own in projects.values():
        ends: defaultdict[str, float] = defaultdict(float)
        for pair in own:
            ends[pair.family] = max(ends[pair.family], pair.time + pair.seconds)
        book = RecipeBook()
        waiting: list[tuple[float, int]] = []
        for number, pair in enumerate(own):
            while waiting and waiting[0][0] < pair.time:
                book.learn(own[heappop(waiting)[1]])
            for kind, phrase, wanted in _phrases(pair):
                habits, rows = gather(book, phrase)
                known = [book.habits[key] for key in wanted if key in book.habits]
                right = [habit in known for habit in habits]
                yield Example(kind, pair.project, pair.family, rows, right, bool(known))
            heappush(waiting, (pair.time + pair.seconds if live else ends[pair.family], number))


def _phrases(pair: Pair) -> Iterator[tuple[str, str, set[Hashable]]]:
    """Yields each phrase, with the keys of the habits that were run for it."""
    calls = [(call, {it.key for it in forms_of(call, pair)[1]}) for call in shell_calls(pair)]
    for call, keys in calls:
        if call.description:
            yield DESCRIPTIONS, call.description, keys
    if pair.intent:
        wrote = pair.wrote
        served = {key for call, keys in calls if serves_prompt(call, wrote) for key in keys}
        yield PROMPTS, pair.intent, served


class _Outcome(NamedTuple):
    confidence: float
    right: bool
    known: bool
    family: str


def score(examples: Iterable[Example], network_for: Callable[[str], Network]) -> dict[str, Curve]:
    """Computes the curve for each kind of phrase.

    `network_for` gives the weights with which a project is scored.
    """
    outcomes: dict[str, list[_Outcome]] = {DESCRIPTIONS: [], PROMPTS: []}
    for example in examples:
        stated = confidences(example.rows, network_for(example.project))
        best = max(stated, default=0.0)
        right = bool(stated) and example.right[stated.index(best)]
        outcomes[example.kind].append(_Outcome(best, right, example.known, example.family))
    return {kind: _curve(each) for kind, each in outcomes.items() if each}


def _curve(outcomes: list[_Outcome]) -> Curve:
    outcomes = sorted(outcomes, key=lambda outcome: -outcome.confidence)
    stated = np.array([outcome.confidence for outcome in outcomes])
    right = np.array([outcome.right for outcome in outcomes])
    resampler = Resampler([outcome.family for outcome in outcomes])
    points = []
    for coverage in COVERAGES:
        if count := round(coverage * len(outcomes)):
            among = np.arange(len(outcomes)) < count
            interval = resampler.share(right & among, among)
            least, accuracy = float(stated[count - 1]), float(right[:count].mean())
            points.append(Point(coverage, count, least, accuracy, interval))
    known = sum(outcome.known for outcome in outcomes) / len(outcomes)
    return Curve(len(outcomes), known, points, calibration(stated, right, _EDGES))


def recipes_board(pairs: Sequence[Pair], *, live: bool = False) -> RecipesBoard:
    sessions = {(pair.project, pair.family) for pair in pairs if any(shell_calls(pair))}
    if len(sessions) == len({project for project, _ in sessions}) and not (live and sessions):
        raise InputError(
            "replaying recipes needs a project with shell commands in at least 2 sessions; "
            "run `qc mine` on more logs"
        )
    network = shipped_network()
    return RecipesBoard(score(examples_of(pairs, live=live), lambda _: network), live)
