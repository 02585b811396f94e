"""Hides the conditionals and the annotating macros that a grammar cannot parse unexpanded."""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.index.symbols.findings import Findings, Span
from qc.index.symbols.scanners.source import QUOTED, SLASH_COMMENTS, blank

_CONDITIONAL = re.compile(
    rb"\n[ \t]*+#[ \t]*+(if|ifdef|ifndef|elif|elseif|else|endif)\b(?:[^\n\\/]|\\\n?|/(?![/*]))*+"
)
_DIRECTIVE = rb"#(?:[^\n\\]|\\\n?)*+"
_MACRO_NAME = (
    rb"_*+[A-Z][A-Z0-9_]{2,}+|[A-Z][A-Za-z]++_[A-Z_]{2,}+|__[a-z_]++|_(?:Null|Non|In|Out)\w*+"
    rb"|(?<=\* )[a-z]++_[a-z_]++(?= \w)"
)
_ARGUMENTS = rb"[ \t]*+\((?:[^(){};]|\((?:[^(){};]|\([^(){};]*+\))*+\))*+\)"
# Comments, strings and directives are matched only to be passed over.
_MACRO = re.compile(
    rb"%b|%b|%b|\b(?P<name>%b)\b(?P<arguments>%b)?"
    % (SLASH_COMMENTS, QUOTED, _DIRECTIVE, _MACRO_NAME, _ARGUMENTS)
)
_TOKEN = re.compile(rb"(?:\s|//[^\n]*+)*+(\w+|::|.?)", re.DOTALL)
_REVERSED_TOKEN = re.compile(rb"\s*+(\w+|.?)", re.DOTALL)
_TYPE_AND_NAME = re.compile(
    rb"\s*+(?:::)?[A-Za-z_]\w*+(?:\s*+[*&]++\s*+\w|\s++[A-Za-z_]|<|::\w++[\s<*&])"
)
_NAME_AND_BODY = re.compile(rb"\s++(?!final\b)\w++\s*+(?:[{:<]|final\b|\w++\s*+[{:])")
# How far from a macro its neighbours are looked for.
_NEAR_BYTES = 400

_TYPE_HEADS = {b"class", b"struct", b"union", b"enum", b"namespace"}
_BEFORE_EXPRESSION = {b"return", b"case", b"else", b"new", b"throw", b"do", b"goto", b"sizeof"}
_SPECIFIERS = {
    *_TYPE_HEADS,
    *(b"const", b"constexpr", b"static", b"inline", b"extern", b"typedef", b"volatile", b"virtual"),
    *(b"explicit", b"friend", b"mutable", b"typename", b"using", b"operator", b"template"),
    *(b"public", b"private", b"protected"),
}
_BEFORE_DECLARATION = {b"", b";", b"{", b"}", b":", b">", b"]", b'"', *_SPECIFIERS}
_AFTER_PARAMETERS = {b")", b"noexcept", b"override", b"final"}
_BUILT_IN_TYPES = {b"int", b"long", b"char", b"short", b"double"}


def scan_conditionals(text: bytes, findings: Findings) -> bytes:
    """Hides `#if` and its kin, so that all branches are read as one."""
    return blank(text, _conditionals(text))


def scan_c(text: bytes, findings: Findings) -> bytes:
    """Hides conditionals, and macros such as those in `class API Name` and `API int name()`."""
    code = bytearray(scan_conditionals(text, findings))
    # With comments and directives gone, the token before a macro is found by looking back.
    bare = bytearray(code)
    for macro in findings.in_time(_MACRO.finditer(bytes(code))):
        start, end = macro.span()
        if not macro["name"]:
            if macro[0][0] in b"/#":
                bare[start:end] = b" " * (end - start)
        elif (stand_in := _Neighbours(macro, bare).stand_in()) is not None:
            hidden = stand_in + blank(macro[0], [(0, end - start)])[len(stand_in) :]
            code[start:end] = bare[start:end] = hidden
    return bytes(code)


def _conditionals(text: bytes) -> Iterator[Span]:
    """Gives each directive, and the branches that follow one which is less than a statement."""
    # For each open conditional: where its branch began, and whether that branch is hidden.
    opened: list[tuple[int, bool]] = []
    for directive in _CONDITIONAL.finditer(b"\n" + text):
        start, end = directive.start(), directive.end() - 1
        yield start, end
        if directive[1].startswith(b"if"):
            opened = [*opened[-20:], (end, False)]
        elif opened:
            branch, is_hidden = opened.pop()
            if is_hidden:
                yield branch, start
            if directive[1] != b"endif":
                opened.append((end, is_hidden or _is_fragment(text[branch:start])))


def _is_fragment(branch: bytes) -> bool:
    """Tells whether a branch leaves a bracket open, or is only the head of a function."""
    if branch.count(b"{") != branch.count(b"}") or branch.count(b"(") != branch.count(b")"):
        return True
    return b"(" in branch and not re.search(rb"[;#{=]", branch)


def _is_name(token: bytes) -> bool:
    return token[:1].isalpha() or token[:1] in (b"_", b"~")


class _Neighbours:
    """Judges by the tokens around a macro whether it is a type, a value or a mere annotation."""

    def __init__(self, macro: re.Match[bytes], bare: bytearray) -> None:
        self._has_arguments = bool(macro["arguments"])
        self._ahead = macro.string[macro.end() : macro.end() + _NEAR_BYTES]
        behind = bytes(bare[max(macro.start() - _NEAR_BYTES, 0) : macro.start()][::-1])
        following = next(_TOKEN.finditer(self._ahead))
        tokens = _REVERSED_TOKEN.finditer(behind + b" ")
        previous, earlier = next(tokens), next(tokens)
        self._next, self._previous = following[1], previous[1][::-1]
        self._earlier = earlier[1][::-1]
        self._is_alone = b"\n" in following[0] and (b"\n" in previous[0] or not previous[1])

    def stand_in(self) -> bytes | None:
        """Tells what to put in the macro's place: nothing, a type, or None if it must stay."""
        previous = self._previous
        if previous in _TYPE_HEADS:
            return b"" if self._precedes_type_name() else None
        if previous in _BEFORE_EXPRESSION:
            return None
        if previous in (b"(", b","):
            return b"" if _TYPE_AND_NAME.match(self._ahead) else None
        if previous in _BEFORE_DECLARATION and (self._earlier, previous) != (b")", b"const"):
            return self._at_start()
        return b"" if self._is_within_declaration() else None

    def _precedes_type_name(self) -> bool:
        is_announced = self._previous == b"class" and _is_name(self._next)
        return bool(_NAME_AND_BODY.match(self._ahead)) or (is_announced and self._next != b"final")

    def _at_start(self) -> bytes | None:
        if _TYPE_AND_NAME.match(self._ahead) or self._next in _SPECIFIERS:
            return b""
        # A lone name between braces is an enum's only member.
        is_last = self._next == b"}" and (self._has_arguments or self._previous != b"{")
        if self._is_alone and (is_last or self._next in (b"", b"#", b"/")):
            return b""
        if self._has_arguments and _is_name(self._next):
            return b"" if self._is_alone else b"int"
        return None

    def _is_within_declaration(self) -> bool:
        """Tells whether the macro stands before a declared name, or after all that is needed."""
        previous, earlier = self._previous, self._earlier
        if _is_name(self._next):
            return _is_name(previous) or previous in (b"*", b"&", b")")
        if previous in _AFTER_PARAMETERS or previous == b"const":
            return self._next in (b";", b"{", b"=", b":")
        follows_type = earlier in (b"*", b"&", b">") or (
            _is_name(earlier) and earlier not in _SPECIFIERS
        )
        follows_name = _is_name(previous) and previous not in _BUILT_IN_TYPES
        return follows_type and follows_name and self._next in (b";", b"{", b"=", b",", b")")
