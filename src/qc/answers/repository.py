"""Owns one tree's index, models and read rules. Every front end and the harness go through it.

What answers is imported late, so that a new process checks the tree while it loads that.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from contextvars import ContextVar
from functools import partial
from math import inf
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

from qc.answers.records import CONVERGED, STALLED, Answer, Hit, seen_from
from qc.base.errors import DamagedCacheError
from qc.base.nearness import is_within
from qc.index.folders import remove_folder
from qc.index.generation import Coverage
from qc.index.place import Place, folder_in
from qc.index.store import IndexStore
from qc.index.view import Index

if TYPE_CHECKING:
    from qc.agents.read_rules import ReadRules
    from qc.answers.converge.clause import Clause
    from qc.answers.converge.engine import Engine, IndexEngine
    from qc.answers.converge.question import Models, Question
    from qc.answers.unix.workspace import Workspace


T = TypeVar("T")

SECONDS_ALLOWED = 30.0
_NO_TEXT = "no text is shown of files outside the starting folder"
_WARM_UP = (
    "where is main defined",
    "where do we read the main file",
    "did I mention the main file",
    "fix the main file",
)


class Repository:
    """A folder of source files, as they are at each call. It is safe to share between threads.

    The index is built on first use. Without `wait_for_build`, a call that needs a whole build
    raises `IndexNotReadyError` instead, and one that meets damage raises `DamagedCacheError`.
    """

    def __init__(self, root: str | os.PathLike[str], *, wait_for_build: bool = True) -> None:
        self._store, self._waits = IndexStore(root), wait_for_build
        self.root = self._store.root

    def checking(self, *, expects_claim: bool = False) -> AbstractContextManager[None]:
        """Starts to check the tree on other threads, for a block that is about to ask.

        If it `expects_claim` of all or none, even a watched tree is swept.
        """
        return self._store.checking(expects_claim)

    def watch(self) -> None:
        """Watches the tree from now on. Otherwise that starts once it has been asked repeatedly."""
        self._store.watch()

    def close(self) -> None:
        """Lets go of the tree and its index, as dropping this does. It stays usable."""
        self._store.close()

    def index(self) -> Index:
        return self._store.current(self._waits)

    def rebuild(self) -> None:
        self._store.rebuild()

    def save(self) -> None:
        """Stores a current index with no word of a file that is gone. Raises if it cannot."""
        self._store.save()

    def coverage(self) -> Coverage:
        """Says what the index holds, and what it leaves out."""
        return self._store.coverage()

    def remove_index(self) -> None:
        with suppress(OSError):
            remove_folder(self._store.folder)

    def warm(self) -> None:
        """Builds the index, loads the code and models that an ask needs, and starts watching."""
        from qc.answers.converge.question import parse_question

        for intent in _WARM_UP:
            self.answer(parse_question(intent), 1.0)
        self.watch()

    def read_rules(self, folders: Iterable[str] = ()) -> ReadRules:
        """Reads the rules on what a model may be shown, for a session that worked in `folders`."""
        from qc.agents.read_rules import ReadRules

        return ReadRules(self.root, folders)

    def consult(
        self, work: Callable[[Index], T], makes_claim: Callable[[T], bool] = lambda _: False
    ) -> T:
        """Runs `work` on the current index. It may be run twice, so it must change nothing.

        A result that `makes_claim` of all or none is given only after every file is checked.
        """
        try:
            return self._store.consult(work, self._waits, makes_claim)
        except DamagedCacheError:
            if not self._waits:
                raise
            return work(self._store.rebuild())

    def engine(self, question: Question, models: Models | None = None) -> IndexEngine:
        """Builds the engine for the first clause of a question's first plan."""
        from qc.answers.converge.engine import index_engines

        return index_engines(self.index(), question, models)(question.plans[0].clauses[0], inf)

    def answer(
        self,
        question: Question,
        threshold: float,
        *,
        models: Models | None = None,
        workspace: Workspace | None = None,
        seconds: float = SECONDS_ALLOWED,
    ) -> Answer:
        """Answers from the index or, given a `workspace` of this tree, by real commands."""
        from qc.answers.converge.engine import index_engines
        from qc.answers.converge.resolve import resolve

        op_model = models.op_model if models else None

        def answer_by(engine_for: Callable[[Clause, float], Engine]) -> Answer:
            deadline = monotonic() + seconds
            return resolve(
                self.root,
                question,
                lambda it: engine_for(it, deadline),
                threshold,
                deadline,
                op_model,
            )

        if workspace:
            from qc.answers.unix.engine import UnixEngine

            return answer_by(partial(UnixEngine, workspace, question))
        return self.consult(
            lambda index: answer_by(index_engines(index, question, models)),
            lambda answer: answer.absent or question.options.all,
        )

    def answer_for_model(
        self,
        question: Question,
        threshold: float,
        *,
        start: str | None = None,
        workspace: Workspace | None = None,
        seconds: float = SECONDS_ALLOWED,
    ) -> Answer:
        """Answers as a model may be told, with paths from the asker's folder.

        No denied file is named, and secrets are masked. A match outside `start`, the real path at
        which the agent began, has its path and line but no text. That is the asker's by default.
        """
        from qc.answers.converge.masking import masked_answer
        from qc.answers.relations.claims import WITHHELD

        place = Place(self.root, question.options.place.folder)
        start = start or place.here
        allow, shown = self.read_rules((start, place.here)).allow, folder_in(self.root, start)
        question = question._replace(options=question.options._replace(allow=allow, shown=shown))
        answer = self.answer(question, threshold, workspace=workspace, seconds=seconds)
        if answer.hits and not allow(answer.hits[0].path):  # A runner-up must not pass for it.
            status = STALLED if answer.status == CONVERGED else answer.status
            answer = answer.replace(status=status, reason=WITHHELD, confidence=0.0)
        denied = {hit.path for hit in answer.hits if not allow(hit.path)}
        answer = answer.replace(total=max(answer.total - len(denied), 0))
        hits = tuple(
            hit
            if is_within(shown, hit.path)
            else Hit(hit.path, hit.line, "", hit.probability, certain=hit.certain)
            for hit in answer.hits
            if hit.path not in denied
        )
        if any(hit.line and not is_within(shown, hit.path) for hit in hits):
            answer = answer.replace(reason=f"{answer.reason}; {_NO_TEXT}")
        return seen_from(place.folder, masked_answer(self.root, answer.replace(hits=hits)))


# The resident server sets this, to lend its warm repositories to the calls that it runs.
lender: ContextVar[Callable[[str | os.PathLike[str]], Repository]] = ContextVar("lender")


def open_repository(root: str | os.PathLike[str], *, wait_for_build: bool = True) -> Repository:
    """Makes a front end's repository. In the server it is a warm one, which never waits."""
    lend = lender.get(None)
    return lend(root) if lend else Repository(root, wait_for_build=wait_for_build)
