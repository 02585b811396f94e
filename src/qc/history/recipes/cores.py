"""Finds the stable cores of a command line, since agents seldom repeat one exactly.

Only a read or a check is shortened, or taken from the middle of a line. Any other command keeps
every word, and is taken only from the start of a line, where nothing guarded or prepared it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from qc.base.ops import READ
from qc.history.recipes.form import Recipe, checked, folder_after, relocated
from qc.history.recipes.steps import Step, split
from qc.history.recipes.tools import Argument, Invocation, invocation_of
from qc.safety.shell import classify

_IDLE = re.compile(r"(?:echo|printf|true|pwd|sleep|set (?=-[euxo]))(?: .*|-.*)?", re.DOTALL)
# What sets up the later steps stays in front of them.
_SETUP = re.compile(r"(?:source|\.|export|unset|nvm use|(?:conda|mamba) activate)(?: .*)?")
_ALTERS_SHELL = re.compile(r"pushd|popd|eval|alias|set|exit|exec|umask|declare|trap|\w+=.*")
# Most lines only look at files, and have no core.
_SHOWS_STATE = re.compile(r"\b(?:git|ps|lsof)\b")
_TIME_LIMIT = re.compile(r"\bg?timeout \d\w* ")
_EXPANDS = re.compile(r"\$[\w{?!$]")
_SINGLE_QUOTED = re.compile(r"'[^'\"]*'")


class Core(NamedTuple):
    """Holds a command taken from a line. Unless it is `shortened`, it has all its arguments."""

    recipe: Recipe
    invocation: Invocation
    shortened: bool


def _is_idle(step: Step) -> bool:
    return not (step.saved or step.filters) and bool(_IDLE.fullmatch(" ".join(step.words)))


def _is_setup(step: Step) -> bool:
    return not step.filters and bool(_SETUP.fullmatch(" ".join(step.words)))


def working_steps(command: str) -> tuple[list[Step], bool]:
    """Gives the steps that do a line's work, and whether all of the line could be read."""
    steps, complete = split(command)
    others = (it for it in steps if not (_is_idle(it) or _is_setup(it)))
    return [it for it in others if it.words[0] != "cd"], complete


def _shorter(command: Invocation) -> Iterator[Invocation]:
    """Yields a read or a check without its picks, for each of its targets, and for everything."""
    arguments, whole = command.arguments, command.tool.whole
    if command.kind == "write" or any(it.role == "unknown" for it in arguments):
        return
    targets = [it for it in arguments if it.role == "target"]
    # A read's noise shapes what it shows, as `--oneline` does.
    roles = ("variant", "noise") if command.kind == "read" else ("variant",)
    needed = ("--", "--run") if command.kind == "check" else ()
    kept = [it for it in arguments if it.role in roles or it.text in needed]

    def aimed_at(operands: Iterable[Argument]) -> Invocation:
        own = (*kept, *operands)
        own = () if [it.text for it in own] == ["--"] else own
        return command._replace(launcher=_TIME_LIMIT.sub("", command.launcher), arguments=own)

    if whole is None:
        yield aimed_at(targets)
        return
    for target in targets if command.kind == "check" else ():
        if "::" not in target.text or target.text[0] not in "'\"":
            yield aimed_at([target._replace(text=target.text.partition("::")[0])])
    yield aimed_at([Argument("target", whole)] if whole else [])


def _only_filters(step: Step) -> bool:
    return not step.saved and all(classify(" ".join(it)).effect == READ for it in step.filters)


def _cores_of_step(
    step: Step, folder: str, root: str, setup: str, *, leads: bool, alone: bool
) -> Iterator[Core]:
    command = invocation_of(step.words)
    if not (command.is_known or alone or command.head == "git"):
        return
    if root in command.text or step.words[:2] == ("git", "-C"):
        harmless = command.kind != "write"
        moved, _ = split(relocated(command.text, folder, root, harmless))
        command = invocation_of(moved[0].words) if moved else command
    may_write = leads and (command.is_known or alone)
    if command.kind == "write" and not (may_write and _only_filters(step)):
        return
    for each in (command, *_shorter(command)):
        text = setup + each.text
        if not _EXPANDS.search(_SINGLE_QUOTED.sub("", text)) and (recipe := checked(text, folder)):
            yield Core(recipe, each, each is not command)


@lru_cache(maxsize=1 << 13)
def cores_of(command: str, folder: str, root: str, *, reads: bool) -> tuple[Core, ...]:
    """Lists the cores of a line that ran in `folder` of the checkout at `root`.

    `reads` says that it is known to only read.
    """
    if reads and not _SHOWS_STATE.search(command):
        return ()
    working, complete = working_steps(command)
    cores: list[Core] = []
    setup = ""
    for step in split(command)[0]:
        if _is_idle(step):
            continue
        text = " ".join(step.words)
        if step.before == "||":
            break
        if step.words[0] == "cd":
            moved = None if setup or step.filters else folder_after(text, folder, root)
            if moved is None:
                break
            folder = moved
        elif _is_setup(step):
            setup += f"{text} && "
        elif _ALTERS_SHELL.fullmatch(invocation_of(step.words).head):
            break
        else:
            alone = complete and len(working) == 1 and not reads
            cores += _cores_of_step(
                step, folder, root, setup, leads=step is working[0], alone=alone
            )
    return tuple(cores)
