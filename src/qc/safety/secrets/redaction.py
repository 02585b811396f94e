"""Takes secrets out of text: `redact` before it is stored, and `mask` before a model sees it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from qc.safety.secrets import find_secrets
from qc.safety.secrets.values import REDACTED, Span

_SHORT_CHARS = 200
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """Replaces NULs and lone surrogates, which JSON can spell but a file name or UTF-8 cannot."""
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def redact(text: str) -> str:
    """Replaces each secret in a prompt or a command."""
    pieces, position = list[str](), 0
    for start, end in find_secrets(text):
        pieces += text[position:start], REDACTED
        position = end
    return "".join(pieces) + text[position:]


def mask(text: str, path: str = "") -> str:
    """Replaces each secret in a file's text, and keeps every line where it was.

    Give it the whole file, and cut the result: a value's name may stand on another line.
    """
    return masked(text, find_secrets(text, path))


def masked(text: str, secrets: Iterable[Span]) -> str:
    pieces, position = list[str](), 0
    for start, end in secrets:
        pieces += text[position:start], "\n".join([REDACTED] * (text.count("\n", start, end) + 1))
        position = end
    return "".join(pieces) + text[position:]


# Logs repeat their short texts, such as descriptions and search patterns.
_redact_short = lru_cache(maxsize=4096)(redact)


def safe_start(text: str, limit: int) -> str:
    """Returns at most `limit` characters from the start, redacted before they are cut."""
    return (_redact_short if len(text) <= _SHORT_CHARS else redact)(storable(text))[:limit]


def safe_end(text: str, limit: int) -> str:
    return redact(storable(text))[-limit:]
