"""Cuts expressions out of source in any language, and finds the value that one gives by default."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`)"""
_COMMENT = r"(?<!\S)(?://|#(?![\[{\w])|/\*).*"
_TOKEN = re.compile(rf"{STRING}|{_COMMENT}|[()\[\]{{}},;\n]")
_RUNS_ON = re.compile(r"(?:^|[-+*=?:|&.\\]|\bor)\s*\Z")
_CONTINUES = re.compile(r"\s*(?:\.\w|\?|\|\||[:+*] )")

_ATOM = re.compile(
    rf"(?:\b[rbu])?{STRING}|(?<![\w.])\d[\w.]*|(?<![\w:]):\w+|\b(?i:true|false|nil|null|none)\b"
)
# What may stand around a literal and leave it one: units, conversions, labels and types.
_DRESSING = re.compile(
    r"""\btime\.[A-Z]\w+|\b(?:as|satisfies)\ [\w<>\[\]]+|\b(?:new|proc|if|else)\b
    |\b\w+\s*(?::(?!:)|=(?!=))|\[\d*\]\w+|\b\w+!|%[wi]\[[^\]]*\]|\b[KMG]i?B\b
    |\.(?:to_\w+|into|freeze|unwrap|parse)\b
    |\b(?:\w+::)*(?:\w+\.)?(?!Get|Lookup|Load|Read|Find|Query)
        (?:[A-Z][\w<>]*|timedelta|u?int\d*|float\d*|str|parse[A-Z]\w+|new|of\w*
        |from\w*|frozenset|freeze|dict|compile|ms|(?:milli)?seconds|minutes|hours|days)
        (?=\ ?[({])""",
    re.VERBOSE,
)
_NAME = re.compile(r"[@$]?[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*")
_CONSTANT = re.compile(r"_*[A-Z][\w.:]+|(?:.*[.:])?(?:[A-Z][A-Z\d_]+|(?:[dD]efault|Max|Min)\w+)")
_ALIAS = re.compile(rf"(?:\w+\(|&)?({_NAME.pattern})(?:\.(?:to_\w+|into|clone)\(\))?\)?")
_ENVIRONMENT = re.compile(r"(?i)\benv(?:iron)?\b|getenv")
_BLOCK = re.compile(
    r"[\[{]|(?:async|function|func|fn|class|lambda)\b|[^\n]*(?:=>|\bdo\b)|(?s:.*)\(\{\n"
)
# In `cpu_count() or 1`, the default is what is measured.
_MEASURED = re.compile(r"(?i)(?:count|parallelism|cpus?|cores|size|width|height|dir)\(\)\W*$")
_LABEL = re.compile(r"""\b(?:env)?[dD]efault(?:_?[vV]alue(?:_t|s)?)?["']?\s*(?:=>|[=:(])\s*""")
# Each ends where a default begins. The first that is followed by a value decides.
_BEFORE_A_DEFAULT = (
    _LABEL,
    re.compile(r"\b(?:unwrap_or(?:_else)?|orElse|getOrElse|map_or|withDefault)\((?:\|\w*\| *)?"),
    re.compile(r"\.fetch\([^()]*\) \{ "),
    re.compile(r"(?:\?\?|\|\||\?:|\bor\b)\s*"),
    re.compile(
        r"(?i:get|fetch|env|pop|config|setting|option|default|field)[\w<>]*\("
        rf"(?:[\w.]+,\s*)?\s*(?:{STRING}|:\w+|[\w.]*[A-Z][\w.]+),\s*"
    ),
    re.compile(r"\s\?\s+[A-Za-z_][^\n]*?\s:\s+|\w if [^\n]* else "),
    re.compile(r"\b(?:Field|Option|Query)\("),
)


class Value(NamedTuple):
    """Is a literal, or a name that may stand for one. `at` is its offset in the expression."""

    text: str
    at: int = 0
    alias: str = ""
    is_fallback: bool = False


def expression_at(text: str, start: int) -> str:
    """Gives the expression from an offset up to the comma, bracket or line break that ends it."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        mark = token[0][0]
        if mark in "([{":
            depth += 1
        elif mark in ")]}" and depth:
            depth -= 1
        elif not depth and mark not in "\"'`":
            so_far = text[start : token.start()]
            runs_on = _RUNS_ON.search(so_far[-8:]) or _CONTINUES.match(text, token.end())
            if mark != "\n" or not runs_on:
                return so_far.rstrip()
    return text[start:].rstrip()


def arguments_at(text: str, start: int) -> Iterator[tuple[int, str]]:
    """Yields the offset and the text of each argument of a call, from just inside its bracket."""
    while argument := expression_at(text, start):
        yield start + len(argument) - len(argument.lstrip()), argument.lstrip()
        start += len(argument)
        if text[start : start + 1] != ",":
            return
        start += 1


def plain_value(expression: str, at: int = 0) -> Value | None:
    """Reads a literal, arithmetic on constants, or a lone name. Anything else is computed."""
    text = expression.strip()
    at += len(expression) - len(expression.lstrip())
    bare, atoms = _ATOM.subn(" ", text)
    if not atoms and (alias := _ALIAS.fullmatch(text)):
        return None if _ENVIRONMENT.search(alias[1]) else Value(text, at, alias[1])
    if _ENVIRONMENT.search(bare):
        return None
    names = _NAME.findall(_DRESSING.sub(" ", re.sub(_COMMENT, "", bare)))
    is_condition = re.search(r"[=!]=|&&|\|\||\?\?|\s[<>]=?\s", bare)
    is_constant = all(map(_CONSTANT.fullmatch, names))
    has_content = atoms or (names and "(" not in text and re.search(r" [-+*/|] |^\[", text))
    is_filled_in = re.search(r"[$#]\{|printf\(|format!", text)
    return (
        Value(text, at)
        if has_content and is_constant and not (is_condition or is_filled_in)
        else None
    )


def atoms_of(literal: str) -> list[str]:
    """Lists a literal's numbers, strings and truth values. `"8_080"` agrees with `Port(8080)`."""
    return [re.sub(r"""[_"'`]|\.0$""", "", it).lower() for it in _ATOM.findall(literal)]


def is_quantity(literal: str) -> bool:
    """Says whether a literal is a number, with any unit. A message that has one is not."""
    atoms = atoms_of(literal)
    is_message = any(it.count(" ") > 1 for it in atoms)
    return not is_message and ("time." in literal or any(it[:1].isdigit() for it in atoms))


def default_in(expression: str, *, is_labelled: bool = False) -> Value | None:
    """Finds what an expression falls back on, as in `port ?? 80` or `int().default(3)`.

    With `is_labelled`, only a value that is called the default counts.
    """
    strings = [it.span() for it in re.finditer(STRING, expression)]
    for pattern in (_LABEL,) if is_labelled else _BEFORE_A_DEFAULT:
        for before in reversed(list(pattern.finditer(expression))):
            if any(start < before.end() < end for start, end in strings):
                continue
            if pattern is not _LABEL and _MEASURED.search(expression, 0, before.start()):
                continue
            if value := plain_value(expression_at(expression, before.end()), before.end()):
                return value._replace(is_fallback=True)
    return None


def value_of(expression: str) -> Value | None:
    is_block = _BLOCK.match(expression.lstrip()) and not re.match(r"\s*\w[^\n]*_or", expression)
    has_default = re.match(r"[^\n{]*\(\s*[^{]*\bdefault\w*\s*[=(]", expression)
    return (
        (default_in(expression) if has_default and not is_block else None)
        or plain_value(expression)
        or (None if is_block else default_in(expression))
    )
