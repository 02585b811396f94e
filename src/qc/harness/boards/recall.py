"""Measures how often the true op is among the first k that are proposed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from qc.harness.folds import Folds
from qc.harness.metrics import Interval
from qc.harness.routers import keyed
from qc.harness.routers.learned import LearnedRouter
from qc.harness.tables import Board, Table, percent, span

DEPTHS = (1, 3, 5, 8)
ALL = "all"


@dataclass(frozen=True)
class RecallRow:
    """Holds one ranking's `recall` and its `intervals`, for each k.

    `mean_proposed` is the mean length of the whole ranking, which is the k of `ALL`.
    """

    name: str
    recall: dict[str, float]
    intervals: dict[str, Interval | None]
    mean_proposed: float


@dataclass(frozen=True)
class RecallBoard(Board):
    pairs: int
    rows: Sequence[RecallRow]

    def as_dict(self) -> dict[str, Any]:
        return {"pairs": self.pairs, "recall": [asdict(row) for row in self.rows]}

    def tables(self) -> list[Table]:
        header = ["ranking", *(cell for k in DEPTHS for cell in (f"top {k}", "95%")), ALL, "ops"]
        rows = [
            [
                row.name,
                *(
                    cell
                    for k in map(str, DEPTHS)
                    for cell in (percent(row.recall[k]), span(row.intervals[k]))
                ),
                percent(row.recall[ALL]),
                f"{row.mean_proposed:.1f}",
            ]
            for row in self.rows
        ]
        note = (
            "co-occurrence proposes the ops that have followed the prompt's content words. "
            "intent-blind ranks the ops by their frequency alone. `ops` is how many `all` "
            "comes to, on average."
        )
        return [Table("Recall of the true op", header, rows, [note])]


def _row(folds: Folds, name: str, rankings: Sequence[Sequence[str]]) -> RecallRow:
    places = np.array(
        [
            ranking.index(op) if op in ranking else np.inf
            for op, ranking in zip(folds.truth.ops, rankings, strict=True)
        ]
    )
    found = {str(depth): places < depth for depth in DEPTHS} | {ALL: places < np.inf}
    return RecallRow(
        name,
        {depth: float(hits.mean()) for depth, hits in found.items()},
        {depth: folds.truth.resampler.share(hits) for depth, hits in found.items()},
        float(np.mean([len(ranking) for ranking in rankings])),
    )


def recall_board(folds: Folds) -> RecallBoard:
    learned, _ = folds.test(folds.learned, LearnedRouter.rank_pairs)
    rows = [_row(folds, "call graph", [ranking.ops for ranking in learned])]
    for name, keys_of in (("co-occurrence", keyed.keywords), ("intent-blind", keyed.no_key)):
        routers = folds.train(partial(keyed.KeyedRouter, keys_of))
        rankings, _ = folds.test(routers, lambda it, pairs: (it.ranking(p.intent) for p in pairs))
        rows.append(_row(folds, name, rankings))
    return RecallBoard(len(folds.pairs), rows)
