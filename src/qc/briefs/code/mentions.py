"""Finds every line that holds a name or a quoted text, and words what is then known for sure."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from qc.answers.relations import Completeness, Scope, Sources, completeness, lines_of
from qc.answers.relations.sources import terms_of
from qc.base.display import counted
from qc.base.formats.segment import FILE_KINDS
from qc.briefs.request import BriefRequest

MOST_LINES = 30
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
    """Holds the files that have a text. `extent` finds out whether they are all."""

    text: str
    matches: list[MatchingFile]
    extent: Callable[[], Completeness]

    @property
    def listed(self) -> list[MatchingFile]:
        """Picks the files whose lines are shown: all if they are few, or else those of code."""
        is_short = _count(self.matches) <= MOST_LINES // 5
        return [match for match in self.matches if is_short or not match.aside]


def _count(matches: list[MatchingFile]) -> int:
    return sum(len(match.lines) for match in matches)


def find_mentions(sources: Sources, text: str, scope: Scope) -> Mentions | None:
    """Finds the text as whole words, in its own case. It gives None if that is too common."""
    if not text.isprintable() or not terms_of(text):
        return None
    if len(sources.proposed(text, scope)) > _MOST_FILES:
        return None
    found, matches = lines_of(sources, text, scope), []
    for path, sites in found.by_file().items():
        file, lines = sites[0].file, [site.line for site in sites]
        matches.append(MatchingFile(path, file.text, lines, _ASIDE.get(FILE_KINDS[file.kind], "")))
    return Mentions(text, matches, cache(lambda: completeness(sources, found, scope)))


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


def statement(mentions: Mentions, held: list[MatchingFile], request: BriefRequest) -> str:
    """States how far the listed lines are all that there are. `held` are left out of the brief."""
    name, listed, extent = f"`{mentions.text}`", mentions.listed, mentions.extent()
    aside = [match for match in mentions.matches if match not in listed]
    kinds = " and ".join(sorted({match.aside for match in aside}))
    where, count = f" outside {kinds}" if aside else "", counted(_count(listed), "line")
    others = [f"{_count(held)} seen earlier ({_places(held)})"] * bool(held)
    unquoted = [it for it in listed if not request.may_quote(it.path)]
    if unseen := _count(unquoted) - _count([it for it in held if not request.may_quote(it.path)]):
        others.append(f"{unseen} listed outside {request.start}/")
    if not listed:
        said = f"{name} occurs {extent.nowhere}{where}"
    elif not extent.is_shown:
        said = f"{name} is on at least {count}{where}"
    elif others:
        is_any_shown = _count(listed) > _count(held) + unseen
        said = f"{name} is on {count}{where}: {'those shown, and ' * is_any_shown}"
        said += " and ".join(others)
    else:
        said = f"{name} is on {count}{where}, all shown"
    said += f"{extent.caveat}."
    return f"{said} In {kinds}: {_count(aside)} ({_places(aside)})." if aside else said
