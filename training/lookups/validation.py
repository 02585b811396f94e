"""Scores the whole search on repositories that were left out of the fit, and without each part."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import log2
from statistics import fmean

from qc.answers.converge.engine import IndexEngine
from qc.answers.converge.opening import LOCATE
from qc.answers.converge.operator import Operator
from qc.answers.converge.question import Models, Question, parse_question
from qc.answers.converge.resolve import resolve
from qc.answers.converge.search import expand
from qc.answers.converge.state import State
from qc.answers.lookups import paths
from qc.answers.lookups.confidence import ABSENCE_FEATURES, READING_FEATURES
from qc.answers.lookups.model import LAYOUTS, LookupModel
from qc.answers.records import Answer, Hit
from qc.answers.repository import SECONDS_ALLOWED, Repository
from qc.base.settings import Settings
from qc.harness.boards.lookups import Outcome, summarise
from training.lookups.examples import Example
from training.lookups.fit import deal, fit_model
from training.lookups.sets import LabelledSet

Asker = Callable[[Repository, Question, LookupModel], Answer]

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


def _ndcg(outcome: Outcome) -> float:
    """Computes the normalised discounted gain of the first ten files."""
    gains = [1 / log2(rank + 2) for rank in range(10)]
    ranked = zip(gains, outcome.files, strict=False)
    best = sum(gains[: len({place.path for place in outcome.lookup.expected})])
    return sum(gain for gain, path in ranked if outcome.lookup.accepts(path)) / best


def figures(outcomes: Sequence[Outcome]) -> dict[str, float | None]:
    """Adds to the board's figures the answers' mean stated confidence, and NDCG@10."""
    stated = [outcome.answer.confidence for outcome in outcomes if outcome.converged]
    gains = [_ndcg(outcome) for outcome in outcomes if outcome.lookup.expected]
    means = {"stated": stated, "NDCG@10": gains}
    return summarise(outcomes) | {name: fmean(v) if v else None for name, v in means.items()}


def ask_fully(repository: Repository, question: Question, model: LookupModel) -> Answer:
    return repository.answer(question, Settings().threshold, models=Models(lookups=model))


def _ask_one_step(repository: Repository, question: Question, model: LookupModel) -> Answer:
    _, found, _ = expand(repository.engine(question), State(), {})[0]
    return Answer("stalled", "one step", 0.0, tuple(map(Hit, found.paths)))


class _Untyped(IndexEngine):
    def apply(self, operators: Sequence[Operator], state: State) -> list[State | None]:
        results = zip(operators, super().apply(operators, state), strict=True)
        return [after if state.paths or move is LOCATE else None for move, after in results]


def _ask_untyped(repository: Repository, question: Question, model: LookupModel) -> Answer:
    inputs = repository.engine(question, Models(lookups=model)).inputs
    return resolve(_Untyped(inputs), Settings().threshold, SECONDS_ALLOWED)


PARTS: dict[str, Asker] = {
    "search beyond one step": _ask_one_step,
    "typed operators": _ask_untyped,
    "the lookup gate": lambda repository, question, model: ask_fully(
        repository, question._replace(lookup=1.0), model
    ),
}


@dataclass(frozen=True)
class Validation:
    """`sets` are scored apart. Each one's repositories are dealt evenly over the folds."""

    sets: Sequence[LabelledSet]
    examples: Sequence[Example]

    def models(self, without: set[str]) -> dict[str, LookupModel]:
        """For each repository, a model that was fitted without it and without those features."""
        dealt = [deal((lookup.corpus for lookup, _ in each.rows), FOLDS) for each in self.sets]
        models = dict[str, LookupModel]()
        for fold in range(FOLDS):
            names = set[str]().union(*(folds[fold] for folds in dealt if fold < len(folds)))
            rest = [example for example in self.examples if example.lookup.corpus not in names]
            models |= dict.fromkeys(names, fit_model(rest, without))
        return models

    def outcomes(self, models: dict[str, LookupModel], ask: Asker) -> list[list[Outcome]]:
        return [
            [
                Outcome(row, ask(repository, parse_question(row.query), models[row.corpus]))
                for row, repository in each.rows
            ]
            for each in self.sets
        ]

    def ablations(
        self, models: dict[str, LookupModel]
    ) -> Iterator[tuple[str, list[list[Outcome]]]]:
        for name, ask in PARTS.items():
            yield name, self.outcomes(models, ask)
        for name, features in SIGNALS.items():
            yield name, self.outcomes(self.models(features), ask_fully)
