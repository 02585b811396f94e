"""Finds the parts of an answer's lines that the question was about, to highlight them."""

from __future__ import annotations

import os
import re
from functools import cached_property

from qc.answers.records import Answer, Hit
from qc.base.english.lexicon import FUNCTION_WORDS
from qc.index.source import read_source
from qc.index.tokeniser import tokenise
from qc.planning import actions as a

Spans = list[tuple[int, int]]

# The hits of these actions have their column at a name, which may be an alias or a callee.
_OF_NAMES = frozenset((a.DEFINITION, *a.RELATIONS)) - {a.IMPORTERS}
_CLAUSE = re.compile(r"(?:^| \+ )(\w+)\((.*?)\)(?= |$)")
_QUOTED = re.compile(r'["“`]([^"”`]+)["”`]')
_NAME = re.compile(r"[\w$]+")
_MOST_CHARACTERS = 400


def lines_in(path: str) -> list[bytes] | str:
    """Reads a file as the index does, or says why it cannot."""
    folder, name = os.path.split(path)
    text = read_source(folder, os.fsencode(name), included=True)
    return text if isinstance(text, str) else text.removesuffix(b"\n").split(b"\n")


def _find(wanted: str, text: str, flags: int = 0) -> Spans:
    """Finds a text where it is not part of a longer word."""
    pattern = rf"(?<![A-Za-z0-9_]){re.escape(wanted)}(?![A-Za-z0-9_])"
    return [found.span() for found in re.finditer(pattern, text, flags)]


class Matches:
    """Looks for the name at a hit's column, else the topic as typed, else the topic's words."""

    def __init__(self, intent: str, answer: Answer, folder: str) -> None:
        plan = next((it.plan for it in answer.plans if it.won), "")
        clauses = _CLAUSE.findall(plan) or [(a.LOCATE, "")]
        intent = intent[:_MOST_CHARACTERS]
        topics = (intent if action in a.RANKED else topic for action, topic in clauses)
        self._topics = [it for topic in topics for it in _QUOTED.findall(topic) or [topic] if it]
        self._is_of_names = all(action in _OF_NAMES for action, _ in clauses)
        self._folder, self._files = folder, dict[str, list[bytes] | str]()

    @cached_property
    def _terms(self) -> set[bytes]:
        text = " ".join(self._topics).encode(errors="replace")
        return {
            terms[-1]
            for start, end, terms in tokenise(text)
            if terms and text[start:end].decode(errors="replace").lower() not in FUNCTION_WORDS
        }

    def _name_at(self, hit: Hit) -> str:
        """Reads the file, since the column counts an indentation that the hit's text lacks."""
        if not (hit.line and hit.column):
            return ""
        if hit.path not in self._files:
            self._files[hit.path] = lines_in(os.path.normpath(f"{self._folder}/{hit.path}"))
        lines = self._files[hit.path]
        if isinstance(lines, str) or hit.line > len(lines):
            return ""
        rest = lines[hit.line - 1][hit.column - 1 :][:_MOST_CHARACTERS]
        return name[0] if (name := _NAME.match(rest.decode(errors="replace"))) else ""

    def _words(self, text: str) -> Spans:
        raw = text.encode(errors="replace")
        return [
            (len(raw[:start].decode(errors="ignore")), len(raw[:end].decode(errors="ignore")))
            for start, end, terms in tokenise(raw)
            if not self._terms.isdisjoint(terms)
        ]

    def spans(self, text: str, hit: Hit | None = None) -> Spans:
        """Gives where each match starts and ends, in order. They may overlap."""
        if hit and self._is_of_names and (name := self._name_at(hit)):
            return _find(name, text)
        typed = sorted(span for it in self._topics for span in _find(it, text, re.IGNORECASE))
        return typed or self._words(text)
