"""Runs many searches side by side, so that each round of their git commands is one fan-out.

A search is a generator. It yields git commands, is sent their results, and returns what it found.
"""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from typing import TypeVar

from qc.base.cores import usable_cores
from qc.fanout import Result
from qc.safety.running.git_runner import GitRunner

T = TypeVar("T")
Command = tuple[str, ...]
Search = Generator[Sequence[Command], Sequence[Result], T]

# Git would look for a ref named like each hash, only to warn of it. That is a third of a batch.
_OPTIONS = ("-c", "core.warnAmbiguousRefs=false")


def together(searches: Iterable[Search[T]]) -> Search[list[T]]:
    """Joins searches into one, whose rounds hold the commands of all that are unfinished."""
    running = dict(enumerate(searches))
    found: dict[int, T] = {}
    replies: dict[int, Sequence[Result]] = {}
    while True:
        asked = {}
        for number, search in running.items():
            try:
                asked[number] = search.send(replies[number]) if replies else next(search)
            except StopIteration as stop:
                found[number] = stop.value
        if not asked:
            return [found[number] for number in sorted(found)]
        running = {number: running[number] for number in asked}
        results = iter((yield [command for commands in asked.values() for command in commands]))
        replies = {number: [next(results) for _ in asked[number]] for number in asked}


def reading_ahead(search: Search[T], command: Command) -> Search[T]:
    """Adds to a search's first round a command that may be asked for later, if a core is spare."""
    try:
        commands = next(search)
        results = yield [*commands, command] if len(commands) < usable_cores() else commands
        while True:
            results = yield (commands := search.send(results[: len(commands)]))
    except StopIteration as stop:
        found: T = stop.value
        return found


def drive(search: Search[T], git: GitRunner) -> T:
    """Runs a search to its end. A command that is asked for again is not run again."""
    known: dict[Command, Result] = {}
    try:
        commands = next(search)
        while True:
            if new := {command: command for command in commands if command not in known}:
                known |= git.run(new, _OPTIONS)
            commands = search.send([known[command] for command in commands])
    except StopIteration as stop:
        found: T = stop.value
        return found
