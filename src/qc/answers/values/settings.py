"""Reads what a line sets: each name on it that is given a literal, a default or another name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from qc.answers.relations.sources import SourceFile
from qc.answers.values.expressions import (
    STRING,
    Value,
    default_in,
    expression_at,
    plain_value,
    value_of,
)
from qc.answers.values.flags import flag_at
from qc.answers.values.surroundings import is_comment, lines_above, text_from

# How a value is given. An `ARGUMENT` is one of a call, and a `RESULT` all that a function returns.
ASSIGNED, KEYED, FALLBACK, FLAG = "assigned", "keyed", "fallback", "flag"
ARGUMENT, RESULT, COMPUTED = "argument", "result", "computed"

_TYPE = r"(?:[\w.:&*<>?| ]|'\w+ |\[[\w.,;&| \[\]]*\])+?"
_ASSIGNMENT = re.compile(
    rf"""(?:(?<![\w-])(?P<name>[A-Za-z_]\w*+)["']?\]?(?:\??:\ ?{_TYPE})?)
    \ *(?:[:?]?=|\|\|=|\?\?=|\\\\)(?![=>~])""",
    re.VERBOSE,
)
# Go puts a type between the name and the sign.
_GO_TYPED = re.compile(r"\s*(?:(?:const|var) )?(?!const|var|if|for)(?P<name>\w+) +[\w.\[\]*]+ +=")
_KEY = re.compile(
    r"""(?:^|[{(,\[])\s*(?P<quote>["']?):?(?P<name>[A-Za-z_][\w.-]*+)(?P=quote) *(?::(?!:|=)|=>)"""
)
_DECLARED = re.compile(
    r"""\s*(?:\#\ ?define\ +|@|set\ +:)(?P<name>\w+),?\ +(?=[^=|])
    |.*?\b(?:set|[sS]et_?[dD]efault|define|setting|config)\(\s*["':](?P<key>[\w.-]+)["']?,""",
    re.VERBOSE,
)
_FUNCTION = re.compile(
    r"""[^\n=]*?\b(?:fn|func|def|function)\ (?:\([^)]*\)\ |self\.)?(?P<name>\w+)
    (?:\((?:&?self|cls)?\))?[^\n{(]*?(?:\{|:?\n|\ =)\s*(?:return\ )?""",
    re.VERBOSE,
)
_SETTER = re.compile(r"\.(?P<name>\w+)\((?=[\w:.]*\(?\d)")
_KEYS_READ = re.compile(r"""(?:[(\[,{]\s*["':]|\benv\.|\$\{)([A-Za-z_][\w.-]{2,})""")
_TAGGED = re.compile(r"""\s*(?P<name>\w+) .*`.*(?:env-?)?[dD]efault:(?P<value>"[^"]*")""")
_PLAIN_KEY = re.compile(
    r"""\s*(?:-\ |export\ |ENV\ |ARG\ )?["']?(?P<name>[A-Za-z_][\w.-]*)["']?\ *(?:[:?]?=|:\ )\ *
    (?P<value>\S.*?)[,\s\\]*(?:\ \#.*)?$""",
    re.VERBOSE,
)
_TYPE_ONLY = re.compile(r"\s*(?:(?:export |pub )?type \w|(?:readonly )?\w+\??: [^=({]*;\s*$)")
_NO_NAMES = frozenset(("default", "case", "else", "type", "return", "doc", "spec", "impl"))


class Setting(NamedTuple):
    """Is a name with its value. `names` has its own first, then any key that it is read from.

    `line` is the name's. `text` is the declaration, where that may hold a help text.
    """

    file: SourceFile
    line: int
    names: tuple[str, ...]
    value: Value
    form: str
    value_line: int
    text: str = ""


def _in_data(file: SourceFile, line: int, head: str) -> Iterator[Setting]:
    """Reads a file of settings or a script, where a bare word is a value."""
    if found := _PLAIN_KEY.match(head):
        name, text = found["name"], found["value"]
        if fallback := re.search(r"\$\{([\w.]+):?[-=:]([^{}$]+)\}", text):
            yield Setting(file, line, (name, fallback[1]), Value(fallback[2]), FALLBACK, line)
        elif text not in ("{", "[", "|", ">") and "$" not in text:
            yield Setting(file, line, (name,), Value(text), KEYED, line)
    elif found := re.match(r"""\s*["']?([\w.-]+)["']?: *\{?$""", head):
        # A schema names a setting on one line, and has its default among those below.
        indent = len(head) - len(head.lstrip())
        for step, below in enumerate(text_from(file, line + 1).split("\n"), 1):
            if below[: indent + 1].strip():
                break
            if default := re.match(rf"""\s{{,{indent + 4}}}"?default"?: *(.+?),?$""", below):
                yield Setting(file, line, (found[1],), Value(default[1]), FALLBACK, line + step)


def _bound(
    file: SourceFile, line: int, text: str, name: str, start: int, form: str
) -> Iterator[Setting]:
    if name in _NO_NAMES or not (expression := expression_at(text, start)).strip():
        return
    value = value_of(expression)
    if form == KEYED and expression.lstrip()[0] == "{" and re.search(r"\btype\b", expression):
        value = default_in(expression) or value
    if value is None:
        if form == ASSIGNED or name.isupper():
            yield Setting(file, line, (name,), Value(expression.strip()), COMPUTED, line)
        return
    value_line = line + text.count("\n", 0, start + value.at)
    if value.is_fallback:
        keys = _KEYS_READ.findall(expression[: value.at])
        yield Setting(file, line, (name, *keys), value, FALLBACK, value_line, expression)
    else:
        yield Setting(file, line, (name,), value, form, value_line)


def _in_code(file: SourceFile, line: int, text: str, head: str) -> Iterator[Setting]:
    strings = [it.span() for it in re.finditer(rf"{STRING}|(?<!\S)(?://|# ).*", head)]
    typed = _GO_TYPED.match(head) if file.path.endswith(".go") else None
    assigned = [typed] if typed else list(_ASSIGNMENT.finditer(head))
    for found in (*assigned, *_KEY.finditer(head)):
        if any(start < found.end() - 1 < end for start, end in strings):
            continue
        if found.re is not _KEY:
            yield from _bound(file, line, text, found["name"], found.end(), ASSIGNED)
        elif all(it.start("name") != found.start("name") for it in assigned):
            yield from _bound(file, line, text, found["name"], found.end(), KEYED)
    if declared := _DECLARED.match(head):
        name = declared["name"] or declared["key"]
        yield from _bound(file, line, text, name, declared.end(), ASSIGNED)


def _unassigned(file: SourceFile, line: int, text: str, head: str) -> Iterator[Setting]:
    """Reads the values that no sign assigns."""
    if function := _FUNCTION.match(text):
        result = expression_at(text, function.end())
        is_all = re.match(r";?\s*(?:\}|end\b)|\n\n|\n?\Z", text[function.end() + len(result) :])
        if is_all and (value := value_of(result)):
            below = text.count("\n", 0, function.end() + value.at)
            yield Setting(file, line, (function["name"],), value, RESULT, line + below)
    elif tagged := _TAGGED.match(head):
        names = (tagged["name"], *re.findall(r'env\w*:"(\w+)', head))
        yield Setting(file, line, names, Value(tagged["value"]), FALLBACK, line)
    elif (value := default_in(head)) and (keys := _KEYS_READ.findall(head[: value.at])):
        yield Setting(file, line, tuple(reversed(keys)), value, FALLBACK, line)
    else:
        for setter in _SETTER.finditer(head):
            if value := plain_value(expression_at(text, setter.end())):
                yield Setting(file, line, (setter["name"],), value, ARGUMENT, line)


def _by_attribute(file: SourceFile, line: int, head: str) -> Iterator[Setting]:
    """Reads a field whose default is in its attribute: serde's function, or Spring's property."""
    above = lines_above(file, line + 1 if "@Value" in head else line)
    field = re.match(r"\s*(?:pub\S* )?(\w+): ", head)
    if field and (found := re.search(r'serde\(.*default = "([\w:]+)"', above)):
        yield Setting(file, line, (field[1],), Value(found[1], alias=found[1]), FALLBACK, line)
    elif found := re.search(r'@Value\("\$\{([\w.-]+):([^}]+)\}', head):
        yield Setting(file, line, (found[1],), Value(found[2]), FALLBACK, line)


def is_data(file: SourceFile) -> bool:
    in_code = (".js", ".ts", ".mjs", ".cjs", ".mts", ".py", ".exs", ".kts", ".gemspec")
    is_shell = file.path.endswith((".sh", ".bash", ".zsh"))
    return is_shell or not (file.is_code or file.path.endswith(in_code))


def settings_at(file: SourceFile, line: int) -> list[Setting]:
    if not 0 < line <= len(file.lines) or is_comment(file.lines[line - 1]):
        return []
    text = text_from(file, line)
    head = text.partition("\n")[0]
    if is_data(file):
        return list(_in_data(file, line, head))
    if flag := flag_at(file, line):
        value = flag.default or Value("")
        at = flag.default_line if flag.default else line
        return [Setting(file, line, flag.names, value, FLAG, at, flag.text)]
    if _TYPE_ONLY.match(head):
        return []
    has_attributes = "@Value" in head or file.path.endswith(".rs")
    if has_attributes and (attributed := list(_by_attribute(file, line, head))):
        return attributed
    return list(_in_code(file, line, text, head)) or list(_unassigned(file, line, text, head))
