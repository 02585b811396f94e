"""Turns replayed prompts into examples for the file ranker and the decision."""

from __future__ import annotations

import inspect
from array import array
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from qc.answers.lookups.model import FILE_NAME as LOOKUP_WEIGHTS
from qc.answers.retrieve.evidence import Evidence
from qc.briefs.code.asking import only_steers
from qc.briefs.code.files import FEATURES, FileRanking, rank_files, ranking_of
from qc.briefs.request import BriefRequest
from qc.kernels.models.cache import shipped_path
from qc.kernels.models.network import Network
from training.briefs.replay import Opening, replay
from training.listwise import Floats
from training.sources.prompts import REPLAYED
from training.workspace import Workspace

# A prompt with fewer words means little without its conversation.
_SELF_CONTAINED_WORDS = 6


class Example(NamedTuple):
    """Holds a prompt's candidate files, with a row each. Its `ranking` has none of them yet.

    Unless it is `as_recorded`, the prompt is put as if it opened a session with no history.
    """

    opening: Opening
    as_recorded: bool
    ranking: FileRanking
    paths: list[str]
    rows: Floats

    def ranked_by(self, ranker: Network) -> FileRanking:
        table = Evidence([*range(len(self.paths))], FEATURES, bytearray(self.rows.tobytes()))
        ranked = rank_files(self.paths, table, ranker, self.ranking.asks)
        return self.ranking._replace(ranked=ranked)


def _examples(workspace: Workspace, repository: str) -> Iterator[Example]:
    unranked = Network(FEATURES, array("f", [0] * (len(FEATURES) + 2)))
    prompts = replay(workspace, repository, lambda it: not only_steers(it.request.subject))
    for opening, index, memories in prompts:
        settings = [(opening.request, memories)]
        if opening.opened and len(opening.prompt.split()) >= _SELF_CONTAINED_WORDS:
            settings.append((BriefRequest(opening.prompt), memories._replace(history=None)))
        for number, setting in enumerate(settings):
            if (found := ranking_of(index, *setting, unranked)).ranked:
                paths = [it.path for it in found.ranked]
                rows = np.array([it.row for it in found.ranked], np.float32)
                yield Example(opening, not number, found._replace(ranked=[]), paths, rows)


def all_examples(workspace: Workspace) -> list[Example]:
    def of_one(name: str) -> list[Example]:
        inputs = inspect.getfile(replay), shipped_path(LOOKUP_WEIGHTS)
        return workspace.cached(f"briefs/{name}", lambda: list(_examples(workspace, name)), inputs)

    return [example for name in REPLAYED for example in of_one(name)]
