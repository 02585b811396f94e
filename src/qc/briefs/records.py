"""Defines what `brief` returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from qc.base.records import Record


@dataclass(frozen=True)
class Excerpt(Record):
    """Holds consecutive lines of a file as a brief shows them, with secrets masked.

    `symbol` names the definition that the first of them is in, if there is one.
    """

    path: str
    start: int
    end: int
    text: str
    symbol: str | None = None


@dataclass(frozen=True)
class BriefStep(Record):
    """Describes one move in the making of a brief.

    `delta` is the share of what the prompt asks that it covers, and `characters` what it cost.
    `passed_over` names the best of the other moves that were open, each with its own Δ.
    """

    operator: str
    target: str
    delta: float
    characters: int
    passed_over: tuple[str, ...] = ()


@dataclass(frozen=True)
class Brief(Record):
    """Holds the output of a model's likely first look. `text` is "" if there is nothing to say.

    `commands` are the git commands that were run for it, and `views` what they show. `reason` says
    why code was shown or not, and `chance` how likely the agent is to open a file of that code.
    """

    text: str = ""
    excerpts: tuple[Excerpt, ...] = ()
    commands: tuple[str, ...] = ()
    trace: tuple[BriefStep, ...] = ()
    views: tuple[str, ...] = ()
    reason: str = ""
    chance: float = 0.0

    def as_dict(self) -> dict[str, Any]:
        return {
            **super().as_dict(),
            "excerpts": [excerpt.as_dict() for excerpt in self.excerpts],
            "trace": [step.as_dict() for step in self.trace],
        }
