"""Runs the verify board's contenders on each pair, against its project's files."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace

from qc.answer import CONVERGED
from qc.converge.index_engine import IndexEngine
from qc.converge.resolve import MAX_INTENT_CHARACTERS, parse_question, resolve
from qc.harness.routers.base import Router
from qc.harness.snapshots import Snapshot, Timeline
from qc.history.records import Pair, dominant_op
from qc.index.store import IndexStore
from qc.leads.memories import Memories
from qc.op_model.model import OpModel
from qc.op_model.training import context_of
from qc.unix.dispatcher import DEFAULT_OPS, dispatch_ops
from qc.unix.engine import UnixEngine
from qc.unix.workspace import Limits, Workspace

CLASSIFIER = "verb-arity"
PLAIN = "plain dispatcher"
DISCRIMINATING = "discriminating dispatcher"
KERNEL = "kernel"


@dataclass(frozen=True)
class Case:
    """A held-out pair, with what was learned without its session."""

    pair: Pair
    classifier: Router
    op_model: OpModel


@dataclass(frozen=True)
class Reply:
    """`op` is None unless it committed. The kernel has `files` even then, and a `status`."""

    op: str | None
    files: Sequence[str] = ()
    status: str = ""
    steps: int = 0
    seconds: float = 0.0


@dataclass(frozen=True)
class Trial:
    """`opened` is those of the agent's files that the tree has."""

    pair: Pair
    opened: frozenset[str]
    replies: dict[str, Reply]


@dataclass(frozen=True)
class Rules:
    threshold: float
    engine: str = "index"
    past: bool = False
    limits: Limits = Limits()  # noqa: RUF009


def _timed(contender: Callable[[], Reply]) -> Reply:
    start = time.perf_counter()
    return replace(contender(), seconds=time.perf_counter() - start)


class _Arena:
    """One state of a tree, walked and indexed once for all of its cases."""

    def __init__(self, store: IndexStore, rules: Rules) -> None:
        self._rules, self._workspace = rules, Workspace(store.root, rules.limits)
        self._index = store.current() if rules.engine == "index" else None

    def _dispatch(self, case: Case, intent: str, *, discriminating: bool) -> Reply:
        ranked = case.op_model.route(intent, context_of(case.pair))
        proposed = [op for op, _ in ranked[:DEFAULT_OPS]]
        found = dispatch_ops(self._workspace, intent, proposed, discriminating=discriminating)
        return Reply(found.winner.op if found.winner else None, found.paths)

    def _converge(self, case: Case, intent: str) -> Reply:
        question = parse_question(intent, context=context_of(case.pair))
        # The project's file memory has seen these very pairs, so the kernel goes without it.
        answer = resolve(
            UnixEngine(self._workspace, question)
            if self._index is None
            else IndexEngine(self._index, question, Memories()),
            self._rules.threshold,
            op_model=case.op_model,
        )
        op = dominant_op(tuple(step.op for step in answer.trace))
        files = list(dict.fromkeys(hit.path for hit in answer.hits))
        committed = op if answer.status == CONVERGED else None
        return Reply(committed, files, answer.status, len(answer.trace))

    def run(self, case: Case) -> Trial:
        intent = case.pair.intent.strip()[:MAX_INTENT_CHARACTERS]
        replies = {
            CLASSIFIER: _timed(lambda: Reply(case.classifier(intent))),
            PLAIN: _timed(lambda: self._dispatch(case, intent, discriminating=False)),
            DISCRIMINATING: _timed(lambda: self._dispatch(case, intent, discriminating=True)),
            KERNEL: _timed(lambda: self._converge(case, intent)),
        }
        return Trial(case.pair, frozenset(case.pair.files & self._workspace.files.keys()), replies)


def run_project(project: str, cases: Sequence[Case], rules: Rules) -> Generator[Trial, None, None]:
    """With `rules.past`, cases from before the project's first commit are passed over."""
    if not rules.past:
        yield from map(_Arena(IndexStore(project), rules).run, cases)
        return
    timeline = Timeline(project)
    by_commit: dict[str, list[Case]] = {}
    for case in sorted(cases, key=lambda case: case.pair.time):
        if commit := timeline.commit_at(case.pair.time):
            by_commit.setdefault(commit, []).append(case)
    with Snapshot.open(project) as snapshot:
        store = IndexStore(snapshot.root)
        for commit, group in by_commit.items():
            snapshot.move_to(commit)
            yield from map(_Arena(store, rules).run, group)
