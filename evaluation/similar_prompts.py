"""Compares Jaccard with the MiniLM embedding for finding similar past prompts, by their files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from evaluation.history import fetch_encoder
from evaluation.tables import table_of
from qc.agents.records import Pair
from qc.answers.leads.ranking import MAX_LISTED
from qc.harness.replay import has_a_subject
from qc.harness.routers.embedding import Encoder
from qc.harness.tables import Table
from qc.history.memory.builder import TermKeys, use_of
from qc.history.memory.episodes import NEIGHBOURS
from qc.history.memory.training import turn_of
from training.sources.prompts import REPLAYED, project_pairs
from training.workspace import Workspace

METHODS = ("Jaccard", "embedding", "both")


def hits(pairs: Sequence[Pair], encoder: Encoder) -> Iterator[list[bool]]:
    """Says, by prompt and method, whether the nearest earlier prompts' files hit at 5."""
    keys, pairs = TermKeys(), [pair for pair in pairs if pair.intent and pair.files]
    turns, vectors = [turn_of(p, keys) for p in pairs], encoder.encode([p.intent for p in pairs])
    sessions: dict[str, tuple[int, set[bytes]]] = {}
    for number, (pair, turn) in enumerate(zip(pairs, turns, strict=True)):
        start, seen = sessions.setdefault(turn.family, (number, set()))
        if start and has_a_subject(pair) and (new := set(turn.opened) - seen):
            others = [past.terms for past in turns[:start]]
            jaccard = np.array([len(turn.terms & o) / (len(turn.terms | o) or 1) for o in others])
            cosine = np.maximum(vectors[:start] @ vectors[number], 0)
            found = []
            for similar in (jaccard, cosine, np.sqrt(jaccard * cosine)):
                nearest = np.argsort(-similar, kind="stable")[:NEIGHBOURS]
                use = use_of([sorted(turns[n].touched) for n in nearest], similar[nearest] ** 3)
                best = [p for p in sorted(use, key=lambda p: -use[p]) if p not in seen]
                found.append(not new.isdisjoint(best[:MAX_LISTED]))
            yield found
        seen.update(turn.opened)


def similar_prompts(workspace: Workspace) -> Iterator[Table]:
    encoder = fetch_encoder(workspace)
    rows = [row for name in REPLAYED for row in hits(project_pairs(workspace, name), encoder)]
    shares = dict(zip(METHODS, np.mean(rows, axis=0), strict=True))
    yield table_of("Similar past prompts", f"{len(rows):,} prompts", {"hit@5": shares})
