"""Lists all that qc keeps under `QC_HOME`, so that mining refreshes it and forgetting removes it.

A new cache is one more entry in `STORES`.
"""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from qc.base.home import home
from qc.base.project import folder_key, project_root
from qc.history.memory import training as memory_training
from qc.history.predict import action_training, look_training
from qc.history.predict import training as op_model_training
from qc.history.store.forgetting import EVERYTHING, PROJECT
from qc.history.store.reading import History
from qc.index.folders import list_indexes, remove_folder

MAX_WAIT_SECONDS = 24 * 3600


class Target(NamedTuple):
    """Names what is to be forgotten: a `SESSION`, a `PROJECT` or `EVERYTHING`.

    `prompts` is how many of its prompts the history holds.
    """

    kind: str
    name: str
    prompts: int


class DerivedStore(NamedTuple):
    """Describes a file or folder in `QC_HOME` that is computed from the user's work.

    `refresh` rebuilds it from the history. `parts` lists the paths in it to delete when a session
    or project is forgotten; without `parts`, all of it is deleted. `can_wait` marks a store that is
    slow to build and changes little with a few more prompts.
    """

    name: str
    refresh: Callable[[History], None] | None = None
    parts: Callable[[Path, Target, Iterable[str]], Iterable[Path]] | None = None
    can_wait: bool = False

    def is_recent(self) -> bool:
        path = Path(home(), self.name)
        return path.exists() and 0 <= time.time() - path.stat().st_mtime < MAX_WAIT_SECONDS

    def remove(self, target: Target, checkouts: Iterable[str]) -> None:
        top = Path(home(), self.name)
        parts = None if target.kind == EVERYTHING else self.parts
        for path in parts(top, target, checkouts) if parts else [top]:
            if path.is_dir() and not path.is_symlink():
                remove_folder(str(path))
            else:
                path.unlink(missing_ok=True)


def _journals(top: Path, target: Target, _: Iterable[str]) -> list[Path]:
    """Finds the hook's journals that mention the target. There is one for each project."""
    if target.kind == PROJECT:
        return [top / folder_key(target.name)]
    session = json.dumps(target.name).encode()
    return [path for path in top.glob("*") if path.is_file() and session in path.read_bytes()]


def _indexes(top: Path, target: Target, checkouts: Iterable[str]) -> list[Path]:
    if target.kind != PROJECT:
        return []
    roots = [it.root for it in list_indexes() if it.root and project_root(it.root) == target.name]
    return [top / folder_key(tree) for tree in (target.name, *checkouts, *roots)]


STORES = (
    DerivedStore("journal", parts=_journals),
    DerivedStore("indexes", parts=_indexes),
    # Entries are found by content and name no project, so all of them go.
    DerivedStore("symbols"),
    DerivedStore("call-graph.qcm", op_model_training.refresh, can_wait=True),
    DerivedStore("first-look.qcm", look_training.refresh, can_wait=True),
    DerivedStore("actions.qcm", action_training.refresh, can_wait=True),
    DerivedStore("memories", memory_training.refresh),
)


def refresh_derived(history: History, *, may_wait: bool = False) -> None:
    """Rebuilds the stores that are out of date. The caller holds the writer's lock.

    With `may_wait`, those marked `can_wait` are rebuilt only if they are missing or a day old.
    """
    for store in STORES:
        # A temporary file left by a killed writer may hold data that has since been forgotten.
        for draft in Path(home()).glob(f"{store.name}.*.tmp"):
            draft.unlink()
        if store.refresh and not (may_wait and store.can_wait and store.is_recent()):
            store.refresh(history)
