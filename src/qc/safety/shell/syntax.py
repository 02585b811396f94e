"""Defines a parsed script: its simple commands, in the order in which they run."""

from __future__ import annotations

MAX_NESTING = 32
MAX_LENGTH = 1_000_000

# The prefix for a word whose value is unknown, except that it does not start like an option.
SOME_PATH = "./"


class ShellSyntaxError(ValueError):
    """Says that the text is not a script that the parser knows, or is past one of its limits."""


class Expansion(str):
    """Stands for a word with a variable, glob or substitution. A literal word is a plain `str`.

    Every word that it expands to starts with `prefix`. `many` says that it may expand to any number
    of words, as a glob or an unquoted variable may. `relative` says that it cannot start with `/`.
    """

    prefix: str
    many: bool
    relative = False

    def __new__(cls, text: str, prefix: str = "", many: bool = False) -> Expansion:
        word = super().__new__(cls, text)
        word.prefix = prefix
        word.many = many
        return word


def is_literal(word: str) -> bool:
    return type(word) is str


def may_become_option(word: str) -> bool:
    return isinstance(word, Expansion) and word.prefix[:1] in ("", "-")


def may_start_with(word: str, *absolute_paths: str) -> bool:
    if not isinstance(word, Expansion):
        return word.startswith(absolute_paths)
    return not word.relative and any(
        path.startswith(word.prefix) or word.prefix.startswith(path) for path in absolute_paths
    )


class Command:
    """Holds a simple command. The redirections of a compound one make a command without words.

    `piped`: it reads from an earlier stage. `captured`: it is within a substitution.
    `scope`: the subshells around it, outermost first, which bound the reach of a `cd`.
    A here-document is the redirection `<<` with its body for a target.
    """

    __slots__ = ("assignments", "captured", "piped", "redirects", "scope", "words")

    def __init__(self, piped: bool, captured: bool, scope: tuple[int, ...]) -> None:
        self.words: list[str] = []
        self.assignments: list[tuple[str, str]] = []
        self.redirects: list[tuple[str, str]] = []
        self.piped = piped
        self.captured = captured
        self.scope = scope


class Script:
    """Holds a parsed script.

    `opaque` says that the syntax itself may run code that `commands` does not show.
    `loops` says that it has a `while` or an `until`, or a `for` over no list.
    """

    __slots__ = ("commands", "loops", "opaque")

    def __init__(self) -> None:
        self.commands: list[Command] = []
        self.loops = False
        self.opaque = False
