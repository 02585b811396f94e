"""Describes a text that is sought in diffs: as git finds it, and as each line is then checked."""

from __future__ import annotations

import re
from collections.abc import Sequence

from qc.answers.commits.log import Change, regex_escaped
from qc.answers.question.names import Name

_IMPORT = r"""^[ \t]*(?:import|from|use|using|require|extern crate|#include|\w*[ \t]*"[\w.-]+/)"""


class Needle:
    """A text as whole words. A `name` is sought in code before it is sought in prose."""

    def __init__(self, text: str, *, name: Name | None = None, any_case: bool = False) -> None:
        self.text, self.name = text, name
        opening, closing = r"(?<!\w)", r"(?!\w)"
        if name and "-" in text:
            opening, closing = r"(?<!\w)(?<!\w-)", r"(?![\w-])"
        whole = opening * _is_spaced(text[0]) + re.escape(text) + closing * _is_spaced(text[-1])
        self.pattern = re.compile(whole, re.IGNORECASE if any_case else 0)
        self._case = ("--regexp-ignore-case",) * any_case
        self.options: tuple[str, ...] = (f"-S{text}", *self._case)

    @classmethod
    def of_words(cls, words: Sequence[str]) -> Needle:
        """Finds words in a row, in any case and however they are joined, also within a name."""
        needle = cls(" ".join(words), name=Name(words[0], is_code=False), any_case=True)
        joined = "[-_ ]?".join(map(re.escape, words))
        opening = "(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
        needle.pattern = re.compile(f"{opening}(?i:{joined}s?)(?![a-z])")
        if len(words) > 1:
            needle.options = (f"-G{'[-_ ]?'.join(map(regex_escaped, words))}", *needle._case)
        return needle

    @classmethod
    def of_import(cls, package: str) -> Needle:
        """Finds the lines that import a package."""
        needle, name = cls(package, name=Name(package), any_case=True), re.escape(package)
        line = rf"""(?:{_IMPORT}.*(?<![\w-])|(?:require|from)[ (]+["']){name}(?![\w-])"""
        needle.pattern = re.compile(line, re.IGNORECASE | re.MULTILINE)
        return needle

    @property
    def by_lines(self) -> tuple[str, ...]:
        """Gives the slower options that select any changed line with the text."""
        if "\n" in self.text or self.options[0].startswith("-G"):
            return self.options
        return (f"-G{regex_escaped(self.text)}", *self._case)

    def search(self, text: str) -> re.Match[str] | None:
        """Finds it in a whole file. A plain search rules out most files far sooner."""
        at = 0 if self._case else text.find(self.text)
        return self.pattern.search(text, at) if at >= 0 else None

    def count(self, change: Change, sign: bytes) -> int:
        return len(self.pattern.findall(change.lines(sign)))

    def gain(self, changes: Sequence[Change]) -> int:
        return sum(self.count(it, b"+") - self.count(it, b"-") for it in changes)

    def is_in_a_longer_word(self, text: str) -> bool:
        return text.count(self.text) > len(self.pattern.findall(text))


def _is_spaced(character: str) -> bool:
    """Says whether it is a letter of a script that puts spaces between its words."""
    return character.isalnum() and character < "\u0e00"
