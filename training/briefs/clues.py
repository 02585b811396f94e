"""Finds in a Claude log which code the agent needed for a prompt, and grades lines by it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from qc.clients.lines import parse_object

# A look at this many lines or fewer shows that each was needed. A longer one says less of each.
FOCUSED_LINES = 40
_DISTINCTIVE_CHARACTERS = 16
_NAME = re.compile(r"\b(?:\w*[a-z][A-Z]\w*|[A-Za-z]\w*_\w+)\b|(?<=`)\w{4,}(?=[`(])")
_NUMBERED = re.compile(r"^\s*(\d+)[\t→](.*)$", re.MULTILINE)


class Read(NamedTuple):
    """Holds a read's first line, its length (0 for a whole file) and what it returned first."""

    start: int
    count: int
    opening: list[tuple[int, str]]


class Clues(NamedTuple):
    """Holds the agent's reads and edited lines by path, and the lines and names that it wrote."""

    reads: dict[str, list[Read]]
    edited: dict[str, set[str]]
    quoted: set[str]
    names: set[str]


def _distinctive(text: str) -> set[str]:
    lines = map(str.strip, text.split("\n"))
    return {line for line in lines if len(line) >= _DISTINCTIVE_CHARACTERS}


def _blocks(lines: Iterable[bytes]) -> Iterator[dict[str, Any]]:
    for line in lines:
        record = parse_object(line.decode(errors="replace")) or {}
        if record.get("type") in ("user", "assistant") and not record.get("isSidechain"):
            content = record["message"]["content"]
            for block in content if isinstance(content, list) else ():
                yield block | {"by": record["type"]}


def clues_in(lines: Iterable[bytes], folder: str) -> Clues:
    """Reads the records that follow one prompt, in a session that worked in `folder`."""
    clues, pending = Clues({}, {}, set(), set()), dict[str, Read]()
    for block in _blocks(lines):
        given = block.get("input") or {}
        path = str(given.get("file_path", "")).removeprefix(f"{folder}/")
        if block["by"] == "assistant":
            said = block.get("text") or block.get("thinking") or ""
            clues.quoted.update(_distinctive(said))
            command = given.get("command", "")
            searched = given.get("pattern") or (command if re.match("grep|rg", command) else "")
            clues.names.update(_NAME.findall(f"{said} {searched}"))
        if block.get("name") == "Edit":
            clues.edited.setdefault(path, set()).update(_distinctive(given.get("old_string", "")))
        elif block.get("name") == "Read":
            start, count = (given.get(name) for name in ("offset", "limit"))
            read = Read(start if type(start) is int else 1, count if type(count) is int else 0, [])
            clues.reads.setdefault(path, []).append(pending.setdefault(block["id"], read))
        elif asked := pending.get(block.get("tool_use_id", "")):
            numbered = _NUMBERED.findall(str(block.get("content")))
            asked.opening.extend((int(number), text.strip()) for number, text in numbered)
    return clues


def _drift(read: Read, lines: Sequence[str]) -> int | None:
    """Finds how far the lines of a read have moved: the checkout is older than the agent's."""
    for number, text in read.opening:
        if len(text) >= _DISTINCTIVE_CHARACTERS and text in lines:
            places = (at for at, line in enumerate(lines, 1) if line == text)
            return min((at - number for at in places), key=abs)
    return None


def grade_lines(clues: Clues, path: str, source: Sequence[str]) -> list[float]:
    """Says from 0 to 1 how surely each line of a file was needed."""
    lines = [line.strip() for line in source]
    grades = [0.0] * len(lines)
    for read in clues.reads.get(path, ()):
        drift = _drift(read, lines) if read.count else 0
        if drift is not None:
            first = max(read.start + drift - 1, 0)
            covered = range(first, min(first + (read.count or len(lines)), len(lines)))
            for at in covered:
                grades[at] = max(grades[at], min(FOCUSED_LINES / len(covered), 1) / 2)
    for text in (clues.edited.get(path, set()) | clues.quoted).intersection(lines):
        if lines.count(text) <= 2:
            grades[lines.index(text)] = 1.0
    return grades
