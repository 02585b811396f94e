"""Finds log files."""

from __future__ import annotations

import os
import stat
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from qc.agents.extensions import load_extensions
from qc.agents.lines import WITHIN
from qc.agents.opencode import database as opencode
from qc.agents.registry import CLIENTS
from qc.base.errors import InputError
from qc.base.settings import Settings
from qc.history.miner.report import UNREADABLE


class LogFile(NamedTuple):
    """Names a log: a file, or one session `WITHIN` a database.

    `state` changes with any write, even one that keeps the size and puts the mtime back.
    """

    path: str
    size: int
    state: str


def default_folders(settings: Settings) -> list[str]:
    folders = [place for client in CLIENTS.values() for place in client.log_places()]
    folders += [folder for extension in load_extensions()[0] for folder in extension.folders]
    return [*dict.fromkeys(map(os.path.realpath, (*folders, *settings.log_folder)))]


def checked_path(given: str) -> str:
    try:
        mode = os.stat(path := os.path.expanduser(given)).st_mode
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(
            f"cannot mine {given!r}: {cause}. Give a log or a folder of logs."
        ) from None
    if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
        raise InputError(f"cannot mine {given!r}: it is not a file or a folder. Save it to a file.")
    return os.path.realpath(path)


def _log_file(path: str, status: os.stat_result) -> LogFile:
    state = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
    return LogFile(path, status.st_size, state)


def _is_gemini_chat(name: str) -> bool:
    return name.startswith("session-") and name.endswith(".json")


def _walk(top: str, visited: set[tuple[int, int]], skipped: Counter[str]) -> Iterator[LogFile]:
    pending = [top]
    while pending:
        path = pending.pop()
        try:
            status = os.stat(path)
            if (status.st_dev, status.st_ino) in visited:
                continue
            visited.add((status.st_dev, status.st_ino))
            if stat.S_ISDIR(status.st_mode):
                with os.scandir(path) as entries:
                    pending += sorted(_worth_a_look(list(entries)), reverse=True)
            elif not stat.S_ISREG(status.st_mode):
                skipped[UNREADABLE] += 1
            elif path.endswith(".db"):
                for session, size, state in opencode.sessions(path):
                    yield LogFile(f"{path}{WITHIN}{session}", size, state)
            else:
                yield _log_file(path, status)
        except FileNotFoundError:
            continue
        except OSError:
            skipped[UNREADABLE] += 1


def _worth_a_look(entries: list[os.DirEntry[str]]) -> Iterator[str]:
    names = {entry.name for entry in entries}
    for entry in entries:
        name = entry.name
        # A client may keep both forms for a while, and the plain one is the newer.
        compressed = name.endswith(".jsonl.zst") and name.removesuffix(".zst") not in names
        is_folder = os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir()
        is_log = name.endswith(".jsonl") or _is_gemini_chat(name) or opencode.is_named_so(name)
        if is_log or compressed or is_folder:
            yield entry.path


def find_logs(paths: Iterable[str], skipped: Counter[str]) -> list[LogFile]:
    """Finds each log once, however many paths and links lead to it.

    A named file may have any name.
    """
    visited: set[tuple[int, int]] = set()
    return [log for path in paths for log in _walk(path, visited, skipped)]
