"""Builds every search that qc itself runs or prints. They only read, from the root of the tree.

Text from an intent stands only as a fixed string after `-e`, or escaped inside a pattern of
`find`. A path always begins with "./", so that none is taken for a flag or for standard input.
The flags are common to GNU, BSD and BusyBox. With `-a`, a stray NUL hides no source file.
"""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from qc.base.display import shell_line

Command = list[str]

SHOWN_LINES = 200
MAX_NEEDLE_CHARACTERS = 200


class Bounds(NamedTuple):
    """Says where a command may descend. Patterns are globs: for a name, or for a whole path.

    `extras` are files to visit although they lie in a pruned folder. `by_ignore_files` leaves it
    to rg to skip what git ignores, for when the tree has not been walked.
    """

    pruned_names: tuple[str, ...] = ()
    pruned_paths: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()
    by_ignore_files: bool = False


def program_folders() -> list[str]:
    """Lists PATH without its relative entries, through which a tree could supply a `grep`."""
    entries = os.environ.get("PATH", os.defpath).split(os.pathsep)
    return [entry for entry in entries if os.path.isabs(entry)]


def is_installed(program: str) -> bool:
    paths = (os.path.join(folder, program) for folder in program_folders())
    return any(os.access(path, os.X_OK) and os.path.isfile(path) for path in paths)


def glob_literal(text: str) -> str:
    return "".join(f"\\{c}" if c in "*?[]{}\\ " else c for c in text)


def needle(text: str) -> str:
    """Finds the longest part of `text`, if any, that every tool takes as one fixed string.

    To grep a line break starts another pattern, and to `find -exec` "{}" and ";" are syntax.
    """
    if text.isalnum():
        return text[:MAX_NEEDLE_CHARACTERS]
    visible = "".join(c if c.isprintable() else "\n" for c in text[:MAX_NEEDLE_CHARACTERS])
    parts = (
        part for part in visible.replace("{}", "\n").split("\n") if any(map(str.isalnum, part))
    )
    return max(parts, key=len, default="").strip()


def pasteable(commands: Iterable[Command]) -> str:
    return "; ".join(map(shell_line, commands))


def _operands(paths: Iterable[str]) -> list[str]:
    return [f"./{path}" for path in paths]


def _patterns(texts: Iterable[str], *, recased: bool) -> list[str]:
    """Makes `-e` options. grep folds only ASCII here, so other letters are `recased` for it."""
    needles = list(filter(None, map(needle, texts)))
    if recased:
        foreign = [text for text in needles if not text.isascii()]
        needles += [form for t in foreign for form in (t.lower(), t.capitalize(), t.upper())]
    if not needles:
        raise ValueError("a search needs a text with a letter or a digit")
    # Alone, "-x" may pass for a flag, and BSD find ends `-exec` at any word that starts with ";".
    pairs = ([f"-e{text}"] if text[0] in "-;" else ["-e", text] for text in dict.fromkeys(needles))
    return [word for pair in pairs for word in pair]


def _any_of(tests: Iterable[tuple[str, str]]) -> list[str]:
    return ["(", *[word for test in tests for word in ("-o", *test)][1:], ")"]


class Templates:
    """Builds commands with `rg`, or else with `find` and `grep`."""

    def __init__(self, bounds: Bounds, rg: bool) -> None:
        self.bounds, self.rg = bounds, rg

    def count(self, texts: Sequence[str], *, whole_words: bool = False) -> Command:
        """Prints `./path:number` of the lines that have one of the texts, in any case."""
        flags = "-aciwF" if whole_words else "-aciF"
        patterns = _patterns(texts, recased=not self.rg)
        if not self.rg:
            # With a second file to read, grep names the first.
            return [*self._find(), "-exec", "grep", flags, *patterns, "/dev/null", "{}", "+"]
        bounds = self.bounds
        globs = (*bounds.pruned_names, *(f"/{path}" for path in bounds.pruned_paths))
        pruned = [word for glob in globs for word in ("-g", f"!{glob}")]
        start = [".", *_operands(bounds.extras)]
        reach = "--hidden" if bounds.by_ignore_files else "-uu"
        return ["rg", "--no-config", reach, *pruned, flags, *patterns, "--", *start]

    def count_in(self, texts: Sequence[str], paths: Sequence[str]) -> Command:
        return self._search_in("-aciF", texts, paths)

    def lines_in(self, texts: Sequence[str], paths: Sequence[str]) -> Command:
        """Prints `./path:number:line`."""
        return self._search_in("-aniF", texts, paths)

    def named(self, parts: Sequence[str]) -> Command:
        """Prints the files with one of the parts in their name, in any case."""
        tests = (("-iname", f"*{glob_literal(part)}*") for part in parts)
        return [*self._find(), *_any_of(tests), "-print"]

    def head(self, path: str) -> Command:
        return ["sed", "-n", f"1,{SHOWN_LINES}p", *_operands([path])]

    def sizes(self, paths: Sequence[str]) -> Command:
        return ["wc", *_operands(paths)]

    def listing(self, folder: str) -> Command:
        return ["ls", "-A", *_operands([folder])]

    def _search_in(self, flags: str, texts: Sequence[str], paths: Sequence[str]) -> Command:
        patterns = _patterns(texts, recased=not self.rg)
        if self.rg:
            return ["rg", "--no-config", "-H", flags, *patterns, "--", *_operands(paths)]
        return ["grep", flags, *patterns, "/dev/null", *_operands(paths)]

    def _find(self) -> Command:
        bounds = self.bounds
        tests = [("-name", name) for name in bounds.pruned_names]
        tests += [("-path", path) for path in _operands(bounds.pruned_paths)]
        pruned = [*_any_of(tests), "-prune", "-o"] if tests else []
        return ["find", ".", *_operands(bounds.extras), *pruned, "-type", "f"]
