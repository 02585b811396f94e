"""Turns byte offsets into lines and regions."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from qc.index.symbols.findings import Block, Span

# How much of a header's line is looked at on either side of it.
_NEAR_BYTES = 200


class Lines:
    """Maps offsets to lines, and finds the comments and decorators (headers) above a line."""

    def __init__(self, text: bytes, headers: Iterable[Span]) -> None:
        lengths = map((1).__add__, map(len, text.split(b"\n")))
        self._starts = [0, *accumulate(lengths)]
        # For the last line of a header, the first line of all the headers that lead up to it.
        self._headed_from: dict[int, int] = {}
        for start, end in sorted(headers):
            first, last = self.at(start), self.at(end - 1)
            before = text[max(self._starts[first - 1], start - _NEAR_BYTES) : start]
            after = text[end : min(self._starts[last], end + _NEAR_BYTES)].lstrip()
            if not (before.strip() or after[:1].isalpha() or text.startswith(b"#!/", start)):
                self._headed_from.setdefault(last, self._headed_from.get(first - 1, first))

    def at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def span(self, block: Block) -> tuple[int, int, int]:
        """Gives the line of the name, the first line with its header, and the last line."""
        start = self.at(block.start)
        line = max(self.at(block.at), start)
        return line, self._headed_from.get(start - 1, start), max(self.at(block.end - 1), line)


def regions(spans: Iterable[Span], holes: Iterable[Span] = ()) -> array[int]:
    """Flattens nested spans into alternating start and end offsets.

    An offset is inside if the innermost span around it is one of `spans`, and not one of `holes`.
    """
    nested = sorted(
        [(start, -end, True) for start, end in spans]
        + [(start, -end, False) for start, end in holes]
    )
    edges = array("I")
    stack: list[tuple[int, bool]] = []

    def turn(offset: int, inside: bool) -> None:
        if len(edges) % 2 != inside:
            edges.append(max(offset, edges[-1]) if edges else offset)

    for start, negated_end, inside in [*nested, (1 << 32, 0, False)]:
        while stack and stack[-1][0] <= start:
            end, _ = stack.pop()
            turn(end, bool(stack) and stack[-1][1])
        if negated_end:
            turn(start, inside)
            stack.append((-negated_end, inside))
    return edges
