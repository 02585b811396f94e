"""Tells which lines of a file a shell command printed, in the forms that agents mostly use."""

from __future__ import annotations

import re

Lines = tuple[int, int]  # The first and the last, from 1.

WHOLE_FILE: Lines = (1, 10**9)

_BETWEEN_COMMANDS = re.compile(r"""((?:'[^']*+'|"[^"]*+"|[^;&\n]|(?<=>)&)++)""")
_PRINTER = re.compile(r"\s*(?:cat|nl|sed -n|head)\s")
_SED_RANGE = re.compile(r"(\d{1,9})(?:,(\d{1,9}|\$))?p\b")
_HEAD = re.compile(r"\s*head(?: -(?:n ?)?(\d{1,9}))? *(?:[^-\s]|$)")
_HEAD_LINES = 10


def _cut(stage: str) -> list[Lines]:
    """Returns the lines that one stage of a pipeline lets through, or none if that is unknown."""
    if stage.lstrip().startswith("sed -n"):
        ranges = _SED_RANGE.findall(stage)
        return [(int(a), WHOLE_FILE[1] if b == "$" else int(b or a)) for a, b in ranges]
    head = _HEAD.match(stage)
    return [(1, int(head[1] or _HEAD_LINES))] if head else []


def lines_printed(command: str, path: str) -> list[Lines]:
    """Returns the ranges of a file that surely reached the output. A search prints none."""
    name, printed = path.rpartition("/")[2], []
    for pipeline in _BETWEEN_COMMANDS.findall(command):
        first, *later = pipeline.split("|")
        if name in first and _PRINTER.match(first) and not re.search(r"(?<!2)>", pipeline):
            cuts = [
                stage for stage in (first, *later) if stage.split()[:1] not in (["cat"], ["nl"])
            ]
            if len(cuts) < 2:
                printed += _cut(cuts[0]) if cuts else [WHOLE_FILE]
    return printed
