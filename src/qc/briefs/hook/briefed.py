"""Joins the briefs in the hook's journal to the mined work that followed them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from qc.agents.records import Pair
from qc.base.ops import GIT, READ_FILE
from qc.briefs.hook import journal
from qc.history.predict.looks import look_of
from qc.history.store.reading import History

# A client logs a prompt at about the time that it runs the hook, before or after.
_SAME_PROMPT_SECONDS = 15.0
_LONGEST_WORK_SECONDS = 86_400.0


class Briefed(NamedTuple):
    """Holds a brief, sent or withheld, with the prompt that it was made for."""

    entry: journal.HookRun
    pair: Pair

    @property
    def looked_anyway(self) -> bool:
        """Says whether the agent's first turn asked for a view or read a file of the brief."""
        calls = self.pair.calls
        first = [call for call in calls if call.turn == calls[0].turn and call.op == READ_FILE]
        read = {path for call in first for path in call.reads}
        return bool(read & {*self.entry.paths} or look_of(calls).views & {*self.entry.views})

    @property
    def is_used(self) -> bool | None:
        """Says whether the agent went on to open a file of the brief, or to work with git.

        It is None if the agent made no call, as the brief's code or views may have been enough.
        """
        entry = self.entry
        calls = self.pair.delegated if entry.kind == journal.SUBAGENT else self.pair.calls
        if not calls:
            return False if entry.kind == journal.MAP else None
        opened = (
            path for call in (*calls, *self.pair.delegated) for path in call.reads + call.edits
        )
        ran_git = any(call.op == GIT for call in calls)
        return not {*entry.paths}.isdisjoint(opened) or (ran_git and bool(entry.views))


def _prompt_of(entry: journal.HookRun, session: Sequence[Pair]) -> Pair | None:
    if entry.kind == journal.SUBAGENT:
        return next((pair for pair in reversed(session) if pair.time <= entry.time), None)
    near = [pair for pair in session if abs(pair.time - entry.time) <= _SAME_PROMPT_SECONDS]
    return min(near, key=lambda pair: abs(pair.time - entry.time), default=None)


def with_work(entries: Sequence[journal.HookRun], project: str | None) -> list[Briefed]:
    """Gives those of the briefs, oldest first, whose prompt has been mined with a reply."""
    if not entries:
        return []
    sessions = defaultdict(list)
    with History.open() as history:
        # A subagent may be launched long after its prompt.
        since = entries[0].time - _LONGEST_WORK_SECONDS
        for pair in history.pairs(project, with_calls=False, unprompted=True, since=since):
            sessions[pair.session].append(pair)
    found = ((entry, _prompt_of(entry, sessions[entry.session])) for entry in entries)
    return [Briefed(entry, pair) for entry, pair in found if pair and pair.turns]


def repeated_looks(project: str | None) -> dict[str, int]:
    """Counts the mined prompts that were briefed, and those after which the agent looked anyway."""
    sent = [
        entry
        for entry in journal.entries(project)
        if entry.kind not in ("", journal.SUBAGENT) and entry.arm != journal.WITHHELD
    ]
    briefed = with_work(sent, project)
    return {"mined": len(briefed), "looked_anyway": sum(each.looked_anyway for each in briefed)}
