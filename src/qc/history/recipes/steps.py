"""Splits a command line into steps, with each word as it was written.

The classifier's parser gives the values of words, from which the text cannot be put together again.
This reads only plain lists of pipelines, and stops at anything else.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

Words = tuple[str, ...]

_VARIABLE = r"\$(?:\w+|\{\w+\}|[?!$])"
_WORD = rf"""(?!\#)(?:[^\s'"\\|&;<>()`$]++|\\[^\n]|'[^']*+'|{_VARIABLE}
    |"(?:[^"\\`$]++|\\.|{_VARIABLE}|\$(?=["|)]))*+")++"""
_TOKEN = re.compile(
    rf"""(?:[ \t]|\\\n)*+(?:
        (?P<discard>[12]?>&[12](?!\S)|2>&1|[12&]?>[ ]?/dev/null(?![^\s;&|]))
      | (?P<saved>[12&]?>>?[ ]?{_WORD})
      | (?P<word>{_WORD})(?![<(`$]|\\\n)
      | (?P<end>&&\s*|\|\||[;\n]\s*|\Z)
      | (?P<pipe>\|(?!&)\s*)
    )""",
    re.VERBOSE,
)
_COMPOUND = re.compile(r"if|for|while|until|case|select|function|[{!]|\[\[")


class Step(NamedTuple):
    """Holds a command, the `filters` that it is piped into, and the operator `before` it.

    `saved` says that some output goes to a file.
    """

    words: Words
    filters: tuple[Words, ...] = ()
    before: str = ""
    saved: bool = False


@lru_cache(maxsize=64)
def split(command: str) -> tuple[tuple[Step, ...], bool]:
    """Gives the steps that could be read from the start, and whether they are all."""
    command = command.strip(" \t\n")
    steps: list[Step] = []
    stages: list[list[str]] = [[]]
    at, before, saved = 0, "", False
    while token := _TOKEN.match(command, at):
        at, kind = token.end(), token.lastgroup
        if kind == "word":
            if not stages[-1] and _COMPOUND.fullmatch(token["word"]):
                break
            stages[-1].append(token["word"])
        elif kind == "saved":
            saved = True
        elif kind == "pipe":
            stages.append([])
        elif kind == "end":
            if not all(stages):
                break
            words, *filters = map(tuple, stages)
            steps.append(Step(words, tuple(filters), before, saved))
            stages, before, saved = [[]], token["end"].strip() or ";", False
            if at == len(command):
                return tuple(steps), True
    return tuple(steps), False


def is_one_step(command: str) -> bool:
    steps, complete = split(command)
    return complete and len(steps) == 1
