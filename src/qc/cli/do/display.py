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
    recipe = proposal.recipe
    folder = os.path.join(checkout, recipe.folder) if recipe.folder else checkout
    lines = [f"recipe {recipe.id}: {_origin(proposal)}; confidence {proposal.confidence:.2f}"]
    lines.append(f"in {_spelled_out(folder)}")
    command = recipe.command.split("\n")
    if any(_spelled_out(line) != line for line in command):
        lines.append("(tabs and characters outside ASCII are shown as escapes)")
    lines += [f"  {'>' if at else '$'} {_spelled_out(line)}" for at, line in enumerate(command)]
    return "\n".join(lines)


def _origin(proposal: Proposal) -> str:
    usage = proposal.usage
    when = f"in {counted(len(usage.families), 'session')}, last on {_day(usage.last_time)}"
    if proposal.ran_exactly:
        return f"used {counted(usage.uses, 'time')} {when}"
    if usage.uses:
        source = f"taken from {counted(usage.uses, 'command')} {when}"
    elif proposal.declared_in:
        source = f"declared in {_spelled_out(proposal.declared_in)}"
    else:
        source = "joined from a command for each part of the request"
    return f"never run exactly as shown; {source}"


def as_json(proposal: Proposal) -> dict[str, object]:
    recipe, usage = proposal.recipe, proposal.usage
    return {
        "id": recipe.id,
        "command": recipe.command,
        "folder": recipe.folder,
        "effect": classify(recipe.command).effect,
        "confidence": round(proposal.confidence, 4),
        "sure": proposal.sure,
        "ran_exactly": proposal.ran_exactly,
        "uses": usage.uses,
        "sessions": len(usage.families),
        "last_used": usage.last_time,
        "declared_in": proposal.declared_in or None,
    }


def _spelled_out(text: str) -> str:
    """Escapes all but printable ASCII.

    Even a printable character may be blank, reorder its neighbours, or look like a quote.
    """
    return "".join(c if " " <= c <= "~" else ascii(c)[1:-1] for c in text)


def _day(seconds: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(seconds))
