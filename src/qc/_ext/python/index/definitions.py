"""Recognises a definition from one line, by shapes that the common languages share.

A line comes with no comment and no blank at either end.
"""

from __future__ import annotations

import re

from qc.base.formats import segment as f

Defined = tuple[int, tuple[int, int]] | None  # the kind, and where the name lies

_MAX_LINE_BYTES = 400
_W = rb"[A-Za-z0-9_\x80-\xff]"
_MODIFIERS = re.compile(
    rb"(?:(?:abstract|async|data|declare|default|export|extern|final|inline|internal|local|open"
    rb"|override|partial|private|protected|pub(?:\([^)]*\))?|public|sealed|static|suspend|typedef"
    rb"|unsafe|virtual|const(?= fn | enum )|enum(?= class )) +)*"
)
_FUNCTION = re.compile(
    rb"(?:def|defmacro|defp|fn|fun|func|function|macro_rules|proc|sub)[ *!]++(?:\([^)]*\))?+ *+"
    rb"(?:%s*+\.(?=.))*+(%s+)" % (_W, _W)
)
_TYPE = re.compile(
    rb"(?:class|defmodule|interface|module|object|protocol|record|trait|type)[ *!]+(%s+)" % _W
)
_RECORD = re.compile(rb"(?:enum|struct|union)[ *!]+(%s++) *+(?:[{<(:]|$)" % _W)
_VARIABLE = re.compile(rb"(?:const|let|val|var)[ *!]+(%s+)(.*)" % _W)
_MACRO = re.compile(rb"# *define +(%s*)" % _W)
_TYPEDEF = re.compile(rb"(?:\}|typedef ).*?(%s+);$" % _W)
_SIGNATURE = re.compile(rb"((?:%s|[ \t*&:<>\[\]~])*?)(%s++) *(\(.*)" % (_W, _W))
_ASSIGNMENT = re.compile(rb"(%s+)[ \t]*[=:](?![=:>])" % _W)
_STATEMENT = re.compile(
    rb"(?:assert|await|case|catch|defer|delete|do|elif|else|except|finally|for|foreach|func"
    rb"|function|go|if|impl|match|new|return|select|sizeof|switch|throw|try|typeof|using|when"
    rb"|where|while|yield)(?!%s)" % _W
)
_IMPORT = re.compile(rb"pub use |#include|export [{*]|(?:from|import|require|use) (?!=)")


def _by_keyword(line: bytes, at: int, indented: bool) -> Defined:
    """Matches `def name`, `class Name`, `const name =`, `func (r *T) name`."""
    for shape, kind in ((_FUNCTION, f.FUNCTION), (_TYPE, f.TYPE), (_RECORD, f.TYPE)):
        if found := shape.match(line, at):
            return kind, found.span(1)
    if not (found := _VARIABLE.match(line, at)):
        return None
    rest = found[2]
    if b"=" not in rest and (indented or (b"(" in rest and not line.endswith(b";"))):
        return None
    if b"= function" in rest or b"= async" in rest or (b"= (" in rest and b"=>" in rest):
        return f.FUNCTION, found.span(1)
    return f.MEMBER if indented else f.VARIABLE, found.span(1)


def _by_signature(line: bytes, indented: bool) -> Defined:
    """Matches `int name(int a) {` and `name(a) {`.

    On a line that is not indented, it also matches `name(int a)` and `int name(void);`.
    """
    if not (found := _SIGNATURE.match(line)):
        return None
    before, name, rest = found.groups()
    if _STATEMENT.match(line) or _STATEMENT.match(name) or re.search(rb"=>|[\"']|func", rest):
        return None
    typed = b" " in before and b": " not in before and b"<< " not in before
    if line.endswith(b";"):
        return (f.MEMBER, found.span(2)) if typed and not indented else None
    if line.endswith(b"{"):
        return (f.FUNCTION, found.span(2)) if b")" in rest else None
    return (f.FUNCTION, found.span(2)) if (typed or not indented) and line[-1] in b"),(}" else None


def line_defines(line: bytes, syntax: int, indented: bool) -> Defined:
    line = line[:_MAX_LINE_BYTES]
    if found := _MACRO.match(line):
        return (f.VARIABLE, found.span(1)) if found[1] else None
    modifiers = _MODIFIERS.match(line)
    at = modifiers.end() if modifiers else 0
    if defined := _by_keyword(line, at, indented):
        return defined
    if not indented and (found := _TYPEDEF.match(line)):
        return f.TYPE, found.span(1)
    if (syntax == f.SLASH or b"() {" in line) and (defined := _by_signature(line, indented)):
        return defined
    if (found := _ASSIGNMENT.match(line, at)) and not _STATEMENT.match(line, at):
        return f.MEMBER if indented else f.VARIABLE, found.span(1)
    return None


def line_imports(line: bytes) -> bool:
    return bool(_IMPORT.match(line))
