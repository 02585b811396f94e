"""Collects the sections that a brief might show, and weighs their passages by relevance."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import exp, inf
from time import monotonic

from qc.briefs.code.files import FileRanking, unranked
from qc.briefs.code.signals import Reading
from qc.briefs.code.sources import source_of
from qc.briefs.code.terms import Terms
from qc.index.view import Index

MOST_FILES, MOST_FOLLOWED_FILES, MOST_SECTIONS = 8, 6, 48
_FEWEST_FILES = 2
_LEAST_FILE_SHARE, _READS = 0.01, 0.2
_GLIMPSE_CHARACTERS = 300
# The rest of the room goes to headings, signatures and what later moves reveal.
_SHARE_FOR_PASSAGES = 0.6
# A larger file is parsed only if the prompt asks for it outright.
_MAX_FILE_BYTES = 300_000


class Candidate:
    """Holds a section that might be shown, with the weight of each of its passages.

    `operator` names the move that would show it, and `origin` the symbol that led to it. A passage
    that the prompt asks for outright has a `bonus`, which each of its characters shares alike.
    """

    def __init__(self, reading: Reading, section: int) -> None:
        self.reading, self.section, self.source = reading, section, reading.source
        self.symbol, self.passages = reading.source.sections[section]
        scores = zip(reading.passage_scores(section), self.passages, strict=True)
        self.odds = [exp(score) * passage.size for score, passage in scores]
        self.weights = [0.0] * len(self.passages)
        self.bonus = [0.0] * len(self.passages)
        self.operator, self.origin = "open", ""
        self._shares: dict[int, dict[int, float]] = {}

    def shares(self, passage: int) -> dict[int, float]:
        """Gives each line's share of a passage's weight."""
        if passage not in self._shares:
            start, end, _ = self.passages[passage]
            head, sizes = self.symbol.line if self.symbol else 0, self.source.sizes
            worths = {n: self.reading.emphasis(n, head) * sizes[n] for n in range(start, end + 1)}
            total = sum(worths.values())
            self._shares[passage] = {line: worth / total for line, worth in worths.items()}
        return self._shares[passage]

    def add(self, weight: float) -> None:
        """Shares more weight among the passages, by how each bears on the prompt."""
        unit = weight / sum(self.odds)
        self.weights = [
            own + unit * odds for own, odds in zip(self.weights, self.odds, strict=True)
        ]

    def best(self, characters: int) -> Iterator[int]:
        """Yields the passages that bear most on the prompt, until they hold this much."""
        for at in sorted(range(len(self.odds)), key=lambda at: -self.odds[at]):
            if characters > 0:
                characters -= self.passages[at].size
                yield at

    def ask_for(self, passages: Iterable[int], weight: float) -> None:
        """Shares a bonus among some passages, by their sizes."""
        sizes = {at: self.passages[at].size for at in passages}
        for at, size in sizes.items():
            self.bonus[at] = max(self.bonus[at], weight * size / sum(sizes.values()))


class Candidates:
    """Holds one prompt's candidates. Those that match its words weigh 1 in all.

    A file that may not be shown is never read. Past the `deadline`, as on a busy machine, further
    files are read only if the prompt asks for them outright.
    """

    def __init__(self, index: Index, ranking: FileRanking, deadline: float = inf) -> None:
        self._deadline = deadline
        self.index, self.request = index, ranking.request
        self.terms = Terms(ranking.query, self.request.context)
        self._ranked = {found.file: found for found in ranking.ranked}
        self.readings: dict[int, Reading] = {}
        self.all: dict[tuple[int, int], Candidate] = {}
        for found in ranking.to_show[:MOST_FILES]:
            if len(self.readings) >= _FEWEST_FILES and monotonic() > deadline:
                break
            if found.share >= _LEAST_FILE_SHARE * ranking.ranked[0].share:
                self.read(found.file, _MAX_FILE_BYTES)
        self._opening_files = len(self.readings)
        self._open()
        if not ranking.asks:
            self._expect_reads()

    def read(self, file: int, most_bytes: int | None = None) -> Reading | None:
        if file not in self.readings:
            path = self.index.path(file)
            text = self.index.text(file) if self.request.allowed(path) else None
            if not text or (most_bytes and len(text) > most_bytes):
                return None
            found = self._ranked.get(file) or unranked(self.index, file)
            self.readings[file] = Reading(self.index, self.terms, found, source_of(path, text))
        return self.readings[file]

    def follow_into(self, file: int) -> Reading | None:
        """Reads a file that a result points to, unless enough have been read for that reason."""
        is_full = len(self.readings) >= self._opening_files + MOST_FOLLOWED_FILES
        if (
            is_full
            or monotonic() > self._deadline
            or self.request.holds_whole(self.index.path(file))
        ):
            return self.readings.get(file)
        return self.read(file, _MAX_FILE_BYTES)

    def _open(self) -> None:
        """Starts with the best of the sections that have a term, or that the last turn named."""
        scored = []
        for file, reading in self.readings.items():
            defined = reading.source.defined
            echoed = (at for name in self.terms.last_names for at in defined.get(name, ()))
            chosen = {*reading.hits, *echoed} or range(len(reading.source.sections))[:MOST_SECTIONS]
            scored += [(-reading.section_score(section), file, section) for section in chosen]
        best = sorted(scored)[:MOST_SECTIONS]
        candidates = [self.candidate(self.readings[file], section) for _, file, section in best]
        odds = [
            exp(best[0][0] - it[0]) * sum(n.odds) for it, n in zip(best, candidates, strict=True)
        ]
        total = sum(odds)
        for candidate, own in zip(candidates, odds, strict=True):
            candidate.add(own / total)

    def _expect_reads(self) -> None:
        """Asks for the best passages of each likely file, since a task's words say little."""
        for reading in self.readings.values():
            if sections := reading.hits or range(len(reading.source.sections))[:MOST_SECTIONS]:
                # A section of a line or two would show nothing of how the file works.
                sizes = {at: reading.source.sections[at].size for at in sections}
                ample = [at for at in sections if sizes[at] >= _GLIMPSE_CHARACTERS]
                candidate = self.candidate(
                    reading, max(ample or sections, key=reading.section_score)
                )
                candidate.ask_for(
                    candidate.best(_GLIMPSE_CHARACTERS), _READS * reading.file.share**0.25
                )

    def candidate(self, reading: Reading, section: int) -> Candidate:
        """Gives a section's candidate. A new one weighs nothing."""
        key = reading.file.file, section
        return self.all.get(key) or self.all.setdefault(key, Candidate(reading, section))

    def cutoff_within(self, room: int) -> float:
        """Finds the cutoff at which the passages that reach it would just fill the room."""
        weighed = (
            zip(candidate.weights, candidate.passages, strict=True)
            for candidate in self.all.values()
        )
        densities = [(weight / it.size, it.size) for own in weighed for weight, it in own]
        left = room * _SHARE_FOR_PASSAGES
        for at, (cutoff, size) in enumerate(sorted(densities, reverse=True)):
            if (left := left - size) < 0 and at:
                return cutoff
        return 0.0
