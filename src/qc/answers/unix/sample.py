"""An index, in memory, of only the files that the unix engine's commands found most promising.

The ranker weighs a term by how rare it is in the whole tree, and doubts an answer when a term is
nowhere. So the sample's frequencies are scaled up by what the commands counted outside it.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping
from math import log
from typing import TYPE_CHECKING, Any, NamedTuple

from qc.answers.question.arguments import Arguments
from qc.answers.retrieve.query import Frequency
from qc.answers.unix.workspace import Workspace
from qc.base.formats import segment as f
from qc.index.kinds import HEADER, classify_paths
from qc.index.segment import Segment, build_segment
from qc.index.view import Index

if TYPE_CHECKING:
    from qc._ext.python.index.search import Searcher


SAMPLE_FILES = 120
SAMPLE_BYTES = 16 << 20

# A file of this size needs about one matching line to be half convincing.
_TYPICAL_BYTES = 10_000
_IN_NAME, _IN_FOLDER = 1.0, 0.5
_WANTED, _SOURCE, _OTHER = 1.5, 1.0, 0.7
_IN_SCOPE = 3.0


class Tally(NamedTuple):
    """Holds what one search counted in each file. `stem` and `spellings` are its term's."""

    counts: Mapping[str, int]
    weight: float
    stem: bytes = b""
    spellings: tuple[str, ...] = ()


def promising(workspace: Workspace, arguments: Arguments, tallies: Iterable[Tally]) -> list[str]:
    """Ranks the files that match by text or by path, best first, by a rough BM25."""
    sizes = workspace.files
    lowered = [(path, path.lower()) for path in sizes]
    scores: dict[str, float] = {}
    for tally in tallies:
        weight = tally.weight * log(1 + len(sizes) / (len(tally.counts) + 0.5))
        for path, lines in tally.counts.items():
            strength = lines / (lines + 0.6 + 0.6 * sizes[path] / _TYPICAL_BYTES)
            scores[path] = scores.get(path, 0.0) + weight * strength
        for text in tally.spellings[:1]:
            for path, lower in lowered:
                if text in lower:
                    strength = _IN_NAME if text in lower.rpartition("/")[2] else _IN_FOLDER
                    scores[path] = scores.get(path, 0.0) + weight * strength
    kinds, _ = classify_paths(list(map(os.fsencode, scores)))
    for path, kind in zip(scores, kinds, strict=True):
        is_wanted = f.FILE_KINDS[kind] in arguments.cues
        scores[path] *= _WANTED if is_wanted else _SOURCE if kind <= HEADER else _OTHER
        if arguments.scope and f"/{arguments.scope}/" in f"/{path}":
            scores[path] *= _IN_SCOPE
    return sorted(scores, key=lambda path: (-scores[path], path))


class _ScaledSearcher:
    """The sample's searcher, but for `frequency`, which it estimates for the whole tree."""

    def __init__(
        self, searcher: Searcher, sampled: Collection[str], tallies: Iterable[Tally]
    ) -> None:
        self._searcher, self._sampled = searcher, sampled
        self._counts = {tally.stem: tally.counts for tally in tallies}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._searcher, name)

    def frequency(self, term: bytes) -> Frequency:
        files, sources, lines, bits = self._searcher.frequency(term)
        counts = self._counts.get(term, {})
        inside = [count for path, count in counts.items() if path in self._sampled]
        outside = [count for path, count in counts.items() if path not in self._sampled]
        # grep also finds "log" in "catalog". The sample shows how often a match is the term.
        real = min(files / len(inside), 1.0) if inside else 1.0
        more_files, more_lines = round(real * len(outside)), round(real * sum(outside))
        return files + more_files, sources, lines + more_lines, bits


def choose_sample(workspace: Workspace, ranked: Iterable[str], at_least: int) -> set[str]:
    chosen, size = set[str](), 0
    for path in ranked:
        if len(chosen) >= at_least and (len(chosen) >= SAMPLE_FILES or size > SAMPLE_BYTES):
            break
        chosen.add(path)
        size += workspace.files[path]
    return chosen


def sample_index(workspace: Workspace, sample: Collection[str], tallies: Iterable[Tally]) -> Index:
    """Indexes the sample in memory, leaving out files that prove binary, generated or secret."""
    segment, _ = build_segment(workspace.root, sorted(map(os.fsencode, sample)))
    index = Index(workspace.root, Segment(segment))
    index.file_count = len(workspace.files)
    index.searcher = _ScaledSearcher(index.searcher, sample, tallies)  # type: ignore[assignment]
    return index
