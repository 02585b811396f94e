"""Gathers the advice that the recent sessions support, the largest saving first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from qc.agents.records import Pair
from qc.base.display import counted
from qc.harness.cost.compaction import cold_resumes, compact_earlier
from qc.harness.cost.habits import heavy_hooks, losing_briefs, spared, wasted_turns
from qc.harness.cost.prices import UNKNOWN_MODEL
from qc.harness.cost.savings import Advice, recent_sessions
from qc.harness.cost.sessions import Session
from qc.harness.cost.startup import grown_starts
from qc.harness.waste.classes import work_by_project


@dataclass(frozen=True)
class Basis:
    """Describes the recent sessions on which the advice rests. `cost` is their main chain's.

    `resent` is the share of that cost that went on sending context again.
    """

    sessions: int
    since: str
    models: Sequence[str]
    cost: float
    resent: float

    def words(self) -> str:
        return f"the cost of {counted(self.sessions, 'session')} since {self.since}"


def advise(
    pairs: Sequence[Pair], sessions: Sequence[Session], since: float
) -> tuple[list[Advice], Basis | None]:
    recent = recent_sessions([it for it in sessions if it.first.pair.time >= since])
    if not (total := sum(session.cost for session in recent)):
        return [], None
    projects = {session.first.pair.project for session in recent}
    work = work_by_project(pair for pair in pairs if pair.project in projects)
    found = (
        *compact_earlier(recent, total),
        *grown_starts(sessions, recent, total),
        *cold_resumes(recent, total),
        *heavy_hooks(recent, total),
        *losing_briefs(recent, total),
        *wasted_turns(recent, total, work),
    )
    basis = Basis(
        len(recent),
        str(date.fromtimestamp(min(session.first.time for session in recent))),
        sorted({session.model or UNKNOWN_MODEL for session in recent}),
        total,
        sum(spared(request) for session in recent for request in session.requests) / total,
    )
    return sorted(found, key=lambda advice: -advice.saving), basis
