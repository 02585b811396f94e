"""Judges whether a value that stands where a secret could is one."""

from __future__ import annotations

import re
from functools import cache

Span = tuple[int, int]

# Stands where a secret was, and ends a command that was too long to keep whole.
REDACTED = "[REDACTED]"

_PLACEHOLDER = r"""\$[A-Za-z_]\w*+$ | \$[{(] | \$\d$ | \{\{ | <[\w -]*+>?$ | %\w
    | \[REDACTED\] | [*.…]++$ | \#?\{[\w.]*+\}$
    | (?i:true|false|null|none|nil|undefined|str|string|int|bool|boolean|number|bytes)[,)]*+$"""
_EXPRESSION = r"[A-Za-z_][\w.]*+[(\[]|[A-Za-z_]++(?:\.[A-Za-z_]++)++[,)]*+$|[=>:({\[]"
_WORD = r"[A-Za-z][a-z]{0,14}+(?:[_-][a-z]{1,15}+|[A-Z][a-z]{1,14}+)*+[.,:)?!]*+$"
# A name, perhaps qualified, negated or borrowed, or a count.
_OPERAND = r"""[-!&*@$<?.]*+(?:[A-Za-z_]++(?:8|16|32|64|256|\d)?(?![A-Za-z0-9])|\d{1,5}+\b)
    (?:$|[^\w!@\#$%^*+=~-]|!$|![.,)]|->|\+\+|_)"""
_PASSWORD_NAME = r"(?i:pass|pw|psw|secret)"
_CREDENTIAL_NAME = r"(?i:(?:api|access|private|signing|master|auth|app|bearer)[_-]?(?:key|token))"
_RESTATED = r"(?i:pass|pwd|secret|token|key|credential|auth)"


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compiles a pattern on first use, since most texts need few of them."""
    return re.compile(pattern, re.VERBOSE | re.ASCII)


def is_value(secret: str) -> bool:
    """Says whether this is anything but a variable, a template's blank or a type."""
    return bool(secret) and not compiled(_PLACEHOLDER).match(secret)


def is_no_word(secret: str) -> bool:
    return is_value(secret) and not compiled(_WORD).match(secret)


def is_password_like(secret: str) -> bool:
    return is_value(secret) and len(secret) >= 6 and any(map(str.isdigit, secret))


def is_random(secret: str) -> bool:
    """Looks for both cases and digits, alternating more often than in any name or path."""
    runs = re.findall(r"[A-Z][a-z]{2,}|[a-z]+|[A-Z]+|\d+", secret)
    mixed = all(re.search(kind, secret) for kind in ("[a-z]", "[A-Z]", r"\d"))
    return mixed and len(runs) >= 0.42 * len(secret)


def is_assigned_in_text(match: re.Match[str]) -> bool:
    """Judges `name = value` in a command or in prose, which has `token: expired` too."""
    name, secret = match["name"], match["secret"]
    if not is_value(secret) or (name.lower() == "pwd" and secret[0] in "/~"):
        return False
    if match["quote"] or (match["sign"] == "=" and secret[0] != "="):
        return True
    if compiled(_EXPRESSION).match(secret):
        return False
    return name.isupper() or name.lower().startswith("pass") or is_no_word(secret)


def is_assigned_in_code(match: re.Match[str]) -> bool:
    """Judges `name = value` in source code, where most such values are expressions or names."""
    name, secret, text = match["name"], match["secret"], match.string
    if not is_assigned_in_text(match) or not any(map(str.isalnum, secret)):
        return False
    before = text[max(match.start() - 12, 0) : match.start()]
    is_strong = compiled(_PASSWORD_NAME).search(name) or compiled(_CREDENTIAL_NAME).search(
        before + name
    )
    has_digits = is_password_like(secret)
    if compiled(_RESTATED).search(secret) and not has_digits:
        return False  # As in `PASSWORD_FIELD = "password"`, or `token=token`.
    if match["quote"]:
        is_opened_here = text[match.start("sign") - 1] in "\"'`" or not _is_within_string(match)
        is_phrase = " " in secret and name.islower() and ":" in match["sign"]
        return is_opened_here and not is_phrase and bool(is_strong or has_digits)
    if compiled(_EXPRESSION).match(secret):
        return False
    if not compiled(_OPERAND).match(secret):
        return len(secret) >= 4
    # A bare word is a value only in a shell, a connection string or a line of YAML.
    after = text[match.end() : match.end() + 1]
    if match["sign"] == "=":
        is_literal = _is_within_string(match) or (name.isupper() and not secret.isupper())
        return bool(is_strong) and is_literal and secret.isalnum()
    is_last = after in ("", "\n") and match["sign"].strip() == ":"
    return bool(is_strong) and is_last and secret.isalnum() and secret.islower()


def _is_within_string(match: re.Match[str]) -> bool:
    start = max(match.start() - 400, 0)
    line = match.string[start : match.start()].rpartition("\n")[2]
    return any(line.count(quote) % 2 for quote in "\"'`")
