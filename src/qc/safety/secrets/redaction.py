"""Takes secrets out of text: `redact` before it is stored, and `mask` before a model sees it."""

from __future__ import annotations

import re

from qc.safety.secrets import find_secrets
from qc.safety.secrets.values import REDACTED

# Text is read this far past a cut, so that a secret across the cut is still recognised.
OVERLAP_CHARS = 8192

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# In these files a bare word after `=` or `:` is a value, and not a variable.
_SETTINGS_ENDINGS = (".ini", ".cfg", ".conf", ".properties", ".cnf", ".env", ".yml", ".yaml")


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
    """Replaces each secret in source code or a diff, and keeps every line where it was."""
    pieces, position = list[str](), 0
    for start, end in find_secrets(text, is_code=not path.lower().endswith(_SETTINGS_ENDINGS)):
        pieces += text[position:start], "\n".join([REDACTED] * (text.count("\n", start, end) + 1))
        position = end
    return "".join(pieces) + text[position:]


def safe_start(text: str, limit: int) -> str:
    """Returns at most `limit` characters from the start, fit to store."""
    return redact(storable(text[: limit + OVERLAP_CHARS]))[:limit]


def safe_end(text: str, limit: int) -> str:
    return redact(storable(text[-limit - OVERLAP_CHARS :]))[-limit:]
