"""Turns the labelled lookups into examples, by taking each through the search's first step."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from qc.answers.converge.closing import evidence_for
from qc.answers.converge.opening import is_ranked
from qc.answers.converge.question import Question, parse_question
from qc.answers.converge.search import first_move
from qc.answers.converge.state import State
from qc.answers.lookups.files import FEATURES
from qc.answers.repository import Repository
from qc.answers.retrieve.evidence import Evidence
from qc.answers.retrieve.query import Query
from qc.harness.boards.lookups import Lookup
from qc.index.view import Index
from qc.planning.actions import LOCATE
from training.listwise import Floats
from training.sources.lookups import (
    APPLICATION_LOOKUPS,
    MIXED_LOOKUPS,
    OWN_LOOKUPS,
    Labelled,
    in_archives,
    in_repositories,
    searches,
)
from training.workspace import Workspace

OWN, MIXED, SEARCHES, ROOTED = "own", "mixed", "searches", "searches in their folders"
APPLICATIONS = "application"
# The own set is far the largest, and all in one voice. Each search is asked twice.
_WEIGHTS = {OWN: 1.0, MIXED: 2.0, SEARCHES: 0.7, ROOTED: 0.5, APPLICATIONS: 1.5}

repository_at = cache(Repository)


@dataclass(frozen=True, eq=False)
class Example:
    """`found` is the state after the first move, and `evidence` describes its files."""

    lookup: Lookup
    index: Index
    query: Query
    found: State
    evidence: Evidence
    labelled_set: str

    @property
    def weight(self) -> float:
        return _WEIGHTS[self.labelled_set]

    @property
    def rows(self) -> Floats:
        return np.asarray(self.evidence.rows, np.float32).reshape(-1, len(FEATURES))

    def is_right(self, file: int) -> bool:
        return self.lookup.accepts(self.index.path(file))

    def is_on_its_lines(self, path: str, line: int, *, best_only: bool = False) -> bool:
        """Says whether a line is in a labelled place, or in the first, which is the best.

        Any line of a bug's file will do: its label is the fix, which the title does not describe.
        """
        return any(
            not it.lines or self.lookup.kind == "issue" or it.lines[0] <= line <= it.lines[1]
            for it in self.lookup.expected[: 1 if best_only else None]
            if it.path == path
        )


def labelled_sets(workspace: Workspace) -> dict[str, Labelled]:
    whole, rooted = searches(workspace)  # First, since it fails soonest if a source is missing.
    mixed, own = in_archives(workspace, MIXED_LOOKUPS), in_archives(workspace, *OWN_LOOKUPS)
    applications = in_repositories(workspace, *APPLICATION_LOOKUPS)
    sets = {OWN: own, APPLICATIONS: applications, MIXED: mixed, SEARCHES: whole, ROOTED: rooted}
    return {name: rows for name, rows in sets.items() if rows}


def examples_of(sets: Mapping[str, Labelled]) -> list[Example]:
    return [example for name, rows in sets.items() for example in _examples(rows, name)]


def _ranked_reading(lookup: Lookup) -> Question | None:
    """Gives the likeliest plan that ranks. The action model learns what is a lookup at all."""
    for plan in parse_question(lookup.query).plans:
        if len(plan.clauses) == 1 and is_ranked(plan.clauses[0]):
            return Question(lookup.query, 1.0, (plan,))
    return None if lookup.kind == "symbol" else Question.of_action(LOCATE, lookup.query)


def _examples(labelled: Labelled, name: str) -> Iterator[Example]:
    for lookup, tree in labelled:
        if lookup.kind == "not-a-lookup" or not (question := _ranked_reading(lookup)):
            continue
        engine = repository_at(tree).engine(question)
        if (found := first_move(engine)).paths:
            inputs = engine.inputs
            evidence = evidence_for(inputs, found)
            yield Example(lookup, inputs.index, inputs.query, found, evidence, name)
