"""Searches several segments as one index. Files are numbered consecutively across them."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise
from operator import or_

from qc._ext.python.index.evidence import File, Posting, Study, cover
from qc.base.errors import DamagedCacheError
from qc.base.formats import segment as f
from qc.base.formats.request import Request


def _damaged() -> DamagedCacheError:
    return DamagedCacheError("the index is damaged")


def _varint(data: Iterator[int]) -> int:
    value = 0
    for shift, byte in zip(range(0, 35, 7), data, strict=False):
        value |= (byte & 127) << shift
        if byte < 128:
            return value
    raise _damaged()


def _within_slips(one: bytes, other: bytes, edits: int) -> bool:
    """Tells whether two terms are within an edit distance.

    An edit adds, drops or changes a byte, or swaps two neighbours.
    """
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    if not one or not other:
        return len(one + other) <= edits
    steps = [(1, 1), (1, 0), (0, 1)] + [(2, 2)] * (one[:2] == other[1::-1])
    return edits > 0 and any(_within_slips(one[a:], other[b:], edits - 1) for a, b in steps)


def _strength(posting: Posting, relative_length: float, in_focus: bool) -> float:
    strength = posting.lines / (posting.lines + 0.6 + 0.6 * relative_length)
    if posting.bits & f.IN_FILE_NAME:
        strength += 1.0
    elif posting.bits & (f.IN_PARENT | f.IN_FOLDER | f.IS_EXTENSION):
        strength += 0.5
    if posting.bits & (1 << f.NAME_PART | 1 << f.NAME):
        strength += 0.4
    if in_focus and posting.bits & 1 << f.NAME:
        strength += 1.5
    return strength


class _Segment:
    def __init__(self, data: memoryview, first_file: int) -> None:
        files, self.terms, definitions, paths, self.text, self.postings = f.split_segment(data)
        self.first_file = first_file
        self.numbers = range(len(self.terms) // f.TERM.size - 1)
        self.files = []
        for (path, first, lines, _, *facts), (path_end, last, *_) in pairwise(
            f.FILE.iter_unpack(files)
        ):
            if not lines or facts[0] >= len(f.FILE_KINDS):
                raise _damaged()
            own = definitions[first * f.DEFINITION.size : last * f.DEFINITION.size]
            self.files.append(File(bytes(paths[path:path_end]), own, lines, *facts[:3]))

    def span(self, number: int, column: int) -> slice:
        return slice(
            *(f.TERM.unpack_from(self.terms, n * f.TERM.size)[column] for n in (number, number + 1))
        )

    def term(self, number: int) -> bytes:
        return bytes(self.text[self.span(number, 0)])

    def position(self, term: bytes) -> int:
        return bisect_left(self.numbers, term, key=self.term)

    def postings_of(self, term: bytes) -> Iterator[tuple[int, Posting]]:
        number, file = self.position(term), -1
        if number not in self.numbers or self.term(number) != term:
            return
        data = iter(bytes(self.postings[self.span(number, 1)]))
        while data.__length_hint__():  # type: ignore[attr-defined]
            step, bits, lines, size = (_varint(data) for _ in range(4))
            entries = bytes(byte for _, byte in zip(range(size), data, strict=False))
            if not step or (file := file + step) >= len(self.files) or len(entries) < size:
                raise _damaged()
            yield self.first_file + file, Posting(bits, lines, entries)


class Searcher:
    """Searches several segments as one. `dead` lists the files that are gone or superseded."""

    def __init__(self, segments: Sequence[memoryview], dead: Sequence[int]) -> None:
        self._segments: list[_Segment] = []
        self._files: list[File] = []
        for data in segments:
            self._segments.append(_Segment(data, len(self._files)))
            self._files += self._segments[-1].files
        if len(segments) > f.MAX_SEGMENTS or any(file >= len(self._files) for file in dead):
            raise _damaged()
        self._dead = frozenset(dead)
        sizes = [file.lines for n, file in enumerate(self._files) if n not in self._dead]
        self._mean_lines = sum(sizes) / len(sizes) if sizes else 1.0

    def _postings(self, term: bytes) -> dict[int, Posting]:
        found = (pair for segment in self._segments for pair in segment.postings_of(term))
        return {file: posting for file, posting in found if file not in self._dead}

    def _mentions(self, posting: Posting, file: int) -> list[tuple[int, int]]:
        found, line, data = [], 0, iter(posting.entries)
        while data.__length_hint__():  # type: ignore[attr-defined]
            step, role = divmod(_varint(data), 1 << f.ROLE_BITS)
            if not step or (line := line + step) > self._files[file].lines:
                raise _damaged()
            found.append((line, role))
        return found

    def frequency(self, term: bytes) -> tuple[int, int, int, int]:
        """Counts the files, source files and lines that have the term.

        It also gives the roles and path positions that the term has in source files, as bits.
        """
        postings, bits = self._postings(term), 0
        sources = [posting for file, posting in postings.items() if self._files[file].kind <= 1]
        for posting in sources:
            bits |= posting.bits
        return len(postings), len(sources), sum(p.lines for p in postings.values()), bits

    def files_with(self, term: bytes, bits: int) -> list[int]:
        """Lists the files in which the term has one of these roles or path positions."""
        return [file for file, posting in self._postings(term).items() if posting.bits & bits]

    def lines_with(self, term: bytes, file: int) -> list[tuple[int, int]]:
        """Lists each line of the file that has the term, and the term's highest role there."""
        posting = self._postings(term).get(file)
        return self._mentions(posting, file) if posting else []

    def passages(
        self, words: dict[bytes, int], least: int, reach: int, weights: Sequence[float]
    ) -> list[tuple[int, bytes]]:
        """Lists the files in which `least` words stand close together, best first.

        `words` gives each term a bit for each word that it stands for. A passage starts on a line
        with a term, and takes in `reach` more lines. A file comes with its passages' starts, each
        a native u32 of the line << 3 | the lowest role of its terms.

        A start weighs `weights[8 * kind of file + role]`, or half if it needs the next lines.
        A file scores by its best start and by how many it has. Ties go to the earlier path.
        """
        marked: defaultdict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
        for term, bits in words.items():
            for file, posting in self._postings(term).items():
                for line, role in self._mentions(posting, file):
                    held, lowest = marked[file].get(line, (0, role))
                    marked[file][line] = held | bits, min(role, lowest)
        ranked = []
        for file, lines in marked.items():
            starts, best, record = array("I"), 0.0, self._files[file]
            for line, (own, role) in sorted(lines.items()):
                near = (lines[it][0] for it in range(line, line + reach + 1) if it in lines)
                if reduce(or_, near).bit_count() >= least:
                    starts.append(line << f.ROLE_BITS | role)
                    share = 1 if own.bit_count() >= least else 0.5
                    best = max(best, weights[8 * record.kind + role] * share)
            if starts:
                ranked.append((-best * (2 - 1 / len(starts)), record.path, file, starts.tobytes()))
        return [(file, starts) for _, _, file, starts in sorted(ranked)]

    def similar_terms(self, term: bytes, edits: int) -> list[bytes]:
        """Lists the terms that start as `term` does and are within `edits` edits, up to 2."""
        found = set()
        for segment in self._segments if term else ():
            for other in map(segment.term, segment.numbers[segment.position(term[:1]) :]):
                if other[:1] != term[:1]:
                    break
                if abs(len(other) - len(term)) <= edits and _within_slips(
                    term, other, min(edits, 2)
                ):
                    found.add(other)
        return sorted(found)

    def shortlist(
        self,
        request: Request,
        priors: Sequence[float],
        keep: int,
        required: int,
        required_bits: int,
        scope: bytes,
    ) -> tuple[list[tuple[int, float]], int]:
        """Picks the best files by a coarse score, and counts all that match.

        Ties go to the earlier path.

        `priors` scale the score by kind of file. Each of the terms `required` must have one of
        `required_bits` in the file. `scope`, if any, is whole folders of the path, at any depth.
        """
        scores: defaultdict[int, float] = defaultdict(float)
        met: defaultdict[int, int] = defaultdict(int)
        for term, credit, loose in request.probes:
            weight = cover(request, credit) * (0.3 if loose else 1.0)
            for file, posting in self._postings(term).items():
                length = self._files[file].lines / self._mean_lines
                scores[file] += weight * _strength(posting, length, bool(credit & request.focus))
                if not loose and posting.bits & required_bits:
                    met[file] |= credit
        ranked = [
            (file, score * priors[self._files[file].kind])
            for file, score in scores.items()
            if score > 0
            and not required & ~met[file]
            and (not scope or b"/" + scope + b"/" in b"/" + self._files[file].path)
        ]
        ranked.sort(key=lambda pair: (-pair[1], self._files[pair[0]].path))
        return ranked[: max(keep, 1)], len(ranked)

    def _studies(self, request: Request, files: Sequence[int]) -> Iterator[Study]:
        lists = [self._postings(term) for term, _, _ in request.probes]
        for file in files:
            postings = [found.get(file, Posting(0, 0, b"")) for found in lists]
            mentions = [self._mentions(posting, file) for posting in postings]
            yield Study(request, self._files[file], postings, mentions)

    def describe(self, request: Request, files: Sequence[int], spare: int) -> bytearray:
        """Gives each of these distinct files' `FILE_FEATURES` and `spare` zeros, as float32."""
        rows = array("f")
        for study in self._studies(request, files):
            rows.extend([*study.features(self._mean_lines), *[0.0] * spare])
        return bytearray(rows)

    def blocks(
        self, request: Request, files: Sequence[int]
    ) -> list[tuple[list[tuple[int, int]], bytes]]:
        """Lists each file's blocks that have a term: first and best lines, and `BLOCK_FEATURES`."""
        found = []
        for study in self._studies(request, files):
            blocks = list(study.blocks())
            rows = array("f", [value for block in blocks for value in block.features])
            found.append(([(block.start, block.best_line) for block in blocks], rows.tobytes()))
        return found
