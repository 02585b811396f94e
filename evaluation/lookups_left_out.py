"""Scores the whole search on repositories that were left out of the fit, and without each part."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from math import inf

from evaluation.lookups import lookups_table, searches_table
from evaluation.tables import table_of
from qc.answers.converge.engine import IndexEngine
from qc.answers.converge.opening import SEARCH
from qc.answers.converge.operator import Operator
from qc.answers.converge.question import Models, Question, parse_question
from qc.answers.converge.resolve import resolve
from qc.answers.converge.search import first_move
from qc.answers.converge.state import State
from qc.answers.lookups import paths
from qc.answers.lookups.confidence import ABSENCE_FEATURES, READING_FEATURES
from qc.answers.lookups.model import LAYOUTS, LookupModel
from qc.answers.records import Answer, Hit
from qc.answers.repository import Repository
from qc.base.settings import Settings
from qc.harness.boards.lookups import Outcome
from qc.harness.tables import Table
from qc.planning.actions import LOCATE
from training.lookups.examples import (
    APPLICATIONS,
    MIXED,
    OWN,
    ROOTED,
    SEARCHES,
    examples_of,
    labelled_sets,
    repository_at,
)
from training.lookups.fit import deal, fit_model
from training.lookups.scoring import ask_fully, figures
from training.workspace import Workspace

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


def _ask_one_step(repository: Repository, question: Question, model: LookupModel) -> Answer:
    found = first_move(repository.engine(Question.of_action(LOCATE, question.text)))
    return Answer("stalled", "one step", 0.0, tuple(map(Hit, found.paths)))


class _Untyped(IndexEngine):
    def apply(self, operators: Sequence[Operator], state: State) -> list[State | None]:
        results = zip(operators, super().apply(operators, state), strict=True)
        return [after if state.paths or move is SEARCH else None for move, after in results]


def _ask_untyped(repository: Repository, question: Question, model: LookupModel) -> Answer:
    question = Question.of_action(LOCATE, question.text)._replace(lookup=question.lookup)
    engine = _Untyped(repository.engine(question, Models(lookups=model)).inputs)
    threshold = Settings().threshold
    return resolve(repository.root, question, lambda _: engine, threshold, inf)


PARTS: dict[str, Asker] = {
    "search beyond one step": _ask_one_step,
    "typed operators": _ask_untyped,
    "telling lookups from other prompts": lambda repository, question, model: ask_fully(
        repository, question._replace(lookup=1.0), model
    ),
}


class _CrossValidation:
    """Deals each set's repositories evenly over the folds."""

    def __init__(self, workspace: Workspace) -> None:
        self._sets = labelled_sets(workspace)
        self._examples = examples_of(self._sets)

    def models(self, without: Collection[str] = ()) -> dict[str, LookupModel]:
        """For each repository, fits a model without it and without those features."""
        dealt = [deal((row.corpus for row, _ in rows), FOLDS) for rows in self._sets.values()]
        models = dict[str, LookupModel]()
        for fold in range(FOLDS):
            names = set[str]().union(*(folds[fold] for folds in dealt if fold < len(folds)))
            rest = [example for example in self._examples if example.lookup.corpus not in names]
            models |= dict.fromkeys(names, fit_model(rest, without))
        return models

    def outcomes(
        self, models: Mapping[str, LookupModel], ask: Asker = ask_fully
    ) -> dict[str, list[Outcome]]:
        return {
            name: [
                Outcome(
                    row, ask(repository_at(tree), parse_question(row.query), models[row.corpus])
                )
                for row, tree in rows
            ]
            for name, rows in self._sets.items()
        }


def left_out(workspace: Workspace) -> Iterator[Table]:
    validation = _CrossValidation(workspace)
    outcomes = validation.outcomes(validation.models())
    yield lookups_table("left out", {name: outcomes[name] for name in (MIXED, OWN, APPLICATIONS)})
    if SEARCHES in outcomes:
        yield searches_table("left out", outcomes[SEARCHES], outcomes[ROOTED])


def ablation(workspace: Workspace) -> Iterator[Table]:
    validation = _CrossValidation(workspace)
    models = validation.models()
    arms = {
        part: validation.outcomes(models, ask)
        for part, ask in {"nothing": ask_fully, **PARTS}.items()
    }
    arms |= {name: validation.outcomes(validation.models(it)) for name, it in SIGNALS.items()}
    for name in arms["nothing"]:
        rows = {part: figures(sets[name]) for part, sets in arms.items()}
        yield table_of(f"Lookups, left out: {name}", "without", rows)
