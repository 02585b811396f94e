"""Presents a tree's index: its segments, less the files that have changed or gone since."""

from __future__ import annotations

import copy
import os
from bisect import bisect_right
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from qc._ext import backends
from qc.base.formats.segment import IN_FOLDER, name_hash
from qc.index.segment import LINE, NAME_HASH, Definition, Segment
from qc.index.source import read_source

if TYPE_CHECKING:
    from qc.index.gaps import Gaps

_IN_TEXT = IN_FOLDER - 1
_KEPT_BYTES = 4 << 20


class Index:
    """Shows a tree's files as of one moment.

    It is immutable. A file's id holds for this object alone, and the ids in use have gaps.
    """

    def __init__(
        self,
        root: str,
        *segments: Segment,
        dead: Sequence[int] = (),
        list_skipped: Callable[[Index], dict[str, str]] = lambda _: {},
    ) -> None:
        self.root, self._segments = root, segments
        *self._firsts, total = accumulate((it.file_count for it in segments), initial=0)
        self._ids = range(total)
        self._paths: dict[int, str] = {}
        self._list_skipped = list_skipped
        self._hiding_texts: dict[int, bytes] | None = None
        self._skipped: dict[str, str] | None = None
        self._gaps: Gaps | None = None
        self._set_dead(frozenset(dead))

    def _set_dead(self, dead: frozenset[int]) -> None:
        self._dead, self.file_count = dead, len(self._ids) - len(dead)
        self.searcher = backends.index.Searcher([it.data for it in self._segments], list(dead))

    def without(self, files: Iterable[int]) -> Index:
        """Makes an index with the same ids, in which these files do not count."""
        narrowed = copy.copy(self)
        narrowed._list_skipped = lambda _: dict(self.skipped())
        narrowed._set_dead(self._dead.union(files))
        return narrowed

    def _locate(self, file: int) -> tuple[Segment, int]:
        number = bisect_right(self._firsts, file) - 1
        return self._segments[number], file - self._firsts[number]

    def files(self) -> list[int]:
        return [file for file in self._ids if file not in self._dead]

    def paths(self) -> list[str]:
        return sorted(map(self.path, self.files()))

    def raw_path(self, file: int) -> bytes:
        segment, number = self._locate(file)
        return segment.path(number)

    def path(self, file: int) -> str:
        if file not in self._paths:
            self._paths[file] = os.fsdecode(self.raw_path(file))
        return self._paths[file]

    def kind(self, file: int) -> int:
        """Returns the file's place in `FILE_KINDS`."""
        segment, number = self._locate(file)
        return segment.kind(number)

    def digest(self, file: int) -> int:
        """Returns 64 bits that stand for the text that was indexed, in any tree and any index."""
        segment, number = self._locate(file)
        return segment.digest(number)

    def definitions(self, file: int) -> list[Definition]:
        segment, number = self._locate(file)
        return segment.definitions(number)

    def definitions_named(self, file: int, name: bytes) -> list[Definition]:
        """Lists the definitions whose name has this one's hash."""
        segment, number = self._locate(file)
        return segment.definitions_where(number, NAME_HASH, {name_hash(name)})

    def definitions_on(self, file: int, lines: Container[int]) -> list[Definition]:
        segment, number = self._locate(file)
        return segment.definitions_where(number, LINE, lines)

    def find(self, path: str | bytes) -> int | None:
        try:
            raw = os.fsencode(path)
        except UnicodeEncodeError:
            return None
        for first, segment in zip(self._firsts, self._segments, strict=True):
            if (file := segment.find(raw)) is not None and first + file not in self._dead:
                return first + file
        return None

    def text(self, file: int) -> bytes | None:
        """Reads the file as it is on disk now, or None if it can no longer be shown."""
        text = read_source(self.root, self.raw_path(file), included=True)
        return None if isinstance(text, str) else text

    def skipped(self) -> Mapping[str, str]:
        """Says why each path is left out. A folder ends in a slash, and stands for all it holds."""
        if self._skipped is None:
            self._skipped = self._list_skipped(self)
        return self._skipped

    def gaps(self) -> Gaps:
        """Gives the project's files that are not indexed, for a claim that must cover them too."""
        from qc.index.gaps import Gaps

        if not self._gaps:
            find = copy.copy(self).find  # A cycle would keep the index's files mapped.
            self._gaps = Gaps(self.root, self.skipped(), lambda path: find(path) is not None)
        return self._gaps

    def files_that_may_hold(self, text: str) -> list[int]:
        """Lists every file in which `text` may stand between word boundaries, in any ASCII case.

        Word characters are letters, digits and "_", in any script. A text in which the terms can
        vouch for no word gives all files.
        """
        raw = text.encode(errors="replace")
        words = backends.index.tokenise(raw)
        wholes = {terms[-1] for start, end, terms in words if terms and raw[start:end].isascii()}
        if not wholes:
            return self.files()
        found = set.intersection(*(set(self.searcher.files_with(it, _IN_TEXT)) for it in wholes))
        return sorted(found.union(self.files_hiding_words()))

    def hiding_files_without(self, text: str) -> list[int]:
        """Lists `files_hiding_words` that lack `text`, in this case, so that they need not be read.

        Every search for a text must look in those files, so the first few megabytes are kept.
        """
        if (texts := self._hiding_texts) is None:
            texts, size = {}, 0
            for file in self.files_hiding_words():
                if (size := size + len(own := self.text(file) or b"")) > _KEPT_BYTES:
                    break
                texts[file] = own
            self._hiding_texts = texts
        raw, find = text.encode(errors="replace"), backends.text.find
        return [file for file, own in texts.items() if find(own, raw, 0) < 0]

    def files_hiding_words(self) -> list[int]:
        """Lists the files in which an ASCII word may have no term."""
        parts = zip(self._firsts, self._segments, strict=True)
        files = (first + file for first, segment in parts for file in segment.files_hiding_words)
        return [file for file in files if file not in self._dead]
