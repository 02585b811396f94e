"""Turns replayed prompts into examples for the file ranker and the decision, and judges briefs."""

from __future__ import annotations

import pickle
from array import array
from collections.abc import Container, Iterator
from typing import NamedTuple

import numpy as np

from qc.answers.retrieve.evidence import Evidence
from qc.briefs.code.asking import only_steers
from qc.briefs.code.files import FEATURES, FileRanking, rank_files, ranking_of
from qc.briefs.code.layout import word_code
from qc.briefs.code.selection import find_code
from qc.briefs.request import BriefRequest
from qc.kernels.models.network import Network
from training.briefs.openings import Corpus, Opening
from training.listwise import Floats

# A prompt with fewer words cannot stand without its conversation.
_STANDING_WORDS = 6
# A file counts as shown if this many of its longer lines are.
_LINES_THAT_SHOW, _LONGER_LINE = 3, 20
_BUDGET = 10_000


class Example(NamedTuple):
    """Holds a prompt's candidate files, with a row each. Its `ranking` has none of them yet.

    Unless it is `as_met`, the prompt is put as if it opened a session with no history.
    """

    opening: Opening
    as_met: bool
    ranking: FileRanking
    paths: list[str]
    rows: Floats

    def ranked_by(self, ranker: Network) -> FileRanking:
        table = Evidence([*range(len(self.paths))], FEATURES, bytearray(self.rows.tobytes()))
        ranked = rank_files(self.paths, table, ranker, self.ranking.asks)
        return self.ranking._replace(ranked=ranked)


class Outcome(NamedTuple):
    """Holds the size of a prompt's brief, and whether the agent opened a file that it showed."""

    size: int
    is_used: bool


def _examples(corpus: Corpus) -> Iterator[Example]:
    unranked = Network(FEATURES, array("f", [0] * (len(FEATURES) + 2)))
    for opening, index, memories in corpus.replay(lambda it: not only_steers(it.request.subject)):
        settings = [(opening.request, memories)]
        if opening.opened and len(opening.prompt.split()) >= _STANDING_WORDS:
            settings.append((BriefRequest(opening.prompt), memories._replace(history=None)))
        for number, setting in enumerate(settings):
            if (found := ranking_of(index, *setting, unranked)).ranked:
                paths = [it.path for it in found.ranked]
                rows = np.array([it.row for it in found.ranked], np.float32)
                yield Example(opening, not number, found._replace(ranked=[]), paths, rows)


def examples_of(corpus: Corpus) -> list[Example]:
    """Lists a repository's examples. They are kept in its cache, which a new feature outdates."""
    if not (path := corpus.cache / f"{corpus.name.replace('/', '--')}.examples").exists():
        examples = list(_examples(corpus))
        path.write_bytes(pickle.dumps(examples))
    return list(pickle.loads(path.read_bytes()))


def outcomes(
    corpus: Corpus, ranker: Network, keys: Container[tuple[str, int]]
) -> dict[tuple[str, int], Outcome]:
    """Makes the code brief of each prompt that has one of these keys."""
    found = {}
    for opening, index, memories in corpus.replay(lambda it: it.key in keys):
        ranking = ranking_of(index, opening.request, memories, ranker)
        moves, shown = find_code(index, ranking, _BUDGET).moves, dict[str, set[str]]()
        for source, lines in (entry for move in moves for entry in move.lines.items()):
            texts = (source.lines[line - 1].strip() for line in lines)
            shown.setdefault(source.path, set()).update(t for t in texts if len(t) >= _LONGER_LINE)
        is_used = any(len(shown.get(path, ())) >= _LINES_THAT_SHOW for path in opening.opened)
        found[opening.key] = Outcome(len(word_code(moves)) if moves else 0, is_used)
    return found
