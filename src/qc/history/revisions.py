"""Marks projects as changed, so that whatever was derived from them is rebuilt."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable


def revise(database: sqlite3.Connection, projects: Iterable[bytes]) -> None:
    """Random, not counted: a history that is restored or begun again must not repeat a number."""
    for project in projects:
        database.execute("DELETE FROM revisions WHERE project = ?", (project,))
        database.execute(
            """INSERT INTO revisions SELECT ?1, ?2 WHERE EXISTS
            (SELECT 1 FROM places JOIN pairs ON place = places.id WHERE project = ?1)""",
            (project, int.from_bytes(os.urandom(7)) + 1),
        )
