"""Reads and parses the files that may hold a name, and counts those that were passed over."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from qc._ext import backends
from qc.answers.question.arguments import stems_of
from qc.answers.relations.prior import PRIORS, prior
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.retrieve.named import files_named
from qc.base.formats import segment as f
from qc.base.formats.request import Request
from qc.base.nearness import nearness, path_from
from qc.index.kinds import TEST
from qc.index.symbols import Outline, language_of, outline
from qc.index.view import Index

if TYPE_CHECKING:
    from qc.index.gaps import Gaps

IN_TEXT = 0xFF
ANYWHERE = 0xFFFF
IN_CODE = IN_TEXT & ~(1 << f.COMMENT | 1 << f.STRING)
NAMING = 1 << f.NAME | 1 << f.MINOR

# What one search may parse. It counts files and bytes, not time, so no cache changes an answer.
MAX_PARSED_FILES = 80
_BYTES_PER_FILE = 40_000
_FEW_LINES = 30
_SPACED_LETTER = r"[^\W\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]"


def line_starts(text: bytes) -> Sequence[int]:
    return memoryview(backends.text.line_starts(text)).cast("I")


def _is_letter(character: str) -> bool:
    """Says whether a character continues a word. Scripts without spaces have no such words."""
    if character.isascii():
        return character.isalnum() or character == "_"
    return bool(re.match(_SPACED_LETTER, character)) or "\u0300" <= character <= "\u036f"


def offsets_of(word: str, text: bytes) -> Iterator[int]:
    """Yields each offset at which `word` stands in the text, and is no part of a longer word."""
    raw, at, find = word.encode(errors="replace"), -1, backends.text.find
    opens, closes = _is_letter(word[:1]), _is_letter(word[-1:])
    while (at := find(text, raw, at + 1)) >= 0:
        left, right = text[at - 1 : at], text[at + len(raw) : at + len(raw) + 1]
        if (opens and left.isalnum()) or (closes and right.isalnum()):
            continue
        before = text[max(at - 4, 0) : at].decode(errors="ignore")[-1:]
        after = text[at + len(raw) : at + len(raw) + 4].decode(errors="ignore")[:1]
        if not (opens and _is_letter(before)) and not (closes and _is_letter(after)):
            yield at


@lru_cache(maxsize=256)
def terms_of(word: str) -> tuple[bytes, ...]:
    """Lists the index's terms that a file with this word in it must have."""
    return tuple(terms[-1] for terms in stems_of(word))


def names_part(word: str, path: str) -> bool:
    """Says whether a word is a whole name in a path, as a module or a crate would spell it."""
    wanted = word.lower().replace("-", "_")
    return wanted in re.split(r"[/.]", path.lower().replace("-", "_"))


class SourceFile:
    """An indexed file, which is read and parsed when first needed. If it has gone, it is empty.

    `path` is from the tree's root. `str` gives it from the asker's `folder`, for use in a reason.
    """

    def __init__(self, index: Index, number: int, store: bool, folder: str = "") -> None:
        self.index, self.number, self._store, self._folder = index, number, store, folder
        self.path, self.kind = index.path(number), index.kind(number)
        self.prior = prior(self.path, self.kind) * nearness(self.path, folder)
        self._text: bytes | None = None
        self._outline: Outline | None = None
        self._lines: list[bytes] | None = None
        self._has: dict[str, bool] = {}
        self._starts: Sequence[int] = ()
        self._lines_asked = 0

    def __str__(self) -> str:
        return path_from(self._folder, self.path)

    @property
    def text(self) -> bytes:
        if self._text is None:
            self._text = self.index.text(self.number) or b""
        return self._text

    @text.setter
    def text(self, text: bytes) -> None:
        """Takes a text that was just read, so that the file is not read again."""
        self._text = text if self._text is None else self._text

    @property
    def outline(self) -> Outline:
        self._outline = self._outline or outline(self.path, self.text, store=self._store)
        return self._outline

    @property
    def lines(self) -> list[bytes]:
        self._lines = self._lines or self.text.removesuffix(b"\n").split(b"\n")
        return self._lines

    @property
    def is_code(self) -> bool:
        return f.FILE_KINDS[self.kind] in ("source", "header", "test", "example", "script")

    @property
    def is_prose(self) -> bool:
        return f.FILE_KINDS[self.kind] in ("doc", "changelog")

    def line(self, number: int) -> bytes:
        """Gives one line. Only once many are asked for is the whole text split."""
        self._lines_asked += 1
        if self._lines_asked > _FEW_LINES and 0 < number <= len(self.lines):
            return self.lines[number - 1]
        return backends.text.line(self.text, number)

    @property
    def line_starts(self) -> Sequence[int]:
        """Lists the offset of each line, and then one past the text."""
        self._starts = self._starts or line_starts(self.text.removesuffix(b"\n"))
        return self._starts

    def line_at(self, offset: int) -> int:
        self._lines_asked += 1
        if self._lines_asked > _FEW_LINES:
            return bisect_right(self.line_starts, offset)
        return backends.text.count_breaks(self.text, 0, min(offset, len(self.text))) + 1

    def has(self, word: str) -> bool:
        if word not in self._has:
            self._has[word] = next(offsets_of(word, self.text), None) is not None
        return self._has[word]

    def lines_with(self, word: str) -> list[int]:
        found, line, counted, count_breaks = {}, 1, 0, backends.text.count_breaks
        for offset in offsets_of(word, self.text):
            line, counted = line + count_breaks(self.text, counted, offset), offset
            found[line] = True
        return list(found)

    def shapes(self, word: str) -> dict[int, int]:
        """Gives the role that the index guessed for the word's term on each line that has it."""
        terms = terms_of(word)
        return dict(self.index.searcher.lines_with(terms[-1], self.number)) if terms else {}


class Sources:
    """Serves the searches for one question, so that each file is read once.

    A file that `allow` refuses is never shown or named, and leaves a search incomplete. Without
    `store`, nothing that is parsed is kept on disk. Files near `folder`, where the asker is, weigh
    more.
    """

    def __init__(
        self,
        index: Index,
        allow: Callable[[str], bool] | None = None,
        *,
        store: bool = True,
        folder: str = "",
    ) -> None:
        self._store, self.folder = store, folder
        self.index, self.allow = index, allow or (lambda _: True)
        self._files: dict[str, SourceFile] = {}

    def index_for(self, word: str) -> Index:
        """Gives an index of at least the files that have the word, in any case."""
        return self.index

    def gaps(self) -> Gaps:
        """Gives the project's files that `index_for` leaves out."""
        return self.index.gaps()

    def paths(self) -> list[str]:
        return self.index.paths()

    def has_path(self, word: str) -> bool:
        """Says whether the word names a file of code, or a folder that holds one."""
        index, terms = self.index, terms_of(word.replace("-", "_"))
        files = index.searcher.files_with(terms[-1], ANYWHERE & ~IN_TEXT) if terms else ()
        code = (number for number in files if index.kind(number) <= TEST)
        return any(names_part(word, index.path(number)) for number in code)

    def named(self, typed: str) -> list[SourceFile]:
        """Lists the files that a typed path or file name may mean."""
        return self.ranked(self.index, files_named(self.index, typed), EVERYWHERE)

    def file(self, index: Index, number: int) -> SourceFile:
        path = index.path(number)
        return self._files.get(path) or self._files.setdefault(
            path, SourceFile(index, number, self._store, self.folder)
        )

    def at(self, path: str) -> SourceFile | None:
        number = self.index.find(path)
        return None if number is None or not self.allow(path) else self.file(self.index, number)

    def proposed(
        self, word: str, scope: Scope, roles: int = IN_TEXT, among: set[int] | None = None
    ) -> list[SourceFile]:
        """Lists the files in which the word's terms have one of the `roles`, best first."""
        numbers = self.numbers_with(word, roles)
        return self.ranked(
            self.index_for(word), numbers if among is None else numbers & among, scope
        )

    def numbers_with(self, word: str, roles: int = IN_TEXT) -> set[int]:
        """Gives the numbers of those files, in `index_for(word)`."""
        index, terms = self.index_for(word), terms_of(word)
        each = [set(index.searcher.files_with(term, roles)) for term in terms]
        numbers = set.intersection(*each) if each else set()
        # Only in prose can a sign hide a name, and dozens of files have one that might.
        if roles == IN_TEXT and not (numbers and word.isascii() and word.isidentifier()):
            numbers = set(index.files_that_may_hold(word))
        return numbers

    def all_that_may_hold(self, text: str, scope: Scope) -> list[SourceFile]:
        """Lists every file in which the text may stand, also in prose, best first."""
        index = self.index_for(text)
        return self.ranked(index, index.files_that_may_hold(text), scope)

    def likeliest(self, word: str, most: int) -> tuple[list[SourceFile], int]:
        """Lists the best files by the index's coarse score, and counts all that have the term."""
        index, terms = self.index_for(word), terms_of(word)[-1:]
        request = Request([(term, 1, False) for term in terms], [1.0], [1], 0, [])
        best, total = index.searcher.shortlist(request, PRIORS, most, 1, IN_TEXT, b"")
        return [self.file(index, number) for number, _ in best], total

    def ranked(self, index: Index, numbers: Iterable[int], scope: Scope) -> list[SourceFile]:
        files = [self.file(index, number) for number in numbers]
        if any(scope):
            files = [file for file in files if scope.admits(file.path, file.kind)]
        return sorted(files, key=lambda file: (-file.prior, file.path))


def file_at(sources: Sources, path: str) -> SourceFile | None:
    """Finds a file by its exact path, under either engine, even if it may not be shown."""
    if (number := sources.index.find(path)) is not None:
        return sources.file(sources.index, number)
    return next((file for file in sources.named(path) if file.path == path), None)


class Scan:
    """Hands one search its files until its parsing budget is spent, and records what it missed."""

    def __init__(self, sources: Sources, most: int | None = MAX_PARSED_FILES) -> None:
        self._sources, self._seen = sources, set[str]()
        self._files_left = float("inf") if most is None else most
        self._most_listed = most and max(2 * most, 2 * MAX_PARSED_FILES)
        self._bytes_left = self._files_left * _BYTES_PER_FILE
        self.unread: list[SourceFile] = []
        self.unparsed: list[SourceFile] = []
        self.unlisted = 0
        self.withheld = False
        self.words: dict[str, None] = {}  # all that were sought, such as a name and its aliases

    @property
    def complete(self) -> bool:
        """Says whether every indexed file that has one of the words was handed out."""
        return not (self.unread or self.unlisted or self.withheld)

    @property
    def is_spent(self) -> bool:
        return self._files_left <= 0 or self._bytes_left <= 0

    def proposed(self, word: str) -> list[SourceFile]:
        """Lists the files that may have a word, and only counts those far past the budget."""
        if self._most_listed and word.isidentifier():
            files, total = self._sources.likeliest(word, self._most_listed)
            if total > len(files):
                self.unlisted += total - len(files)
                return sorted(files, key=lambda file: (-file.prior, file.path))
        return self._sources.proposed(word, EVERYWHERE)

    def likeliest_users(self, word: str, owner: str, scope: Scope) -> Iterator[SourceFile]:
        """Yields the files that may have a word, in the order in which the budget is best spent.

        Those that also name its `owner` come first, and those that seem only to mention it last.
        """
        sources, index = self._sources, self._sources.index_for(word)
        left, owners = sources.numbers_with(word), terms_of(owner)[-1:]
        near = set(index.searcher.files_with(owners[0], ANYWHERE)) if owners else left
        calling, using = (sources.numbers_with(word, it) for it in (1 << f.CALL, IN_CODE))
        for likely in (calling & near, using & near, calling, using, near, left):
            tier, left = left & likely, left - likely
            if self.is_spent and len(tier) > MAX_PARSED_FILES and not any(scope):
                self.unlisted += len(tier)
            else:
                yield from sources.ranked(index, tier, EVERYWHERE)

    def stop(self) -> None:
        """Makes every further file count as unread."""
        self._files_left = 0

    def having(self, word: str, files: Iterable[SourceFile]) -> Iterator[SourceFile]:
        """Yields, once, each of the files that has the word. Any file has the empty word."""
        self.words[word] = None
        for file in files:
            if (key := f"{word} {file.path}") in self._seen:
                continue
            self._seen.add(key)
            if not self._sources.allow(file.path):
                self.withheld |= not word or file.has(word)
            elif self.is_spent:
                self.unread.append(file)
            elif not word or file.has(word):
                if language_of(file.path, file.text).name:
                    self._files_left -= 1
                    self._bytes_left -= len(file.text)
                elif word and file.is_code:
                    self.unparsed.append(file)
                yield file
