"""Ranks the files that a brief may draw on, by the leads' signals and by the lookups' ranker."""

from __future__ import annotations

import os
import re
from collections import Counter
from math import exp, log, log1p
from typing import NamedTuple

from qc.agents.shown_lines import WHOLE_FILE
from qc.answers.leads import signals
from qc.answers.leads.memories import Memories
from qc.answers.lookups.files import describe_files
from qc.answers.lookups.model import LookupModel
from qc.answers.question.arguments import Arguments, parse_arguments
from qc.answers.retrieve.evidence import Evidence
from qc.answers.retrieve.named import all_named, relative_to_root
from qc.answers.retrieve.query import Query
from qc.base.formats.segment import FILE_KINDS
from qc.base.nearness import nearness
from qc.briefs.code.asking import is_question, without_chat
from qc.briefs.request import BriefRequest
from qc.index.view import Index
from qc.kernels.floats import float32s
from qc.kernels.models.matrix import softmax
from qc.kernels.models.network import Network

FEATURES = (
    *signals.FEATURES,
    "lookup.share", "lookup.log_share", "seen", "seen.lately", "held.whole", "held.parts",
    "cited", "cited.often", "cited.any", "asks",
)  # fmt: skip
_COLUMNS = {name: column for column, name in enumerate(FEATURES)}
_RECENTLY_SEEN, _MOST_CITED, _DOCUMENTS_READ = 8, 16, 3
_PATH = re.compile(rb"(?<![\w@./()\[\]-])[\w@./()\[\]-]{3,200}")
_LEAST_SHARE = 1e-4
# An agent opens the files that it works in. A question's answer is as often where its words are.
_AS_A_LOOKUP = 0.6


class RankedFile(NamedTuple):
    """Holds a file, its share of the candidates' softmax, and its row of `FEATURES`."""

    file: int
    path: str
    share: float
    row: memoryview[float]

    def feature(self, name: str) -> float:
        return self.row[_COLUMNS[name]]


class FileRanking(NamedTuple):
    """Holds the files that a prompt may need and be shown, best first. `asks` marks a question."""

    request: BriefRequest
    query: Query
    asks: bool
    ranked: list[RankedFile]

    @property
    def unseen(self) -> list[RankedFile]:
        """Lists the files that the agent may go on to open. They decide if a brief is sent."""
        return [it for it in self.ranked if not self.request.has_read_whole(it.path)]

    @property
    def to_show(self) -> list[RankedFile]:
        """Lists the files that a brief draws on: the unseen ones, and those that have changed."""
        return [it for it in self.ranked if not self.request.holds_whole(it.path)]


def cited_files(index: Index, arguments: Arguments, request: BriefRequest) -> Counter[int]:
    """Counts the paths that are written in the documents that a prompt names, such as a plan."""
    named, cited = all_named(index, arguments.paths), Counter[int]()
    documents = [
        file
        for file, sureness in named.items()
        if sureness == 1 and FILE_KINDS[index.kind(file)] == "doc"
        if request.allowed(index.path(file))
    ]
    for document in documents[:_DOCUMENTS_READ]:
        words = Counter(_PATH.findall(index.text(document) or b""))
        for word, count in words.items():
            file = index.find(word.strip(b"().")) if b"/" in word else None
            if file is not None and file not in named:
                cited[file] += count
    return cited


def describe_candidates(
    index: Index, arguments: Arguments, request: BriefRequest, memories: Memories, asks: bool
) -> tuple[Query, Evidence]:
    """Gathers the candidates, with a row of `FEATURES` each. `asks` is true of a question."""
    cited, seen = cited_files(index, arguments, request), request.seen
    lately = [file for file in map(index.find, seen[-_RECENTLY_SEEN:]) if file is not None]
    also = [*lately, *(file for file, _ in cited.most_common(_MOST_CITED))]
    found = signals.Candidates(index, arguments, memories, 0, request.context, seen, also)
    table, paths = found.evidence(FEATURES), list(map(os.fsdecode, found.paths))
    if not paths:
        return found.query, table
    as_lookup = describe_files(index, found.query, found.coarse_scores())
    shares = softmax(LookupModel.shipped().files.score(as_lookup.rows))
    table.fill("lookup.share", shares)
    table.fill("lookup.log_share", [log(share + _LEAST_SHARE) for share in shares])
    table.fill("asks", [asks] * len(paths))
    if seen:
        ages = {path: age for age, path in enumerate(reversed(seen))}
        table.fill("seen", [path in ages for path in paths])
        table.fill("seen.lately", [exp(-ages[p] / 3) if p in ages else 0 for p in paths])
        table.fill("held.parts", [log1p(len(request.held.get(path, ()))) for path in paths])
    if request.held:
        table.fill("held.whole", map(request.has_read_whole, paths))
    if cited:
        most = max(cited.values())
        table.fill("cited", [cited[file] / most for file in table.files])
        table.fill("cited.often", [log1p(cited[file]) for file in table.files])
        table.fill("cited.any", [1] * len(paths))
    return found.query, table


def rank_files(paths: list[str], table: Evidence, ranker: Network, asks: bool) -> list[RankedFile]:
    """Ranks the candidates, best first."""
    if not table.files:
        return []
    scores, width = ranker.score(table.rows), len(FEATURES)
    if asks:
        as_lookup = zip(scores, table.column("lookup.log_share"), strict=True)
        scores = [(1 - _AS_A_LOOKUP) * own + _AS_A_LOOKUP * other for own, other in as_lookup]
    shares = softmax(scores)
    ranked = [
        RankedFile(file, path, share, table.rows[at * width : (at + 1) * width])
        for at, (file, path, share) in enumerate(zip(table.files, paths, shares, strict=True))
    ]
    return sorted(ranked, key=lambda found: (-found.share, found.path))


def _nearer_first(ranked: list[RankedFile], folder: str) -> list[RankedFile]:
    weights = [it.share * nearness(it.path, folder) for it in ranked]
    total = sum(weights)
    shifted = (it._replace(share=w / total) for it, w in zip(ranked, weights, strict=True))
    return sorted(shifted, key=lambda found: -found.share)


def ranking_of(
    index: Index, request: BriefRequest, memories: Memories, ranker: Network
) -> FileRanking:
    """Ranks the files. It reads none but a document that the prompt names."""
    arguments, asks = parse_arguments(without_chat(request.subject)), is_question(request.subject)
    if arguments.attached and not request.is_command:
        # The client sends such a file with the prompt.
        whole = {index.path(it): (WHOLE_FILE,) for it in all_named(index, arguments.attached)}
        request = request._replace(
            held={**request.held, **whole}, changed={**request.changed, **whole}
        )
    query, table = describe_candidates(index, arguments, request, memories, asks)
    ranked = rank_files(list(map(index.path, table.files)), table, ranker, asks)
    if request.folder:
        ranked = _nearer_first(ranked, request.folder)
    return FileRanking(request, query, asks, [it for it in ranked if request.allowed(it.path)])


def asks_only_for_hidden_files(index: Index, ranking: FileRanking) -> bool:
    """Says whether a prompt's whole subject is files that are denied, secret or not indexed."""
    given, allowed = ranking.query.arguments, ranking.request.allowed
    if not given.paths or given.subject or given.symbols or given.quotes:
        return False
    paths = (relative_to_root(index.root, path) for path in given.paths)
    return all(not allowed(path) or path in index.skipped() for path in paths)


def unranked(index: Index, file: int) -> RankedFile:
    """Stands for a file that was no candidate."""
    return RankedFile(file, index.path(file), 0.0, float32s([0.0] * len(FEATURES)))
