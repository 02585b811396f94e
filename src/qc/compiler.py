"""The public face of a `Repository`: it checks a caller's arguments and applies the settings."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from math import inf
from threading import TIMEOUT_MAX, Thread
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

from qc._ext import backends
from qc.answers.converge.options import Options, read_globs
from qc.answers.records import DEFERRED, OUT_OF_TIME, Answer, seen_from
from qc.answers.repository import SECONDS_ALLOWED, Repository, open_repository
from qc.base.english.context import Context
from qc.base.errors import InputError
from qc.base.settings import check_threshold, load_settings
from qc.index.place import Place

if TYPE_CHECKING:
    from qc.answers.converge.question import Question
    from qc.answers.unix.workspace import Workspace
    from qc.briefs.fallback import Fallback
    from qc.briefs.records import Brief

T = TypeVar("T")

ENGINES = ("index", "unix")


class Compiler:
    """Answers intents about the files under `repo`. It can be shared by threads, and pickled.

    A lookup converges when its confidence reaches `threshold`, which defaults to the user's
    setting. The index is built by the first `ask`, and checked against the tree by every one.

    With `whole_repository`, it searches the repository that the folder is in, as `qc ask` does.
    Paths are still given from the folder, and the files near it win ties.
    """

    def __init__(
        self,
        repo: str | os.PathLike[str] = ".",
        *,
        threshold: float | None = None,
        engine: str = "index",
        whole_repository: bool = False,
    ) -> None:
        if engine not in ENGINES:
            raise InputError(f"there is no engine {engine!r}; choose {' or '.join(ENGINES)}")
        self._threshold = None if threshold is None else check_threshold(threshold)
        self._engine = engine
        place = Place.around(repo) if whole_repository else None
        self._repository = open_repository(place.root if place else repo)
        self._place = place or Place(self._repository.root)

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_repository": self._repository.root}

    def __setstate__(self, state: dict[str, str]) -> None:
        self.__dict__.update(state, _repository=Repository(state["_repository"]))

    def _in_place(self, work: Callable[[Repository, Place], T]) -> T:
        """Does `work` on the tree, which becomes the asker's folder if it proves too large."""

        def attempt(place: Place) -> T:
            if (repository := self._repository).root != place.root:
                self._repository = repository = open_repository(place.root)
                self._place = place
            return work(repository, place)

        return self._place.or_narrowed(attempt)

    def warm(self) -> None:
        """Builds the index and loads the models now, so that the first `ask` is as quick as any."""
        if self._engine == "index":
            self._in_place(lambda repository, _: repository.warm())

    def ask(
        self,
        intent: str,
        limit: int = 10,
        context: str | Context | None = None,
        fallback: Fallback | None = None,
        *,
        timeout: float | None = None,
        explain: bool = False,
        code: bool = False,
        all: bool = False,
        path: str | Iterable[str] | None = None,
        no_tests: bool = False,
    ) -> Answer:
        """Answers one intent with at most `limit` files. `context` is the agent's last reply.

        If there is no answer, `fallback` is called with a text that holds the intent, the reason,
        the routed op and a brief. What it returns is the answer's `fallback`. After `timeout`
        seconds the answer is `deferred`, and an index that is being built is finished in the
        background. With `explain`, the trace says which signals ranked the first file highest.

        `code` gives each hit's source. `all` lists every line of a name or a text, or every site of
        a relation, whatever the limit. `path` (one glob or several) and `no_tests` choose files.
        """
        path = list(path) if isinstance(path, Iterator) else path  # It may be read twice.
        if fallback is not None:
            from qc.briefs.fallback import Miss, check_fallback, fall_back

            check_fallback(fallback)
        if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
            raise InputError(f"the timeout must be a number of seconds above 0, not {timeout!r}")
        deadline = inf if timeout is None else monotonic() + timeout

        def threshold() -> float:
            return load_settings().threshold if self._threshold is None else self._threshold

        def ask_in(repository: Repository, place: Place) -> Answer:
            options = Options(code, all, read_globs(path, place), no_tests, place=place)

            def parsed() -> Question:
                from qc.answers.converge.question import parse_question

                return parse_question(intent, limit, context, (), options)

            @backends.held()
            def answer_within(seconds: float) -> Answer:
                workspace = self._workspace(seconds)
                # The tree is checked meanwhile, even during the imports.
                with nullcontext() if workspace else repository.checking():
                    question = parsed()._replace(explain=explain)
                    return repository.answer(
                        question, threshold(), workspace=workspace, seconds=seconds
                    )

            answer = _by(deadline, answer_within) or Answer(DEFERRED, OUT_OF_TIME, 0.0)
            if fallback is None:
                return seen_from(place.folder, answer)

            def findings_within(seconds: float) -> tuple[str, str]:
                miss = Miss(repository, intent, parsed(), threshold(), self._workspace(seconds))
                return miss.findings(answer, seconds)

            answer = fall_back(
                fallback, intent, answer, repository.root, lambda: _by(deadline, findings_within)
            )
            return seen_from(place.folder, answer)

        return self._in_place(ask_in)

    def _workspace(self, seconds: float) -> Workspace | None:
        if self._engine != "unix":
            return None
        from qc.answers.unix.workspace import Limits, Workspace

        return Workspace(self._repository.root, Limits(None, seconds, seconds))

    def brief(
        self,
        prompt: str,
        context: str | Context | None = None,
        budget: int = 10_000,
        *,
        always: bool = False,
    ) -> Brief:
        """Makes what the hook would send with this prompt, in at most `budget` characters.

        Its `text` is empty if there is nothing to say. The settings and read rules apply. With
        `always`, it gives a map even if that is unlikely to be needed.
        """
        from qc.briefs.compose import requested_brief

        return self._in_place(
            lambda repository, place: requested_brief(
                repository,
                prompt,
                context,
                budget,
                insist=always,
                threshold=self._threshold,
                folder=place.folder,
            )
        )


def _by(deadline: float, work_within: Callable[[float], T]) -> T | None:
    """Gives the work's result, or None at the deadline.

    It then runs on a thread of its own, since neither a build nor its lock can be interrupted.
    """
    if deadline == inf:
        return work_within(SECONDS_ALLOWED)
    from concurrent.futures import Future, wait

    future: Future[T] = Future()
    seconds = max(deadline - monotonic(), 1e-9)

    def work() -> None:
        try:
            future.set_result(work_within(seconds))
        except Exception as error:
            future.set_exception(error)

    Thread(target=work, daemon=True).start()
    return future.result() if wait([future], min(seconds, TIMEOUT_MAX)).done else None


def ask(
    intent: str,
    repo: str | os.PathLike[str] = ".",
    *,
    limit: int = 10,
    context: str | Context | None = None,
    fallback: Fallback | None = None,
    timeout: float | None = None,
    explain: bool = False,
    code: bool = False,
    all: bool = False,
    path: str | Iterable[str] | None = None,
    no_tests: bool = False,
) -> Answer:
    """Answers one intent, as `Compiler(repo).ask` does."""
    return Compiler(repo).ask(
        intent,
        limit,
        context,
        fallback,
        timeout=timeout,
        explain=explain,
        code=code,
        all=all,
        path=path,
        no_tests=no_tests,
    )
