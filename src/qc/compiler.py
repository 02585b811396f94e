"""The public face of a `Repository`: it checks a caller's arguments and applies the settings."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from threading import TIMEOUT_MAX, Thread
from typing import TYPE_CHECKING

from qc._ext import backends
from qc.answers.converge.options import Options, read_globs
from qc.answers.converge.question import parse_question
from qc.answers.records import DEFERRED, OUT_OF_TIME, Answer
from qc.answers.repository import SECONDS_ALLOWED, Repository, open_repository
from qc.base.english.context import Context
from qc.base.errors import InputError
from qc.base.settings import check_threshold, load_settings

if TYPE_CHECKING:
    from qc.briefs.fallback import Fallback
    from qc.briefs.records import Brief

ENGINES = ("index", "unix")


class Compiler:
    """Answers intents about the files under `repo`. It can be shared by threads, and pickled.

    A lookup converges when its confidence reaches `threshold`, which defaults to the user's
    setting. The index is built by the first `ask`, and checked against the tree by every one.
    """

    def __init__(
        self,
        repo: str | os.PathLike[str] = ".",
        *,
        threshold: float | None = None,
        engine: str = "index",
    ) -> None:
        if engine not in ENGINES:
            raise InputError(f"there is no engine {engine!r}; choose {' or '.join(ENGINES)}")
        self._threshold = None if threshold is None else check_threshold(threshold)
        self._engine = engine
        self._repository = open_repository(repo)

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_repository": self._repository.root}

    def __setstate__(self, state: dict[str, str]) -> None:
        self.__dict__.update(state, _repository=Repository(state["_repository"]))

    def warm(self) -> None:
        """Builds the index and loads the models now, so that the first `ask` is as quick as any."""
        if self._engine == "index":
            self._repository.warm()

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

        If the intent does not converge, `fallback` is called with a text that holds it, the reason,
        the routed op and a brief. What it returns is the answer's `fallback`. After `timeout`
        seconds the answer is `deferred`, and an index that is being built is finished in the
        background. With `explain`, the trace says which signals ranked the first file highest.

        `code` gives each hit's source. `all` lists every line of a name or a text, or every site of
        a relation, whatever the limit. `path` (one glob or several) and `no_tests` choose files.
        """
        repository, options = self._repository, Options(code, all, read_globs(path), no_tests)
        if fallback is not None:
            from qc.briefs.fallback import check_fallback, fall_back

            check_fallback(fallback)

        def threshold() -> float:
            return load_settings().threshold if self._threshold is None else self._threshold

        @backends.held()
        def answer_within(seconds: float) -> Answer:
            workspace = None
            if self._engine == "unix":
                from qc.answers.unix.workspace import Limits, Workspace

                workspace = Workspace(repository.root, Limits(None, seconds, seconds))
            else:
                repository.begin()  # The tree is checked while the question is answered.
            question = parse_question(intent, limit, context, (), options)._replace(explain=explain)
            return repository.answer(question, threshold(), workspace=workspace, seconds=seconds)

        def ask_again() -> Answer:
            question = parse_question(intent, limit, context, (), options)
            return repository.answer_for_model(question, threshold())

        answer = answer_within(SECONDS_ALLOWED) if timeout is None else _by(timeout, answer_within)
        if fallback is None:
            return answer
        return fall_back(fallback, intent, answer, repository.root, ask_again)

    def brief(
        self, prompt: str, context: str | Context | None = None, budget: int = 10_000
    ) -> Brief:
        """Makes what the hook would send with this prompt, in at most `budget` characters.

        Its `text` is empty if there is nothing to say. The settings and read rules apply.
        """
        from qc.briefs.compose import requested_brief

        repository, least = self._repository, self._threshold
        return requested_brief(repository, prompt, context, budget, insist=False, threshold=least)


def _by(timeout: float, answer_within: Callable[[float], Answer]) -> Answer:
    """Answers on a thread of its own, since neither a build nor its lock can be interrupted."""
    from concurrent.futures import Future, wait

    if not isinstance(timeout, int | float) or not timeout > 0:
        raise InputError(f"the timeout must be a number of seconds above 0, not {timeout!r}")
    future: Future[Answer] = Future()

    def work() -> None:
        try:
            future.set_result(answer_within(timeout))
        except Exception as error:
            future.set_exception(error)

    Thread(target=work, daemon=True).start()
    is_done = wait([future], min(timeout, TIMEOUT_MAX)).done
    return future.result() if is_done else Answer(DEFERRED, OUT_OF_TIME, 0.0)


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
