"""Tells which of a prompt's texts a brief may repeat."""

from __future__ import annotations

from qc.answers.question.arguments import Arguments
from qc.safety.secrets.redaction import mask


class Prompt:
    """Holds a parsed prompt. It is masked at most once, when a text of it is to be repeated."""

    def __init__(self, arguments: Arguments) -> None:
        self.arguments = arguments
        self._masked: str | None = None

    def may_repeat(self, text: str) -> bool:
        """Says whether a text stands in the prompt outside its secrets."""
        if self._masked is None:
            self._masked = mask(self.arguments.text)
        return text in self._masked
