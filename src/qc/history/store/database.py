"""Opens, migrates and locks the history's file, and words SQLite's failures for the user.

The journal is SQLite's rollback journal. Unlike a write-ahead log it lets a reader work without
creating a file, and keeps no second copy of text that was forgotten.
"""

from __future__ import annotations

import hashlib
import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from qc.base import progress
from qc.base.errors import QcError
from qc.base.home import home, home_path, make_private_folder
from qc.base.locks import Lock
from qc.history.store import fulltext, schema
from qc.history.store.scrubbing import Scrubber, remove_learned, scrub_journals

# The first with `iif`.
OLDEST_SQLITE = (3, 32)
BUSY_SECONDS = 120
_GLANCE_SECONDS = 0.2
# A batch that fits in the cache shuts readers out only while it commits.
CACHE_KB = 16_000

_RECORDS_PER_REPORT = 200
_UNSWEPT = "unswept"
_REMEDIES = {
    sqlite3.SQLITE_FULL: "Free some disk space and try again; what was stored is intact.",
    sqlite3.SQLITE_IOERR: "Check the disk and its free space; what was stored is intact.",
    sqlite3.SQLITE_BUSY: "Close the program that holds it open, and try again.",
    sqlite3.SQLITE_READONLY: "Check its permissions, or set QC_HOME to another folder.",
    sqlite3.SQLITE_CANTOPEN: "Check its permissions, or set QC_HOME to another folder.",
}
_DAMAGED = "It was left as it is. Restore a backup, or move it away and run `qc mine`."


def history_path() -> str:
    return home_path("history.sqlite")


def to_bytes(folder: str) -> bytes:
    return folder.encode("utf-8", "surrogateescape")


def to_folder(stored: bytes) -> str:
    return stored.decode("utf-8", "surrogateescape")


def digest(kind: str, name: str) -> bytes:
    """Recognises a name later without keeping it."""
    return hashlib.sha256(f"{kind}\0{name}".encode("utf-8", "surrogatepass")).digest()[:16]


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def _version(database: sqlite3.Connection, path: str) -> int:
    owner, version, tables = database.execute(
        """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
        FROM pragma_application_id, pragma_user_version"""
    ).fetchone()
    if version > len(schema.STEPS):
        raise QcError(
            f"{path} has format {version}, from a newer qc; this one reads up to "
            f"{len(schema.STEPS)}. It was left as it is. Upgrade qc."
        )
    if (tables or version) and (owner != schema.APPLICATION_ID or version < 1):
        raise QcError(f"{path} is not a history of qc's. {_DAMAGED}")
    return int(version)


def mark_unswept(database: sqlite3.Connection) -> None:
    """Notes that text was removed, in the same transaction, so that a crash cannot skip `sweep`."""
    database.execute("INSERT OR REPLACE INTO forgotten VALUES (?, 0)", (digest(_UNSWEPT, ""),))


def sweep(database: sqlite3.Connection) -> None:
    """Rewrites the file and its search index, if text was removed since they last were.

    `secure_delete` blanks deleted rows, but not the stale copies that page splits leave behind.
    """
    mark = (digest(_UNSWEPT, ""),)
    if database.execute("SELECT 1 FROM forgotten WHERE key = ?", mark).fetchone():
        fulltext.purge(database)
        database.execute("VACUUM")
        database.execute("DELETE FROM forgotten WHERE key = ?", mark)


class _UpgradeProgress:
    """Reports an upgrade's stages. Those that scrub take longest, so it counts their records."""

    def __init__(self, version: int) -> None:
        self._is_upgrade, self._stage, self._records = version > 0, "", 0

    def begin(self, stage: str) -> None:
        self._stage, self._records = f"upgrading the history: {stage}", 0
        if self._is_upgrade:
            progress.report(self._stage)

    def count(self, record: str) -> str:
        self._records += 1
        if self._records % _RECORDS_PER_REPORT == 0:
            progress.report(f"{self._stage}, {self._records:,} records")
        return record


@contextmanager
def _passing_on_interrupts() -> Iterator[None]:
    """SQLite turns Ctrl-C in one of our SQL functions into an error, as if the file were bad."""
    raised: list[BaseException | None] = []
    hook, sys.unraisablehook = sys.unraisablehook, lambda it: raised.append(it.exc_value)
    sqlite3.enable_callback_tracebacks(True)
    try:
        yield
    except sqlite3.OperationalError:
        if any(isinstance(it, KeyboardInterrupt) for it in raised):
            raise KeyboardInterrupt from None
        raise
    finally:
        sqlite3.enable_callback_tracebacks(False)
        sys.unraisablehook = hook


def _migrate(database: sqlite3.Connection, path: str) -> None:
    if (version := _version(database, path)) == (latest := len(schema.STEPS)):
        return
    scrubber, shown = Scrubber(), _UpgradeProgress(version)
    database.create_function("redact", 1, scrubber.text)
    database.create_function("scrub_calls", 1, lambda stored: shown.count(scrubber.calls(stored)))
    shown.begin("waiting for other writers")
    try:
        with _passing_on_interrupts(), transaction(database):
            # Asked again, since another process may have migrated while this one waited.
            for taken in range(_version(database, path), latest):
                shown.begin(f"format {taken + 1} of {latest}")
                for statement in schema.STEPS[taken]:
                    database.execute(statement)
            shown.begin("indexing")
            fulltext.catch_up(database)
            if version:
                mark_unswept(database)
            if scrubber.has_found_secrets:
                remove_learned()
            database.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {latest}")
        shown.begin("compacting")
        sweep(database)
    finally:
        progress.report("")


def _check_sqlite(database: sqlite3.Connection) -> None:
    (has_search,) = database.execute("SELECT sqlite_compileoption_used('ENABLE_FTS5')").fetchone()
    if sqlite3.sqlite_version_info < OLDEST_SQLITE or not has_search:
        raise QcError(
            f"the history needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later with FTS5, and "
            f"this Python has {sqlite3.sqlite_version}{'' if has_search else ' without it'}; "
            "install qc under another Python"
        )


def _unusable(path: str, error: sqlite3.DatabaseError) -> QcError:
    remedy = _REMEDIES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, _DAMAGED)
    return QcError(f"cannot use the history {path}: {error}. {remedy}")


@contextmanager
def connect(*, create: bool) -> Iterator[sqlite3.Connection]:
    """Opens the history in its current format.

    One that is absent and not to be created is empty.
    """
    path = history_path()
    scrub_journals()
    if create:
        make_private_folder(home())
        # Not opened when it exists: closing any descriptor drops the process's SQLite locks.
        if not os.path.exists(path):
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
    stored = create or (os.path.exists(path) and os.path.getsize(path) > 0)
    name = path if stored else ":memory:"
    try:
        with closing(sqlite3.connect(name, timeout=BUSY_SECONDS, isolation_level=None)) as database:
            _check_sqlite(database)
            database.execute("PRAGMA secure_delete = ON")
            database.execute(f"PRAGMA cache_size = -{CACHE_KB}")
            database.execute("PRAGMA temp_store = MEMORY")
            _migrate(database, path)
            database.execute("PRAGMA foreign_keys = ON")
            yield database
    except sqlite3.DatabaseError as error:
        raise _unusable(path, error) from error


@contextmanager
def connect_unchanged() -> Iterator[sqlite3.Connection | None]:
    """Opens the history to read it as it is, and hardly waits for a miner.

    It gives None if there is none in the current format.
    """
    path = history_path()
    if not os.path.isfile(path):
        yield None
        return
    address = f"{Path(path).as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, timeout=_GLANCE_SECONDS, uri=True)) as database:
            yield database if _version(database, path) == len(schema.STEPS) else None
    except sqlite3.DatabaseError as error:
        raise _unusable(path, error) from error


def revise(database: sqlite3.Connection, projects: Iterable[bytes]) -> None:
    """Marks projects as changed, so that whatever was derived from them is rebuilt.

    The mark is random: a history that is restored or begun again must not repeat a number.
    """
    for project in projects:
        database.execute("DELETE FROM revisions WHERE project = ?", (project,))
        database.execute(
            """INSERT INTO revisions SELECT ?1, ?2 WHERE EXISTS
            (SELECT 1 FROM places JOIN pairs ON place = places.id WHERE project = ?1)""",
            (project, int.from_bytes(os.urandom(7)) + 1),
        )


def writer_lock() -> Lock:
    """Returns the lock that lets one process at a time mine or forget."""
    return Lock(home_path("history.lock"))
