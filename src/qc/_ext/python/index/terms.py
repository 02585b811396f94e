"""Splits text into terms.

A word is a run of letters, digits and "_". It gives one term for each of its parts, lower-case and
stemmed, and if there are several, one more for the whole: `parseHTTPRows` gives pars, http, row and
parsehttprow. Scripts that are written without spaces give each pair of neighbouring characters.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from qc._ext.python.index.stem import stem

MAX_TERM_BYTES = 64
# Anything longer is an encoded blob, which would only swell the index.
MAX_IDENTIFIER_BYTES = 128

WORD = re.compile(rb"[A-Za-z0-9_\x80-\xff]+")
_BREAKS = (
    "\x80-\xbf\xd7\xf7\u060c\u061f\u0964\u0965\u2000-\u303f\u30fb\ufe00-\uff65\uffe0-\uffff"
    "\U0001f000-\U0001ffff"
)
_UNSPACED = (
    "\u0e00-\u0eff\u3040-\u30fa\u30fc-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003ffff"
)
_RUN = re.compile(f"([{_UNSPACED}]+)|([^{_UNSPACED}{_BREAKS}]+)")
_MAYBE_SIGN = f"[^\0-\u02af\u0400-\u0481\u1e00-\u1eff{_UNSPACED}{_BREAKS}]"
_HIDDEN_WORD = re.compile(f"[A-Za-z0-9_]{_MAYBE_SIGN}|{_MAYBE_SIGN}[A-Za-z0-9_]")
_PART = re.compile(
    rb"[A-Z]{2,}s(?![a-z\x80-\xff])|[A-Z]+(?![a-z\x80-\xff])|[A-Z]?[a-z\x80-\xff]+|[0-9]+"
)
# Latin, Greek and Cyrillic letters that some systems store as a letter and an accent, in that form.
_COMPOSED = {
    unicodedata.normalize("NFD", letter): letter
    for letter in map(chr, (*range(0xC0, 0x180), *range(0x386, 0x3CF), *range(0x400, 0x460)))
}
_WITH_ACCENT = re.compile("[^\u0300-\u033f][\u0300-\u033f]")
# Latin, Greek and Cyrillic capitals.
_LOWER = {
    **{c: c + 32 for c in (*range(65, 91), *range(0xC0, 0xDF), *range(0x391, 0x3AA))},
    **{c: c + 32 for c in range(0x410, 0x430)},
    **{c: c + 80 for c in range(0x400, 0x410)},
    **{c: c + 1 for c in (*range(0x100, 0x130, 2), *range(0x14A, 0x178, 2))},
    **{c: c + 1 for c in (*range(0x139, 0x149, 2), *range(0x179, 0x17F, 2))},
}


@lru_cache(maxsize=1 << 16)
def word_terms(word: bytes) -> tuple[bytes, ...]:
    found: list[bytes] = []
    for unspaced, spaced in _RUN.findall(word.decode("utf-8", "replace")):
        if unspaced:
            found += [(a + b).encode() for a, b in pairwise(unspaced)] or [unspaced.encode()]
        elif len(spaced.encode()) <= MAX_IDENTIFIER_BYTES:
            name = _WITH_ACCENT.sub(lambda pair: _COMPOSED.get(pair[0], pair[0]), spaced).encode()
            parts = [part.decode().translate(_LOWER).encode() for part in _PART.findall(name)]
            whole = [b"".join(parts)] if len(parts) > 1 else []
            found += [stem(term[:MAX_TERM_BYTES]) for term in (*parts, *whole)]
    return tuple(found)


def hides_words(text: bytes) -> bool:
    """Says whether a text may hold an ASCII word that gets no term of its own.

    That happens when a non-ASCII symbol, which the tokeniser takes for a letter, touches the word.
    A search for every mention must read such a file.
    """
    return bool(_HIDDEN_WORD.search(text.decode("utf-8", "replace")))


def tokenise(text: bytes) -> list[tuple[int, int, tuple[bytes, ...]]]:
    """Returns each word's start, end and terms."""
    return [(*word.span(), word_terms(word[0])) for word in WORD.finditer(text)]
