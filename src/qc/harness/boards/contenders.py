"""Runs the methods that the verify board compares, on each prompt and its project's files."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from qc.agents.records import Pair, dominant_op
from qc.answers.converge.options import MAX_INTENT_CHARACTERS
from qc.answers.converge.question import Models, parse_question
from qc.answers.leads.memories import Memories
from qc.answers.records import CONVERGED
from qc.answers.repository import Repository
from qc.answers.unix.dispatcher import DEFAULT_OPS, dispatch_ops
from qc.answers.unix.workspace import Limits, Workspace
from qc.harness.replay import Prediction, Trial, replay
from qc.harness.routers import VERB_ARITY
from qc.harness.routers.base import Router
from qc.history.predict.features import context_of
from qc.history.predict.model import OpModel

PLAIN = "plain dispatcher"
DISCRIMINATING = "discriminating dispatcher"
KERNEL = "kernel"


@dataclass(frozen=True)
class Case:
    """Holds a held-out pair, with what was learned without its session."""

    pair: Pair
    classifier: Router
    op_model: OpModel


@dataclass(frozen=True)
class VerifyOptions:
    threshold: float
    engine: str = "index"
    past: bool = False
    limits: Limits = Limits()  # noqa: RUF009


def _dispatch(workspace: Workspace, case: Case, intent: str, discriminating: bool) -> Prediction:
    ranked = case.op_model.route(intent, context_of(case.pair))
    proposed = [op for op, _ in ranked[:DEFAULT_OPS]]
    found = dispatch_ops(workspace, intent, proposed, discriminating=discriminating)
    return Prediction(found.winner.op if found.winner else None, found.paths)


def _timed(contender: Callable[[], Prediction]) -> Prediction:
    start = time.perf_counter()
    return replace(contender(), seconds=time.perf_counter() - start)


def _trial(repository: Repository, workspace: Workspace, case: Case, rules: VerifyOptions) -> Trial:
    intent = case.pair.intent.strip()[:MAX_INTENT_CHARACTERS]

    def converge() -> Prediction:
        answer = repository.answer(
            parse_question(intent, context=context_of(case.pair)),
            rules.threshold,
            # The file memory was trained on these very prompts, so using it would leak.
            models=Models(memories=Memories(), op_model=case.op_model),
            workspace=workspace if rules.engine == "unix" else None,
        )
        op = dominant_op(tuple(step.op for step in answer.trace))
        files = list(dict.fromkeys(hit.path for hit in answer.hits))
        committed = op if answer.status == CONVERGED else None
        return Prediction(committed, files, answer.status, steps=len(answer.trace))

    predictions = {
        VERB_ARITY: _timed(lambda: Prediction(case.classifier(intent))),
        PLAIN: _timed(lambda: _dispatch(workspace, case, intent, discriminating=False)),
        DISCRIMINATING: _timed(lambda: _dispatch(workspace, case, intent, discriminating=True)),
        KERNEL: _timed(converge),
    }
    return Trial(case.pair, predictions, frozenset(case.pair.files & workspace.files.keys()))


def _trials(repository: Repository, cases: Iterable[Case], rules: VerifyOptions) -> Iterator[Trial]:
    """Runs the cases on one state of a tree, which is walked and indexed before any is timed."""
    workspace = Workspace(repository.root, rules.limits)
    if rules.engine == "index":
        repository.index()
    return (_trial(repository, workspace, case, rules) for case in cases)


def run_project(
    project: str, cases: Sequence[Case], rules: VerifyOptions
) -> Generator[Trial, None, None]:
    """Runs the cases on the project as it is now, or with `rules.past` as it was for each."""
    if not rules.past:
        yield from _trials(Repository(project), cases, rules)
        return
    by_id = {case.pair.id: case for case in cases}
    prompts = replay(project, sorted((case.pair for case in cases), key=lambda pair: pair.time))
    for (repository, _), group in groupby(prompts, lambda past: (past.repository, past.commit)):
        yield from _trials(repository, (by_id[past.pair.id] for past in group), rules)
