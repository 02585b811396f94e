"""Scores the hook: each past prompt goes through its decision, with only earlier work known."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any

from qc.answer import CONVERGED
from qc.base.errors import InputError
from qc.clients.live_log import Session
from qc.converge.question import Models, parse_question
from qc.harness.metrics import Resampler, calibration, share
from qc.harness.replay import Prediction, Trial, replay
from qc.harness.tables import Board, Table, percent, span
from qc.history.records import Pair
from qc.hooks.advice import MIN_CHANCE, advise, names
from qc.hooks.journal import ANSWERED, LED, QUIET
from qc.hooks.triage import triage
from qc.intent.context import Context

# A trial has two predictions: the hook's, and that of `qc ask`, which skips no prompt.
HOOK, ASK = "hook", "ask"

_EDGES = (0.0, 0.1, 0.2, MIN_CHANCE, 0.4, 0.5, 0.65, 1.0)
_SHARES_OF_A_BIN = ("stated", "observed", "in_session")


def _last_uses(pairs: Sequence[Pair]) -> dict[str, dict[str, float]]:
    """Finds, for each session family, when each file was last read or edited."""
    uses: dict[str, dict[str, float]] = defaultdict(dict)
    for pair in pairs:
        for call in (*pair.calls, *pair.delegated):
            uses[pair.family] |= dict.fromkeys((*call.reads, *call.edits), pair.time)
    return uses


def trials(project: str, pairs: Sequence[Pair], threshold: float) -> Iterator[Trial]:
    """Puts each prompt to the hook. A quiet hook's files are those it came short of listing."""
    uses = _last_uses(pairs)
    for past in replay(project, pairs):
        pair, repository = past.pair, past.repository
        repository.index()  # A tree that cannot be indexed fails even on a skipped prompt.
        prompt, why_not = triage(past.intent)
        if not prompt:
            question = parse_question(past.intent)
            status = repository.answer(question, threshold).status if question.is_lookup else ""
            quiet = Prediction(status=QUIET, reason=why_not)
            yield Trial(pair, {HOOK: quiet, ASK: Prediction(status=status)})
            continue
        context = Context(pair.previous_intent, pair.previous_reply)
        session = Session(past.seen, None if context == Context() else context)
        models = Models(memories=past.memories)
        found = advise(
            repository, prompt, session, lambda _: True, threshold=threshold, models=models
        )
        listed = tuple(dict.fromkeys(hit.path for hit in found.hits))
        unnamed = frozenset(path for path in listed if not names(prompt, path))
        said = Prediction(None, listed, found.outcome, found.reason, found.chance)
        yield Trial(
            pair,
            {HOOK: said, ASK: Prediction(status=found.answer.status)},
            unnamed.intersection(past.opened),
            frozenset(path for path in unnamed if uses[pair.family].get(path, -1) >= pair.time),
        )


class HookBoard(Board):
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
            "share": share(compress(counted, among)),
            "interval": self._resampler.share(both, among),
        }

    def _calibration(self) -> Iterator[dict[str, Any]]:
        led = [
            t for t in self._trials if (it := t.predictions[HOOK]).files and it.status != ANSWERED
        ]
        stated = [trial.predictions[HOOK].confidence for trial in led]
        at_once = calibration(stated, [trial.hit(HOOK) for trial in led], _EDGES)
        later = calibration(stated, [bool(trial.opened_later) for trial in led], _EDGES)
        for band, wider in zip(at_once, later, strict=True):
            shares = {
                "stated": band.stated,
                "observed": band.observed,
                "in_session": wider.observed,
            }
            yield {"prompts": band.count, **shares}

    def as_dict(self) -> dict[str, Any]:
        tried, said = self._trials, [trial.predictions[HOOK] for trial in self._trials]
        spoke, helped = [it.status != QUIET for it in said], [t.hit(HOOK) for t in tried]
        converged = [trial.predictions[ASK].status == CONVERGED for trial in tried]
        return {
            "spoke": self._figure(spoke, [True] * len(tried)),
            "helped": self._figure(helped, spoke),
            "in_session": self._figure([bool(t.opened_later) for t in tried], spoke),
            "leads_helped": self._figure(helped, [it.status == LED for it in said]),
            "answers_helped": self._figure(helped, [it.status == ANSWERED for it in said]),
            "converged_on_writes": self._figure(converged, [t.pair.wrote for t in tried]),
            "quiet_because": dict(Counter(it.reason for it in said if it.reason).most_common()),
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
            (f"{band['prompts']:,}", *(percent(band[name]) for name in _SHARES_OF_A_BIN))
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
