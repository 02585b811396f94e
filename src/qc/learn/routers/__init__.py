"""The ways of routing an intent to an op. To add one, subclass `Router` and list it here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from qc.history.records import Pair
from qc.learn.routers import keyed
from qc.learn.routers.base import Router
from qc.learn.routers.learned import LearnedRouter
from qc.learn.routers.nearest import EmbeddingRouter, JaccardRouter

EMBEDDING = "nearest-embedding"
LEARNED = "learned"
VERB_ARITY = "verb-arity"

ROUTERS: dict[str, Callable[[Sequence[Pair]], Router]] = {
    "majority-class": partial(keyed.KeyedRouter, keyed.no_key),
    "keyword-vote": partial(keyed.KeyedRouter, keyed.keywords),
    "action-shape": partial(keyed.KeyedRouter, keyed.salient_verb),
    "facia-declared": partial(keyed.KeyedRouter, keyed.question_grammar),
    "imperative-shape": partial(keyed.KeyedRouter, keyed.verb_class_and_arity),
    VERB_ARITY: partial(keyed.KeyedRouter, keyed.verb_and_arity),
    "nearest-jaccard": JaccardRouter,
    EMBEDDING: EmbeddingRouter,
    LEARNED: LearnedRouter,
}
