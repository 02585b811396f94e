"""Backs off a kind of brief in a project where it has lately cost more than it spared.

The mined history says which briefs were used. Reading it is slow, so the verdict is kept in the
journal until the history changes.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from qc.base.home import home_path
from qc.briefs.compose import LIKELY, QUOTED
from qc.briefs.git.choice import CHARACTERS_PER_TURN
from qc.briefs.hook import journal
from qc.briefs.records import Brief

# A kind is judged by its latest briefs, once there are enough. One that lost is still sent now and
# then, so that it can win its place back.
RECENT, FEWEST, TRY_EVERY = 20, 12, 5
# What a brief that is used spares, in a trial and in replays alike.
TURNS_SPARED = 0.7
SELDOM_USED = "{} briefs are seldom used here"


class Use(NamedTuple):
    kind: str
    size: int
    is_used: bool


class Loss(NamedTuple):
    """Says that of a kind's recent `briefs` only so many were `used`, and what share would pay."""

    briefs: int
    used: int
    break_even: float


def is_a_guess(brief: Brief) -> bool:
    """Says whether a brief may be held back. An answer or a quoted error's line never is."""
    return brief.reason == LIKELY or (bool(brief.views) and brief.reason != QUOTED)


def losses(uses: Iterable[Use]) -> dict[str, Loss]:
    """Finds the kinds that do not pay, given the briefs oldest first."""
    by_kind, found = defaultdict(list), {}
    for use in uses:
        by_kind[use.kind].append(use)
    for kind, recent in ((kind, own[-RECENT:]) for kind, own in by_kind.items()):
        cost = sum(it.size for it in recent) / len(recent) / CHARACTERS_PER_TURN
        used, break_even = sum(it.is_used for it in recent), cost / (cost + TURNS_SPARED)
        if len(recent) >= FEWEST and used < break_even * len(recent):
            found[kind] = Loss(len(recent), used, break_even)
    return found


def losses_in(project: str) -> dict[str, Loss]:
    """Judges a project's briefs, other than its answers, by the work that followed them."""
    sent = [it for it in journal.entries(project, journal.LED) if it.kind]
    if len(sent) < FEWEST:
        return {}
    from qc.briefs.hook.briefed import with_work

    # Some are not mined yet, or cannot be judged.
    kinds = {it.kind for it in sent}
    latest = (it for kind in kinds for it in [e for e in sent if e.kind == kind][-3 * RECENT :])
    briefed = with_work(sorted(latest, key=lambda entry: entry.time), project)
    judged = ((it.entry, it.is_used) for it in briefed)
    return losses(Use(entry.kind, entry.size, used) for entry, used in judged if used is not None)


def review(project: str) -> list[str]:
    """Lists the kinds that are backed off, judging them anew if more has been mined."""
    try:
        stamp = str(os.stat(home_path("history.sqlite")).st_mtime_ns)
    except OSError:
        return []
    if (known := journal.entries(project, journal.REVIEWED)) and known[-1].mark == stamp:
        return list(known[-1].losing)
    losing = sorted(losses_in(project))
    if len(journal.entries(project, journal.LED)) >= FEWEST:
        journal.record(project, journal.HookRun(journal.REVIEWED, mark=stamp, losing=losing))
    return losing


def reason_to_hold(project: str, kind: str) -> str:
    """Says why a brief of this kind is to be held back, or gives "" if it is to be sent."""
    if kind not in review(project):
        return ""
    reason = SELDOM_USED.format(kind)
    last = max(
        (it.time for it in journal.entries(project, journal.LED) if it.kind == kind), default=0
    )
    quiet = journal.entries(project, journal.QUIET)
    held = sum(it.reason == reason and it.time >= last for it in quiet)
    return reason if held < TRY_EVERY - 1 else ""
