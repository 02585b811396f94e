"""Turns a command that an agent ran into a recipe, unless it was a one-off."""

from __future__ import annotations

import hashlib
import posixpath
import re
from functools import lru_cache
from typing import NamedTuple

from qc.agents.records import REDACTED, Call, Pair
from qc.base.ops import EDIT, INSPECT, LOCATING_OPS, OTHER, READ
from qc.history.store.places import relative

# A person has to see a command whole, on one screen, before saying yes to it.
MAX_RECIPE_CHARS = 500
MAX_RECIPE_LINES = 8

_ID_DIGITS = 16
# Without its brackets, since other tools that scrub logs leave the bare word.
_SCRUBBED = REDACTED.strip("[]")
_FOLDER = r"""(?:([\w./@+-]+)|"([^"$`\\]+)"|'([^']+)')"""
_LEADING_CD = re.compile(rf"cd +(?!-){_FOLDER} *(?:&&|;|\n)\s*")
_GIT_ELSEWHERE = re.compile(rf"\bgit -C {_FOLDER} ")
_CHANGES_FOLDER = re.compile(r"\b(?:cd|pushd)\s")
_LEAVES_CHECKOUT = re.compile(r"""\b(?:cd|pushd|git -C) +["']?[/~$]""")
# Agents shorten a long output to spare their context. A person wants it all, and the exit code.
_TRIMMING = re.compile(r"(?: 2>&1)? *(?<![|\\])\| *(?:head|tail)(?: +-n)?(?: *-?\d+)?(?= &&|$)")
_MERGING = re.compile(r" 2>&1(?= &&|$)")
_ONE_OFF = re.compile(
    r"""<<                                                      # a text written for the occasion
    | \b(?:git|jj|hg|svn)\ [^|;&]*?\b(?:commit|ci|describe|tag|merge|stash|notes)\b
      [^|;&]*?\ (?:-[a-z]*[mF]|--message|--file)
    | \ --(?:title|body|body-file|(?:append-)?notes|subject)\b | \ (?:--message[ =]|-[fF]\ body=)
    | \b(?:checkout\ -[bB]|switch\ -[cC]|worktree\ add)\b       # a new branch
    | \bpush\ (?:-u|--set-upstream)\ \w+\ (?!HEAD)
    | \bgit\ (?:add|rm|mv)(?:\ -\S+)*\ (?![-&;|]|\d?>|\.(?![\w/]))  # the files of one change
    | (?<![\w-])(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40}(?![\w-])  # a commit, a container
    | \b[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-                       # a session
    | \b(?:kill(?:\ -\w+)?|(?:gh|glab)\ (?:pr|mr|issue|run)\ [a-z-]+)\ \d+\b(?!>)
    | /(?:pulls?|issues|runs|jobs|comments)/\d
    """,
    re.VERBOSE,
)
_INLINE_SCRIPT = re.compile(r"\b(?:python[\d.]* -c|(?:node|ruby|perl) -e)\b")


class Recipe(NamedTuple):
    """Holds a command, and the folder of the checkout in which it runs ("" for the top)."""

    command: str
    folder: str

    @property
    def id(self) -> str:
        """Names exactly this command in this folder."""
        text = f"{self.folder}\0{self.command}".encode()
        return hashlib.sha256(text).hexdigest()[:_ID_DIGITS]


def as_recipe(call: Call, pair: Pair) -> Recipe | None:
    if not call.command or len(call.command) > 2 * MAX_RECIPE_CHARS:
        return None
    if call.op == OTHER and call.effect == READ:  # such as a bare `cd` or `echo`
        return None
    only_looks = call.effect == READ or call.op in LOCATING_OPS or call.op == INSPECT
    return _normalised(call.command, call.folder, pair.root or pair.checkout, only_looks)


def must_recur(recipe: Recipe, op: str) -> bool:
    """Tells whether a command must be seen twice to count.

    An edit or an inline script is taken for a one-off until a second prompt leads to it.
    """
    return op == EDIT or _INLINE_SCRIPT.search(recipe.command) is not None


def as_written(command: str) -> str:
    """Gives a command as it ran, but for a leading `cd`, which a recipe holds as its folder."""
    command = command.strip(" \t\n")
    return command[move.end() :] if (move := _LEADING_CD.match(command)) else command


def folder_after(cd: str, folder: str, root: str) -> str | None:
    """Gives the folder that a `cd` leads to, or None if it names none literally."""
    move = _LEADING_CD.fullmatch(f"{cd};")
    return _resolve(move, folder, root) if move else None


def relocated(command: str, folder: str, root: str, only_looks: bool) -> str:
    """Removes the original checkout's path from a command, so that it acts on the current one."""
    if _CHANGES_FOLDER.search(command):
        return command
    command = _GIT_ELSEWHERE.sub(
        lambda git: "git " if _resolve(git, folder, root) == folder else git[0], command
    )
    if not only_looks:  # a write keeps its absolute paths, for the person to review
        return command
    return _with_relative_paths(command, posixpath.join(root, folder).rstrip("/"))


def checked(command: str, folder: str) -> Recipe | None:
    """Makes a recipe, unless it is a one-off, leaves the checkout or cannot be shown."""
    if folder.startswith(("/", "~", "..")) or _LEAVES_CHECKOUT.search(command):
        return None
    if (
        not _can_be_shown(command, folder)
        or _SCRUBBED in command + folder
        or _ONE_OFF.search(command)
    ):
        return None
    return Recipe(command, folder)


@lru_cache(maxsize=8192)
def _normalised(command: str, folder: str, root: str, only_looks: bool) -> Recipe | None:
    if move := _LEADING_CD.match(command.strip(" \t\n")):
        folder = _resolve(move, folder, root)
    command = relocated(as_written(command), folder, root, only_looks)
    if not only_looks:
        command = _without(_TRIMMING, command)
    return checked(_without(_MERGING, command), folder)


def _resolve(target: re.Match[str], folder: str, root: str) -> str:
    path = posixpath.join(root, folder, target[target.lastindex or 0])
    return relative(posixpath.normpath(path), root)


def _with_relative_paths(command: str, here: str) -> str:
    if not here or here not in command:
        return command
    path = rf"""(?<![^ ])(["']?){re.escape(here)}(?:/(?=\w|\.\w)|(/?)(?=["' ]|$))"""
    return re.sub(path, lambda found: found[1] + ("" if found[2] is None else "."), command)


def _without(pattern: re.Pattern[str], command: str) -> str:
    """Removes a pattern's matches from a command, except where they may be inside quotes."""

    def replace(found: re.Match[str]) -> str:
        before = command[: found.start()]
        return found[0] if before.count("'") % 2 or before.count('"') % 2 else ""

    return pattern.sub(replace, command) if "|" in command or "2>&1" in command else command


def _can_be_shown(command: str, folder: str) -> bool:
    """Tells whether a terminal would show the text as it runs. Nothing else is proposed."""
    return (
        0 < len(command) <= MAX_RECIPE_CHARS - len(folder)
        and command.count("\n") < MAX_RECIPE_LINES
        and (folder + command.replace("\n", "").replace("\t", "")).isprintable()
    )
