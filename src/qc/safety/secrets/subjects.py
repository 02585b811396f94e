"""Takes denied paths out of a commit's subject."""

from __future__ import annotations

import re
from collections.abc import Callable

_WORD = re.compile(r"[\w./~@+-]*\w")
# A path is looked for across this many words, since it may hold spaces.
_MAX_WORDS_IN_PATH = 4


def without_paths(subject: str, is_denied: Callable[[str, bool], bool]) -> str:
    """Replaces each run of words that `is_denied`, which is also told whether it is one word."""
    words, pieces, done = list(_WORD.finditer(subject)), list[str](), 0
    for at, first in enumerate(words):
        for last in reversed(words[at : at + _MAX_WORDS_IN_PATH]):
            start, end = first.start(), last.end()
            if start >= done and is_denied(subject[start:end], last is first):
                pieces += subject[done:start], "[path]"
                done = end
    return "".join(pieces) + subject[done:]
