"""Shows a proposal so that nothing in it can pass for something else."""

from __future__ import annotations

import os
import time

from qc.base.display import counted
from qc.history.recipes import Proposal
from qc.safety.shell import classify


def describe(proposal: Proposal, checkout: str) -> str:
    """Describes a proposal.

    The command comes last, next to the question, and each of its lines behind a mark.
    """
    entry, recipe = proposal.entry, proposal.entry.recipe
    uses = f"{counted(entry.uses, 'time')} in {counted(len(entry.families), 'session')}"
    folder = os.path.join(checkout, recipe.folder) if recipe.folder else checkout
    origin = f"used {uses}, last on {_day(entry.last_time)}; confidence {proposal.confidence:.2f}"
    if proposal.declared_in:
        origin = f"declared in {proposal.declared_in}"
    lines = [f"recipe {recipe.id}: {origin}", f"in {_spelled_out(folder)}"]
    command = recipe.command.split("\n")
    if any(_spelled_out(line) != line for line in command):
        lines.append("(tabs and characters outside ASCII are shown as escapes)")
    lines += [f"  {'>' if at else '$'} {_spelled_out(line)}" for at, line in enumerate(command)]
    return "\n".join(lines)


def as_json(proposal: Proposal) -> dict[str, object]:
    entry, recipe = proposal.entry, proposal.entry.recipe
    return {
        "id": recipe.id,
        "command": recipe.command,
        "folder": recipe.folder,
        "effect": classify(recipe.command).effect,
        "confidence": round(proposal.confidence, 4),
        "sure": proposal.sure,
        "uses": entry.uses,
        "sessions": len(entry.families),
        "last_used": entry.last_time,
        "declared_in": proposal.declared_in or None,
    }


def _spelled_out(text: str) -> str:
    """Escapes all but printable ASCII.

    Even a printable character may be blank, reorder its neighbours, or look like a quote.
    """
    return "".join(c if " " <= c <= "~" else ascii(c)[1:-1] for c in text)


def _day(seconds: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(seconds))
