"""Turns places into hits, each with the heading or the symbol that it lies under."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from qc.answers.findings import Inquiry
from qc.answers.mentions.phrase import composed
from qc.answers.mentions.search import Holder, Place
from qc.answers.mentions.sections import Sections, lines_between
from qc.answers.records import MAX_LINES_PER_FILE, Hit
from qc.answers.relations.excerpts import MAX_SHOWN_CHARACTERS, excerpt

_BYTES_BEFORE = 60
_LONGEST_HEADING = 80


def _offset(line: bytes, before: str) -> int:
    """Counts the bytes of a line that give `before` once they are composed."""
    if line.startswith(raw := before.encode()):
        return len(raw)
    text = line.decode(errors="replace")
    sizes = range(len(text) + 1)
    at = bisect_right(sizes, len(before), key=lambda size: len(composed(text[:size].encode())))
    return len(text[: sizes[at - 1]].encode())


def _shown(line: bytes, offset: int, place: Place) -> str:
    if len(place.before.lstrip()) + len(place.text) > MAX_SHOWN_CHARACTERS:
        return excerpt(line.rstrip(), max(offset - _BYTES_BEFORE, 1))
    return excerpt(line.strip(), 0)


def _hits(holder: Holder, chance: float, inquiry: Inquiry) -> Iterator[Hit]:
    file, starts = holder.file, holder.starts
    text, is_prose = file.text, file.is_prose
    around = Sections(file, starts).around if is_prose else file.is_code and file.outline.enclosing
    for place in holder.places[: inquiry.limit and MAX_LINES_PER_FILE]:
        number = place.line
        line = lines_between(text, starts, number, number)
        offset, symbol = _offset(line, place.before), around(number) if around else None
        first, last = (symbol.start, symbol.end) if symbol else (number, number)
        source = lines_between(text, starts, first, last) if inquiry.code else None
        code = None if source is None else source.decode(errors="replace")
        shown = file.path, number, _shown(line, offset, place), chance
        if symbol is None:
            yield Hit(*shown, column=offset + 1, code=code)
            continue
        is_shown = symbol.line == number or len(symbol.name) > _LONGEST_HEADING
        note = None if is_shown else f"{'under' if is_prose else 'in'} {symbol.name}"
        yield Hit(*shown, symbol.name, symbol.kind, first, last, offset + 1, code, True, note)


def hits_of(holders: Sequence[Holder], confidence: float, inquiry: Inquiry) -> tuple[Hit, ...]:
    """Gives the first file the chance `confidence`, and the others less, by their weights."""
    hits, chance = list[Hit](), confidence
    for holder in holders[: inquiry.limit]:
        chance = min(chance, confidence * holder.weight / holders[0].weight)
        hits += _hits(holder, chance, inquiry)
    return tuple(hits)
