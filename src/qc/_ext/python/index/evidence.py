"""Computes the features by which files, and blocks within them, are ranked for a query.

A block runs from the comment above one definition or heading to that above the next. A set of the
query's terms is a bit mask. Most features are the summed weight of the terms found in one place,
such as the path, a definition's name or a comment.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from math import log, sqrt
from operator import add, or_
from typing import NamedTuple

from qc.base.formats import segment as f
from qc.base.formats.request import Request

_HEAD_LINES = 15
_WINDOW_LINES = 8
_CONTENT, _PATH = 255, ~255
_DEFINED = 1 << f.NAME_PART | 1 << f.NAME


class File(NamedTuple):
    path: bytes
    definitions: memoryview
    lines: int
    kind: int
    name_parts: int
    depth: int


class Posting(NamedTuple):
    bits: int
    lines: int
    entries: bytes


class Definition(NamedTuple):
    line: int
    name: int
    kind: int
    indent: int
    parts: int
    lead: int


class Block(NamedTuple):
    start: int
    best_line: int
    features: list[float]


@dataclass
class Line:
    """Holds the query terms on one line, as masks. `named` are those in a name that it defines."""

    number: int = 0
    exact: int = 0
    loose: int = 0
    named: int = 0
    loosely_named: int = 0
    named_parts: int = 0
    comment: int = 0
    string: int = 0


def _members(terms: int) -> Iterator[int]:
    return (term for term in range(terms.bit_length()) if terms >> term & 1)


def _total(values: Iterable[float]) -> float:
    """Adds plainly and in order, as C does: `sum` compensates for rounding."""
    return reduce(add, values, 0.0)


def _union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def _share(part: float, whole: float) -> float:
    return part / whole if part < whole else float(part > 0)


def cover(request: Request, terms: int) -> float:
    """Returns the weight of a set of the query's terms."""
    return _total(request.weights[term] for term in _members(terms))


class Study:
    """Computes one file's features from the postings that the query's terms have in it."""

    def __init__(
        self,
        request: Request,
        file: File,
        postings: list[Posting],
        mentions: list[list[tuple[int, int]]],
    ) -> None:
        self.request, self.file = request, file
        self.probed = list(zip(request.probes, postings, strict=True))
        self.definitions = [Definition(*d) for d in f.DEFINITION.iter_unpack(file.definitions)]
        self.focus_uses = 0
        lines: dict[int, Line] = {}
        for (_, credit, loose), found in zip(request.probes, mentions, strict=True):
            exact = 0 if loose else credit
            for number, role in found:
                if role == f.IMPORT:
                    continue
                line = lines.setdefault(number, Line(number))
                line.exact |= exact
                line.loose |= credit
                line.comment |= exact if role == f.COMMENT else 0
                line.string |= exact if role == f.STRING else 0
                if role >= f.NAME_PART:
                    line.named |= exact
                    line.loosely_named |= credit
                    line.named_parts += 1
                self.focus_uses += f.CODE <= role <= f.CALL and bool(exact & request.focus)
        self.lines = [lines[number] for number in sorted(lines)]
        self.term_lines = Counter(term for line in self.lines for term in _members(line.exact))

    def cover(self, terms: int) -> float:
        return cover(self.request, terms)

    def terms_with(self, bits: int, loose_too: bool = False) -> int:
        return _union(
            credit
            for (_, credit, loose), posting in self.probed
            if posting.bits & bits and (loose_too or not loose)
        )

    def blocks(self) -> Iterator[Block]:
        heads = [d for d in self.definitions if d.kind <= f.HEADING]
        ends = [*(max(d.line - d.lead, 1) for d in heads), self.file.lines + 1]
        start, at, outer_name = 1, 0, 0
        for head, end in zip([None, *heads], ends, strict=True):
            first = at
            while at < len(self.lines) and self.lines[at].number < end:
                at += 1
            lines = self.lines[first:at]
            title = next((line for line in lines if head and line.number == head.line), Line())
            outermost = not head or not head.indent
            if lines:
                around = self.terms_with(_PATH, True) | (0 if outermost else outer_name)
                yield self._block(lines, head, title, max(end - start, 1), around)
            start, outer_name = end, title.loosely_named if outermost else outer_name

    def _block(
        self, lines: list[Line], head: Definition | None, title: Line, size: int, around: int
    ) -> Block:
        """Computes the features of a block.

        `around` has the terms in the path and in the outermost definition that holds it.
        """
        cover, weights = self.cover, self.request.weights
        exact, loose = _union(line.exact for line in lines), _union(line.loose for line in lines)
        on = {line.number: line.exact for line in lines}
        worth = {line.number: 0.6 * cover(line.exact) + 0.4 * cover(line.loose) for line in lines}
        counts = {t: sum(line.exact >> t & 1 for line in lines) for t in _members(exact)}
        name_share = _share(title.named_parts, head.parts if head else 0)
        features = [
            cover(exact),
            cover(loose),
            cover(loose | around),
            _total(weights[t] * count / (count + 0.5 + size / 60) for t, count in counts.items()),
            cover(title.named),
            cover(title.loosely_named),
            cover(title.loosely_named) * name_share,
            cover(title.loosely_named | around) if title.loosely_named else 0,
            max(worth.values()),
            max(cover(terms | on.get(number - 1, 0)) for number, terms in on.items()),
            cover(_union(line.comment for line in lines)),
            cover(_union(line.string for line in lines)),
            name_share,
            bool(head and head.name in self.request.names),
            log(size),
            *(bool(head and head.kind == kind) for kind in (f.FUNCTION, f.TYPE, f.VARIABLE)),
            bool(head and head.indent),
            _total(weights[t] * sqrt(count / self.term_lines[t]) for t, count in counts.items()),
            _total(weights[t] / sqrt(sqrt(self.term_lines[t])) for t in _members(title.named)),
        ]
        return Block(
            head.line if head else lines[0].number, max(worth, key=worth.__getitem__), features
        )

    def _places(self) -> Iterator[float]:
        code = _CONTENT & ~(1 << f.IMPORT | 1 << f.COMMENT)
        roles = (1 << f.COMMENT, 1 << f.STRING, 1 << f.IMPORT, _DEFINED)
        places = (_PATH, f.IN_FILE_NAME, f.IS_FILE_NAME, f.IN_PARENT)
        for bits in (_CONTENT, _CONTENT | _PATH, code, *roles, *places):
            yield self.cover(self.terms_with(bits))
        for bits in (_CONTENT | _PATH, _DEFINED, _PATH, f.IN_FILE_NAME):
            yield self.cover(self.terms_with(bits, True))
        focus = self.request.focus
        for bits in (_CONTENT, 1 << f.NAME, 1 << f.MINOR, 1 << f.CALL):
            yield _share(self.cover(self.terms_with(bits) & focus), self.cover(focus))
        matched_parts = sum(bool(posting.bits & f.IN_FILE_NAME) for _, posting in self.probed)
        yield _share(matched_parts, self.file.name_parts)
        name = self.file.path.rpartition(b"/")[2]
        yield self.cover(_union(c for t, c, _ in self.request.probes if len(t) >= 4 and t in name))
        present = (c for (_, c, loose), posting in self.probed if posting.bits and not loose)
        yield self.cover(_union(credit for credit in present if credit.bit_count() > 1))

    def _counts(self, relative_length: float) -> Iterator[float]:
        counts = [0.0] * len(self.request.weights)
        for (_, credit, loose), posting in self.probed:
            for term in _members(credit):
                counts[term] += posting.lines * (0.3 if loose else 1.0)
        weights, totals = self.request.weights, self.request.totals
        terms = [
            (weights[t], counts[t], totals[t]) for t in _members(self.terms_with(_CONTENT, True))
        ]
        yield _total(w * count / (count + 0.3 + 0.9 * relative_length) for w, count, _ in terms)
        yield _total(w * count / (count + 8) for w, count, _ in terms)
        yield _total(w * count / (count + 1 + self.file.lines / 25) for w, count, _ in terms)
        yield _total(w * sqrt(_share(count, total)) for w, count, total in terms)

    def _closeness(self) -> Iterator[float]:
        on = {line.number: line.exact for line in self.lines}
        windows = (_union(on.get(n - back, 0) for back in range(_WINDOW_LINES)) for n in on)
        yield max(map(self.cover, windows), default=0)
        yield max((self.cover(line.string) for line in self.lines), default=0)
        yield self.cover(_union(terms for n, terms in on.items() if n <= _HEAD_LINES))
        pairs = _union(terms & terms >> 1 for terms in on.values())
        yield self.cover(pairs | pairs << 1)
        yield log(1 + self.focus_uses)

    def _symbol(self) -> tuple[float, float]:
        """Measures how prominent, and how long, the definition of a name that was asked for is."""
        rank = size = 0.0
        for number, d in enumerate(self.definitions):
            if d.name in self.request.names:
                later = (e.line for e in self.definitions[number + 1 :] if e.indent <= d.indent)
                major = 0.75 if d.indent else 1
                rank = max(rank, 0.25 if d.kind > f.HEADING else 0.5 if d.kind > f.TYPE else major)
                size = max(size, log(1 + max(next(later, self.file.lines + 1) - d.line, 0)))
        return rank, size

    def features(self, mean_lines: float) -> list[float]:
        """Computes the features of the file, in the order of `FILE_FEATURES`."""
        blocks, file = list(self.blocks()), self.file
        return [
            *self._places(),
            *self._counts(file.lines / mean_lines),
            *self._closeness(),
            *(max((block.features[n] for block in blocks), default=0) for n in range(10)),
            *self._symbol(),
            log(file.lines),
            log(1 + len(self.definitions)),
            file.depth,
            file.name_parts,
            *(file.kind == kind for kind in range(len(f.FILE_KINDS))),
        ]
