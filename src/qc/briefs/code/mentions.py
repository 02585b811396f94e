"""Finds the lines that hold a prompt's names and texts, and says what is then sure."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import islice
from math import inf

from qc.answers.question.arguments import last_name, parse_arguments, whole_stem
from qc.answers.relations.claims import completeness
from qc.answers.relations.lines import lines_of
from qc.answers.relations.records import Found
from qc.answers.relations.scope import EVERYWHERE
from qc.answers.relations.sources import IN_TEXT, SourceFile, Sources, terms_of
from qc.answers.retrieve.evidence import shortlist
from qc.answers.retrieve.named import relative_to_root
from qc.answers.retrieve.phrases import PASTED_WORDS, Phrase
from qc.answers.retrieve.query import plan_query
from qc.base.display import counted
from qc.base.formats import segment as f
from qc.briefs.code.parts import MAP, MATCH, Part, new_lines, places, shown_lines
from qc.briefs.code.prompt import Prompt
from qc.briefs.records import CodeMap, Occurrences
from qc.briefs.request import BriefRequest

# A name's lines are shown for a question if there are no more than this.
LINES_SHOWN = 8
_MOST_NAMES, _MOST_TEXTS = 4, 3
# A name is too common to list if it is in more files than this: of the project's own code, or with
# its tests and docs. A message's words may be, and it still not.
_MOST_FILES, _MOST_FILES_READ, _MOST_FILES_FOR_A_TEXT = 40, 120, 1000
_FILES_LISTED, _LINES_LISTED, _OTHERS_LISTED, _FEW_LINES = 8, 12, 2, 6
_MANY_LINES, _RARE_FILES = 30, 4
_MAX_ABSENT_CHARACTERS = 100
# A shorter name is a slip or two away from too many others.
_LONG_NAME = 10
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+\d*")
_REPORTS_A_FAULT = re.compile(r"(?i:error|warn(?:ing)?|fatal|panic|exception)\W?[:\]]|[Ff]ailed to")
_ASIDE = {"test": "tests", "doc": "docs", "changelog": "docs", "example": "examples"}
_ASIDE |= dict.fromkeys(("data", "translation"), "data")

Lines = dict[SourceFile, list[int]]


def aside(file: SourceFile) -> str:
    """Names a file's kind, unless it is the project's own code."""
    return _ASIDE.get(f.FILE_KINDS[file.kind], "")


def count_of(lines: Lines) -> int:
    return sum(map(len, lines.values()))


def listing(lines: Lines, most: int) -> tuple[tuple[str, tuple[int, ...]], ...]:
    kept = (it for it in lines if f.FILE_KINDS[it.kind] != "data")
    return tuple((it.path, tuple(lines[it][:_LINES_LISTED])) for it in islice(kept, most))


def _search(sources: Sources, text: str, request: BriefRequest) -> Found | None:
    """Finds a text as whole words, in its own case. It gives None if that is too common."""
    if not text.isprintable() or not terms_of(text):
        return None
    numbers, index = sources.numbers_with(text), sources.index_for(text)
    if " " in text:
        is_rare = len(numbers) <= _MOST_FILES_FOR_A_TEXT
    else:
        own = (it for it in numbers if f.FILE_KINDS[index.kind(it)] not in _ASIDE)
        is_rare = len(numbers) <= _MOST_FILES_READ and len([*own]) <= _MOST_FILES
    return lines_of(sources, text, request.scope) if is_rare else None


def _stated(sources: Sources, text: str, found: Found, request: BriefRequest, shows: int) -> Part:
    """States where a text is. If the code has it on at most `shows` lines, it shows some or all."""
    every = {sites[0].file: [it.line for it in sites] for sites in found.by_file().values()}
    is_short = count_of(every) <= _FEW_LINES
    own = {it: every[it] for it in every if not aside(it) or (is_short and aside(it) != "data")}
    others = {it: every[it] for it in every if it not in own}
    extent = completeness(sources, found, request.scope)
    listed = listing(own, _FILES_LISTED if count_of(own) <= _MANY_LINES else _RARE_FILES)
    kinds = " and ".join(", ".join(sorted(set(map(aside, others)))).rsplit(", ", 1))
    where, count = f" outside {kinds}" if others else "", count_of(own)
    listed_count = sum(len(lines) for _, lines in listed)
    is_all = extent.is_shown and listed_count == count
    code = {it: lines for it, lines in own.items() if not aside(it)}
    shown = {it: new_lines(it, code[it], request) for it in code} if count_of(code) <= shows else {}
    if count_of(shown) > LINES_SHOWN:
        shown = {it: lines[:1] for it, lines in islice(shown.items(), _OTHERS_LISTED)}
    said = f"is on {'at least ' * (not extent.is_shown)}{counted(count, 'line')}{where}"
    if not own:
        said = f"occurs {extent.nowhere}{where}"
    elif count_of(shown) == count:
        said += ", all shown" if is_all else ", shown below"
    else:
        said += f"{', all listed' * is_all}: {places(listed)}{' and more' * (listed_count < count)}"
    said = f"`{text}` {said}."
    if others:
        some = listing(others, _OTHERS_LISTED)
        some = tuple((path, lines if len(lines) <= 3 else ()) for path, lines in some)
        more = " …" * (len(others) > len(some))
        said += f" In {kinds}: {count_of(others)}" + f" ({places(some)}{more})" * bool(some) + "."
    data = CodeMap(mentions=(Occurrences(text, listed, is_all and not others),))
    return Part(MATCH, text, 1.0, said, shown, data, caveat=extent.caveat)


def _spellings(sources: Sources, name: str, request: BriefRequest) -> list[str]:
    """Finds how else the code spells a name: in another case or style, or without a slip.

    The index has one term for all of those, and its lines have the spellings.
    """
    index, stem, parts = sources.index, whole_stem(name), _PART.findall(name)
    if not index.searcher.frequency(stem)[0] and len(stem) >= _LONG_NAME:
        stem = next(iter(index.searcher.similar_terms(stem, 2)), stem)
    numbers = index.searcher.files_with(stem, IN_TEXT)
    files = sources.ranked(index, numbers if len(numbers) <= _MOST_FILES else (), EVERYWHERE)
    quotable = [it for it in files if sources.allow(it.path) and request.may_quote(it.path)]
    words = (
        word
        for file in quotable[:_RARE_FILES]
        for line, _ in index.searcher.lines_with(stem, file.number)[:_FEW_LINES]
        for word in re.findall(r"\w+", file.line(line).decode(errors="replace"))
        if whole_stem(word) == stem and word != name and word in shown_lines(file, [line])[0]
    )
    dashed = "-".join(parts).lower()
    return [*dict.fromkeys(words)][:2] + [dashed] * (len(parts) > 1 and dashed != name)


def names_in(sources: Sources, prompt: Prompt, request: BriefRequest, shows: int) -> Iterator[Part]:
    """States where each name is, or else its qualified form if that is too common."""
    given, stated = prompt.arguments, set[str]()
    typed = [it for it in (*given.symbols, *given.quotes) if " " not in it]
    for name in filter(prompt.may_repeat, typed[:_MOST_NAMES]):
        bare = last_name(name) if last_name(name).isidentifier() else name
        found = next(
            ((it, own) for it in (bare, name) if (own := _search(sources, it, request))), None
        )
        searches = [found] if found else []
        if found and bare.isidentifier() and (len(typed) <= 2 or not found[1].sites):
            others = (
                (it, _search(sources, it, request)) for it in _spellings(sources, bare, request)
            )
            most = _MANY_LINES if found[1].sites else inf
            searches += ((it, own) for it, own in others if own and 0 < len(own.sites) <= most)
        for text, own in searches:
            if text not in stated:
                stated.add(text)
                yield _stated(sources, text, own, request, shows)


def missing_files(sources: Sources, prompt: Prompt, request: BriefRequest) -> Iterator[Part]:
    """States that a path from the tree's top leads to no file, though its first folder exists."""
    root = sources.index.root
    for typed in filter(prompt.may_repeat, prompt.arguments.paths[:_MOST_NAMES]):
        path = relative_to_root(root, typed)
        top, name = path.partition("/")[0], path.rpartition("/")[2]
        is_ours = top not in ("", ".", name) and ".." not in path.split("/") and "." in name[1:]
        is_ours = is_ours and path.isprintable() and os.path.isdir(f"{root}/{top}")
        if is_ours and request.allowed(path) and not os.path.lexists(f"{root}/{path}"):
            data = CodeMap(mentions=(Occurrences(path),))
            yield Part(MAP, path, 1.0, f"`{path}` does not exist.", data=data)


def _fixed_part(sources: Sources, message: str, fewest_words: int) -> str:
    """Finds the longest run of a message's words in the code, which fills in the values."""
    index, arguments = sources.index, parse_arguments(message)
    files, _ = shortlist(index, plan_query(index, arguments), _MOST_FILES)
    phrase = Phrase(index, arguments._replace(quotes=(message,), subject=()))
    code = (it for it in sources.ranked(index, files, EVERYWHERE) if not aside(it))
    matches = [phrase.read(it.number)[1] for it in code if sources.allow(it.path)]
    best = max(matches, key=lambda it: it.share, default=None)
    return best.text.decode(errors="replace") if best and best.words >= fewest_words else ""


def texts_in(sources: Sources, prompt: Prompt, request: BriefRequest) -> Iterator[Part]:
    """States where each quoted text or pasted error is, with its lines if they are few."""
    arguments = prompt.arguments
    quotes = [it for it in arguments.quotes if " " in it][:_MOST_TEXTS]
    pasted = (it.strip() for it in arguments.text.split("\n") if _REPORTS_A_FAULT.search(it))
    errors = [it for it in pasted if not any(quote in it for quote in quotes)][:_MOST_TEXTS]
    stated = set[str]()
    for typed in filter(prompt.may_repeat, [*quotes, *errors]):
        text, found = typed, _search(sources, typed, request) if typed in quotes else None
        if not (found and found.sites):
            part = _fixed_part(sources, typed, PASTED_WORDS - (typed in quotes))
            if part and (partly := _search(sources, part, request)) and partly.sites:
                text, found = part, partly
        is_new = not any(text in it for it in stated)
        if found and is_new and (found.sites or len(text) <= _MAX_ABSENT_CHARACTERS):
            stated.add(text)
            yield _stated(sources, text, found, request, _MANY_LINES)
