"""Starts every likely read at once, and chooses among them by what each one prints.

Three laws hold. A command whose output does not depend on the intent cannot win, so none is
started. The volume of output never counts. No command descends into a folder that the index
leaves out.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from qc.answers.converge.question import parse_question
from qc.answers.converge.templates import Command, needle, pasteable
from qc.answers.question.arguments import Arguments, last_name, parse_arguments
from qc.answers.question.cues import WEAK_WORDS
from qc.answers.unix.workspace import Limits, Workspace
from qc.base import ops
from qc.base.english import lexicon
from qc.base.english.context import Context
from qc.base.english.words import words
from qc.base.errors import InputError
from qc.base.literals import Op, Outcome
from qc.base.records import Record
from qc.fanout import EXITED, Result
from qc.history.predict.model import OpModel

DEFAULT_OPS = 5
MAX_SLOTS = 12
SHOWN_FILES = 10

_MIN_WORD_CHARACTERS = 3
_BEFORE_A_NOUN = lexicon.DETERMINERS | lexicon.PREPOSITIONS


@dataclass(frozen=True)
class Attempt(Record):
    """A command that ran, quoted for a shell, and its `outcome` as `qc.fanout` gives it.

    `paths` are the first of the `total` files that it found, those with most matches first.
    """

    op: Op
    command: str
    outcome: Outcome
    paths: tuple[str, ...]
    total: int


@dataclass(frozen=True)
class Dispatch(Record):
    """Holds the attempts, in the op model's order, and the winner if any found something.

    `paths` are the winner's files, and then the best of those that the others found.
    """

    winner: Attempt | None
    paths: tuple[str, ...]
    attempts: tuple[Attempt, ...]


class Candidate(NamedTuple):
    """A command to try. `target` is the file or folder that it is given, if it does not search."""

    op: Op
    command: Command
    target: str = ""


def content_words(arguments: Arguments) -> list[str]:
    """Lists the subject's words without verbs and filler. After "the", "retry" is no verb."""
    nouns = {word for before, word in pairwise(words(arguments.text)) if before in _BEFORE_A_NOUN}
    return [
        word
        for word in map(str.lower, arguments.subject)
        if (len(word) >= _MIN_WORD_CHARACTERS or not word.isascii())
        and word not in WEAK_WORDS
        and (word in nouns or word not in lexicon.VERB_CLASSES)
    ]


def _slots(*texts: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(needle, texts))))[:MAX_SLOTS]


def _terms(arguments: Arguments) -> list[str]:
    names = map(last_name, arguments.symbols)
    return _slots(*names, *arguments.quotes, *content_words(arguments))


def _on_a_path(workspace: Workspace, typed: str) -> Iterator[Candidate]:
    path, templates = workspace.relative(typed), workspace.templates
    if path in workspace.folders:
        yield Candidate(ops.LIST_DIR, templates.listing(path), path)
    elif workspace.may_show(path):
        yield Candidate(ops.READ_FILE, templates.head(path), path)
        yield Candidate(ops.INSPECT, templates.sizes([path]), path)


def _plain(workspace: Workspace, arguments: Arguments) -> Iterator[Candidate]:
    """Gives every slot to every template, whatever its type."""
    if slots := _slots(*arguments.paths, *_terms(arguments)):
        yield Candidate(ops.SEARCH_TEXT, workspace.templates.count(slots))
        if names := [slot for slot in slots if "/" not in slot]:
            yield Candidate(ops.FIND_FILE, workspace.templates.named(names))
    for slot in slots:
        yield from _on_a_path(workspace, slot)


def _by_type(workspace: Workspace, arguments: Arguments) -> Iterator[Candidate]:
    """Reads, lists or finds each path, and searches for each term, by itself.

    A term that is some file's name is a path as well.
    """
    terms = _terms(arguments)
    joined = (f"{a}_{b}" for a, b in pairwise(arguments.subject))
    for slot in dict.fromkeys((*arguments.paths[:MAX_SLOTS], *joined, *terms)):
        files = workspace.files_meant_by(slot.replace("-", "_")) or workspace.files_meant_by(slot)
        if len(files) == 1:
            yield from _on_a_path(workspace, files[0])
        elif files and (name := needle(slot.rpartition("/")[2])):
            yield Candidate(ops.FIND_FILE, workspace.templates.named([name]))
        elif slot in arguments.paths:
            yield from _on_a_path(workspace, slot)
    for term in terms:
        yield Candidate(ops.SEARCH_TEXT, workspace.templates.count([term]))


def enumerate_candidates(
    workspace: Workspace, intent: str, proposed: Sequence[str], *, discriminating: bool
) -> list[Candidate]:
    """Builds the commands for those of the `proposed` ops that only read, in that order."""
    found = (_by_type if discriminating else _plain)(workspace, parse_arguments(intent))
    distinct = {tuple(c.command): c for c in found if c.op in proposed}
    return sorted(distinct.values(), key=lambda candidate: proposed.index(candidate.op))


def _files_found(workspace: Workspace, candidate: Candidate, result: Result) -> list[str]:
    if result.outcome != EXITED or not result.stdout:
        return []
    if candidate.op == ops.SEARCH_TEXT:
        counts = workspace.counts_in(result.stdout)
        return sorted(counts, key=lambda path: (-counts[path], path))
    if candidate.op == ops.FIND_FILE:
        return workspace.paths_in(result.stdout)
    if candidate.op == ops.LIST_DIR:
        listed = (f"{candidate.target}/{name}" for name in os.fsdecode(result.stdout).split("\n"))
        return [path for path in listed if path in workspace.files or path in workspace.folders]
    return [candidate.target]


def _attempt(workspace: Workspace, candidate: Candidate, result: Result) -> Attempt:
    found, shown = _files_found(workspace, candidate, result), list[str]()
    total = len(found)
    for path in found:
        if len(shown) == SHOWN_FILES:
            break
        if path in workspace.folders or workspace.may_show(path):
            shown.append(path)
        else:
            total -= 1
    command = pasteable([candidate.command])
    return Attempt(candidate.op, command, result.outcome, tuple(shown), total)


def dispatch_ops(
    workspace: Workspace, intent: str, proposed: Sequence[str], *, discriminating: bool
) -> Dispatch:
    """Dispatches in a tree that has been walked, over ops that have been ranked."""
    candidates = enumerate_candidates(workspace, intent, proposed, discriminating=discriminating)
    results = workspace.run([candidate.command for candidate in candidates])
    attempts = tuple(_attempt(workspace, *ran) for ran in zip(candidates, results, strict=True))
    if not (fruitful := [attempt for attempt in attempts if attempt.paths]):
        return Dispatch(None, (), attempts)
    winner, votes = fruitful[0], {path: 0.0 for attempt in fruitful for path in attempt.paths}
    if discriminating:
        winner = min(fruitful, key=lambda attempt: attempt.total)
        for attempt in fruitful:
            for path in attempt.paths:
                votes[path] += 1 / attempt.total
    paths = sorted(votes, key=lambda path: (path not in winner.paths, -votes[path]))
    return Dispatch(winner, tuple(paths[:SHOWN_FILES]), attempts)


def dispatch(
    intent: str,
    repo: str | os.PathLike[str] = ".",
    *,
    discriminating: bool = True,
    k: int = DEFAULT_OPS,
    context: str | Context | None = None,
    workers: int | None = None,
    timeout: float = 10.0,
) -> Dispatch:
    """Runs qc's read-only templates for the op model's `k` likeliest ops, and picks one.

    The plain form takes the likeliest op that found anything. The discriminating form fits each
    command to its argument's type and takes the one that found fewest files, ties to the likelier
    op. `workers` commands run at a time, and what still runs after `timeout` seconds is killed.
    """
    previous = parse_question(intent, context=context).context
    if not isinstance(k, int) or k < 1:
        raise InputError(f"k must be a number of ops, 1 or more, not {k!r}")
    proposed = [op for op, _ in OpModel.load().route(intent, previous)[:k]]
    workspace = Workspace(repo, Limits(workers, timeout, timeout))
    return dispatch_ops(workspace, intent, proposed, discriminating=discriminating)
