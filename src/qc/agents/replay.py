"""Scores the hook: each past prompt goes through its decision, with only earlier work known."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from qc.agents.advice import EVEN_ODDS, advise, names
from qc.agents.journal import ANSWERED, LED, QUIET
from qc.agents.live_log import Session
from qc.agents.triage import triage
from qc.answer import CONVERGED
from qc.converge.index_engine import IndexEngine
from qc.converge.resolve import read_inquiry, resolve
from qc.errors import InputError
from qc.harness.intervals import Resampler
from qc.harness.moments import Moment, moments
from qc.harness.tables import Table, percent, span
from qc.history.records import Pair
from qc.index.store import IndexStore
from qc.intent.context import Context

_BANDS = (0.0, 0.2, 0.35, EVEN_ODDS, 0.65, 0.8, 1.01)


@dataclass(frozen=True)
class Trial:
    """`listed` is what the hook listed, or came short of listing, at the stated `chance`.

    `helped` says that one of those, which the prompt did not name, was then opened.
    """

    pair: Pair
    outcome: str
    reason: str
    converged: bool
    listed: tuple[str, ...] = ()
    chance: float = 0.0
    helped: bool = False


def _try(moment: Moment, store: IndexStore, threshold: float) -> Trial:
    pair, index = moment.pair, store.current()
    context = Context(pair.previous_intent, pair.previous_reply)
    session = Session(moment.seen, context if context != Context() else None)
    prompt, why_not = triage(moment.intent)
    if not prompt:
        # `qc ask` skips nothing, and the share that converges is its share.
        engine = IndexEngine(index, read_inquiry(moment.intent), past=moment.past)
        converged = engine.inquiry.is_lookup and resolve(engine, threshold).status == CONVERGED
        return Trial(pair, QUIET, why_not, converged)
    found = advise(index, prompt, session, lambda _: True, threshold=threshold, past=moment.past)
    listed = tuple(dict.fromkeys(hit.path for hit in found.hits))
    helped = any(path in moment.opened and not names(prompt, path) for path in listed)
    converged = found.answer.status == CONVERGED
    return Trial(pair, found.outcome, found.reason, converged, listed, found.chance, helped)


def trials(repository: str, pairs: Sequence[Pair], threshold: float) -> Iterator[Trial]:
    """`pairs` are all of the project's, in time order, those without a prompt or a call too."""
    store = None
    for moment in moments(repository, pairs, lambda *_: True):
        store = store or IndexStore(moment.root)
        yield _try(moment, store, threshold)


def _share(part: float, whole: int) -> float | None:
    return part / whole if whole else None


class HookBoard:
    def __init__(self, tried: Sequence[Trial]) -> None:
        if not tried:
            raise InputError("no mined prompt is newer than its repository's first commit")
        self._trials = tried
        self._resampler = Resampler([trial.pair.family for trial in tried])

    def _figure(self, counted: Sequence[bool], among: Sequence[bool]) -> dict[str, Any]:
        both = [a and b for a, b in zip(counted, among, strict=True)]
        return {
            "count": sum(both),
            "of": sum(among),
            "share": _share(sum(both), sum(among)),
            "interval": self._resampler.share(both, among),
        }

    def _calibration(self) -> Iterator[dict[str, Any]]:
        weighed = [t for t in self._trials if t.listed and t.outcome != ANSWERED]
        for low, high in pairwise(_BANDS):
            if band := [trial for trial in weighed if low <= trial.chance < high]:
                yield {
                    "prompts": len(band),
                    "stated": sum(trial.chance for trial in band) / len(band),
                    "observed": sum(trial.helped for trial in band) / len(band),
                }

    def as_dict(self) -> dict[str, Any]:
        tried = self._trials
        spoke, helped = [t.outcome != QUIET for t in tried], [t.helped for t in tried]
        return {
            "spoke": self._figure(spoke, [True] * len(tried)),
            "helped": self._figure(helped, spoke),
            "leads_helped": self._figure(helped, [t.outcome == LED for t in tried]),
            "answers_helped": self._figure(helped, [t.outcome == ANSWERED for t in tried]),
            "converged_on_writes": self._figure(
                [t.converged for t in tried], [t.pair.wrote for t in tried]
            ),
            "quiet_because": dict(Counter(t.reason for t in tried if t.reason).most_common()),
            "calibration": list(self._calibration()),
        }

    def tables(self) -> list[Table]:
        board = self.as_dict()
        labels = {
            "spoke": "prompts on which the hook spoke",
            "helped": "of those, a listed file was then opened",
            "leads_helped": "  where it gave leads",
            "answers_helped": "  where it gave an answer",
            "converged_on_writes": "prompts that led to a write, yet converged",
        }
        figures = [
            (label, f"{it['count']:,}", f"{it['of']:,}", percent(it["share"]), span(it["interval"]))
            for name, label in labels.items()
            if (it := board[name])
        ]
        note = (
            "Each prompt is replayed against its repository at that time, with only earlier "
            "sessions learned. A file counts only if the prompt did not name it and the session "
            "had not opened it before. The agent never saw the advice."
        )
        quiet = [(reason, f"{count:,}") for reason, count in board["quiet_because"].items()]
        bands = [
            (f"{band['prompts']:,}", percent(band["stated"]), percent(band["observed"]))
            for band in board["calibration"]
        ]
        return [
            Table("The hook, replayed", ("", "count", "of", "share", "95%"), figures, [note]),
            Table("Why it stayed quiet", ("reason", "prompts"), quiet),
            Table("The chance that a lead is opened", ("prompts", "stated", "observed"), bands),
        ]
