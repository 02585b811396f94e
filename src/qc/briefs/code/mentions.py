"""Finds every line that holds a name or a quoted text, and words what is then known for sure."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from qc.answers.relations import EVERYWHERE, Sources, lines_of
from qc.answers.relations.sources import terms_of
from qc.base.display import counted
from qc.base.files import read_regular
from qc.base.formats.segment import FILE_KINDS
from qc.index.view import Index

MOST_LINES = 30
_HIDING, _MOST_SKIPPED, _SKIPPED_BYTES = ("secret", "too large"), 16, 4 << 20
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+\d*")
_MOST_FILES, _PLACES_NAMED = 60, 4
_ASIDE = {
    "test": "tests",
    "doc": "docs",
    "changelog": "docs",
    "data": "data",
    "example": "examples",
}


class MatchingFile(NamedTuple):
    """Holds a file and its lines with the text. `aside` names its kind, if that is not code."""

    path: str
    text: bytes
    lines: list[int]
    aside: str


class Mentions(NamedTuple):
    """Holds the files that have a text. If one may not be shown, they are not `complete`."""

    text: str
    matches: list[MatchingFile]
    complete: bool

    @property
    def listed(self) -> list[MatchingFile]:
        """Picks the files whose lines are shown: all if they are few, or else those of code."""
        is_short = _count(self.matches) <= MOST_LINES // 5
        return [match for match in self.matches if is_short or not match.aside]


def _count(matches: list[MatchingFile]) -> int:
    return sum(len(match.lines) for match in matches)


def _is_in_a_skipped_file(index: Index, text: str) -> bool:
    """Says whether a file of the project's own that is not indexed has the text."""
    paths = [path for path, why in index.skipped().items() if why in _HIDING and path[-1] != "/"]
    for path in paths[:_MOST_SKIPPED]:
        content = read_regular(os.path.join(index.root, path), _SKIPPED_BYTES, follow=False)
        if text.encode() in content:
            return True
    return False


def find_mentions(sources: Sources, text: str) -> Mentions | None:
    """Finds the text as whole words, in its own case. It gives None if that is too common."""
    if not text.isprintable() or not terms_of(text):
        return None
    if len(sources.proposed(text, EVERYWHERE)) > _MOST_FILES:
        return None
    found, matches = lines_of(sources, text), []
    for path, sites in found.by_file().items():
        file, lines = sites[0].file, [site.line for site in sites]
        matches.append(MatchingFile(path, file.text, lines, _ASIDE.get(FILE_KINDS[file.kind], "")))
    return Mentions(
        text, matches, found.complete and not _is_in_a_skipped_file(sources.index, text)
    )


def spellings(name: str) -> list[str]:
    """Spells a name of several words in the other styles, as a key and its field often differ."""
    parts = [part.lower() for part in _PART.findall(name)]
    pascal = "".join(map(str.capitalize, parts))
    styles = (pascal, pascal[:1].lower() + pascal[1:], "_".join(parts), "-".join(parts))
    return [style for style in styles if style != name] if len(parts) > 1 else []


def _places(matches: list[MatchingFile]) -> str:
    named = [
        f"{it.path}:{','.join(map(str, it.lines))}" if len(it.lines) <= 3 else it.path
        for it in matches[:_PLACES_NAMED]
    ]
    return ", ".join(named + ["…"] * (len(matches) > _PLACES_NAMED))


def statement(mentions: Mentions, held: list[MatchingFile]) -> str:
    """States how far the listed lines are all that there are. `held` are left out of the brief."""
    if not mentions.complete:
        return ""
    name, listed = f"`{mentions.text}`", mentions.listed
    aside = [match for match in mentions.matches if match not in listed]
    kinds = " and ".join(sorted({match.aside for match in aside}))
    where = f" outside {kinds}" if aside else ""
    if not listed:
        said = f"{name} occurs nowhere{where}."
    elif held:
        said = (
            f"{name} is on {counted(_count(listed), 'line')}{where}: those shown, and "
            f"{_count(held)} seen earlier ({_places(held)})."
        )
    else:
        said = f"{name} is on {counted(_count(listed), 'line')}{where}, all shown."
    return f"{said} In {kinds}: {_count(aside)} ({_places(aside)})." if aside else said
