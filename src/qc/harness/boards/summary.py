"""Presents the main boards and the verdict together, as data, as tables and as a page."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from qc.agents.records import Pair
from qc.harness.boards.cost import CostBoard
from qc.harness.boards.ops import OpsBoard, ops_board
from qc.harness.boards.recall import RecallBoard, recall_board
from qc.harness.boards.routers import RoutersBoard, routers_board
from qc.harness.boards.waste import WasteBoard
from qc.harness.folds import Folds, TooFewSessionsError
from qc.harness.report import PageSection, Plot, page
from qc.harness.routers import LEARNED, ROUTERS, VERB_ARITY
from qc.harness.routers.embedding import Encoder
from qc.harness.tables import Board, Table

# A baseline, a rule of each family, and the model that qc ships.
MAIN_ROUTERS = ("majority-class", "keyword-vote", VERB_ARITY, "nearest-jaccard", LEARNED)


@dataclass(frozen=True)
class MainBoards(Board):
    """Holds the boards that the summary shows.

    With too few sessions for a split, `notes` says so and only `ops` is there.
    """

    ops: OpsBoard | None = None
    routers: RoutersBoard | None = None
    recall: RecallBoard | None = None
    notes: Sequence[str] = ()

    def _by_name(self) -> dict[str, Board | None]:
        return {"routers": self.routers, "recall": self.recall, "ops": self.ops}

    def as_dict(self) -> dict[str, Any]:
        boards = {name: board and board.as_dict() for name, board in self._by_name().items()}
        return boards | {"notes": list(self.notes)}

    def tables(self) -> list[Table]:
        return [table for board in self._by_name().values() if board for table in board.tables()]

    def illustrated(self) -> list[Table | Plot]:
        """Gives the tables with their plots, which need matplotlib."""
        from qc.harness.boards import plots

        parts: list[Table | Plot] = []
        if self.routers:
            curve = Plot("Accuracy against coverage", plots.accuracy_against_coverage(self.routers))
            parts += [*self.routers.tables(), curve]
        if self.recall:
            parts += [*self.recall.tables(), Plot("Recall at k", plots.recall_at_k(self.recall))]
        parts += self.ops.tables() if self.ops else []
        if self.ops and self.ops.transitions:
            parts.append(Plot("Share of all changes of op", plots.op_transitions(self.ops)))
        return parts


def main_boards(
    work: Sequence[Pair],
    make_encoder: Callable[[], Encoder],
    progress: Callable[[str], None],
    names: Sequence[str] | None = None,
) -> MainBoards:
    """Scores every router and the recall, or else only the routers in `names`."""
    prompts = [pair for pair in work if pair.intent]
    if not (pairs := [pair for pair in prompts if pair.calls]):
        return MainBoards(notes=["The routers are left out: no prompt led to a tool call."])
    ops = None if names else ops_board(pairs)
    try:
        folds = Folds(pairs)
    except TooFewSessionsError as error:
        return MainBoards(ops, notes=[f"The routers are left out: {error}."])
    routers = routers_board(folds, make_encoder, names or tuple(ROUTERS), progress)
    recall = None if names else recall_board(folds)
    return MainBoards(ops, replace(routers, among=len(prompts)), recall)


def summary_page(
    opening: Sequence[PageSection],
    cost: CostBoard,
    waste: WasteBoard,
    tables: Sequence[Table],
    boards: MainBoards,
) -> str:
    """Writes the page. `tables` stand between the waste and the main boards."""
    from qc.harness.boards import plots

    days = [Plot("Context and cost, by day", plots.cost_by_day(cost))] if cost.days else []
    shares = Plot("Where the turns go, as shares of all model turns", plots.waste_shares(waste))
    trend = Plot("The largest classes, by week", plots.waste_by_week(waste))
    overview, *details = waste.tables()
    parts: list[Table | Plot] = [*days, *cost.tables(), overview, shares, trend, *details, *tables]
    return page("qc on your history", opening, [*parts, *boards.illustrated()])
