"""Learns each project's file memory from its pairs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from qc.agents.records import Footprint, Pair
from qc.base.errors import DamagedCacheError
from qc.base.home import home_path
from qc.history.memory.builder import TermKeys, build_memory, fading, fading_by_day, use_of
from qc.history.memory.episodes import Memory, memory_path, path_bytes
from qc.history.store.reading import History

MAX_PAIRS = 4000


@dataclass(frozen=True, slots=True)
class PromptFiles:
    """Holds a pair as the memory needs it. `touched` adds the files that subagents opened."""

    family: str
    time: float
    terms: set[int]
    opened: Sequence[bytes]
    touched: set[bytes]


def _inside(paths: Iterable[str]) -> list[bytes]:
    return [path_bytes(path) for path in paths if not path.startswith("/")]


def turn_of(pair: Pair, keys: TermKeys) -> PromptFiles:
    delegated = tuple(path for call in pair.delegated for path in (*call.reads, *call.edits))
    return _turn(Footprint(pair.family, pair.time, pair.intent, pair.files, delegated), keys)


def _turn(pair: Footprint, keys: TermKeys) -> PromptFiles:
    opened = _inside(pair.files)
    touched = {*opened, *_inside(pair.delegated_files)}
    terms = keys.of(pair.intent.encode(errors="replace")) if touched else set()
    return PromptFiles(pair.family, pair.time, terms, opened, touched)


def learn_memory(turns: Iterable[PromptFiles], source: bytes = b"") -> Memory:
    """Builds a project's memory from `turns`, which are in time order."""
    useful = [turn for turn in turns if turn.touched]
    families: dict[str, list[PromptFiles]] = {}
    for turn in useful:
        families.setdefault(turn.family, []).append(turn)
    sessions = sorted(families.values(), key=lambda session: session[-1].time)
    opened = [dict.fromkeys(chain(*(turn.opened for turn in session))) for session in sessions]
    priors = {
        "latest": use_of(opened, fading(len(opened), 1)),
        "recent": use_of(opened, fading(len(opened), 4)),
        "often": use_of(opened, fading(len(opened), 30)),
        "last_day": use_of(opened, fading_by_day([session[-1].time for session in sessions])),
        "last_turns": use_of([turn.opened for turn in useful], fading(len(useful), 4)),
    }
    said = [set[int]().union(*(turn.terms for turn in session)) for session in sessions]
    episodes = [(turn.terms, turn.touched) for turn in useful]
    return build_memory(source, episodes, priors, list(zip(said, opened, strict=True)))


def _is_current(path: str, source: bytes) -> bool:
    try:
        return Memory.read(path).source == source
    except (OSError, DamagedCacheError):
        return False


def refresh(history: History) -> None:
    """Rebuilds the memories whose pairs have changed, and removes those of forgotten projects."""
    kept, keys = set(), TermKeys()
    for project in history.projects():
        path, source = memory_path(project), b"%d" % history.revision(project)
        if not _is_current(path, source):
            pairs = history.footprints(project, MAX_PAIRS)
            learn_memory((_turn(pair, keys) for pair in pairs), source).write(path)
        kept.add(path)
    with suppress(FileNotFoundError), os.scandir(home_path("memories")) as entries:
        for entry in entries:
            if entry.path not in kept:
                os.unlink(entry.path)
