"""Learns each project's file memory from its pairs."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from qc.errors import DamagedCacheError
from qc.history.records import Pair
from qc.history.store import History
from qc.home import home_path
from qc.learn.memory import Memory, memory_path
from qc.learn.memory_builder import TermKeys, build_memory, by_folder, fading, use_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from qc.learn.memory_builder import Episode

MAX_PAIRS = 4000
_MAX_TEXT_BYTES = 2000
_DAY_SECONDS = 86400
_OPENING_FILES = 2


@dataclass(frozen=True, slots=True)
class Turn:
    """A pair as the memory needs it. `keywords` are the terms that it searched for or opened."""

    family: str
    time: float
    prompt: set[int]
    searches: set[int]
    keywords: set[int]
    opened: Sequence[bytes]
    edited: set[bytes]
    delegated: set[bytes]


def _inside(paths: Iterable[str]) -> list[bytes]:
    return [os.fsencode(path) for path in paths if not path.startswith("/")]


def _encoded(texts: Iterable[str]) -> bytes:
    return " ".join(texts).encode(errors="replace")[:_MAX_TEXT_BYTES]


def file_stem(path: bytes) -> bytes:
    return path[path.rfind(b"/") + 1 :].lstrip(b".").partition(b".")[0]


def turn_of(pair: Pair, keys: TermKeys) -> Turn:
    opened, calls = _inside(pair.files), (*pair.calls, *pair.delegated)
    patterns = keys.of(_encoded(pattern for call in calls for pattern in call.patterns))
    return Turn(
        family=pair.family,
        time=pair.time,
        prompt=keys.of(_encoded([pair.intent])),
        searches=patterns | keys.of(_encoded(call.description or "" for call in calls)),
        keywords=patterns | keys.of(b" ".join(map(file_stem, opened))),
        opened=opened,
        edited=set(_inside(path for call in pair.calls for path in call.edits)),
        delegated=set(_inside(p for call in pair.delegated for p in (*call.reads, *call.edits))),
    )


def learn_memory(turns: Iterable[Turn], source: bytes = b"") -> Memory | None:
    """`turns` are in time order. None if no file was used."""
    useful = [turn for turn in turns if turn.opened or turn.delegated]
    if not useful:
        return None
    families: dict[str, list[Turn]] = {}
    for turn in useful:
        families.setdefault(turn.family, []).append(turn)
    sessions = sorted(families.values(), key=lambda session: session[-1].time)
    opened = [list(dict.fromkeys(chain(*(t.opened for t in session)))) for session in sessions]
    edited = [set().union(*(t.edited for t in session)) for session in sessions]
    delegated = [set().union(*(t.delegated for t in session)) for session in sessions]
    words = [set().union(*(t.prompt for t in session)) for session in sessions]
    days = [(useful[-1].time - session[-1].time) / _DAY_SECONDS for session in sessions]
    prompted, count = [turn for turn in useful if turn.prompt], len(sessions)
    views: dict[str, tuple[Sequence[Episode], float]] = {
        "prompt": ([(t.prompt, t.opened) for t in prompted], 30),
        "search": ([(t.prompt | t.searches, {*t.opened, *t.delegated}) for t in useful], 30),
        "session": (list(zip(words, opened, strict=True)), 6),
    }
    priors = {
        "last_session": use_of(opened, fading(count, 1)),
        "last_sessions": use_of(opened, fading(count, 4)),
        "often": use_of(opened, fading(count, 30)),
        "last_turns": use_of([turn.opened for turn in useful], fading(len(useful), 4)),
        "last_day": use_of(opened, [0.5**age for age in days]),
        "edited": use_of(edited, fading(count, 10)),
        "delegated": use_of(delegated, fading(count, 10)),
        "opening": use_of([files[:_OPENING_FILES] for files in opened], fading(count, 20)),
        "folder": by_folder(use_of(opened, fading(count, 6))),
    }
    counts = {
        "keyword": Counter(chain.from_iterable(turn.keywords for turn in useful)),
        "prompt_keyword": Counter(chain.from_iterable(t.keywords & t.prompt for t in prompted)),
    }
    return build_memory(source, views, priors, counts)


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
            pairs = history.pairs(project, unprompted=True, newest=MAX_PAIRS)
            if not (memory := learn_memory((turn_of(pair, keys) for pair in pairs), source)):
                continue
            memory.write(path)
        kept.add(path)
    with suppress(FileNotFoundError), os.scandir(home_path("memories")) as entries:
        for entry in entries:
            if entry.path not in kept:
                os.unlink(entry.path)
