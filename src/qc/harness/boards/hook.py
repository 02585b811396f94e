"""Scores the hook: each past prompt goes through its decision, with only earlier work known."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from qc.answer import CONVERGED
from qc.base.errors import InputError
from qc.clients.live_log import Session
from qc.converge.index_engine import IndexEngine
from qc.converge.resolve import parse_question, resolve
from qc.harness.intervals import Resampler
from qc.harness.moments import Moment, moments
from qc.harness.tables import Table, percent, span
from qc.history.records import Pair
from qc.hooks.advice import MIN_CHANCE, advise, names
from qc.hooks.journal import ANSWERED, LED, QUIET
from qc.hooks.triage import triage
from qc.index.store import IndexStore
from qc.index.view import Index
from qc.intent.context import Context

_BANDS = (0.0, 0.1, 0.2, MIN_CHANCE, 0.4, 0.5, 0.65, 1.01)
_SHARES_OF_A_BAND = ("stated", "observed", "in_session")


@dataclass(frozen=True)
class Trial:
    """`listed` is what the hook listed, or came short of listing, at the stated `chance`.

    Of those that the prompt did not name, one was opened for it if it `helped`, and by anyone in
    the rest of the session if `in_session`.
    """

    pair: Pair
    outcome: str
    reason: str
    converged: bool
    listed: tuple[str, ...] = ()
    chance: float = 0.0
    helped: bool = False
    in_session: bool = False


def _session(moment: Moment) -> Session:
    context = Context(moment.pair.previous_intent, moment.pair.previous_reply)
    return Session(moment.seen, None if context == Context() else context)


def _last_uses(pairs: Sequence[Pair]) -> dict[str, dict[str, float]]:
    """For each session family, when each file was last read or edited."""
    uses: dict[str, dict[str, float]] = defaultdict(dict)
    for pair in pairs:
        for call in (*pair.calls, *pair.delegated):
            uses[pair.family] |= dict.fromkeys((*call.reads, *call.edits), pair.time)
    return uses


def _converges(index: Index, moment: Moment, threshold: float) -> bool:
    """As `qc ask` would, which skips no prompt."""
    question = parse_question(moment.intent)
    return (
        question.is_lookup and resolve(IndexEngine(index, question), threshold).status == CONVERGED
    )


def trials(repository: str, pairs: Sequence[Pair], threshold: float) -> Iterator[Trial]:
    """`pairs` are all of the project's, in time order, those without a prompt or a call too."""
    store, uses = None, _last_uses(pairs)
    for moment in moments(repository, pairs, lambda *_: True):
        store = store or IndexStore(moment.root)
        pair, index, session = moment.pair, store.current(), _session(moment)
        prompt, why_not = triage(moment.intent)
        if not prompt:
            yield Trial(pair, QUIET, why_not, _converges(index, moment, threshold))
            continue
        found = advise(
            index, prompt, session, lambda _: True, threshold=threshold, memories=moment.memories
        )
        listed = tuple(dict.fromkeys(hit.path for hit in found.hits))
        unnamed = [path for path in listed if not names(prompt, path)]
        yield Trial(
            pair,
            found.outcome,
            found.reason,
            found.answer.status == CONVERGED,
            listed,
            found.chance,
            helped=any(path in moment.opened for path in unnamed),
            in_session=any(uses[pair.family].get(path, -1) >= pair.time for path in unnamed),
        )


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
                    "in_session": sum(trial.in_session for trial in band) / len(band),
                }

    def as_dict(self) -> dict[str, Any]:
        tried = self._trials
        spoke, helped = [t.outcome != QUIET for t in tried], [t.helped for t in tried]
        return {
            "spoke": self._figure(spoke, [True] * len(tried)),
            "helped": self._figure(helped, spoke),
            "in_session": self._figure([t.in_session for t in tried], spoke),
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
            "in_session": "of those, the session opened one, then or later",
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
            'had not opened it. "Then" is by the agent itself before the next prompt; "later" '
            "adds subagents and the rest of the session. The agent never saw the advice."
        )
        quiet = [(reason, f"{count:,}") for reason, count in board["quiet_because"].items()]
        bands = [
            (f"{band['prompts']:,}", *(percent(band[name]) for name in _SHARES_OF_A_BAND))
            for band in board["calibration"]
        ]
        return [
            Table("The hook, replayed", ("", "count", "of", "share", "95%"), figures, [note]),
            Table("Why it stayed quiet", ("reason", "prompts"), quiet),
            Table(
                "The chance that a lead is opened",
                ("prompts", "stated", "observed", "then or later"),
                bands,
            ),
        ]
