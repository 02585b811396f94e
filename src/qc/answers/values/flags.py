"""Reads the declaration of a command-line flag, in the styles of the common parsers."""

from __future__ import annotations

import re
from typing import NamedTuple

from qc.answers.relations.sources import SourceFile
from qc.answers.values.expressions import (
    STRING,
    Value,
    arguments_at,
    default_in,
    expression_at,
    plain_value,
)
from qc.answers.values.surroundings import lines_above, text_from

_CALL = re.compile(
    r"""(?P<go>(?:\w*[fF]lag(?:s|Set)?(?:\(\))?|\bfs?|[cC]md|\bpf)\.
        (?:Bool|String|U?[iI]nt|Float|Duration|Count|Var|Text|Func)\w*)\(
    |(?:\b(?:add_?[aA]rgument|add_?[oO]ption|(?:required|new\ |class_|method_)?[oO]ption|Flag)
        |\b(?:opts?|op|o|parser)\.on|\bArg::(?:new|with_name)|\barg!)[(\ ]""",
    re.VERBOSE,
)
_FIELD = re.compile(r"\s*(?:pub(?:\(\w+\))? )?(\w+): ")
_ATTRIBUTE = re.compile(r"#\[(?:arg|clap|structopt|argh)\(")
_LONG = re.compile(r"(?<![\w-])--(?:\[no-\])?(\w[\w-]*)")
_BARE = re.compile(r"""["':](\w[\w.-]+)["']?""")
_NAMED_LONG = re.compile(r"""\blong(?: = |\()"([\w-]+)\"""")
_NO_DEFAULT = re.compile(r"=|[a-z] [a-z(]")
# The most lines between a call's opening and the flag's name.
_LEAD = 3


class Flag(NamedTuple):
    """`text` is the whole declaration, and `default_line` the line of the `default`, if any."""

    names: tuple[str, ...]
    text: str
    default: Value | None
    default_line: int


def _go_default(arguments: list[tuple[int, str]]) -> Value | None:
    """Go's flags take their default just before their help, at times through a helper."""
    at, text = arguments[-2] if len(arguments) > 2 else (0, "")
    last = re.search(r",\s*([^,()]+)\)$", text)
    return plain_value(text, at) or (last and plain_value(last[1], at + last.start(1)))


def _called(text: str, first: int) -> Flag | None:
    if not (call := _CALL.search(text.partition("\n")[0])):
        return None
    whole = expression_at(text, call.start()) if call[0][-1] == "(" else text.partition("\n")[0]
    arguments = list(arguments_at(text, call.end()))
    leading = [it for _, it in arguments[:3] if re.fullmatch(rf"{STRING}|:\w+|--.*", it)]
    names = [name for it in leading if it.lstrip("\"'")[:1] == "-" for name in _LONG.findall(it)]
    names += _NAMED_LONG.findall(whole)
    names += [found[1] for it in leading[:1] if (found := _BARE.fullmatch(it))]
    if not names:
        return None
    if call["go"]:
        # A plain `Var` is given a value that holds its own default.
        default = None if call["go"].endswith((".Var", ".VarP")) else _go_default(arguments)
    elif default := default_in(whole, is_labelled=True):
        default = default._replace(at=default.at + call.start())
    elif len(arguments) > 2 and " " in arguments[1][1] and not _NO_DEFAULT.search(arguments[-1][1]):
        default = plain_value(arguments[-1][1], arguments[-1][0])  # as commander has it
    return Flag(tuple(names), whole, default, first + text.count("\n", 0, default and default.at))


def _derived(file: SourceFile, line: int) -> Flag | None:
    field = _FIELD.match(text_from(file, line, 1))
    if not field or not (attribute := _ATTRIBUTE.search(above := lines_above(file, line))):
        return None
    tail = above[attribute.start() :]
    default = default_in(tail, is_labelled=True)
    lines_up = tail.count("\n", default.at) + 1 if default else 0
    names = (*_NAMED_LONG.findall(tail), field[1].replace("_", "-"))
    return Flag(names, above, default, line - lines_up)


def flag_at(file: SourceFile, line: int) -> Flag | None:
    """Reads the flag whose declaration begins on a line, or has its name there."""
    first = line
    while first > max(1, line - _LEAD) and file.lines[first - 1].lstrip()[:1] in b"\"'&.":
        if _CALL.search(text_from(file, first, 1)):
            break
        first -= 1
    if _CALL.search(text_from(file, first, 1)):
        return _called(text_from(file, first), first)
    return _derived(file, line) if file.path.endswith(".rs") else None
