"""Edits JSON as text, so that every byte outside the edit stays as its author wrote it.

The text may hold comments, as JavaScript writes them.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

# Keys of objects and positions in arrays, from the top down.
Route = Sequence[str | int]

_SPACE = re.compile(r"[ \t\r\n]*")
_INDENTED_LINE = re.compile(r"\n([ \t]+)\S")
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]++|\\.)*+")|//[^\r\n]*|/\*.*?\*/', re.DOTALL)
_DECODER = json.JSONDecoder()


def without_comments(text: str) -> str:
    """Blanks the comments, so that all else keeps its position."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)


def parse(text: str) -> Any:
    return json.loads(without_comments(text))


class _Member(NamedTuple):
    key: str | int
    start: int  # of its key, if it has one
    value: int
    end: int


def _skip_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    """Returns the members of the object or array that opens there, and where it closes."""
    members: list[_Member] = []
    at = _skip_space(text, opening + 1)
    while text[at] not in "]}":
        start, key = at, len(members)
        if text[opening] == "{":
            key, at = _DECODER.raw_decode(text, at)
            at = _skip_space(text, _skip_space(text, at) + 1)
        end = _DECODER.raw_decode(text, at)[1]
        members.append(_Member(key, start, at, end))
        at = _skip_space(text, end)
        at = _skip_space(text, at + 1) if text[at] == "," else at
    return members, at


def _position(members: list[_Member], key: str | int) -> int:
    """Finds a member. Of a repeated key, the last one counts."""
    return max(at for at, member in enumerate(members) if member.key == key)


def _opening(text: str, route: Route) -> int:
    at = _skip_space(text, 0)
    for key in route:
        members = _members(text, at)[0]
        at = members[_position(members, key)].value
    return at


def append(text: str, route: Route, value: object, key: str | None = None) -> str:
    """Adds to the array at `route`, or with a `key` to the object there, in the text's layout."""
    opening = _opening(plain := without_comments(text), route)
    members, closing = _members(plain, opening)
    newline = "\r\n" if "\r\n" in text else "\n"
    step = found[1] if (found := _INDENTED_LINE.search(plain)) else "  "
    line = text[text.rfind("\n", 0, opening) + 1 : opening]
    outer = newline + line[: len(line) - len(line.lstrip())]
    gap = plain[opening + 1 : members[0].start] if members else outer + step
    label = "" if key is None else f"{json.dumps(key)}: "
    if "\n" in gap:
        margin = newline + gap.rpartition("\n")[2]
        added = margin + label + json.dumps(value, indent=step).replace("\n", margin)
    else:
        added = f" {label}{json.dumps(value)}"
    if members:
        return f"{text[: members[-1].end]},{added}{text[members[-1].end :]}"
    inside = text[opening + 1 : closing]
    return f"{text[: opening + 1]}{added}{inside if inside.strip() else outer}{text[closing:]}"


def replace(text: str, route: Route, value: object) -> str:
    start = _opening(plain := without_comments(text), route)
    return text[:start] + json.dumps(value) + text[_DECODER.raw_decode(plain, start)[1] :]


def remove(text: str, route: Route) -> str:
    opening = _opening(plain := without_comments(text), route[:-1])
    members, closing = _members(plain, opening)
    at = _position(members, route[-1])
    if at:
        return text[: members[at - 1].end] + text[members[at].end :]
    if len(members) > 1:
        return text[: members[0].start] + text[members[1].start :]
    after = text[members[0].end : closing]
    return text[: opening + 1] + (after if after.strip() else "") + text[closing:]
