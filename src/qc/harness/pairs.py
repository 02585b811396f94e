"""Loads the pairs that the boards score, and their labels."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace

from qc.agents.records import Pair
from qc.base.errors import InputError
from qc.history.store.reading import Folder, History

LABELS = ("dominant", "first")

_SHOWN_PROJECTS = 10


def chosen_project(history: History, project: Folder | None) -> str | None:
    """Gives the mined project that a folder or a name means, or None for all of them."""
    if not (projects := history.projects()):
        raise InputError("the history is empty; run `qc mine` first")
    identity = None if project is None else history.project_named(os.fspath(project))
    if identity is not None and identity not in projects:
        more = ", …" if len(projects) > _SHOWN_PROJECTS else ""
        raise InputError(
            f"the history has nothing from {identity}; it has "
            f"{', '.join(projects[:_SHOWN_PROJECTS])}{more}"
        )
    return identity


def load_pairs(project: Folder | None = None) -> list[Pair]:
    """Loads the mined prompts that led to an op, in time order.

    `project` is a folder or its name.
    """
    with History.open() as history:
        return with_label(history.pairs(chosen_project(history, project)), "dominant")


def with_label(pairs: Iterable[Pair], label: str) -> list[Pair]:
    """Keeps the pairs that have an op. For the label "first", each keeps only its first call."""
    if label not in LABELS:
        raise InputError(f"there is no label {label!r}; choose from {', '.join(LABELS)}")
    chosen = [pair for pair in pairs if pair.calls]
    if not chosen:
        raise InputError(
            "no prompt led to a tool call, so there is nothing to score; mine more logs"
        )
    return [replace(pair, calls=pair.calls[:1]) for pair in chosen] if label == "first" else chosen
