"""Hides the conditionals and the annotating macros that a grammar cannot parse unexpanded."""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.symbols.findings import Findings, Span
from qc.symbols.scanners.source import QUOTED, SLASH_COMMENTS, blank

_CONDITIONAL = re.compile(
    rb"\n[ \t]*#[ \t]*(if|ifdef|ifndef|elif|elseif|else|endif)\b(?:[^\n\\/]|\\\n?|/(?![/*]))*+"
)
_DIRECTIVE = rb"#(?:[^\n\\]|\\\n?)*+"
_ARGUMENTS = rb"[ \t]*\((?:[^(){};]|\((?:[^(){};]|\([^(){};]*+\))*+\))*+\)"
# Comments, strings and directives are matched only to be passed over.
_MACRO = re.compile(
    rb"%b|%b|%b|\b(?P<name>_*[A-Z][A-Z0-9_]{2,}+|__[a-z_]++|_(?:Null|Non|In|Out)\w*+)\b(?P<arguments>%b)?"
    % (SLASH_COMMENTS, QUOTED, _DIRECTIVE, _ARGUMENTS)
)
_NEXT = re.compile(rb"(?:\s|//[^\n]*+)*+(\w+|::|.?)", re.DOTALL)
_PREVIOUS = re.compile(rb"\s*+(\w+|.?)", re.DOTALL)
# What is left of a declaration if the macro before it is not its type.
_TYPE_AND_NAME = re.compile(
    rb"\s*+(?:::)?[A-Za-z_]\w*+(?:\s*+[*&]++\s*+\w|\s++[A-Za-z_]|<|::\w++[\s<*&])"
)
_SPECIFIERS = frozenset(
    b"""const constexpr static inline extern typedef volatile virtual explicit friend mutable return
    case else new typename struct union enum class using namespace goto sizeof throw delete operator
    public private protected template do""".split()
)
_TYPE_HEADS = (b"class", b"struct", b"union", b"enum", b"namespace")
_TRAILERS = (b"const", b"noexcept", b"override", b"final")


def scan_conditionals(text: bytes, findings: Findings) -> bytes:
    """Hides `#if` and its kin, so that all branches are read as one."""
    return blank(text, _conditionals(text))


def scan_c(text: bytes, findings: Findings) -> bytes:
    """Hides conditionals, and macros such as those in `class API Name` and `API int name()`."""
    code = bytearray(scan_conditionals(text, findings))
    # With comments and directives gone, the token before a macro is found by looking back.
    bare = bytearray(code)
    for macro in _MACRO.finditer(bytes(code)):
        start, end = macro.span()
        if not macro["name"]:
            if macro[0][0] in b"/#":
                bare[start:end] = b" " * (end - start)
        elif (stand_in := _stand_in(macro, bare)) is not None:
            hidden = stand_in + blank(macro[0], [(0, end - start)])[len(stand_in) :]
            code[start:end] = bare[start:end] = hidden
    return bytes(code)


def _conditionals(text: bytes) -> Iterator[Span]:
    """Gives each directive, and each later branch of those that leave a bracket open."""
    # For each open conditional: where its branch began, and whether an earlier one is unbalanced.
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
    """Tells whether a branch is less than whole statements, so that the next cannot follow it."""
    if branch.count(b"{") != branch.count(b"}") or branch.count(b"(") != branch.count(b")"):
        return True
    return b";" not in branch and b"#" not in branch and b"(" in branch and b"{" not in branch


def _previous(bare: bytearray, at: int) -> tuple[bytes, int]:
    """Gives the token that ends before the offset, and where it starts."""
    found = _PREVIOUS.match(bytes(bare[max(at - 400, 0) : at][::-1]))
    return (found[1][::-1], at - found.end()) if found else (b"", at)


def _stand_in(macro: re.Match[bytes], bare: bytearray) -> bytes | None:
    """Tells what to put in a macro's place: nothing, a type, or None if it must stay."""
    text, end = macro.string, macro.end()
    ahead = _NEXT.match(text, end, end + 400)
    following = ahead[1] if ahead else b""
    previous, previous_at = _previous(bare, macro.start())
    before_name = following[:1].isalpha() or following[:1] in (b"_", b"~")
    if previous in _TYPE_HEADS:
        rest = text[end : end + 200]
        is_head = re.match(rb"\s+(?!final\b)\w+\s*(?:[{:<]|final\b|\w+\s*[{:])", rest)
        return (
            b""
            if is_head or (previous == b"class" and before_name and following != b"final")
            else None
        )
    if previous == b"const" and _previous(bare, previous_at)[0] == b")":
        return b""
    begins = previous in (b"", b";", b"{", b"}", b":", b">", b"]", b'"') or previous in _SPECIFIERS
    if begins and previous not in (b"return", b"case", b"else", b"new", b"throw", b"do"):
        is_alone = (
            ahead is not None
            and b"\n" in ahead[0]
            and not bare[previous_at : macro.start()].rpartition(b"\n")[2].strip()
        )
        if _TYPE_AND_NAME.match(text, end, end + 400) or following in _SPECIFIERS:
            return b""
        if is_alone and (
            following in (b"", b"#", b"/")
            or (following == b"}" and (macro["arguments"] or previous != b"{"))
        ):
            return b""
        if before_name and macro["arguments"]:
            return b"" if is_alone else b"int"
        return None
    is_word = previous[-1:].isalnum() or previous[-1:] == b"_"
    if before_name and (is_word or previous in (b"*", b"&", b")")):
        return b""
    if following in (b";", b"{", b"=", b":") and previous not in _SPECIFIERS:
        # After a parameter list, or after both the type and the name of a variable.
        earlier = _previous(bare, previous_at)[0]
        follows_type = earlier in (b"*", b"&", b">") or (
            earlier[-1:].isalnum() and earlier not in _SPECIFIERS
        )
        is_builtin = previous in (b"int", b"long", b"char", b"short", b"double")
        if (
            previous == b")"
            or previous in _TRAILERS
            or (is_word and follows_type and not is_builtin)
        ):
            return b""
    return None
