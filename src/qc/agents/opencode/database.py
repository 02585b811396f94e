"""Presents each session in OpenCode's database as a log of JSON lines.

Only the tables `session`, `message` and `part` are read. Every failure is an `OSError`.
"""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

_TYPICAL_PART_BYTES = 2000
# Parts are updated in place, and the session's time does not always follow. The file can hold
# gigabytes, so only an index and a session's latest parts are looked at.
_STATES = """SELECT id, time_updated,
    (SELECT count(*) FROM part WHERE session_id = session.id),
    (SELECT total(time_updated) FROM (SELECT time_updated FROM part
        WHERE session_id = session.id ORDER BY rowid DESC LIMIT 32))
    FROM session"""


def is_named_so(name: str) -> bool:
    return name.startswith("opencode") and name.endswith(".db")


@contextmanager
def _opened(path: str) -> Iterator[sqlite3.Connection]:
    # Without a write-ahead log nobody has it open, and a mere reader would leave one behind.
    mode = "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{Path(path).as_uri()}?{mode}", uri=True)) as database:
            database.text_factory = lambda raw: raw.decode("utf-8", "replace")
            database.execute("BEGIN")
            yield database
    except sqlite3.Error as error:
        raise OSError(f"cannot read {path}: {error}") from error


def sessions(path: str) -> list[tuple[str, int, str]]:
    """Lists each session's id, its rough size, and a state that changes when it does."""
    with _opened(path) as database:
        return [
            (str(session), parts * _TYPICAL_PART_BYTES, f"{updated} {parts} {latest}")
            for session, updated, parts, latest in database.execute(_STATES)
        ]


def _line(table: str, data: object = None, **columns: object) -> bytes:
    start = json.dumps({"opencode": table, **columns}, default=str).removesuffix("}")
    return f'{start}, "data": {data or "{}"}}}\n'.encode()


def session_lines(path: str, session: str) -> Iterator[bytes]:
    """Yields the session's row, then each message with its parts, in order."""
    with _opened(path) as database:
        query = "SELECT parent_id, directory, time_created FROM session WHERE id = ?"
        for parent, folder, time in database.execute(query, (session,)):
            yield _line("session", id=session, parent=parent, folder=folder, time=time)
        query = "SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY 2, 1"
        for message, time, data in database.execute(query, (session,)):
            query = "SELECT data FROM part WHERE message_id = ? ORDER BY id"
            parts = ",".join(str(part) for (part,) in database.execute(query, (message,)))
            whole = f'{{"message": {data}, "parts": [{parts}]}}'
            yield _line("message", whole, id=message, time=time)
