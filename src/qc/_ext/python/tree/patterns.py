"""Matches ignore patterns as `c/tree/patterns.c` does, each as a regular expression."""

from __future__ import annotations

import re
import string

from qc.base.formats.tree import composed

_STAR, _SLASH, _NEVER = b"*", b"/", b"(?!)"
_ANY_NAME_BYTES, _ANY_FOLDERS = rb"[^/]*", rb"(?:[^/]*/)*"

_GRAPHIC = string.digits + string.ascii_letters + string.punctuation
_CLASSES = {
    b"alnum": string.digits + string.ascii_letters,
    b"alpha": string.ascii_letters,
    b"blank": " \t",
    b"cntrl": "".join(map(chr, [*range(32), 127])),
    b"digit": string.digits,
    b"graph": _GRAPHIC,
    b"lower": string.ascii_lowercase,
    b"print": _GRAPHIC + " ",
    b"punct": string.punctuation,
    b"space": string.whitespace,
    b"upper": string.ascii_uppercase,
    b"xdigit": string.hexdigits,
}
_NAMED_CLASS = re.compile(rb"\[:([^\]]*):\]")
_UP_TO_TRAILING_SPACES = re.compile(rb"(?: *(?:\\.|[^ ]))*+")


class Patterns:
    """Matches paths against text in the syntax of .gitignore."""

    def __init__(self, text: bytes) -> None:
        self._negated: set[int] = set()
        self._patterns: list[tuple[int, re.Pattern[bytes], bool, bool]] = []
        for number, raw in enumerate(text.removeprefix(b"\xef\xbb\xbf").split(b"\n")):
            line = _UP_TO_TRAILING_SPACES.findall(raw.removesuffix(b"\r"))[0]
            body = line.removeprefix(b"!").removesuffix(b"/")
            if body.removeprefix(b"/") and not line.startswith(b"#"):
                regex = re.compile(_translate(body.removeprefix(b"/")), re.DOTALL)
                self._patterns.append((number, regex, b"/" in body, line.endswith(b"/")))
            if line.startswith(b"!"):
                self._negated.add(number)

    def match(self, path: bytes, fold_case: bool = False) -> int:
        """Finds the last line that matches, from 0, or -1. A folder's path ends in a slash.

        The path is tried with its accents composed, as git does on macOS, and then as it is.
        `fold_case` lowers its ASCII letters, for patterns that are given in lower case.
        """
        for form in dict.fromkeys((composed(path), path)):
            if (line := self._match(form.lower() if fold_case else form)) >= 0:
                return line
        return -1

    def _match(self, path: bytes) -> int:
        folder, path = path.endswith(b"/"), path.removesuffix(b"/")
        name = path.rpartition(b"/")[2]
        for number, regex, anchored, folders_only in reversed(self._patterns if name else ()):
            if (folder or not folders_only) and regex.fullmatch(path if anchored else name):
                return number
        return -1

    def is_negated(self, line: int) -> bool:
        """Says whether a line that has matched starts with "!"."""
        return line in self._negated


def _translate(pattern: bytes) -> bytes:
    names: list[list[bytes]] = [[]]
    at = 0
    while at < len(pattern):
        item, at = _next_item(pattern, at)
        names[-1].append(item)
        if item in (_SLASH, b"\\/"):
            names.append([])
    stretches = [b""]
    for name in names:
        body = name[:-1] if name[-1:] == [_SLASH] else name
        if len(body) < 2 or set(body) != {_STAR}:
            pieces = b"".join(b"\0" if item == _STAR else item for item in name).split(b"\0")
            stretches[-1] += _joined(pieces, _ANY_NAME_BYTES)
        elif name is names[-1]:
            stretches[-1] += b".*"
        else:
            stretches.append(b"")
    return _joined(stretches, _ANY_FOLDERS)


def _joined(pieces: list[bytes], gap: bytes) -> bytes:
    """Joins the parts of a pattern by the expression for a wildcard.

    Each middle part keeps its first match, so that backtracking cannot take exponential time.
    """
    if len(pieces) == 1:
        return pieces[0]
    middle = b"".join(b"(?>%s?%s)" % (gap, piece) for piece in pieces[1:-1])
    return pieces[0] + middle + gap + pieces[-1]


def _next_item(pattern: bytes, at: int) -> tuple[bytes, int]:
    byte = pattern[at : at + 1]
    if byte in (_STAR, _SLASH):
        return byte, at + 1
    if byte == b"?":
        return b"[^/]", at + 1
    if byte == b"[":
        return _bracket(pattern, at + 1)
    at += byte == b"\\"
    if at == len(pattern):
        return _NEVER, at
    return b"\\/" if pattern[at] == ord("/") else b"\\x%02x" % pattern[at], at + 1


def _bracket(pattern: bytes, at: int) -> tuple[bytes, int]:
    inverted = pattern[at : at + 1] in (b"!", b"^")
    first = at = at + inverted
    members: set[int] = set()
    low = None
    while at < len(pattern) and (pattern[at] != ord("]") or at == first):
        if named := _NAMED_CLASS.match(pattern, at):
            if named[1] not in _CLASSES:
                return _NEVER, len(pattern)
            members.update(_CLASSES[named[1]].encode())
            low, at = None, named.end()
            continue
        ranged = pattern[at] == ord("-") and pattern[at + 1 : at + 2] not in (b"", b"]")
        start = low if ranged else None
        at += start is not None
        at += pattern[at] == ord("\\")
        if at < len(pattern):
            members.update(range(pattern[at] if start is None else start, pattern[at] + 1))
            low, at = pattern[at] if start is None else None, at + 1
    members = (set(range(256)) - members if inverted else members) - {ord("/")}
    if at == len(pattern) or not members:
        return _NEVER, len(pattern)
    return b"[%s]" % b"".join(b"\\x%02x" % member for member in sorted(members)), at + 1
