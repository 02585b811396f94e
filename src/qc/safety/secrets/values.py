"""Rates how much a value looks like a secret, from its own characters alone."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from qc.safety.secrets import harmless

Span = tuple[int, int]

# Stands where a secret was, and ends a command that was too long to keep whole.
REDACTED = "[REDACTED]"

# The ratings, in rising order. The less a name says, the higher its value must rate to be masked.
HARMLESS = 0  # `$TOKEN`, `<your key>`, `None`, a path, an address, a message
PLAIN = 1  # `swordfish`, `theme-v2`, `123456`
MIXED = 2  # `hunter2`, but also `python3`
STRONG = 3  # `Summer2024`, `p@ssw0rd`
RANDOM = 4  # a generated key
NEVER = 5  # a threshold that no value reaches

# Digits and symbols as people put them into passwords, and seldom into names.
_ODD_DIGITS = r"""123 | [a4]55 | (?<!\d)\d{4}$ | [A-Z].*\d\d$ | \d[A-Za-z]++\d | ^\d++[A-Z][a-z]
    | [a-z][013579][a-z] | [A-Z][013][a-z]{2}"""
_ODD_SYMBOLS = r"""[A-Za-z\d][!\#$%^&*]++[A-Za-z\d] | \d[!@\#$%^&*] | [a-z]{4}[!@\#$%^&*]{2}
    | ^[!$].*\d | \w@(?:ss|.*\d|.*[!\#$])"""
# Both cases and a digit, with a symbol, scattered digits or a long number: hardly any name is so.
_UNMISTAKABLE = r"""(?=.*[a-z]{2}|.*[!@\#$%^&*].*[a-z]) (?=.*[A-Z]) (?=.*\d)
    (?=.*(?:[!@\#$%^&*] | \d[A-Za-z_-]++\d | \d{3}$ | [a-z][013][a-z]))
    (?![A-Za-z]++\#\d\d?$ | [$*] | .*(?:%[\dA-F]{2}|\*test)) [\w!@\#$%^&*+-]{8,64}+"""
# Such as `SuperSecret1` and `blue-Tiger-42`.
_CHOSEN_BY_A_PERSON = r"""(?i:(?!(?:.*[._]|new|old)?password\d$|test_)[\w.-]{0,16}?
    (?:s[e3]cr[e3]t|p[a4]ss(?:w[o0]rd|(?![a-z]))|welcome|letmein|hunter|changeme)[\w.-]{0,12}?\d++)
    | (?=.*[A-Z][a-z])(?!(?:.*_){3})(?:[A-Za-z]{3,}+[_.-]){1,4}\d{2,4}"""
_WELL_WORN = r"(?i:(?:p[a4]55w[o0]rd|qwerty|admin123)[\w!@\#$%]*+)"
# A test, a numbered field, or many or long words in camel case.
_IDENTIFIER = r"""^(?i:test[a-z]\w{5,}|(?:new|old)?(?:password|token|secret|key|user)\d)$
    | ^(?:(?>.*?[A-Z][a-z]{2})){4} | ^(?=.{20})(?:(?>.*?[A-Z][a-z]{6})){2}"""
UUID = r"[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}"
_BASE32 = r"(?=.*\d[A-Z])[A-Z2-7]{16,}+=*+"
# A value is rated by this many of its characters.
_RATED_CHARS = 200


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compiles a pattern on first use, since most texts need few of them."""
    return re.compile(pattern, re.VERBOSE | re.ASCII)


def is_random(value: str) -> bool:
    """Looks for both cases and digits, alternating more often than in any name or path."""
    runs = re.findall(r"[A-Z][a-z]{2,}|[a-z]+|[A-Z]+|\d+", value)
    mixed = re.search("[A-Z]", value) and re.search(r"\d", value)
    return (
        bool(mixed)
        and sum(map(str.islower, value)) >= 0.15 * len(value)
        and len(runs) >= 0.42 * len(value)
    )


def _is_generated(value: str) -> bool:
    """Looks for a long value in which letters and digits take turns, as in hex or base 64."""
    if len(value) < 16 or " " in value:
        return False
    turns = len(compiled(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])").findall(value))
    is_hex = turns and compiled(rf"[\da-fA-F]{{16,}}+|{UUID}").fullmatch(value)
    jumbles = len(compiled(r"[a-z][A-Z]{2}|[A-Z][a-z][A-Z]").findall(value))
    is_jumbled = jumbles >= max(4, len(value) / 12)
    return bool(is_hex) or turns >= max(5, len(value) / 7) or is_jumbled or is_random(value)


def _rate_part(part: str) -> int:
    """Rates a run of letters and digits."""
    if len(part) < 6 or part.isalpha() or part.isdigit():
        return PLAIN
    if _is_generated(part):
        return RANDOM
    if compiled(_IDENTIFIER).search(part):
        return PLAIN
    is_short_hash = compiled(r"[\da-f]{7,9}").fullmatch(part)
    has_odd_digits = compiled(_ODD_DIGITS).search(part)
    return STRONG if has_odd_digits and len(part) >= 8 and not is_short_hash else MIXED


def _rate_word(word: str) -> int:
    """Rates a value without spaces, by the best of its parts and by what joins them."""
    rest = compiled(harmless.TERM_WITH_DIGITS).sub("-", word)
    if _is_generated(rest) or compiled(f"{UUID}|{_BASE32}").fullmatch(word):
        return RANDOM
    if len(word) < 6 or not compiled("[A-Za-z]").search(rest):
        return STRONG if len(word) >= 16 and word.isdigit() else PLAIN
    has_digit = compiled(r"\d").search(rest)
    rating = max(map(_rate_part, compiled(r"[A-Za-z\d]++").findall(rest)))
    if has_digit and len(word) >= 8 and compiled(_CHOSEN_BY_A_PERSON).fullmatch(rest):
        return max(rating, STRONG)
    if compiled(harmless.COMPOUND).search(rest) and not word.endswith("!"):
        if compiled(r"[_-](?=[A-Za-z\d]{12,}+$).*\d[A-Za-z]").search(rest) or rating == RANDOM:
            return rating
        return MIXED if has_digit and word[-2:].isdigit() else PLAIN
    if compiled(_ODD_SYMBOLS).search(rest):
        return STRONG if has_digit and len(word) >= 8 else MIXED
    if has_digit and word.endswith("!"):
        return max(rating, STRONG)
    is_numbered = compiled(r"[a-z]{3}[_.-]\d{2,4}$|(?:[A-Z][a-z]++\d?-){2}[A-Z][a-z]++\d?$")
    return max(rating, MIXED if has_digit and is_numbered.search(rest) else PLAIN)


@lru_cache(maxsize=8192)
def _rate(value: str) -> int:
    if (
        len(value) < 3
        or value.lower() in harmless.KEYWORDS
        or compiled(harmless.PLACEHOLDER).fullmatch(value)
    ):
        return HARMLESS
    if compiled(harmless.ADDRESS).fullmatch(value) or compiled(harmless.PATTERN).search(value):
        return HARMLESS
    rest, blanks = compiled(harmless.BLANK).subn("", value)
    if blanks:  # A generated key may hold `$(` or `%s` by chance.
        return RANDOM if _is_generated(rest) else HARMLESS
    if " " in value:
        return HARMLESS if compiled(harmless.SENTENCE).search(value) else PLAIN
    if value.isascii() or compiled(r"\d").search(value):
        return _rate_word(value)
    return HARMLESS


def rate(value: str) -> int:
    """Gives one of the ratings from `HARMLESS` to `RANDOM`."""
    return _rate(value[:_RATED_CHARS])


def is_unmistakable(value: str) -> bool:
    """Says whether a value is a password by its looks alone, as `Summer2024!` is."""
    pattern = rf"{_UNMISTAKABLE}|(?![A-Za-z]++[_.-]\d++$)(?:{_CHOSEN_BY_A_PERSON})|{_WELL_WORN}"
    return rate(value) >= STRONG and bool(compiled(pattern).fullmatch(value))


def is_literal(value: str) -> bool:
    """Says whether this is anything but a variable, a template's blank or a placeholder."""
    value = value[:_RATED_CHARS]
    return not (
        compiled(harmless.PLACEHOLDER).fullmatch(value) or compiled(harmless.BLANK).match(value)
    )
