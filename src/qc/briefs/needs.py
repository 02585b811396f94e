"""Keeps the passages in play, each weighed by how much of what the prompt asks it would cover."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import exp, log

from qc.briefs.files import RankedFile, unranked
from qc.briefs.occasion import Occasion
from qc.briefs.signals import FEATURES, LINKS, Reading, Wording
from qc.briefs.sources import source_of
from qc.index.view import Index
from qc.models.network import Network

MOST_FILES, MOST_FOLLOWED_FILES = 8, 6
_LEAST_FILE_SHARE = 0.01
_MOST_SECTIONS, _SECTIONS_OF_EACH_FILE = 40, 2
# A larger file is parsed only if the prompt asks for it outright.
_MAX_FILE_BYTES = 300_000


class Need:
    """Holds one section in play, with the weight of each of its passages.

    `operator` names the move that would show it, and `origin` the name that led to it. A passage
    that the prompt asks for outright has a `bonus`.
    """

    def __init__(self, reading: Reading, section: int) -> None:
        self.reading, self.section, self.source = reading, section, reading.source
        self.symbol, self.passages = reading.source.sections[section]
        self.rows = reading.rows(section)
        self.weights = [0.0] * len(self.passages)
        self.bonus = [0.0] * len(self.passages)
        self.operator, self.origin = "open", ""

    def link(self, name: str, strength: float, passages: Iterable[int] | None = None) -> None:
        """Raises one of the `LINKS` of these passages, or of all."""
        for passage in range(len(self.passages)) if passages is None else passages:
            at = passage * len(FEATURES) + LINKS.index(name)
            self.rows[at] = max(self.rows[at], strength)


class Needs:
    """Holds the needs of one prompt. Those that it starts with weigh 1 in all.

    A file that may not be shown is never read.
    """

    def __init__(
        self,
        index: Index,
        occasion: Occasion,
        wording: Wording,
        ranked: Sequence[RankedFile],
        scorer: Network,
    ) -> None:
        self.index, self.occasion, self.wording = index, occasion, wording
        self._scorer = scorer.over(FEATURES)
        self._ranked = {found.file: found for found in ranked}
        self.readings: dict[int, Reading] = {}
        self.all: dict[tuple[int, int], Need] = {}
        self._offset = 0.0
        best = [it for it in ranked if it.share >= _LEAST_FILE_SHARE * ranked[0].share]
        for found in best:
            if len(self.readings) < MOST_FILES and not occasion.holds_whole(found.path):
                self.read(found.file, _MAX_FILE_BYTES)
        self._opening_files = len(self.readings)
        self._open()

    def read(self, file: int, most_bytes: int | None = None) -> Reading | None:
        if file not in self.readings:
            path = self.index.path(file)
            text = self.index.text(file) if self.occasion.allowed(path) else None
            if not text or (most_bytes and len(text) > most_bytes):
                return None
            found = self._ranked.get(file) or unranked(self.index, file, self._ranked.values())
            self.readings[file] = Reading(self.index, self.wording, found, source_of(path, text))
        return self.readings[file]

    def follow_into(self, file: int) -> Reading | None:
        """Reads a file that a result points to, unless enough have been read for that reason."""
        is_full = len(self.readings) >= self._opening_files + MOST_FOLLOWED_FILES
        if is_full or self.occasion.holds_whole(self.index.path(file)):
            return self.readings.get(file)
        return self.read(file, _MAX_FILE_BYTES)

    def _open(self) -> None:
        promising: list[tuple[float, int, int]] = []
        for file, reading in self.readings.items():
            sections = reading.source.sections
            echoed = self.wording.last_names.intersection(reading.source.defined)
            chosen = {*reading.hits, *(at for n in echoed for at in reading.source.defined[n])}
            if not chosen:
                largest = sorted(range(len(sections)), key=lambda at: -len(sections[at].passages))
                chosen = set(largest[:_SECTIONS_OF_EACH_FILE])
            own = sorted((-reading.promise(section), file, section) for section in chosen)
            promising += [(-1e9, *entry[1:]) for entry in own[:_SECTIONS_OF_EACH_FILE]]
            promising += own[_SECTIONS_OF_EACH_FILE:]
        for _, file, section in sorted(promising)[:_MOST_SECTIONS]:
            self.all[file, section] = Need(self.readings[file], section)
        scores = [self._scorer.score(need.rows) for need in self.all.values()]
        if flat := [score for own in scores for score in own]:
            top = max(flat)
            self._offset = top + log(sum(exp(score - top) for score in flat))
        for need, own in zip(self.all.values(), scores, strict=True):
            need.weights = [exp(score - self._offset) for score in own]

    def need(self, reading: Reading, section: int) -> Need:
        """Gives a section's need, which weighs nothing until it is weighed."""
        key = reading.file.file, section
        return self.all.get(key) or self.all.setdefault(key, Need(reading, section))

    def weigh(self, need: Need) -> None:
        """Weighs a need again, after its links or its bonus have changed."""
        scores = zip(self._scorer.score(need.rows), need.bonus, strict=True)
        need.weights = [exp(min(score - self._offset, 0)) + bonus for score, bonus in scores]
