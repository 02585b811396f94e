"""Reads a name as it is typed in any language, such as `(*Crane).Lift` or `Fees.total/2`."""

import re
from typing import NamedTuple
from unicodedata import normalize

_SEPARATOR = re.compile(r"::|->|[.#\\:]")
_PART = re.compile(r"(?:[$@~]{1,2}|--)?[^\W\d][\w$]*(?:-\w+)*[?!=']?")
_DECORATION = re.compile(r"^\(\*?(\w+)\)|<[^<>]*>|\(.*\)$|/\d$")
# These stand for an owner without naming it.
_UNNAMED = frozenset(("self", "this", "cls", "crate", "super", "prototype", "$this"))


class Name(NamedTuple):
    """A symbol's own `name`, and the owners or modules typed before it.

    `is_code` says that it was written as code, and so cannot be an ordinary word.
    """

    name: str
    qualifier: tuple[str, ...] = ()
    is_code: bool = True
    typed: str = ""

    def __str__(self) -> str:
        return ".".join((*self.qualifier, self.name))


def _looks_like_code(word: str) -> bool:
    if "-" in word[2:]:
        return word.startswith("--") or all(part[:1].isupper() for part in word.split("-"))
    is_acronym = word.removesuffix("s").isupper()
    is_mixed = word[1:] != word[1:].lower() and not is_acronym
    return is_mixed or not word.isalnum()


def read_name(typed: str) -> Name | None:
    """Parses one name without blanks, or gives None if the text cannot be one."""
    typed = normalize("NFC", typed)  # A name copied from a Mac's file name has loose accents.
    bare = _DECORATION.sub(lambda found: found[1] or "", typed)
    parts = _SEPARATOR.split(bare.lstrip(".:#\\"))
    if not all(map(_PART.fullmatch, parts)):
        return None
    qualifier = tuple(part for part in parts[:-1] if part not in _UNNAMED)
    name = parts[-1].lstrip("@")
    return Name(name, qualifier, name != typed or _looks_like_code(name), bare)


def fold(name: str) -> str:
    """Normalises case and separators, so that `retry_policy` equals `RetryPolicy`."""
    return "".join(filter(str.isalnum, name)).lower()
