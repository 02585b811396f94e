"""Reads one file from disk, and picks the lines that a person would want to be shown."""

from __future__ import annotations

from qc import kernels
from qc.frozen import Frozen
from qc.index.phrases import Phrase
from qc.intent import cues
from qc.intent.arguments import last_name
from qc.kernels.indexing import format as f

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from qc.index.phrases import Match
    from qc.index.query import Query
    from qc.index.view import Index
    from qc.learn.lookups.files import Candidate
    from qc.learn.network import Network

MAX_LINES_PER_FILE = 5
MAX_SHOWN_CHARACTERS = 200
# A run of this many words is no accident, though nobody put it in quotes.
_PASTED_WORDS = 4
_WIDTH = len(f.BLOCK_FEATURES)


class Block(Frozen):
    """The best stretch of a file: its first line, its fullest line, and its `BLOCK_FEATURES`."""

    start: int = 0
    best_line: int = 0
    score: float = 0.0
    features: tuple[float, ...] = (0.0,) * _WIDTH

    def feature(self, name: str) -> float:
        return self.features[f.BLOCK_FEATURES.index(name)]


def best_block(index: Index, query: Query, file: int, network: Network) -> Block:
    places, rows = index.searcher.blocks(query.request, file)
    if not places:
        return Block()
    scores = network.score(rows)
    best = scores.index(max(scores))
    features = memoryview(rows).cast("f")[best * _WIDTH : (best + 1) * _WIDTH]
    return Block(*places[best], scores[best], tuple(features))


class Reading:
    """A file as it is now, and how it bears on a query."""

    def __init__(
        self,
        index: Index,
        query: Query,
        candidate: Candidate,
        text: bytes,
        block: Block,
        match: Match,
    ) -> None:
        self._index, self._query, self._text = index, query, text
        self.candidate, self.block, self.match = candidate, block, match

    def line_text(self, number: int) -> bytes:
        lines = self._text.split(b"\n", number)
        return lines[number - 1] if number <= len(lines) else b""

    def shown(self, number: int) -> str:
        line = self.line_text(number).strip()[: 4 * MAX_SHOWN_CHARACTERS].decode(errors="ignore")
        return line if len(line) <= MAX_SHOWN_CHARACTERS else f"{line[:MAX_SHOWN_CHARACTERS]}…"

    def _matched_lines(self) -> list[int]:
        scan, text, found, offset = kernels.get().scan, self._text, list[int](), self.match.offset
        while offset >= 0 and len(found) < MAX_LINES_PER_FILE:
            found.append(text.count(b"\n", 0, offset) + 1)
            end = text.find(b"\n", offset)
            offset = scan(text, self.match.text, end) if end >= 0 else -1
        return found

    def _symbol_lines(self, roles: tuple[int, ...]) -> list[int]:
        """Those of the first role that it has here; only those spelled as asked, if any are."""
        mentions = self._index.searcher.lines_with(self._query.symbol_stem, self.candidate.file)
        name = last_name(self._query.symbol).encode("utf-8", "replace")
        loose: list[int] = []
        for wanted in roles:
            lines = [line for line, role in mentions if role == wanted][: 2 * MAX_LINES_PER_FILE]
            if exact := [line for line in lines if name in self.line_text(line)]:
                return exact[:MAX_LINES_PER_FILE]
            loose = loose or lines[:MAX_LINES_PER_FILE]
        return loose

    def lines(self, source: str) -> list[int]:
        """The best line first. `source` is the operator that found the file."""
        block, match, query = self.block, self.match, self._query
        if source in ("read", "find"):
            return [1]
        if source == "callers":
            return self._symbol_lines((f.CALL, f.CODE, f.STRING))
        if match.words >= _PASTED_WORDS or (query.arguments.quotes and match.share > 0.5):
            return self._matched_lines()
        if query.symbol and not block.feature("asked_for"):
            uses = (f.CALL, f.CODE, f.STRING)
            roles = uses if cues.CALLERS in query.arguments.cues else (f.NAME, f.MINOR)
            if lines := self._symbol_lines(roles):
                return lines[:1]
        if not block.start:
            return [1] if self._text else []
        is_definition = block.feature("function") or block.feature("type")
        is_about_it = block.feature("loose_name") or block.feature("line") < 0.8
        return [
            block.start
            if block.feature("asked_for") or (is_definition and is_about_it)
            else block.best_line
        ]


def read_files(
    index: Index, query: Query, candidates: Iterable[Candidate], network: Network
) -> list[Reading]:
    """Leaves out a file that has gone, or can no longer be shown, since the index was checked."""
    phrase, readings = Phrase(query.arguments), []
    for candidate in candidates:
        if (text := index.text(candidate.file)) is not None:
            block = best_block(index, query, candidate.file, network)
            readings.append(Reading(index, query, candidate, text, block, phrase.find(text)))
    return readings
