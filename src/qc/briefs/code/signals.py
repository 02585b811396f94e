"""Measures how each section, passage and line of a file bears on a prompt."""

from __future__ import annotations

from collections.abc import Mapping
from math import log, sqrt

from qc.answers.leads.ranking import RankedFile
from qc.answers.lookups.model import LookupModel
from qc.base.formats import segment as f
from qc.briefs.code.sources import COMMENT, CONDITION, ORDINARY, ROUTINE, SIGNATURE, Source
from qc.briefs.code.terms import Covers, Terms
from qc.index.view import Index

# What each signal adds to the log of a character's worth. A cover is the weight of the prompt's
# terms that are present, and `local` discounts the terms that are all over the file.
WEIGHTS = {
    "file.log_share": 0.5, "file.is_test": -2.0, "file.is_doc": -0.5,
    "section.block": 0.4, "section.cover": 1.0, "section.has_symbol": 1.0,
    "section.log_lines": -0.4,
    "name.cover": 1.0, "name.share": 1.5, "name.is_asked": 1.0, "name.in_last_turn": 1.5,
    "local": 2.5, "beside": 0.5, "is_head": 0.2, "is_import": -2.0,
}  # fmt: skip
# What each kind of line is worth, and how many times more for holding all of the prompt's terms.
WORTHS = {SIGNATURE: 2.5, CONDITION: 2.0, ORDINARY: 1.0, COMMENT: 0.35, ROUTINE: 0.2}
_HIT_WORTH = 6.0
_LEAST_SHARE, _WORST_BLOCK = 1e-3, -8.0


def _score(signals: Mapping[str, float]) -> float:
    return sum(WEIGHTS[name] * value for name, value in signals.items())


class Reading:
    """Holds one file with the prompt's terms in it. `hits` has them by section and passage."""

    def __init__(self, index: Index, terms: Terms, file: RankedFile, source: Source) -> None:
        self.file, self.source, self._terms = file, source, terms
        self._lines: dict[int, int] = {}
        counts = [0] * len(terms.weights)
        for stem, credit in terms.probes:
            mentions = index.searcher.lines_with(stem, file.file)
            counts[credit.bit_length() - 1] += len(mentions)
            for line, role in mentions:
                if role != f.IMPORT:
                    self._lines[line] = self._lines.get(line, 0) | credit
        size = len(source.lines) + 1
        rarities = (log(1 + size / (count + 1)) ** 2 for count in counts)
        self._local = Covers([w * r for w, r in zip(terms.weights, rarities, strict=True)])
        self.hits = self._gather()
        self._blocks = self._score_blocks(index)
        kind = f.FILE_KINDS[index.kind(file.file)]
        self._prior = _score(
            {
                "file.log_share": log(file.share + _LEAST_SHARE),
                "file.is_test": kind == "test" and not file.feature("wanted"),
                "file.is_doc": kind in ("doc", "changelog") and not file.feature("wanted"),
            }
        )

    def _gather(self) -> dict[int, dict[int, int]]:
        found: dict[int, dict[int, int]] = {}
        for line, terms in self._lines.items():
            if place := self.source.place(line):
                passages = found.setdefault(place[0], {})
                passages[place[1]] = passages.get(place[1], 0) | terms
        return found

    def _score_blocks(self, index: Index) -> dict[int, float]:
        """Scores each section as a lookup would, against the file's best."""
        ((places, rows),) = index.searcher.blocks(self._terms.request, [self.file.file])
        scores = LookupModel.shipped().blocks.score(rows)
        best, found = max(scores, default=0.0), dict[int, float]()
        for (_, line), score in zip(places, scores, strict=True):
            if place := self.source.place(line):
                found[place[0]] = max(found.get(place[0], _WORST_BLOCK), score - best)
        return found

    def section_score(self, section: int) -> float:
        (symbol, passages), asked, terms = self.source.sections[section], self._terms, 0
        for hits in self.hits.get(section, {}).values():
            terms |= hits
        name = symbol.name if symbol else ""
        named, share = asked.in_name(name)
        signals = {
            "section.block": self._blocks.get(section, _WORST_BLOCK if self._blocks else 0),
            "section.cover": asked.cover[terms],
            "section.has_symbol": asked.cover[terms & asked.symbols],
            "section.log_lines": log(max(passages[-1].end - passages[0].start, 10)),
            "name.cover": asked.cover[named],
            "name.share": share,
            "name.is_asked": name in asked.names,
            "name.in_last_turn": name in asked.last_names,
        }
        return self._prior + _score(signals)

    def passage_scores(self, section: int) -> list[float]:
        """Scores each passage of a section, on top of the section's own score."""
        (symbol, passages), found = self.source.sections[section], self.hits.get(section, {})
        head, scores = symbol.line if symbol else 0, []
        for at, passage in enumerate(passages):
            signals = {
                "local": self._local[found.get(at, 0)],
                "beside": self._local[found.get(at - 1, 0) | found.get(at + 1, 0)],
                "is_head": passage.start <= head <= passage.end,
                "is_import": passage.start in self.source.imports,
            }
            scores.append(_score(signals))
        return scores

    def emphasis(self, line: int, head: int) -> float:
        """Says how much a line tells, against an ordinary one. `head` is its symbol's signature."""
        plain = WORTHS[SIGNATURE if line == head else self.source.kind_of(line)]
        return plain * (1 + _HIT_WORTH * sqrt(self._local[self._lines.get(line, 0)]))
