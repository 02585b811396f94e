"""Defines the classes of waste. To add one, write its finder and give it a row in `CLASSES`.

A finder is given one project's work in time order, as a list of turns for each prompt.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import pairwise, takewhile
from operator import eq
from typing import NamedTuple

from qc.agents.records import Call, Pair
from qc.base.ops import EDIT, FILE_OP, READ_FILE
from qc.harness.waste.turns import Turn, is_look, turns_of

Work = Sequence[Sequence[Turn]]

EARLIER_SESSIONS = 3

_WAITS = re.compile(
    r"(?:cd \S+ *(?:&&|;) *)?(?:sleep \d|wait\b|(?:while|until) .*\bsleep \d"
    r"|gh run watch\b|gh pr checks .*--watch\b)",
    re.DOTALL,
)
_RETRY_WITHIN_TURNS = 2
_LEAST_SIMILARITY = 0.6
_COMPARED_WORDS = 40
_LONGEST_START = 5
_OUTPUT_HANDLING = re.compile(r" 2>&1|\| *(?:head|tail)\b[^|&;]*$")


class WasteClass(NamedTuple):
    """Describes a kind of turn, and the remedy that holds for it in general."""

    name: str
    description: str
    remedy: str
    find: Callable[[Work], Iterator[Turn]]


class Correction(NamedTuple):
    """Holds a command that failed in `turn`, and the similar one that then worked."""

    turn: Turn
    failed: Call
    worked: Call


def _first_looks(work: Work) -> Iterator[Turn]:
    return (turns[0] for turns in work if turns and turns[0].pair.intent and turns[0].only_looks)


def _edits_after_edits(work: Work) -> Iterator[Turn]:
    for turns in work:
        for before, turn in pairwise(turns):
            if turn.only_edits and before.only_edits and all(c.succeeded for c in before.calls):
                yield turn


def _bookkeeping(work: Work) -> Iterator[Turn]:
    return (
        turn for turns in work for turn in turns if not turn.calls and {*turn.chores} == {"todo"}
    )


def _checks_after_checks(work: Work) -> Iterator[Turn]:
    for turns in work:
        yield from (b for a, b in pairwise(turns) if a.only_checks and b.only_checks)


def _polling(work: Work) -> Iterator[Turn]:
    for turns in work:
        for turn in turns:
            waits = [chore == "wait" for chore in turn.chores]
            waits += [bool(_WAITS.match(call.command or "")) for call in turn.calls]
            if waits and all(waits):
                yield turn


def _same_files(work: Work) -> Iterator[Turn]:
    """Finds turns that only read files which earlier sessions, but not this one, had read."""
    readers: defaultdict[str, set[str]] = defaultdict(set)
    for turns in work:
        for turn in turns:
            family = turn.pair.family
            paths = [path for call in turn.calls for path in call.reads]
            only_reads = all(call.op == READ_FILE for call in turn.calls)
            if (
                paths
                and only_reads
                and all(
                    family not in readers[path] and len(readers[path]) >= EARLIER_SESSIONS
                    for path in paths
                )
            ):
                yield turn
            for path in paths:
                readers[path].add(family)


def _refused_edits(work: Work) -> Iterator[Turn]:
    for turns in work:
        refused: set[str] = set()
        for turn in turns:
            rereads = any(refused.intersection(call.reads) for call in turn.calls)
            refused = {path for call in turn.calls if call.refused for path in call.edits}
            if rereads or any(call.refused for call in turn.calls):
                yield turn


def command_words(command: str) -> list[str]:
    """Splits a command, without the ending that only merges or trims its output."""
    return _OUTPUT_HANDLING.sub("", command).split()[:_COMPARED_WORDS]


def differing_starts(first: list[str], second: list[str]) -> tuple[str, str] | None:
    """Returns two commands' prefixes, if only those differ: `pytest` and `uv run pytest`."""
    shared = sum(takewhile(bool, map(eq, reversed(first), reversed(second))))
    ends = len(first) - shared + 1, len(second) - shared + 1
    if not shared or first == second or max(ends) > _LONGEST_START:
        return None
    return " ".join(first[: ends[0]]), " ".join(second[: ends[1]])


def _similar(failed: str, worked: str) -> bool:
    first, second = command_words(failed), command_words(worked)
    close = first != second and SequenceMatcher(None, first, second).ratio() >= _LEAST_SIMILARITY
    return close or differing_starts(first, second) is not None


def _correction(turn: Turn, failed: Call, later: Sequence[Turn]) -> Correction | None:
    """Finds the command that worked instead. If an edit came between, the code was at fault."""
    for call in (call for following in later for call in following.calls):
        if call.op in (EDIT, FILE_OP):
            break
        if call.succeeded and _similar(failed.command or "", call.command or ""):
            return Correction(turn, failed, call)
    return None


def corrections(work: Work) -> Iterator[Correction]:
    """Finds at most one correction a turn. A failed read or search only found nothing."""
    for turns in work:
        for turn in turns:
            later = turns[turn.number + 1 : turn.number + 1 + _RETRY_WITHIN_TURNS]
            for call in turn.calls:
                failed = call.command and call.succeeded is False and not is_look(call)
                if failed and (found := _correction(turn, call, later)):
                    yield found
                    break


FIRST_LOOK = WasteClass(
    "first-look",
    "only looks, straight after a prompt",
    "A brief sends the look with the prompt; `qc eval` says whether the hook pays.",
    _first_looks,
)
EDIT_AFTER_EDIT = WasteClass(
    "edit-after-edit",
    "only edits, straight after a successful edit",
    'Add to CLAUDE.md or AGENTS.md: "Make all edits that are already decided in one reply."',
    _edits_after_edits,
)
BOOKKEEPING = WasteClass(
    "bookkeeping",
    "only updates a to-do list",
    'Add to CLAUDE.md or AGENTS.md: "Update the to-do list in the same reply as the next call."',
    _bookkeeping,
)
CHECK_AFTER_CHECK = WasteClass(
    "check-after-check",
    "only tests, lints or builds, straight after another check",
    "Give the project one command that runs its checks, and name it in CLAUDE.md or AGENTS.md.",
    _checks_after_checks,
)
POLLING = WasteClass(
    "polling",
    "only waits",
    'Add to CLAUDE.md or AGENTS.md: "Wait with one blocking command and a long timeout."',
    _polling,
)
SAME_FILES = WasteClass(
    "same-files",
    f"reads a file that {EARLIER_SESSIONS} or more earlier sessions read",
    "State what the agent needs from those files in its standing instructions.",
    _same_files,
)
REFUSED_EDIT = WasteClass(
    "refused-edit",
    "is refused as unread or modified, or is the read that follows",
    "Run formatters once the edits are done, and not between them.",
    _refused_edits,
)
WRONG_COMMAND = WasteClass(
    "wrong-command",
    "fails, and a similar command then works",
    "Name the command that works in the standing instructions.",
    lambda work: (found.turn for found in corrections(work)),
)

CLASSES = (
    FIRST_LOOK,
    EDIT_AFTER_EDIT,
    BOOKKEEPING,
    CHECK_AFTER_CHECK,
    POLLING,
    SAME_FILES,
    REFUSED_EDIT,
    WRONG_COMMAND,
)


def work_by_project(pairs: Iterable[Pair]) -> dict[str, list[list[Turn]]]:
    projects = defaultdict(list)
    for pair in pairs:
        projects[pair.project].append(turns_of(pair))
    return projects


def find_waste(projects: Mapping[str, Work]) -> dict[str, list[Turn]]:
    """Lists the turns of each class, by its name."""
    return {it.name: [t for work in projects.values() for t in it.find(work)] for it in CLASSES}
