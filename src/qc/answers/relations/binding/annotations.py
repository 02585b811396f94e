"""Reads a type as it is written in any of the languages, such as `Optional[list[a.B]]`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

LIST, MAP, TUPLE, BOTH, CLASS, MIXIN = "[]", "map", "()", "&", "typeof", "mixin"

_QUALIFIERS = re.compile(
    r"(?:[\s:*&?^\\]|->|'\w+\s|@\w+\s|(?:mut|const|dyn|impl|readonly|final|struct|class|enum|some"
    r"|any|inout|ref|in|out|extends|typename|volatile|static)\s)*"
)
_PATH = re.compile(r"[\w$]+(?:(?:\.|::|\\)[\w$]+)*")
_GO_CONTAINER = re.compile(r"(map)?\[([\w.*]*)\](?=[\w*\[])")
_GO_NAME = re.compile(r"\s*\w+\s+(?=[\w*\[])")
_NULLS = frozenset(("None", "null", "undefined", "void", "nil", "false", ""))
_MOST_CHARACTERS, _DEPTH = 400, 6


class Annotation(NamedTuple):
    """Is a type's name and its arguments. A form with no name has one of the marks above."""

    path: tuple[str, ...]
    arguments: tuple[Annotation | None, ...] = ()


def split_outside_brackets(text: str, separator: str) -> Iterator[str]:
    depth = start = 0
    for at, character in enumerate(text):
        depth += (character in "([{<") - (character in ")]}>" and text[at - 1 : at + 1] != "=>")
        if character == separator and not depth:
            yield text[start:at]
            start = at + 1
    yield text[start:]


@lru_cache(maxsize=1 << 12)
def annotation_of(written: bytes) -> Annotation | None:
    """Gives None for a type that names no one thing, such as a union or a function."""
    return _read(written[:_MOST_CHARACTERS].decode(errors="replace"), _DEPTH)


def _each(text: str, depth: int, separator: str = ",") -> tuple[Annotation | None, ...]:
    parts = (it for it in split_outside_brackets(text, separator) if it.strip())
    return tuple(_read(part, depth - 1) for part in parts if not re.fullmatch(r"\s*'\w+", part))


def _read(text: str, depth: int) -> Annotation | None:
    text = text.strip().removeprefix(":").strip()
    if text[:1] in ("'", '"') and text[-1] == text[0]:
        text = text[1:-1]
    options = [it for it in split_outside_brackets(text, "|") if it.strip() not in _NULLS]
    if len(options) != 1 or depth < 0:
        return None
    qualifiers = _QUALIFIERS.match(options[0])
    text = options[0][qualifiers.end() if qualifiers else 0 :].rstrip(" \t\r\n?!*&")
    if " & " in text and len(parts := _each(text, depth, "&")) > 1:
        return Annotation((BOTH,), parts)
    if text.startswith("typeof "):
        return Annotation((CLASS,), _each(text[len("typeof ") :], depth))
    if text.endswith("[]"):
        return Annotation((LIST,), (_read(text[:-2], depth - 1),))
    if container := _GO_CONTAINER.match(text):
        return Annotation((MAP if container[1] else LIST,), _each(text[container.end() :], depth))
    if text.startswith("[") and text.endswith("]"):
        parts = _each(text[1:-1], depth)
        return Annotation((LIST if len(parts) == 1 else TUPLE,), parts)
    if text.startswith("(") and text.endswith(")"):
        results = (_GO_NAME.sub("", it, 1) if _GO_NAME.match(it) else it for it in _parts(text))
        parts = tuple(_read(it, depth - 1) for it in results)
        return parts[0] if len(parts) == 1 else Annotation((TUPLE,), parts)
    return _named(text, depth)


def _parts(bracketed: str) -> list[str]:
    return [it for it in split_outside_brackets(bracketed[1:-1], ",") if it.strip()]


def _named(text: str, depth: int) -> Annotation | None:
    if not (found := _PATH.match(text)) or found[0] == "func":
        return None
    path, rest = tuple(re.split(r"[.:\\]+", found[0])), text[found.end() :].strip()
    if not rest:
        return Annotation(path)
    if rest[0] + rest[-1] not in ("<>", "[]", "()"):
        return None
    arguments, name = _each(rest[1:-1], depth), path[-1]
    if rest[0] == "(":
        return Annotation((MIXIN,), (Annotation(path), *arguments))
    if name == "Union":
        return _read("|".join(_parts(rest)), depth - 1)
    if name in ("type", "Type"):
        return Annotation((CLASS,), arguments)
    return Annotation((TUPLE,) if name in ("tuple", "Tuple") else path, arguments)
