"""Implements `qc.mine`, which updates the history, then everything that is learned from it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from qc.base.errors import InputError
from qc.base.project import posix_path
from qc.base.settings import Settings, load_settings
from qc.history.derived import refresh_derived
from qc.history.memory import training as memory_training
from qc.history.miner.discovery import checked_path, default_folders
from qc.history.miner.report import RECORDING_OFF, MiningReport
from qc.history.miner.run import Progress, mine_logs
from qc.history.predict import action_training, look_training
from qc.history.predict import training as op_model_training
from qc.history.store.database import connect, sweep, writer_lock
from qc.history.store.places import Moves
from qc.history.store.reading import Folder, History

Remap = Mapping[str, Folder] | Iterable[tuple[Folder, Folder]]

# With fewer pairs, training ends before a second process could start.
PAIRS_FOR_TWO_CORES = 500
SHORT_HISTORY_PAIRS = 500
PAIRS_PER_REFIT = 50


def _sources(paths: Folder | Iterable[Folder] | None, settings: Settings) -> list[str]:
    if paths is None:
        return default_folders(settings)
    try:
        many = [paths] if isinstance(paths, str | bytes | os.PathLike) else paths
        names = [os.fsdecode(path) for path in many]
    except TypeError:
        raise InputError(f"paths must be a path or a list of paths, not {paths!r}") from None
    return [checked_path(name) for name in names]


def _moves(remap: Remap | None) -> Moves:
    try:
        given = [(os.fsdecode(old), os.fsdecode(new)) for old, new in dict(remap or {}).items()]
    except (TypeError, ValueError):
        raise InputError(f"remap must map old folders to new ones, not {remap!r}") from None
    moves = []
    for old, new in given:
        if not old or not new or "\0" in old + new:
            raise InputError(f"cannot map {old!r} to {new!r}: give two folders")
        source = os.path.normpath(os.path.expanduser(posix_path(old)))
        moves.append((source, source if new == old else os.path.realpath(os.path.expanduser(new))))
    return moves


def _is_refit_due(report: MiningReport, history: History) -> bool:
    """Says whether to refit the models that all projects share.

    One more pair barely changes a model of a long history, so they are refitted at intervals. A new
    slash command is the exception, since its first few uses are all the data on it.
    """
    before = report.total_pairs - report.pairs
    if before < SHORT_HISTORY_PAIRS or report.updated >= PAIRS_PER_REFIT:
        return True
    if before // PAIRS_PER_REFIT != report.total_pairs // PAIRS_PER_REFIT:
        return True
    latest = history.pairs(newest=report.pairs) if report.pairs else ()
    return any(pair.intent.startswith("/") for pair in latest)


def refresh_second_half() -> None:
    """Is what the second process of `_refresh_on_two_cores` runs."""
    with History.open() as history:
        op_model_training.refresh(history)
        action_training.refresh(history)


def _refresh_on_two_cores(history: History, lock: int) -> None:
    """Rebuilds the derived stores, while a second process fits the op and action models.

    If that process fails, `refresh_derived` does its work afterwards. It inherits the lock, so that
    even if this process is killed, it cannot write a model after a `qc forget`.
    """
    from qc.history.miner.workers import start_python, usable_workers

    if usable_workers() < 2:
        return
    try:
        helper = start_python("import qc.history.mine as m; m.refresh_second_half()", lock)
    except OSError:
        return
    try:
        memory_training.refresh(history)
        look_training.refresh(history)
        helper.wait()
    finally:
        helper.kill()
        helper.wait()


def mine(
    paths: Folder | Iterable[Folder] | None = None,
    *,
    remap: Remap | None = None,
    progress: Progress | None = None,
) -> MiningReport:
    """Learns from log files or folders of them; by default, from the agents' own log folders.

    `remap` gives a new folder to work logged in an old one, now and in later runs; an old folder
    may hold `*`. `progress` is called with the number of logs read and the number to read.
    """
    settings = load_settings()
    sources, moves = _sources(paths, settings), _moves(remap)
    if not settings.record:
        return MiningReport(skipped={RECORDING_OFF: 1})
    with writer_lock() as lock, connect(create=True) as database:
        report = mine_logs(database, sources, settings, moves, progress)
        sweep(database)
        history, has_grown = History(database), report.pairs or report.updated
        is_due = bool(moves) or _is_refit_due(report, history)
        if is_due and has_grown and report.total_pairs >= PAIRS_FOR_TWO_CORES:
            _refresh_on_two_cores(history, lock.descriptor)
        refresh_derived(history, may_wait=not is_due)
    return report
