"""Holds the routers: the ways of predicting an intent's op that the boards compare.

A `Router` is made from training pairs, and gives an op or defers. A `KeyedRouter` votes by keys
that it takes from the intent, a `NearestRouter` copies the most similar past intent, and
`LearnedRouter` is the op model that qc ships. To add one, subclass `Router` and list it in
`ROUTERS`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from qc.agents.records import Pair
from qc.harness.routers import keyed
from qc.harness.routers.base import Router
from qc.harness.routers.learned import LearnedRouter, PromptOnlyRouter
from qc.harness.routers.nearest import EmbeddingRouter, JaccardRouter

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
    "learned-prompt-only": PromptOnlyRouter,
}
