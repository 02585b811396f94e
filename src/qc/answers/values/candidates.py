"""Has the index propose the lines that may set what is wanted, and follows a name to its value."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from qc.answers.deadline import check_deadline
from qc.answers.findings import Inquiry
from qc.answers.question.names import fold
from qc.answers.relations.scope import EVERYWHERE
from qc.answers.relations.sources import ANYWHERE, IN_TEXT, NAMING, SourceFile, Sources, terms_of
from qc.answers.values.settings import ASSIGNED, RESULT, Setting, settings_at
from qc.answers.values.surroundings import is_in_tests
from qc.answers.values.wanted import Word, terms_in
from qc.base.formats.segment import COMMENT, NAME_PART
from qc.index.kinds import CHANGELOG, CONFIG, DATA, DOC, MARKUP, TEST, TRANSLATION
from qc.index.view import Index

_MOST_FILES = 40
_MOST_LINES = 120
_MOST_ALIASES = 2
_NO_SETTINGS = (DOC, CHANGELOG, TRANSLATION, MARKUP)
# A file of settings ranks low as the home of a definition, but not as that of a value.
_CONFIG_FACTOR = 2.5
_INLINE_TEST = 0.06
_MANIFESTS = ("Cargo.toml", "package.json", "composer.json", "go.mod")


class Candidate(NamedTuple):
    """`score` is about the number of words on the line or in the path."""

    file: SourceFile
    line: int
    score: float


def weight_of(file: SourceFile) -> float:
    """Weighs how likely a file is to hold the value that the product runs with."""
    is_tooling = any(
        it.startswith(".") and not it.startswith(".env") for it in file.path.split("/")
    )
    is_tooling |= file.path.endswith(_MANIFESTS)
    if ".env" in file.path and file.kind == DATA:
        return file.prior * 15
    return file.prior * (0.3 if is_tooling else _CONFIG_FACTOR if file.kind == CONFIG else 1)


def weight_at(file: SourceFile, line: int) -> float:
    is_inline_test = file.kind != TEST and is_in_tests(file, line)
    return weight_of(file) * (_INLINE_TEST if is_inline_test else 1)


def _indexes(sources: Sources, words: Sequence[Word]) -> list[Index]:
    """Gives the tree's index. Under real commands, that is one for each word's root."""
    stems = (terms_of(it.text)[-1].decode() for it in words if not it.is_hint)
    roots = (it.removesuffix("y") or it for it in stems)  # "retry" must find "retries"
    return list({id(index): index for index in map(sources.index_for, roots)}.values())


def _number(file: SourceFile, index: Index) -> int:
    """Under real commands, a file may have been met first in another word's index."""
    return file.number if file.index is index else index.find(file.path) or 0


def _files_with(inquiry: Inquiry, index: Index, words: Sequence[Word]) -> list[SourceFile]:
    """Lists the best files that have all the words, or all but one, in their text or path."""
    counts, needed = defaultdict[int, float](float), sum(not it.is_hint for it in words)
    find = index.searcher.files_with
    for word in words:
        own = {number for term in word.terms for number in find(term, ANYWHERE)}
        alike = {number for term in word.alike for number in find(term, ANYWHERE)} - own
        naming = 1 << NAME_PART | NAMING | ANYWHERE & ~IN_TEXT
        named = {number for term in word.terms for number in find(term, naming)}
        for numbers, worth in ((own, 1.0), (alike, 0.9), (named, 0.2)):
            for number in numbers:
                counts[number] += worth * (0.2 if word.is_hint else 1)
    least = max(needed - 1, 1) * 0.9
    best = nlargest(
        6 * _MOST_FILES, (it for it in counts if counts[it] >= least), counts.__getitem__
    )
    kept = [it for it in best if index.kind(it) not in _NO_SETTINGS]
    files = inquiry.sources.ranked(index, kept, inquiry.scope)
    files = [it for it in files if inquiry.sources.allow(it.path)]
    return nlargest(_MOST_FILES, files, lambda it: 8 ** counts[_number(it, index)] * weight_of(it))


def lines_with_words(inquiry: Inquiry, words: Sequence[Word]) -> list[Candidate]:
    """Lists the lines of code that have most of the words, given those in their file's path."""
    scores: dict[tuple[SourceFile, int], float] = {}
    for index in _indexes(inquiry.sources, words):
        for file in _files_with(inquiry, index, words):
            check_deadline(inquiry)
            in_path, lines = terms_in(file.path), defaultdict[int, float](float)
            number, base = _number(file, index), weight_of(file) ** 0.5
            for word in words:
                given = 0.0 if in_path.isdisjoint(word.terms) else 0.7
                base += given
                worths = {
                    line: worth + 0.3 * (role >= NAME_PART)
                    for terms, worth in ((word.alike, 0.8), (word.terms, 1.0))
                    for term in terms
                    for line, role in index.searcher.lines_with(term, number)
                    if role > COMMENT
                }
                for line, worth in worths.items():
                    lines[line] += (worth - given) * (0.5 if word.is_hint else 1)
            scores |= {(file, line): base + score for line, score in lines.items()}
    return [Candidate(*it, scores[it]) for it in nlargest(_MOST_LINES, scores, scores.__getitem__)]


def lines_with_name(
    inquiry: Inquiry, name: str, roles: int = IN_TEXT
) -> Iterator[tuple[SourceFile, int]]:
    """Yields the lines of code that have all of a name's words, in any case and style."""
    sources, terms = inquiry.sources, terms_of(name)
    spellings = dict.fromkeys((name, name.replace("-", "_")))
    proposed = (file for it in spellings for file in sources.proposed(it, inquiry.scope, roles))
    files = [it for it in dict.fromkeys(proposed) if it.kind not in _NO_SETTINGS]
    for file in nlargest(_MOST_FILES, files, weight_of) if terms else ():
        check_deadline(inquiry)
        if sources.allow(file.path):
            lines = {line: role for it in spellings for line, role in file.shapes(it).items()}
            yield from ((file, line) for line in sorted(lines) if lines[line] > COMMENT)


def _definition(inquiry: Inquiry, user: Setting) -> Setting | None:
    *qualifiers, name = user.value.alias.lstrip("@$").replace("::", ".").split(".")
    if fold(name) == fold(user.names[0]) and name[0].islower():
        return None  # It hands on a parameter.

    def defined(lines: Iterator[tuple[SourceFile, int]]) -> list[Setting]:
        return [
            it
            for file, line in lines
            if (file, line) != (user.file, user.line) and name.encode() in file.lines[line - 1]
            for it in settings_at(file, line)
            if it.names[0] == name and (it.form in (ASSIGNED, RESULT) or name.isupper())
            if is_in_tests(file, line) <= is_in_tests(user.file, user.line)
            if (symbol := file.outline.enclosing(line)) is None or symbol.name == name
        ]

    is_own = not qualifiers or qualifiers[-1].lower() in ("self", "this", "cls")
    here = ((user.file, line) for line in user.file.lines_with(name)[: _MOST_ALIASES * 8])
    if is_own and (found := defined(here)):
        return found[0]
    if name.islower() and is_own:
        return None
    found = defined(lines_with_name(inquiry._replace(scope=EVERYWHERE), name, NAMING))
    owner, folder = terms_in("".join(qualifiers[-1:])), user.file.path.rpartition("/")[0]
    if not is_own:
        found = [it for it in found if owner <= terms_in(it.file.path)]
    near = [it for it in found if it.file.path.rpartition("/")[0] == folder] or found
    return near[0] if len({it.value.text for it in near}) == 1 else None


def followed(inquiry: Inquiry, setting: Setting) -> Setting:
    """Gives the setting whose literal this one takes through a name, or else this one."""
    for _ in range(_MOST_ALIASES):
        if not setting.value.alias or not (target := _definition(inquiry, setting)):
            break
        setting = target
    return setting
