"""Searches the history's prompts, commands and file names."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Literal

from qc.agents.records import Pair
from qc.agents.registry import CLIENTS
from qc.base.english.lexicon import FUNCTION_WORDS
from qc.base.errors import InputError
from qc.history.store.fulltext import Phrase, parse_phrases, words_of
from qc.history.store.reading import History

Source = Literal["prompt", "command", "file"]

EXCERPT_CHARACTERS = 160
_LEAD_CHARACTERS = 40
# A partial search combines so many of the rarest words. From so many pairs on, a word is common.
_MOST_PARTS, _COMMON = 8, 100


@dataclass(frozen=True)
class Mention:
    """A pair that holds the words. `text` is the part of its prompt, command or file that does.

    `resume` is the command that resumes the session, or "" if its agent has none.
    """

    pair: Pair
    source: Source
    text: str
    resume: str


def _held(text: str, phrases: Sequence[Phrase]) -> list[Phrase]:
    spaced = f" {' '.join(words_of(text))} "
    return [p for p in phrases if f" {' '.join(p.words)}{'' if p.is_prefix else ' '}" in spaced]


def _excerpt(text: str, phrases: Sequence[Phrase]) -> str:
    """Cuts a long text to one line, around the first phrase that it holds."""
    text, start = " ".join(text.split()), 0
    if len(text) > EXCERPT_CHARACTERS:
        starts = range(0, len(text), _LEAD_CHARACTERS)
        found = (at for at in starts if _held(text[at : at + 3 * _LEAD_CHARACTERS], phrases))
        start = next(found, 0)
    end = start + EXCERPT_CHARACTERS
    return "…" * bool(start) + text[start:end] + "…" * (end < len(text))


def resume_command(pair: Pair) -> str:
    resume = client.resume if (client := CLIENTS.get(pair.agent)) else ""
    return resume.format(session=shlex.quote(pair.session))


def _mention(pair: Pair, phrases: Sequence[Phrase]) -> Mention:
    texts: dict[tuple[Source, str], None] = {("prompt", pair.intent): None}
    for call in (*pair.calls, *pair.delegated):
        texts.update(dict.fromkeys(("file", path) for path in (*call.reads, *call.edits)))
        texts["command", call.command or ""] = None
    (source, text), most = next(iter(texts)), 0
    for candidate in texts:
        if (held := len(_held(candidate[1], phrases))) > most:
            (source, text), most = candidate, held
        if most == len(phrases):
            break
    return Mention(pair, source, _excerpt(text, phrases), resume_command(pair))


def mentions(
    history: History,
    words: str,
    project: str | None = None,
    since: float | None = None,
    until: float | None = None,
) -> Iterator[Mention]:
    """Yields every match, best first. `project` is a project's name as the history stores it."""
    if not isinstance(words, str) or not (phrases := parse_phrases(words)):
        raise InputError(f"there is no word to search for in {words!r}")
    return (_mention(pair, phrases) for pair in history.search(phrases, project, since, until))


def partial_mentions(
    history: History,
    words: str,
    project: str | None = None,
    since: float | None = None,
    until: float | None = None,
) -> Iterator[tuple[Mention, list[str]]]:
    """Yields the pairs that hold some of the words, each with those that it lacks.

    Those with more of them come first, then those with rarer ones. A phrase that no pair holds is
    taken as its words, and words such as "the" do not count.
    """

    def count(phrase: Phrase) -> int:
        return sum(1 for _ in islice(history.search([phrase], project, since, until), _COMMON))

    counts: dict[Phrase, int] = {}
    for phrase in parse_phrases(words):
        *before, last = phrase.words
        parts = [*(Phrase((word,)) for word in before), Phrase((last,), phrase.is_prefix)]
        for part in [phrase] if not before or count(phrase) else parts:
            if not FUNCTION_WORDS.issuperset(part.words):
                counts[part] = count(part)
    known = sorted(filter(counts.get, counts), key=counts.__getitem__)[:_MOST_PARTS]
    seen = set()
    for size in range(len(known), 0, -1):
        for held in combinations(known, size):
            lacking = [it for it in counts if it not in held and (it in known or not counts[it])]
            spelled = [" ".join(it.words) + "*" * it.is_prefix for it in lacking]
            for pair in history.search(held, project, since, until):
                if pair.id not in seen:
                    seen.add(pair.id)
                    yield _mention(pair, held), spelled


def search_history(
    words: str, project: str | os.PathLike[str] | None = None, *, limit: int = 20
) -> list[Mention]:
    """Finds the pairs that hold all the words, best first, in one project or in all.

    Words in double quotes must stand in a row, and one that ends in `*` is a prefix. `project` is
    a folder or its name.
    """
    if not isinstance(limit, int) or limit < 1:
        raise InputError(f"the limit must be a whole number, 1 or more, not {limit!r}")
    with History.open() as history:
        identity = None if project is None else history.project_named(os.fspath(project))
        return list(islice(mentions(history, words, identity), limit))
