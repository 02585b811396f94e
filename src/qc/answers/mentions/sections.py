"""Cuts a file into lines, and a document into sections by the headings that the index stores."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from qc._ext import backends
from qc.answers.relations.sources import SourceFile
from qc.base.formats.segment import HEADING
from qc.index.symbols import Symbol

_OTHER_HEADINGS = {
    "adoc": rb"(?m)^=+ (.+)",
    "org": rb"(?m)^\*+ (.+)",
    "rdoc": rb"(?m)^=+ (.+)",
    "tex": rb"\\(?:chapter|(?:sub)*section)\*?\{([^}\n]+)",
}
_HTML_HEADING = rb"<h[1-6][^<>]*>\s*+((?s:.{1,300}?))</h[1-6]>"
_TAG = rb"</?(?:a|b|i|br|code|em|img|span|strong)\b[^<>]*>"


def lines_between(text: bytes, starts: Sequence[int], first: int, last: int) -> bytes:
    """Gives those of these lines that the text has, without the last one's break."""
    count = len(starts) - 1
    return text[starts[min(first - 1, count)] : starts[min(last, count)] - 1]


def _pattern_for(file: SourceFile) -> re.Pattern[bytes] | None:
    """Gives the form of the headings that the index does not know, if the file may have some."""
    if own := _OTHER_HEADINGS.get(file.path.rpartition(".")[2]):
        return re.compile(own)
    return re.compile(_HTML_HEADING) if backends.text.find(file.text, b"</h", 0) >= 0 else None


class Sections:
    """Gives the section around a line without parsing. A section ends at the next heading."""

    def __init__(self, file: SourceFile, starts: Sequence[int]) -> None:
        self._text, self._starts = file.text, starts
        self._headings = [it[0] for it in file.index.definitions(file.number) if it[2] == HEADING]
        self._titles: dict[int, bytes] = {}
        if pattern := _pattern_for(file):
            found = pattern.finditer(file.text)
            self._titles = {bisect_right(starts, it.start(1)): it[1] for it in found}
            self._headings = sorted({*self._headings, *self._titles})
        self._known: dict[int, Symbol] = {}

    def around(self, line: int) -> Symbol | None:
        if not (after := bisect_right(self._headings, line)):
            return None
        if after not in self._known:
            self._known[after] = self._section(*self._headings[after - 1 : after + 1])
        return self._known[after]

    def _section(self, first: int, following: int = 0) -> Symbol:
        text, starts = self._text, self._starts
        title = self._titles.get(first) or lines_between(text, starts, first, first)
        end = (following or len(starts)) - 1
        while end > first and not lines_between(text, starts, end, end).strip():
            end -= 1
        if b"<" in title:
            title = re.sub(_TAG, b"", title)
        name = " ".join(title.decode(errors="replace").strip("# \t").replace("`", "").split())
        return Symbol(name, "section", "", (), first, first, end)
