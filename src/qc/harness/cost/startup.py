"""Finds the projects whose sessions now start with much more context than they once did."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from statistics import median, median_low

from qc.agents.registry import CLIENTS
from qc.harness.cost.instructions import growth_between
from qc.harness.cost.prices import rounded
from qc.harness.cost.savings import LEAST_SAVING, Advice
from qc.harness.cost.sessions import CHARACTERS_PER_TOKEN, Session

# The first sessions are compared with the last: a third of them each, within these bounds.
_FEWEST, _MOST = 3, 10
_LEAST_TOKENS, _LEAST_SHARE = 3000, 0.15
_NAMED_FILES = 3


def _token_cost(session: Session) -> float:
    """Prices one token of the starting context, which a compaction does not remove."""
    first, *later = session.requests
    return first.fresh_rate + sum(request.carry_rate for request in later)


def _grown(sessions: Sequence[Session], recent: Sequence[Session], total: float) -> Advice | None:
    """Takes one agent's sessions in one project, oldest first."""
    count = min(max(len(sessions) // 3, _FEWEST), _MOST)
    ends = sessions[:count], sessions[-count:]
    before, now = (median(it.start for it in end) for end in ends)
    if len(sessions) < 2 * count or now - before < max(_LEAST_TOKENS, _LEAST_SHARE * before):
        return None

    def saving(tokens: float) -> float:
        cuts = (min(max(it.start - before, 0), tokens) * _token_cost(it) for it in recent)
        return sum(cuts) / total

    if (most := saving(now - before)) < LEAST_SAVING:
        return None
    pair = sessions[-1].first.pair
    client = CLIENTS.get(pair.agent)
    then, lately = (median_low(it.first.time for it in end) for end in ends)
    groups = client.instruction_files if client else ()
    files = (found := growth_between(pair.project, groups, then, lately)) or []
    in_files = min(
        max(sum(it.now - it.before for it in files), 0) / CHARACTERS_PER_TOKEN, now - before
    )
    named = ", ".join(
        f"{it.path} ({it.before / 1000:.1f} to {it.now / 1000:.1f} kB)"
        for it in files[:_NAMED_FILES]
        if it.now > it.before
    )
    steps = [f"Trim {named}."] if named else []
    basis = f"Instruction files in git explain {rounded(in_files)} tokens of the growth"
    if found is None:
        basis = "Git does not have the instruction files of that time, so no growth is explained"
        steps += [f"See whether {groups[0][0]} has grown."] if groups else []
    if in_files < (now - before) / 2:
        steps.append("Remove unneeded MCP servers, plugins, skills and personal instructions.")
    least = saving(in_files)
    return Advice(
        "starting-context",
        (least + most) / 2,
        (least, most),
        f"Sessions in {os.path.basename(pair.project)} start with {rounded(now)} tokens, up from "
        f"{rounded(before)} around {date.fromtimestamp(then)}.",
        " ".join(steps),
        f"{basis}. The range runs from undoing what is explained to undoing all, and the saving is "
        "its middle: a newer client or model may be behind the rest.",
        "The agent may have to look up, or may miss, what is no longer stated.",
        {
            "project": pair.project,
            "agent": pair.agent,
            "tokens_before": round(before),
            "tokens_now": round(now),
            "files": [it._asdict() for it in files],
        },
    )


def grown_starts(
    sessions: Sequence[Session], recent: Sequence[Session], total: float
) -> Iterator[Advice]:
    """Measures growth over all `sessions`, and the saving on the `recent` ones."""
    groups = defaultdict[tuple[str, str], tuple[list[Session], list[Session]]](lambda: ([], []))
    for side, chosen in enumerate((sessions, recent)):
        for session in chosen:
            if session.is_whole:
                groups[session.first.pair.project, session.first.pair.agent][side].append(session)
    for own, lately in groups.values():
        if lately and (found := _grown(own, lately, total)) and found.saving >= LEAST_SAVING:
            yield found
