"""Scores qc's files against those that the agent went on to open, replayed in time order."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from qc.base.errors import InputError
from qc.converge.index_engine import IndexEngine
from qc.converge.resolve import parse_question, resolve
from qc.harness.intervals import Resampler
from qc.harness.moments import MIN_WORDS, Moment, has_a_subject, moments
from qc.harness.tables import Table, percent, span
from qc.history.records import Pair
from qc.index.store import IndexStore
from qc.index.view import Index
from qc.intent.context import Context
from qc.leads.memories import Memories

# Each knows what the one before it does, and more.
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


@dataclass(frozen=True)
class Trial:
    """`ranked` has qc's first ten files in each of `SETTINGS`, less those seen in the session."""

    pair: Pair
    opened: tuple[str, ...]
    ranked: Mapping[str, Sequence[str]]

    def score(self, setting: str, figure: str) -> float:
        right = [path in self.opened for path in self.ranked[setting]]
        return _FIGURES[figure](right, len(self.opened))


def _try(moment: Moment, index: Index, threshold: float) -> Trial:
    pair, memories = moment.pair, moment.memories
    alone = parse_question(moment.intent, _RANKED + len(moment.seen))
    in_session = alone.replace(context=Context(pair.previous_intent, pair.previous_reply))
    engines = (
        IndexEngine(index, alone, Memories()),
        IndexEngine(index, alone, memories.replace(history=None)),
        IndexEngine(index, alone, memories),
        IndexEngine(index, in_session, memories, moment.seen),
    )
    ranked = {}
    for setting, engine in zip(SETTINGS, engines, strict=True):
        files = dict.fromkeys(hit.path for hit in resolve(engine, threshold).hits)
        ranked[setting] = [path for path in files if path not in moment.seen][:_RANKED]
    return Trial(pair, moment.opened, ranked)


def trials(repository: str, pairs: Sequence[Pair], threshold: float) -> Iterator[Trial]:
    """`pairs` are all of the project's, in time order, those without a prompt too."""
    store = None
    for moment in moments(repository, pairs, lambda pair, new: bool(new) and has_a_subject(pair)):
        if moment.is_scored:
            store = store or IndexStore(moment.root)
            yield _try(moment, store.current(), threshold)


class FilesBoard:
    def __init__(self, tried: Sequence[Trial]) -> None:
        if not tried:
            raise InputError(
                f"no mined prompt of {MIN_WORDS} words or more led to a file that was committed "
                "by then; mine more logs"
            )
        self._trials = tried
        self._resampler = Resampler([trial.pair.family for trial in tried])

    def _row(self, setting: str) -> dict[str, Any]:
        scores = {name: [t.score(setting, name) for t in self._trials] for name in _FIGURES}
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
