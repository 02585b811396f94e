"""Labelled lookups, each taken through the first move of the search."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from qc.answers.converge.closing import evidence_for
from qc.answers.converge.question import Question
from qc.answers.converge.search import expand
from qc.answers.converge.state import State
from qc.answers.lookups.files import FEATURES
from qc.answers.question.arguments import parse_arguments
from qc.answers.retrieve.evidence import Evidence
from qc.answers.retrieve.query import Query
from qc.harness.boards.lookups import Lookup
from qc.index.view import Index
from training.listwise import Floats
from training.lookups.sets import LabelledSet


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


def examples_of(labelled: LabelledSet) -> Iterator[Example]:
    """Whether a text is a lookup at all is the gate's to learn, so here each is taken for one."""
    for lookup, repository in labelled.rows:
        if lookup.kind == "not-a-lookup":
            continue
        engine = repository.engine(Question(parse_arguments(lookup.query), 1.0))
        _, found, delta = expand(engine, State(), {})[0]
        if delta > 0:
            inputs = engine.inputs
            evidence = evidence_for(inputs, found)
            yield Example(lookup, inputs.index, inputs.query, found, evidence, labelled.weight)
