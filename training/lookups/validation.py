"""Scores the whole search on repositories that were left out of the fit, and without each part."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from qc.answer import Answer, Hit
from qc.base.ops import OP_KINDS
from qc.base.settings import Settings
from qc.converge.index_engine import IndexEngine
from qc.converge.operators import Operator, Question
from qc.converge.resolve import parse_question, resolve
from qc.converge.search import expand
from qc.converge.state import State
from qc.harness.boards.lookups import Lookup, Outcome
from qc.index.view import Index
from qc.intent.context import Context
from qc.lookups import paths
from qc.lookups.confidence import ABSENCE_FEATURES, READING_FEATURES
from qc.lookups.model import LAYOUTS, LookupModel
from qc.op_model.model import OpModel
from training.lookups.examples import Example
from training.lookups.fit import deal, fit_model

Labelled = Sequence[tuple[Lookup, Index]]
Asker = Callable[[Index, Question, LookupModel], Answer]

FOLDS = 5


def _named(*parts: str) -> set[str]:
    return {name for row in LAYOUTS.values() for name in row if any(p in name for p in parts)}


SIGNALS = {
    "kinds of file, and cues for them": _named("is_", "wanted", "hinted") - {"path_is_all"},
    "definitions": _named("defin", "symbol_", "block_name", "_name_fit", "qualified", "asked_for"),
    "paths": _named("path", "file_name", "parent", "exact_name"),
    "paths beside each other": set(paths.FEATURES),
    "terms that stand close together": _named("window", "neighbours", "_line", "pair", "block_"),
    "synonyms": _named("loose"),
    "what the first file's text shows": set(READING_FEATURES),
    "absent terms": set(ABSENCE_FEATURES),
}


def ask_fully(index: Index, question: Question, model: LookupModel) -> Answer:
    return resolve(IndexEngine(index, question, model=model), Settings.threshold)


def _ask_one_step(index: Index, question: Question, model: LookupModel) -> Answer:
    _, found, _ = expand(IndexEngine(index, question, model=model), State(), {})[0]
    return Answer("stalled", "one step", 0.0, tuple(map(Hit, found.paths)))


class _Untyped(IndexEngine):
    def apply(self, operators: Sequence[Operator], state: State) -> list[State | None]:
        typed = ("read", "find", "define", "callers", "match")
        results = zip(operators, super().apply(operators, state), strict=True)
        return [None if operator.name in typed else after for operator, after in results]


class _Flat(OpModel):
    def __init__(self) -> None:
        pass

    def route(self, intent: str, context: Context | None = None) -> list[tuple[str, float]]:
        return [(op, 1 / len(OP_KINDS)) for op in OP_KINDS]


PARTS: dict[str, Asker] = {
    "search beyond one step": _ask_one_step,
    "typed operators": lambda index, question, model: resolve(
        _Untyped(index, question, model=model), Settings.threshold
    ),
    "the call graph": lambda index, question, model: resolve(
        IndexEngine(index, question, model=model), Settings.threshold, op_model=_Flat()
    ),
    "the lookup gate": lambda index, question, model: ask_fully(
        index, question.replace(lookup=1.0), model
    ),
}


@dataclass(frozen=True)
class Validation:
    """`sets` are scored apart. Each one's repositories are dealt evenly over the folds."""

    sets: Sequence[Labelled]
    examples: Sequence[Example]

    def models(self, without: set[str]) -> dict[str, LookupModel]:
        """For each repository, a model that was fitted without it and without those features."""
        dealt = [deal((lookup.corpus for lookup, _ in rows), FOLDS) for rows in self.sets]
        models = dict[str, LookupModel]()
        for fold in range(FOLDS):
            names = set[str]().union(*(folds[fold] for folds in dealt if fold < len(folds)))
            rest = [example for example in self.examples if example.lookup.corpus not in names]
            models |= dict.fromkeys(names, fit_model(rest, without))
        return models

    def outcomes(self, models: dict[str, LookupModel], ask: Asker) -> list[list[Outcome]]:
        return [
            [
                Outcome(row, ask(index, parse_question(row.query), models[row.corpus]))
                for row, index in rows
            ]
            for rows in self.sets
        ]

    def ablations(
        self, models: dict[str, LookupModel]
    ) -> Iterator[tuple[str, list[list[Outcome]]]]:
        for name, ask in PARTS.items():
            yield name, self.outcomes(models, ask)
        for name, features in SIGNALS.items():
            yield name, self.outcomes(self.models(features), ask_fully)
