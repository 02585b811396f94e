"""Ranks a lookup's candidate files from the index alone, without reading them."""

from __future__ import annotations

from math import log

from qc import kernels
from qc.answers.lookups import FIND, paths
from qc.answers.question import cues as c
from qc.answers.retrieve import evidence as index_evidence
from qc.answers.retrieve.evidence import Evidence
from qc.answers.retrieve.query import Query
from qc.index.view import Index
from qc.kernels.floats import float32s
from qc.kernels.models.matrix import softmax
from qc.kernels.models.network import Network

_CUES = (c.DEFINITION, c.MESSAGE, c.FILE, c.TEST, c.DOC, c.EXAMPLE, c.CONFIG)
# Features of the question, the same for every file. They tell the network which others matter.
INTENT_FEATURES = (*(f"asks_{cue}" for cue in _CUES), "symbol", "quote", "names_path", "terms")
_COMPARED = (
    "often",
    "concentration",
    "window",
    "block_bm25",
    "block_name_fit",
    "symbol_size",
    "symbol_rank",
)
FEATURES = (
    *index_evidence.FEATURES,
    *paths.FEATURES,
    "path_is_all",
    "path_asked_for",
    *(f"{name}_of_best" for name in _COMPARED),
    *INTENT_FEATURES,
)
_PATH_SHARPNESS = 10
COLUMNS = {name: column for column, name in enumerate(FEATURES)}


class Candidate:
    """A file, its `FEATURES`, their score, and its share of the candidates' softmax."""

    __slots__ = ("features", "file", "score", "share")

    def __init__(self, file: int, features: memoryview[float], score: float, share: float) -> None:
        self.file, self.features, self.score, self.share = file, features, score, share

    def feature(self, name: str) -> float:
        return self.features[COLUMNS[name]]


def intent_features(query: Query) -> list[float]:
    given = query.arguments
    typed = (query.symbol, given.quotes, given.paths)
    return [*(cue in given.cues for cue in _CUES), *map(bool, typed), log(1 + len(query.terms))]


def describe_files(index: Index, query: Query, coarse: dict[int, float]) -> Evidence:
    evidence = index_evidence.describe(index, query, coarse, FEATURES)
    for name in _COMPARED:
        values = evidence.column(name)
        if best := max(values):
            evidence.fill(f"{name}_of_best", [value / best for value in values])
    paths.describe_paths(evidence, query, list(map(index.path, coarse)))
    in_path = evidence.column("loose_path")
    evidence.fill("path_is_all", [cover > 0.95 for cover in in_path])
    if c.FILE in query.arguments.cues:
        evidence.fill("path_asked_for", in_path)
    # If the question asks for tests or docs, say, those files are scored as source is.
    for kind in index_evidence.wanted_kinds(query.arguments):
        is_kind, is_source = evidence.column(f"is_{kind}"), evidence.column("is_source")
        evidence.fill("is_source", map(max, is_kind, is_source))
        evidence.fill(f"is_{kind}", [0.0] * len(is_kind))
    shared = float32s(intent_features(query))
    for end in range(len(FEATURES), len(evidence.rows) + 1, len(FEATURES)):
        evidence.rows[end - len(shared) : end] = shared
    return evidence


def rank_files(evidence: Evidence, network: Network, keep: int, source: str) -> list[Candidate]:
    """Ranks the files with the network, or by path alone if the question asked for a file."""
    if source == FIND:
        scores = [_PATH_SHARPNESS * log(share) for share in evidence.column("coarse_share")]
    else:
        scores = network.score(evidence.rows)
    width = len(FEATURES)
    shares = softmax(scores)
    return [
        Candidate(
            evidence.files[n], evidence.rows[n * width : (n + 1) * width], scores[n], shares[n]
        )
        for n in kernels.get().top_k(scores, keep)
    ]
