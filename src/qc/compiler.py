"""Ties a repository's index, the learned models and the search together."""

from __future__ import annotations

import os

from qc.base.errors import DamagedCacheError, InputError
from qc.base.settings import check_threshold, load_settings
from qc.index.store import IndexStore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from qc.answer import Answer
    from qc.converge.search import Engine
    from qc.fallback import Fallback
    from qc.intent.context import Context

ENGINES = ("index", "unix")


class Compiler:
    """Answers intents about the files under `repo`. Safe to share between threads.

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
        self._store = IndexStore(repo)

    def ask(
        self,
        intent: str,
        limit: int = 10,
        context: str | Context | None = None,
        fallback: Fallback | None = None,
    ) -> Answer:
        """`limit` counts files. `context` is the previous turn: the agent's last reply.

        If the intent does not converge, `fallback` is called with a text that holds it, the routed
        op and the leads. What it returns is the answer's `fallback`.
        """
        if fallback is not None:
            from qc.fallback import fall_back

            return fall_back(fallback, intent, self.ask(intent, limit, context), self._store.root)
        if self._engine == "index":
            self._store.begin()  # The tree is checked on other threads while the rest is imported.
        from qc.converge.index_engine import IndexEngine
        from qc.converge.resolve import parse_question

        question = parse_question(intent, limit, context)
        if self._engine == "unix":
            from qc.unix.engine import UnixEngine
            from qc.unix.workspace import Workspace

            return self._resolve(UnixEngine(Workspace(self._store.root), question))
        try:
            return self._store.consult(lambda index: self._resolve(IndexEngine(index, question)))
        except DamagedCacheError:
            return self._resolve(IndexEngine(self._store.rebuild(), question))

    def _resolve(self, engine: Engine) -> Answer:
        from qc.converge.resolve import resolve

        threshold = load_settings().threshold if self._threshold is None else self._threshold
        return resolve(engine, threshold)


def ask(
    intent: str,
    repo: str | os.PathLike[str] = ".",
    *,
    limit: int = 10,
    context: str | Context | None = None,
    fallback: Fallback | None = None,
) -> Answer:
    """`Compiler(repo).ask(...)`, for one question."""
    return Compiler(repo).ask(intent, limit, context, fallback)
