"""Tells whether a command that only reads also ends, stays in the project and shows no secret.

Only what is proven so passes: a short list of programs, with arguments that are known beforehand.
Any word that names something on disk is taken for a file that the program opens.
"""

from __future__ import annotations

import glob
import os
import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import chain, islice

from qc.base.files import read_regular
from qc.safety.secrets import find_secrets
from qc.safety.secrets.paths import is_secret_path, why_excluded
from qc.safety.shell.classifier import classify
from qc.safety.shell.parser import parse
from qc.safety.shell.searchers import searches_own_folder
from qc.safety.shell.syntax import Command, is_literal

SECRET = "it may show a secret file"
_ENDLESS = "it may not end"
_OUTSIDE = "it may read outside the project"
UNKNOWN = "qc cannot tell what it would show"

_OPEN_NO_FILE = {"echo", "printf", "true", "pwd", "tr", "basename", "dirname"}
_SHOW_NAMES = {"ls", "tree", "find", "fd", "du", "stat", "wc", "git"}
_SHOW_TEXT = {"cat", "head", "tail", "nl", "tac", "cut", "sort", "uniq", "diff", "sed", "jq"}
_SHOW_TEXT |= {"grep", "egrep", "fgrep", "rg"}
# The scripts of these could open further files, print the environment or loop.
_PLAIN_SCRIPTS = {
    "sed": re.compile(r"(?:-n )?(?:\d+(?:,(?:\d+|\$))?[pq];?)+(?: [^- ]\S*)*"),
    "jq": re.compile(r"(?:-[rcSM]+ )*\.[\w.\[\]]*(?: [^- ]\S*)*"),
}
_FOLLOWS = re.compile(r"-[^-]*[fF].*|--follow.*|--retry|\+.*[fF]")
_FOLLOWS_LINKS = re.compile(r"-[^-]*L.*|--?follow|--dereference")
_SIMPLE_GLOB = re.compile(r"[\w./*?-]+")
_MAX_WALKED = 20_000
# A command that could show more than this is not checked for secrets, and so needs a yes.
MAX_CHECKED_BYTES = 4 << 20


def obstacle_in_reach(command: str, folder: str, checkout: str) -> str | None:
    """Says why a read needs a yes, or gives None. `folder` is relative to `checkout`."""
    if any(map(is_secret_path, re.findall(r"[\w./-]+", f"{folder}/ {command}"))):
        return SECRET
    top = os.path.realpath(checkout)
    reach = _Reach(top, os.path.realpath(os.path.join(top, folder)))
    return next(chain(reach.obstacles(command), reach.in_contents()), None)


def holds_secret(content: bytes, path: str) -> bool:
    # A terminal shows no NUL, so UTF-16 reads there as plain text.
    return bool(find_secrets(content.replace(b"\0", b"").decode(errors="replace"), path))


class _Reach:
    def __init__(self, top: str, folder: str) -> None:
        self._top, self._folder = top, folder
        self._unchecked: set[str] = set()

    def in_contents(self) -> Iterator[str]:
        """Reads the files that `obstacles` found no fault with by their names."""
        budget = MAX_CHECKED_BYTES
        for path in sorted(self._unchecked):
            content = read_regular(path, budget + 1)
            if (budget := budget - len(content)) < 0:
                yield UNKNOWN
            elif holds_secret(content, path):
                yield SECRET

    def obstacles(self, text: str) -> Iterator[str]:
        script = parse(text)
        if script.loops:
            yield _ENDLESS
        for command in script.commands:
            inputs = [target for operator, target in command.redirects if operator[0] == "<"]
            values = [value for _, value in command.assignments]
            words = self._expanded(command.words)
            if words is None or not all(map(is_literal, (*inputs, *values))):
                yield UNKNOWN
            elif words[:2] in (["bash", "-c"], ["sh", "-c"]) and len(words) == 3 and not inputs:
                yield from self.obstacles(words[2])
            else:
                yield from self._in_files(inputs, shows_text=True)
                yield from self._in_program(words, command) if words else ()

    def _expanded(self, words: list[str]) -> list[str] | None:
        """Expands simple globs as bash does. Gives None for any other expansion."""
        expanded = []
        for word in words:
            if is_literal(word):
                expanded.append(word)
                continue
            parts = word.split("/")
            to_parent = any(part[:1] == "." and fnmatchcase("..", part) for part in parts)
            if to_parent or word[0] == "/" or not _SIMPLE_GLOB.fullmatch(word):
                return None
            expanded += sorted(glob.glob(word, root_dir=self._folder)) or [word[:]]
        return expanded

    def _in_program(self, words: list[str], command: Command) -> Iterator[str]:
        program, *rest = words
        if program in _OPEN_NO_FILE:
            return
        script = _PLAIN_SCRIPTS.get(program)
        if (
            program not in _SHOW_NAMES | _SHOW_TEXT
            or len(classify(shlex.join(words)).programs) > 1
            or any("files0-from" in word for word in rest)
            or (script and not script.fullmatch(" ".join(map(_without_spaces, rest))))
        ):
            yield UNKNOWN
        if program == "tail" and any(map(_FOLLOWS.fullmatch, rest)):
            yield _ENDLESS
        if _follows_links(program, rest):
            yield _OUTSIDE
        paths = [path for word in rest for path in _possible_paths(word)]
        is_redirected = any(operator[0] == "<" for operator, _ in command.redirects)
        if searches_own_folder(program, rest, piped=command.piped and not is_redirected):
            paths.append(".")
        yield from self._in_files(paths, shows_text=program in _SHOW_TEXT)

    def _in_files(self, words: list[str], *, shows_text: bool) -> Iterator[str]:
        for word in words:
            path = os.path.join(self._folder, os.path.expanduser(word))
            if word.startswith("~"):
                yield _OUTSIDE
            elif os.path.lexists(path):
                yield from self._in_file(path, shows_text=shows_text)
                if shows_text and os.path.isdir(path):
                    yield from self._in_tree(path)

    def _in_file(self, path: str, *, shows_text: bool = True) -> Iterator[str]:
        real, is_folder = os.path.realpath(path), os.path.isdir(path)
        inner = os.path.relpath(real, self._top) + "/" * is_folder
        if os.path.commonpath((self._top, real)) != self._top:
            yield _OUTSIDE
        elif os.path.exists(path) and not (is_folder or os.path.isfile(path)):
            yield _ENDLESS
        # git's own folder holds the remotes' addresses, with any tokens in them.
        elif shows_text and (is_secret_path(inner) or ".git" in inner.lower().split("/")):
            yield SECRET
        elif shows_text and not is_folder and not why_excluded(inner, ("binary",)):
            self._unchecked.add(real)

    def _in_tree(self, folder: str) -> Iterator[str]:
        paths = (
            os.path.join(parent, name)
            for parent, folders, files in os.walk(folder, followlinks=True)
            for name in (*folders, *files)
        )
        for path in islice(paths, _MAX_WALKED):
            yield from self._in_file(path)
        if next(paths, None):
            yield UNKNOWN


def _without_spaces(word: str) -> str:
    return re.sub(r"\s", "\0", word)


def _follows_links(program: str, words: list[str]) -> bool:
    if program == "tree":
        return any(re.fullmatch(r"-[^-]*l.*", word) for word in words)
    return program in ("ls", "find", "fd", "du") and any(map(_FOLLOWS_LINKS.fullmatch, words))


def _possible_paths(word: str) -> list[str]:
    """Lists what a word may name: itself, or the value that is attached to an option."""
    if word.startswith("--"):
        return [word, word.partition("=")[2] or word]
    if cluster := re.match(r"-\w+", word):
        return [word, *filter(None, (word[at:] for at in range(2, cluster.end() + 1)))]
    return [word] if word else []
