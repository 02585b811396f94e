"""Defines a piece of advice, and the recent sessions on which it rests."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from qc.harness.cost.sessions import Session

DAY = 86_400
RECENT_DAYS = 30
# A model is still in use if it ran a session in these last days, or one of these last sessions.
_CURRENT_DAYS, _CURRENT_SESSIONS = 7, 5
# A smaller saving is not worth a change of habit.
LEAST_SAVING = 0.01


@dataclass(frozen=True)
class Advice:
    """Holds a saving and its `range`, as shares of the recent sessions' main-chain cost.

    `risk` is what it might cost in quality or time, and `details` has the figures behind it.
    """

    name: str
    saving: float
    range: tuple[float, float]
    finding: str
    step: str
    assumptions: str
    risk: str
    details: Mapping[str, object] = field(default_factory=dict)

    def headline(self) -> str:
        low, high = (f"{100 * share:.1f}" for share in self.range)
        return f"{self.saving:.1%} ({low}–{high}) {self.name}: {self.finding}"


def recent_sessions(sessions: Sequence[Session]) -> list[Session]:
    """Keeps those of the last month before the newest one ended, on models still in use."""
    if not (ordered := sorted(sessions, key=lambda session: session.ended)):
        return []
    newest = ordered[-1].ended
    current = [it for it in ordered if it.ended >= newest - _CURRENT_DAYS * DAY]
    models = {it.model for it in (*current, *ordered[-_CURRENT_SESSIONS:])}
    return [it for it in ordered if it.ended >= newest - RECENT_DAYS * DAY and it.model in models]
