"""Reads one file from disk, and finds its best blocks and the lines of what was typed."""

from collections.abc import Sequence
from typing import NamedTuple

from qc import kernels
from qc._ext import backends
from qc.answers.lookups import BY_PATH, MATCH, READ
from qc.answers.lookups.files import Candidate
from qc.answers.question.arguments import asks_within_a_file, last_name, stems_of
from qc.answers.question.cues import DEFINITION
from qc.answers.records import MAX_LINES_PER_FILE
from qc.answers.relations.excerpts import MAX_SHOWN_CHARACTERS, excerpt
from qc.answers.relations.sources import SourceFile, Sources
from qc.answers.retrieve.phrases import PASTED_WORDS, Match, Phrase
from qc.answers.retrieve.query import Query
from qc.base.formats import segment as f
from qc.kernels.models.network import Network

_BLOCKS_KEPT = 6
_MOSTLY = 0.7
_MAX_LINES_WEIGHED = 30
_BYTES_BEFORE_A_MATCH = 60
_QUOTES = (b'"', b"'", b"`")
_TYPE_WORDS = frozenset(("class", "struct", "trait", "enum", "interface", "type"))
_WIDTH = len(f.BLOCK_FEATURES)


class Block(NamedTuple):
    """A stretch of a file: its first line, its fullest line, and its `BLOCK_FEATURES`."""

    start: int = 0
    best_line: int = 0
    score: float = 0.0
    features: tuple[float, ...] = (0.0,) * _WIDTH

    def feature(self, name: str) -> float:
        return self.features[f.BLOCK_FEATURES.index(name)]


def _best_blocks(places: list[tuple[int, int]], rows: bytes, network: Network) -> list[Block]:
    scores, values = network.score(rows), memoryview(rows).cast("f")
    return [
        Block(*places[n], scores[n], tuple(values[n * _WIDTH : (n + 1) * _WIDTH]))
        for n in kernels.get().top_k(scores, _BLOCKS_KEPT)
    ]


class Reading:
    """A file as it is now, and how it bears on a query."""

    def __init__(
        self,
        file: SourceFile,
        query: Query,
        candidate: Candidate,
        blocks: list[Block],
        match: Match,
    ) -> None:
        self.file, self.index, self._query, self.text = file, file.index, query, file.text
        self.candidate, self.blocks, self.match = candidate, blocks, match
        self.block = blocks[0]

    def mentions(self, stem: bytes) -> list[tuple[int, int]]:
        """Lists each line that has the term, and the term's role there."""
        return self.index.searcher.lines_with(stem, self.candidate.file)

    @property
    def raw_path(self) -> bytes:
        return self.index.raw_path(self.candidate.file)

    def _line(self, number: int) -> bytes:
        return backends.text.line(self.text, number)

    def shown(self, number: int) -> str:
        """Returns the line, or of a long one the part that bears on the query."""
        line = self._line(number).strip()
        return excerpt(line, self._excerpt_start(line) if len(line) > MAX_SHOWN_CHARACTERS else 0)

    def column(self, number: int) -> int:
        """Counts bytes from 1 to the matched phrase, or else to the end of the line's indent."""
        line = self._line(number)
        at = kernels.get().scan(line, self.match.text, 0) if self.match.text else -1
        return 1 + (at if at >= 0 else len(line) - len(line.lstrip()))

    def _excerpt_start(self, line: bytes) -> int:
        """Finds where to start showing a long line: just before the phrase or the main term."""
        query, scan = self._query, kernels.get().scan
        weighed = sorted(zip(query.request.weights, query.terms, strict=True), key=lambda p: -p[0])
        words = (text for _, term in weighed for text in (term.word.encode(), term.stem))
        for wanted in filter(None, (self.match.text, *words)):
            if (at := scan(line, wanted, 0)) >= 0:
                head = line[: at + len(wanted)].decode(errors="ignore")
                is_in_view = len(head) <= MAX_SHOWN_CHARACTERS
                return 0 if is_in_view else max(at - _BYTES_BEFORE_A_MATCH, 0)
        return 0

    def _typed_line(self) -> int:
        """Returns the line of "app.py:12" or "app.py#L12" if the file has it, else 1."""
        given = self._query.arguments
        after = given.text.partition(given.paths[0])[2] if given.paths else ""
        place = after.removeprefix("#L").removeprefix(":")
        digits = place[: len(place) - len(place.lstrip("0123456789"))][:9]
        number = int(digits) if digits and place != after else 1
        return number if 1 <= number <= self.text.count(b"\n", 0, -1) + 1 else 1

    def _matched_lines(self) -> list[int]:
        """Lists the lines with the phrase: whole literals first, and comments last."""
        scan, text, run = kernels.get().scan, self.text, self.match.text
        stems = stems_of(run.decode(errors="ignore"))
        roles = dict(self.mentions(stems[0][-1])) if stems else {}
        merits, line, counted, offset = dict[int, int](), 1, 0, self.match.offset
        while offset >= 0 and len(merits) < _MAX_LINES_WEIGHED:
            line, counted, end = (
                line + backends.text.count_breaks(text, counted, offset),
                offset,
                offset + len(run),
            )
            before, after = text[max(offset - 3, 0) : offset].rstrip(b"-")[-1:], text[end : end + 1]
            merit = 4 * (roles.get(line) != f.COMMENT) + 2 * text.startswith(run, offset)
            merit += (
                (before in _QUOTES) + (after in _QUOTES) - 3 * (before.isalnum() or after.isalnum())
            )
            merits[line] = max(merits.get(line, merit), merit)
            offset = scan(text, run, end)
        return sorted(merits, key=lambda line: -merits[line])[:MAX_LINES_PER_FILE]

    def _is_in_a_string(self) -> bool:
        stems = stems_of(self.match.text.decode(errors="ignore"))
        line = self.file.line_at(self.match.offset)
        return bool(stems) and (line, f.STRING) in self.mentions(stems[-1][-1])

    def _symbol_lines(self, roles: tuple[int, ...]) -> list[int]:
        """Lists the symbol's lines by `roles`, preferring those that spell it as asked."""
        mentions = self.mentions(self._query.symbol_stem)
        lines = [line for wanted in roles for line, role in mentions if role == wanted]
        del lines[_MAX_LINES_WEIGHED:]
        name = last_name(self._query.symbol).encode("utf-8", "replace")
        exact = [number for number in lines if _spells(self._line(number), name)]
        return (exact or lines)[:MAX_LINES_PER_FILE]

    def _definition(self) -> int | None:
        """Finds the line of the symbol's most prominent definition here."""
        query, file = self._query, self.candidate.file
        mentions = self.mentions(query.symbol_stem)
        if not (named := {line for line, role in mentions if role in (f.NAME, f.MINOR)}):
            return None
        wants_type = not _TYPE_WORDS.isdisjoint(query.arguments.text.lower().split())
        merits = {
            line: (
                wants_type and kind == f.TYPE,
                name in query.request.names,
                kind <= f.TYPE,
                -indent,
                -line,
            )
            for line, name, kind, indent, *_ in self.index.definitions(file)
            if line in named
        }
        return max(merits, key=merits.__getitem__, default=None)

    def lines(self, source: str) -> list[int]:
        """Lists the lines of a typed path, text or name, best first; none for a description.

        `source` says how the file was found.
        """
        block, match, given = self.block, self.match, self._query.arguments
        is_by_name = source in BY_PATH
        if is_by_name and not (asks_within_a_file(given) or (source == READ and given.symbols)):
            return [self._typed_line()]
        is_long = match.words >= PASTED_WORDS or (match.words == 3 and match.covered > _MOSTLY)
        # A description may share a few words with any comment.
        is_pasted = is_long and (match.share > _MOSTLY or self._is_in_a_string())
        if source == MATCH or is_pasted or (given.quotes and match.share > 0.5):
            return self._matched_lines()
        if not asks_for_a_name(self._query):
            return []
        symbol = self._query.symbol
        is_qualified = last_name(symbol) != symbol and block.feature("asked_for")
        line = block.start if is_qualified else self._definition()
        return [line] if line else self._symbol_lines((f.STRING, f.CALL, f.CODE))[:1]


def asks_for_a_name(query: Query) -> bool:
    """Says whether the question is about a symbol that it names, and does not describe."""
    symbol, given = query.symbol, query.arguments
    return bool(symbol) and (
        DEFINITION in given.cues or symbol in given.symbols or symbol.isupper()
    )


def _spells(line: bytes, name: bytes) -> bool:
    """Says whether `name` stands in the line as a whole identifier."""
    at = -1
    while (at := line.find(name, at + 1)) >= 0:
        around = line[max(at - 1, 0) : at] + line[at + len(name) : at + len(name) + 1]
        if not any(byte == 95 or chr(byte).isalnum() for byte in around):
            return True
    return False


def read_files(
    sources: Sources,
    phrase: Phrase,
    query: Query,
    candidates: Sequence[Candidate],
    network: Network,
) -> list[Reading]:
    """Leaves out a file that has gone, or can no longer be shown, since the index was checked."""
    index, readings = phrase.index, []
    blocks = index.searcher.blocks(query.request, [candidate.file for candidate in candidates])
    for candidate, (places, rows) in zip(candidates, blocks, strict=True):
        text, match = phrase.read(candidate.file)
        if text is not None:
            best = _best_blocks(places, rows, network) if places else [Block()]
            file = sources.file(index, candidate.file)
            file.text = text
            readings.append(Reading(file, query, candidate, best, match))
    return readings
