"""Compares Jaccard with the MiniLM embedding for finding similar past prompts, by their files.

python -m training.leads.similarity TRANSCRIPTS entireio/cli entireio/git-sync ...
"""

from __future__ import annotations

import argparse
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from qc.agents.records import Pair
from qc.answers.leads.ranking import MAX_LISTED
from qc.harness.replay import has_a_subject
from qc.harness.routers.embedding import Encoder
from qc.history.memory.builder import TermKeys, use_of
from qc.history.memory.episodes import NEIGHBOURS
from qc.history.memory.training import turn_of
from training.leads.examples import TASKS, mine_repository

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


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m training.leads.similarity", description=__doc__
    )
    parser.add_argument("transcripts", type=Path, help="the unpacked public logs")
    parser.add_argument("names", nargs="+", metavar="OWNER/NAME")
    parser.add_argument("--tasks", type=Path, default=TASKS, help="default: %(default)s")
    args, encoder = parser.parse_args(), Encoder(print)
    rows: list[list[bool]] = []
    for name in args.names:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["QC_HOME"] = os.path.join(scratch, "home")
            folder = os.path.join(scratch, "project")
            rows += hits(mine_repository(args.transcripts, args.tasks, name, folder), encoder)
    for method, share in zip(METHODS, np.mean(rows, axis=0), strict=True):
        print(f"{method:10} hit@5 {share:.3f} of {len(rows):,} prompts")


if __name__ == "__main__":
    main()
