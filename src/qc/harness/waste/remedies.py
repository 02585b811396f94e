"""Suggests lines for a project's agent instructions, such as AGENTS.md, from its wasted turns.

It suggests few, since each line costs tokens in every session.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

from qc.base.display import counted
from qc.harness.waste.classes import (
    CHECK_AFTER_CHECK,
    WRONG_COMMAND,
    Work,
    command_words,
    corrections,
    differing_starts,
)
from qc.harness.waste.turns import Turn
from qc.history.recipes.form import Recipe, as_recipe

Key = TypeVar("Key")

# The classes for which a project's own commands may give a line.
WITH_COMMANDS = (CHECK_AFTER_CHECK, WRONG_COMMAND)

_LEAST_TIMES = 3
_LEAST_SESSIONS = 2
_MOST_CORRECTIONS = 2
_LONGEST_CHAIN = 4
_LONGEST_CHAIN_CHARS = 200
_PLAIN_WORDS = re.compile(r"(?!cd )[\w ./:=@+-]+")


@dataclass(frozen=True)
class Remedy:
    """Holds a `line` for the agent's instructions, which would have saved at most `turns`."""

    project: str
    name: str
    line: str
    turns: int


def _recurring(seen: dict[Key, list[Turn]]) -> dict[Key, list[Turn]]:
    return {
        key: turns
        for key, turns in seen.items()
        if len(turns) >= _LEAST_TIMES and len({t.pair.family for t in turns}) >= _LEAST_SESSIONS
    }


def _successes(work: Work, start: str) -> int:
    calls = (call for turns in work for turn in turns for call in turn.calls if call.succeeded)
    return sum(f"{call.command} ".startswith(f"{start} ") for call in calls)


def _working_commands(project: str, work: Work) -> Iterator[Remedy]:
    """Names what to type in place of a command that fails more often than it works."""
    seen = defaultdict(list)
    for turn, *calls in corrections(work):
        failed, worked = (command_words(call.command or "") for call in calls)
        forms = differing_starts(failed, worked) or (" ".join(failed), " ".join(worked))
        if all(map(_PLAIN_WORDS.fullmatch, forms)):
            seen[forms].append(turn)
    for (wrong, right), turns in _recurring(seen).items():
        if _successes(work, wrong) < len(turns):
            line = f"Run `{right}`; `{wrong}` failed {counted(len(turns), 'time')}."
            yield Remedy(project, WRONG_COMMAND.name, line, len(turns))


def _lone_check(turn: Turn) -> Recipe | None:
    lone = turn.only_checks and len(turn.calls) == 1 and turn.calls[0].succeeded
    return as_recipe(turn.calls[0], turn.pair) if lone else None


def _chains(turns: Sequence[Turn]) -> Iterator[tuple[Recipe, ...]]:
    """Yields each sequence of passing checks that took a turn each, and could have been one."""
    checks = map(_lone_check, turns)
    for _, group in groupby(checks, lambda check: check and check.folder):
        run = list(filter(None, group))
        for length in range(2, _LONGEST_CHAIN + 1):
            for start in range(len(run) - length + 1):
                if len(set(chain := run[start : start + length])) == length:
                    yield tuple(chain)


def _chained_checks(project: str, work: Work) -> Iterator[Remedy]:
    seen = defaultdict(list)
    for turns in work:
        for chain in _chains(turns):
            seen[chain].append(turns[0])
    for chain, turns in _recurring(seen).items():
        command = " && ".join(check.command for check in chain)
        # `&&` would bind to only a part of a list or a pipeline.
        if len(command) <= _LONGEST_CHAIN_CHARS and not re.search(r"[|;\n]", command):
            where = f" in {chain[0].folder}" if chain[0].folder else ""
            line = f"Run the checks{where} as one command: `{command}`."
            yield Remedy(project, CHECK_AFTER_CHECK.name, line, len(turns) * (len(chain) - 1))


def by_worth(remedies: Iterable[Remedy]) -> list[Remedy]:
    return sorted(remedies, key=lambda remedy: -remedy.turns)


def remedies_for(project: str, work: Work) -> list[Remedy]:
    commands = by_worth(_working_commands(project, work))[:_MOST_CORRECTIONS]
    return by_worth([*commands, *by_worth(_chained_checks(project, work))[:1]])
