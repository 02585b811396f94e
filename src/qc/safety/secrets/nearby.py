"""Finds the values that look like secrets and stand near a word for a credential.

This needs no grammar, so it serves any language and any wording. It starts from the few words that
mix letters with digits or symbols, and asks of each what its line, and the lines that it stands
under, speak of.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from qc.safety.secrets.names import is_fact, threshold_near
from qc.safety.secrets.source import MESSAGE, SETTINGS, Source
from qc.safety.secrets.values import (
    MIXED,
    RANDOM,
    STRONG,
    UUID,
    Span,
    compiled,
    is_unmistakable,
    rate,
)

_BETWEEN_WORDS = b"\"'`,;=:<>()[]{}|\\?"
_WORD_BYTES = bytes(32 if b <= 32 or b in _BETWEEN_WORDS else b for b in range(256))
# A word of six or more with a letter, and a digit or a symbol, and with no folder's name in it.
_MAY_BE_MIXED = re.compile(
    rb" (?=[^ \d!@#$%^&*]*+[^ ])(?=[^ ]{6})(?=[^ A-Za-z]*+[^ ])(?![^ ]{0,80}?/[a-z]{4,}+/)([^ ]++)"
)
# What is no part of a value: a short flag, what is before a slash, or the next field's name.
_CORE = r"""(?:-(?:[a-zA-Z](?=[^-]{6}))?|(?:s/\w++|[\w.@-]{1,64}+)/(?=[^/]++/?g?$)
    |[a-z]++%(?=[a-z]{3})|\*\*)?+
    (?P<core>.*?)(?:&(?!\d)[\w.-]*+|\*\*|/g?)?\.*+"""
# The name that a value stands under. In a sentence, that is only the last word before it.
_LABEL = r"""(?P<sentence>[a-z][ ](?=[a-z]++:?[ ](?!=)))?(?<![\w-])(?P<name>[\w-]++)\\*+["'\]]*+
    (?:[ ]*+(?::=|=>|==|[:=])[ ]*+|(?P<blank>[ ]))(?:[bru]?\\*+["'`])?$"""
_OF_HASHES = (
    r"(?i:\b(?:git|gh|commits?|revert|rebase|cherry|docker)\b|sha\d|md5|uuid|hash|digest|checksum)"
)
_OF_SECRETS = r"(?i:key|token|secret|pass|pw|cred|log.?in|auth(?!or\b)|bearer|hmac)"
_OPENS_VALUE = r"""(?:[(,]|\b[A-Z_]{3,}+[ ]=)[ ]?b?["']$"""
_AFTER_ACCOUNT = r"""(?:\w@[\w-]++\.[\w.]++|\b(?:root|admin)["'`]?(?!:[a-z]))["'`]?
    (?:[ ]/[ ]|,[ ]?(?=["'])|[ ](?:with|using)[ ])["'`]?$"""
# A password's usual flag, or the argument after the one that may be the user's name.
_AFTER_FLAG_OR_USER = r"""(?:[ ]-[pPw][ ]?["']?|(?i:auth|connect|login)\w*+\(.*,[ ]?b?["'])$"""
_LONE_KEY = r"(?!xn--|.*0{6})(?:(?:[A-Za-z]{2,12}+[_-]){0,2}[A-Za-z\d]{20,}+|[\w.~+-]{34,}+)"
_OF_KEYED_HASHES = r"(?i:passw|secret|token|hmac|crypt|salt|api.?key)"
_MAX_WORD_CHARS = 4096
_BLOCK_CHARS = 1200
_MAX_PARENTS = 2


@lru_cache(maxsize=8192)
def _suspect_part(word: bytes) -> Span | None:
    spelling = word.decode()
    if "/" in spelling and not rate(spelling):
        return None
    core = compiled(_CORE).fullmatch(spelling)
    return core.span("core") if core and rate(core["core"]) >= MIXED else None


def _suspects(source: Source) -> Iterator[Span]:
    """Finds the words that rate `MIXED` or higher."""
    for word in _MAY_BE_MIXED.finditer(b" " + source.narrow.translate(_WORD_BYTES)):
        if len(word[1]) <= _MAX_WORD_CHARS and (part := _suspect_part(word[1])):
            yield word.start() + part[0], word.start() + part[1]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _lines_over(text: str, position: int) -> Iterator[str]:
    """Gives the line before, the lines that open the blocks around, and the heading of a list."""
    *lines, own = text[max(position - _BLOCK_CHARS, 0) : position].split("\n")
    yield from [line for line in lines[-4:] if line.strip(" \t\r`")][-1:]
    depth, parents = _indent(own), 0
    for line, above in zip(lines[::-1], [*lines[-2::-1], ""], strict=False):
        if line.strip() and (
            _indent(line) < depth
            or (not (depth or above.strip()) and compiled(r"(?::|VALUES)[ ]*+$").search(line))
        ):
            yield line
            if above.lstrip().startswith(("#", "//")):
                yield above
            depth, parents = _indent(line), parents + 1
            if not depth or parents == _MAX_PARENTS:
                return


def _is_excused(source: Source, start: int, word: str, before: str, after: str) -> bool:
    """Recognises a word that its place shows to be a name, an id or a hash."""
    if (source.is_code_at(start) and not before.endswith("[[")) or after.startswith(("(", "[")):
        return True
    is_name = compiled(r"=[^=\s]|[ ]=[ ]|:[a-z_]++[\"']").match(after) or before.endswith("\\")
    # `positions` knows where the password of a URL ends.
    if (is_name and rate(word) < RANDOM) or compiled(r"://[^\s/]*+$").search(before):
        return True
    line = f"{before} {after}"
    speaks_of_secrets = compiled(_OF_SECRETS).search(line)
    label = compiled(_LABEL).search(before[-60:])
    is_in_sentence = label and (label["sentence"] or (label["blank"] and label["name"][0] != "-"))
    if label and is_fact(label["name"]) and not (is_in_sentence and speaks_of_secrets):
        return True
    is_hex = compiled(r"(?:.*[@/.-])?[\da-f]{7,}+").fullmatch(word)
    if is_hex and compiled(_OF_HASHES).search(line):
        return len(word) < 10 or not compiled(_OF_KEYED_HASHES).search(line)
    is_id = compiled(UUID).search(word) or (is_hex and len(word) in (40, 64))
    over = "".join(islice(_lines_over(source.text, start), 1)) if is_id and len(line) < 40 else ""
    return bool(is_id) and not speaks_of_secrets and not compiled(_OF_SECRETS).search(over)


def _needs_no_name(source: Source, word: str, before: str, after: str) -> bool:
    """Recognises a value that is a secret under any name, or none."""
    is_quoted = before.endswith(('"', "'")) and after.lstrip("\\=")[:1] == before[-1]
    is_free = source.syntax in (MESSAGE, SETTINGS) or before.endswith("=")
    if compiled(r"://\S*+$").search(before):
        return False
    if is_unmistakable(word):
        return is_free or is_quoted
    if rate(word) < RANDOM or not compiled(_LONE_KEY).fullmatch(word):
        return False
    is_passed = is_quoted and compiled(_OPENS_VALUE).search(before) and "assert" not in before
    is_assigned = is_quoted and before[-3:-1] in ("= ", ": ") and not word.isupper()
    return is_free or bool(is_passed) or (is_assigned and "0123456" not in word)


def _is_secret(source: Source, start: int, end: int) -> bool:
    word, before, after = source.text[start:end], source.before(start), source.after(end)
    if _is_excused(source, start, word, before, after):
        return False
    rating = rate(word)
    threshold = threshold_near(f"{before} {after}")
    if rating >= threshold or compiled(_AFTER_ACCOUNT).search(before[-80:]):
        return True
    if rating < STRONG:
        return threshold == STRONG and bool(compiled(_AFTER_FLAG_OR_USER).search(before[-80:]))
    if _needs_no_name(source, word, before, after):
        return True
    around = list(_lines_over(source.text, start))
    if "value" in before[-12:].lower():  # Its name is in another field of the record.
        around += source.text[max(start - 240, 0) : start].split("\n")[-4:-1]
        around += source.text[end : end + 160].split("\n")[1:2]
    return any(rating >= threshold_near(line[-200:]) for line in around)


def find(source: Source) -> Iterator[Span]:
    return (span for span in _suspects(source) if _is_secret(source, *span))
