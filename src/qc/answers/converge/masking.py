"""Masks the secrets in what a model is shown of a file.

The whole file is masked first, and only then cut. A line or an excerpt alone may lack what marks
its value as a secret, such as the key's name on the line above or the end of a long URL.
"""

from __future__ import annotations

import os
import re
from functools import lru_cache

from qc.answers.records import Answer, Hit
from qc.answers.relations.excerpts import MAX_SHOWN_CHARACTERS, excerpt
from qc.index.source import read_source
from qc.safety.secrets.redaction import mask

_CUT = "…"


class MaskedFile:
    """A file's text with its secrets masked. Each line keeps its number."""

    def __init__(self, path: str, text: bytes) -> None:
        self._text = mask(text.decode(errors="replace"), path)
        self.lines = self._text.removesuffix("\n").split("\n")

    def name(self, name: str) -> str:
        """Gives a symbol's name. A heading or a key is free text, and may itself hold a secret."""
        words = re.findall(r"\w+", name)
        return name if name in self._text or all(it in self._text for it in words) else _CUT

    def _excerpt(self, number: int, unmasked: str) -> str:
        """Cuts a long line where the unmasked excerpt began, as far as its start can be found."""
        line = (self.lines[number - 1].strip() if number <= len(self.lines) else "").encode()
        if len(line) <= MAX_SHOWN_CHARACTERS or not unmasked.startswith(_CUT):
            return excerpt(line, 0)
        shown = unmasked.strip(_CUT).encode(errors="replace")
        starts = (line.find(shown[:length]) for length in range(len(shown), 0, -4))
        return excerpt(line, next((start for start in starts if start >= 0), 0))

    def hit(self, hit: Hit, line: int) -> Hit:
        """Takes a hit's text and code from the masked file in place of the real one."""
        lines = self.lines[(hit.start or line) - 1 : hit.end or line]
        symbol = hit.symbol and self.name(hit.symbol)
        return hit.replace(
            text=self._excerpt(line, hit.text),
            symbol=symbol,
            note=hit.note and mask(hit.note.replace(hit.symbol or "", symbol or "")),
            code=hit.code and "\n".join(lines),
        )


@lru_cache(maxsize=32)
def masked_file(path: str, text: bytes) -> MaskedFile:
    """Masks each content once, however often it is shown."""
    return MaskedFile(path, text)


def masked_hits(root: str, hits: tuple[Hit, ...]) -> tuple[Hit, ...]:
    """Masks the hits' text, reading only the files that have some."""
    files = {}
    for path in {hit.path for hit in hits if hit.text or hit.code or hit.symbol}:
        text = read_source(root, os.fsencode(path), included=True)
        files[path] = masked_file(path, text if isinstance(text, bytes) else b"")
    return tuple(files[it.path].hit(it, it.line or 1) if it.path in files else it for it in hits)


def masked_answer(root: str, answer: Answer) -> Answer:
    """Masks all that an answer quotes. Its plans repeat unmasked reasons, and are left out."""
    return answer.replace(
        reason=mask(answer.reason),
        hits=masked_hits(root, answer.hits),
        commits=tuple(
            it.replace(author=mask(it.author), subject=mask(it.subject)) for it in answer.commits
        ),
        conversations=tuple(it.replace(text=mask(it.text)) for it in answer.conversations),
        plans=(),
    )
