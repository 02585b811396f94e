"""Labelled lookups, each taken through the first move of the search."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from qc.converge.closing import evidence_for
from qc.converge.question import Question
from qc.converge.search import expand
from qc.converge.state import State
from qc.harness.boards.lookups import Lookup, read_lookups
from qc.index.view import Index
from qc.intent.arguments import parse_arguments
from qc.lookups.files import FEATURES
from qc.repository import Repository
from qc.retrieve.evidence import Evidence
from qc.retrieve.query import Query
from training.listwise import Floats

OWN_LOOKUPS = Path(__file__).parents[1] / "data" / "lookups"


@dataclass(frozen=True)
class Example:
    """`found` is the state after the first move, and `evidence` describes its files."""

    lookup: Lookup
    index: Index
    query: Query
    found: State
    evidence: Evidence

    @property
    def rows(self) -> Floats:
        return np.asarray(self.evidence.rows, np.float32).reshape(-1, len(FEATURES))

    def is_right(self, file: int) -> bool:
        return self.lookup.accepts(self.index.path(file))


def load_set(files: Iterable[Path], corpora: Path) -> list[tuple[Lookup, Repository]]:
    lookups = [lookup for file in sorted(files) for lookup in read_lookups(file)]
    names = {lookup.corpus for lookup in lookups}
    repositories = {name: Repository(corpora / name) for name in names}
    return [(lookup, repositories[lookup.corpus]) for lookup in lookups]


def examples_of(labelled: Iterable[tuple[Lookup, Repository]]) -> Iterator[Example]:
    """Whether a text is a lookup at all is the gate's to learn, so here each is taken for one."""
    for lookup, repository in labelled:
        if lookup.kind == "not-a-lookup":
            continue
        engine = repository.engine(Question(parse_arguments(lookup.query), 1.0))
        _, found, delta = expand(engine, State(), {})[0]
        if delta > 0:
            inputs = engine.inputs
            yield Example(lookup, inputs.index, inputs.query, found, evidence_for(inputs, found))
