"""Scores a router of the user's own."""

from __future__ import annotations

import inspect
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from qc.agents.records import Pair
from qc.base.errors import InputError
from qc.base.ops import OP_KINDS
from qc.harness.folds import DEFAULT_FOLDS, Folds
from qc.harness.metrics import Labels, Score
from qc.harness.pairs import load_pairs, with_label
from qc.history.predict.features import context_of

AnyRouter = Callable[..., str | None]


def _takes_context(router: AnyRouter) -> bool:
    """Says whether a router wants the previous turn.

    An optional second parameter of another name, such as `dict.get`'s, is not meant for it.
    """
    try:
        signature = inspect.signature(router)
        second = signature.parameters[[*signature.bind("intent", None).arguments][-1]]
    except (TypeError, ValueError):
        return False
    return second.default is second.empty or second.name == "context"


def _answers(router: AnyRouter, pairs: Iterable[Pair]) -> Iterator[str | None]:
    if not callable(router):
        raise InputError(f"a router is a function of the intent, not {router!r}")
    takes_context = _takes_context(router)
    for pair in pairs:
        op = router(pair.intent, context_of(pair)) if takes_context else router(pair.intent)
        if op is not None and not (isinstance(op, str) and op in OP_KINDS):
            raise InputError(f"the router gave {op!r}; it must give None or {', '.join(OP_KINDS)}")
        yield op


def _name(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def score_router(
    router: AnyRouter, pairs: Iterable[Pair] | None = None, *, label: str = "dominant"
) -> Score:
    """Scores a router that does not learn, on `pairs` or else the whole history.

    It is called as `router(intent, context)`, or `router(intent)` if it needs no more, and gives an
    op-kind or None. `context` is the previous turn or None. `label` is "dominant" or "first".
    """
    chosen = with_label(load_pairs() if pairs is None else pairs, label)
    start = time.perf_counter()
    answers = list(_answers(router, chosen))
    seconds = time.perf_counter() - start
    return Labels(chosen, seed=0).score(_name(router), answers, seconds)


def cross_validate(
    train: Callable[[Sequence[Pair]], AnyRouter],
    pairs: Iterable[Pair] | None = None,
    *,
    label: str = "dominant",
    folds: int = DEFAULT_FOLDS,
    seed: int = 0,
) -> Score:
    """Scores a router that learns, on the same folds as `qc eval routers`.

    `train(pairs)` is called for each fold, reads each pair's label from `.op`, and gives a router.
    """
    held_out = Folds(with_label(load_pairs() if pairs is None else pairs, label), folds, seed)
    return held_out.truth.score(_name(train), *held_out.test(held_out.train(train), _answers))
