"""Finds the tool calls in a piece of Codex's JavaScript, without evaluating any of it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.agents.lines import Record

MAX_SCRIPT_CHARS = 1_000_000
MAX_ARGUMENT_TOKENS = 400

# A string or a comment that is never closed runs to the end, so no text is scanned twice.
_TOKEN = re.compile(
    r"""//[^\n]*+ | /\*.*?(?:\*/|\Z)
    | ( "(?:[^"\\\n]++|\\.)*+"? | '(?:[^'\\\n]++|\\.)*+'? | `(?:[^`\\]++|\\.)*+`?
      | [\w$]++ | \S )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(u\{[0-9a-fA-F]{1,5}\}|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)", re.DOTALL)
_INTERPOLATION = re.compile(r"(?<!\\)(?:\\\\)*+\$\{")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code[1:].strip("{}"), 16)) if len(code) > 1 else _ESCAPED.get(code, code)


def _string(token: str) -> str | None:
    quote = token[0]
    if quote not in "\"'`" or len(token) < 2 or token[-1] != quote:
        return None
    if quote == "`" and _INTERPOLATION.search(token):
        return None
    text = _ESCAPE.sub(_unescaped, token[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _value(tokens: list[str], constants: dict[str, str]) -> str | None:
    """Evaluates a string, the name of one, or digits. Anything that is computed is unknown."""
    if len(tokens) == 1 and tokens[0].isdecimal():
        return tokens[0]
    return constants.get(tokens[0]) or _string(tokens[0]) if len(tokens) == 1 else None


def _items(tokens: list[str]) -> Iterator[list[str]]:
    """Yields what stands between the commas of the bracket that `tokens` opens with."""
    depth, item = 0, list[str]()
    for token in tokens[1:]:
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth < 0 or (depth == 0 and token == ","):
            yield item
            if depth < 0:
                return
            item = []
        else:
            item.append(token)


def _argument(tokens: list[str], constants: dict[str, str]) -> Record:
    """Returns the literal fields of an object. A lone string is given as the field `input`."""
    first = next(_items(tokens), [])
    if first[:1] != ["{"]:
        return {"input": _value(first, constants)}
    return {
        _string(item[0]) or item[0]: _value(item[2:] or item, constants)
        for item in _items(first)
        if item
    }


def tool_calls(script: str) -> Iterator[tuple[str, Record]]:
    """Yields each `tools.NAME(...)`, with what can be read of its argument."""
    tokens = [token for token in _TOKEN.findall(script[:MAX_SCRIPT_CHARS]) if token]
    constants: dict[str, str] = {}
    for at, token in enumerate(tokens):
        if token not in ("const", "tools"):
            continue
        match tokens[at : at + 5]:
            case ["const", name, "=", value, after] if after in (";", ",") or after.isidentifier():
                constants[name] = _string(value) or ""
            case ["tools", ".", name, "(", _]:
                yield name, _argument(tokens[at + 3 : at + MAX_ARGUMENT_TOKENS], constants)
