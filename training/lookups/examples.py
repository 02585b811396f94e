"""Turns the labelled lookups into examples, by taking each through the search's first step."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from qc.answers.converge.closing import evidence_for
from qc.answers.converge.question import Question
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
from training.sources.lookups import MIXED_LOOKUPS, OWN_LOOKUPS, Labelled, in_archives, searches
from training.workspace import Workspace

OWN, MIXED, SEARCHES, ROOTED = "own", "mixed", "searches", "searches in their folders"
# The own set is far the largest, and all in one voice. Each search is asked twice.
_WEIGHTS = {OWN: 1.0, MIXED: 2.0, SEARCHES: 0.7, ROOTED: 0.5}

repository_at = cache(Repository)


@dataclass(frozen=True)
class Example:
    """`found` is the state after the first move, and `evidence` describes its files."""

    lookup: Lookup
    index: Index
    query: Query
    found: State
    evidence: Evidence
    weight: float

    @property
    def rows(self) -> Floats:
        return np.asarray(self.evidence.rows, np.float32).reshape(-1, len(FEATURES))

    def is_right(self, file: int) -> bool:
        return self.lookup.accepts(self.index.path(file))


def labelled_sets(workspace: Workspace) -> dict[str, Labelled]:
    whole, rooted = searches(workspace)  # First, since it fails soonest if a source is missing.
    mixed, own = in_archives(workspace, MIXED_LOOKUPS), in_archives(workspace, *OWN_LOOKUPS)
    sets = {OWN: own, MIXED: mixed, SEARCHES: whole, ROOTED: rooted}
    return {name: rows for name, rows in sets.items() if rows}


def examples_of(sets: Mapping[str, Labelled]) -> list[Example]:
    return [example for name, rows in sets.items() for example in _examples(rows, _WEIGHTS[name])]


def _examples(labelled: Labelled, weight: float) -> Iterator[Example]:
    """The action model learns what is a lookup, so here each text is taken for one."""
    for lookup, tree in labelled:
        if lookup.kind == "not-a-lookup":
            continue
        engine = repository_at(tree).engine(Question.of_action(LOCATE, lookup.query))
        if (found := first_move(engine)).paths:
            inputs = engine.inputs
            evidence = evidence_for(inputs, found)
            yield Example(lookup, inputs.index, inputs.query, found, evidence, weight)
