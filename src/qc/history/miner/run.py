"""Brings the history up to date with the logs.

A log that has changed is read again whole. Its fingerprint is stored in the same transaction as
its pairs, so a run that is cut short at any point is simply continued by the next.
"""

from __future__ import annotations

import sqlite3
import zlib
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from itertools import islice

from qc.agents.extensions import load_extensions
from qc.agents.lines import zstd_module
from qc.agents.registry import CLIENTS
from qc.agents.rows import LogContents
from qc.base.settings import Settings
from qc.base.version import QC_VERSION
from qc.history.miner.discovery import LogFile, find_logs
from qc.history.miner.report import NEEDS_ZSTD, UNREADABLE, MiningReport
from qc.history.miner.workers import read_in_workers, usable_workers
from qc.history.store.places import Moves
from qc.history.store.reading import History
from qc.history.store.writer import Writer

Progress = Callable[[int, int], object]
Reading = tuple[LogFile, LogContents | None]

# Starting a worker takes about as long as reading this much.
BYTES_PER_WORKER = 8 << 20
BYTES_PER_COMMIT = 64 << 20
LOGS_PER_COMMIT = 500


def _read(logs: Sequence[LogFile]) -> Generator[Reading]:
    left = {log.path: log for log in logs}
    wanted = min(sum(log.size for log in logs) // BYTES_PER_WORKER, len(logs))
    if wanted > 1 and (count := min(wanted, usable_workers())) > 1:
        with closing(read_in_workers(list(left), count)) as readings:
            for path, contents in readings:
                yield left.pop(path), contents
    if left:
        from qc.agents.reading import read_log

        for log in left.values():
            yield log, read_log(log.path)


def _one_batch(readings: Iterator[Reading]) -> Iterator[Reading]:
    size = 0
    for log, contents in islice(readings, LOGS_PER_COMMIT):
        yield log, contents
        if (size := size + log.size) >= BYTES_PER_COMMIT:
            return


def _readable(logs: list[LogFile], skipped: Counter[str]) -> list[LogFile]:
    plain = [log for log in logs if not log.path.endswith(".zst")]
    if len(plain) == len(logs) or zstd_module():
        return logs
    skipped[NEEDS_ZSTD] += len(logs) - len(plain)
    return plain


def mine_logs(
    database: sqlite3.Connection,
    paths: Sequence[str],
    settings: Settings,
    moves: Moves = (),
    progress: Progress | None = None,
) -> MiningReport:
    """Stores what is new in the logs.

    Call it under the writer's lock. `progress` is given the logs done and the logs to do.
    """
    writer = Writer(database, settings)
    if moves:
        writer.move(moves)
    # A newer reader, or an exclusion that is lifted, may get more out of an unchanged log.
    extensions, failures = load_extensions()
    writer.skipped += failures
    readers = [(client.name, str(client.revision)) for client in CLIENTS.values()]
    readers += [(extension.name, extension.version) for extension in extensions]
    terms = f"{QC_VERSION} {zlib.crc32(ascii((readers, sorted(settings.exclude))).encode()):x}"
    found = find_logs(paths, writer.skipped)
    changed = [log for log in found if writer.fingerprint(log.path) != f"{log.state} {terms}"]
    logs = _readable(changed, writer.skipped)
    report_progress = progress or (lambda done, total: None)
    report_progress(0, len(logs))
    done = files = 0
    with closing(_read(logs)) as readings:
        while done < len(logs):
            # Each log is stored as it arrives, so that the workers never wait for a whole batch.
            with writer.batch():
                for log, contents in _one_batch(readings):
                    if contents is None:
                        writer.skipped[UNREADABLE] += 1
                    else:
                        writer.store(log.path, f"{log.state} {terms}", contents)
                        files += 1
                    done += 1
                    report_progress(done, len(logs))
    return MiningReport(
        files=files,
        unchanged=len(found) - len(changed),
        pairs=writer.added,
        updated=writer.updated,
        total_pairs=History(database).counts().pairs,
        skipped=dict(sorted((+writer.skipped).items())),
        searched=tuple(paths),
    )
