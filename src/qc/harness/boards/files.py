"""Scores qc's files against those that the agent went on to open, replayed in time order."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from qc.agents.records import Pair
from qc.answers.converge.question import Models, parse_question
from qc.answers.leads.memories import Memories
from qc.base.english.context import Context
from qc.base.errors import InputError
from qc.harness.metrics import Resampler
from qc.harness.replay import MIN_WORDS, PastPrompt, Prediction, Trial, has_a_subject, replay
from qc.harness.tables import Board, Table, percent, span

# An ablation: each setting adds one source of evidence to the one before.
SETTINGS = {
    "content": "content alone",
    "commits": "+ git's commits",
    "history": "+ earlier sessions",
    "session": "+ the session so far",
}
_RANKED = 10
_FIGURES: dict[str, Callable[[Sequence[bool], int], float]] = {
    "hit@1": lambda right, _: any(right[:1]),
    "hit@5": lambda right, _: any(right[:5]),
    "recall@10": lambda right, opened: sum(right) / min(opened, _RANKED),
}


def _score(trial: Trial, setting: str, figure: str) -> float:
    right = [path in trial.opened for path in trial.predictions[setting].files]
    return _FIGURES[figure](right, len(trial.opened))


def _trial(past: PastPrompt, threshold: float) -> Trial:
    """Takes qc's first ten files in each of `SETTINGS`, less those seen in the session."""
    pair, memories = past.pair, past.memories
    alone = parse_question(past.intent, _RANKED + len(past.seen))
    context = Context(pair.previous_intent, pair.previous_reply)
    inputs = (
        (alone, Memories()),
        (alone, memories._replace(history=None)),
        (alone, memories),
        (alone._replace(context=context, seen=past.seen), memories),
    )
    predictions = {}
    for setting, (question, known) in zip(SETTINGS, inputs, strict=True):
        answer = past.repository.answer(question, threshold, models=Models(memories=known))
        files = dict.fromkeys(hit.path for hit in answer.hits if hit.path not in past.seen)
        predictions[setting] = Prediction(files=list(files)[:_RANKED])
    return Trial(pair, predictions, frozenset(past.opened))


def trials(project: str, pairs: Sequence[Pair], threshold: float) -> Iterator[Trial]:
    for past in replay(project, pairs, lambda pair, new: bool(new) and has_a_subject(pair)):
        if past.is_scored:
            yield _trial(past, threshold)


class FilesBoard(Board):
    def __init__(self, tried: Sequence[Trial]) -> None:
        if not tried:
            raise InputError(
                f"no mined prompt of {MIN_WORDS} words or more led to a file that was committed "
                "by then; mine more logs"
            )
        self._trials = tried
        self._resampler = Resampler([trial.pair.family for trial in tried])

    def _row(self, setting: str) -> dict[str, Any]:
        scores = {name: [_score(t, setting, name) for t in self._trials] for name in _FIGURES}
        means = {name: sum(values) / len(values) for name, values in scores.items()}
        return {"name": setting, **means, "interval": self._resampler.share(scores["hit@5"])}

    def as_dict(self) -> dict[str, Any]:
        return {"prompts": len(self._trials), "settings": list(map(self._row, SETTINGS))}

    def tables(self) -> list[Table]:
        rows = [
            (
                SETTINGS[row["name"]],
                *(percent(row[name]) for name in _FIGURES),
                span(row["interval"]),
            )
            for row in self.as_dict()["settings"]
        ]
        note = (
            f"Prompts of {MIN_WORDS} words or more that led to a file which the session had not "
            "opened before. Each is asked of the commit that the current branch had reached by "
            "then. hit@k: one of those files is among qc's first k."
        )
        title = f"qc's files against the agent's, on {len(self._trials):,} prompts"
        return [Table(title, ("qc knows", *_FIGURES, "95% of hit@5"), rows, [note])]
