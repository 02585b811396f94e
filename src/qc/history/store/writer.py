"""Stores what the readers found.

The result does not depend on the order in which logs arrive, nor on how often a growing log is
read: of two copies of a pair the original beats a fork's, then the fuller one wins.
"""

from __future__ import annotations

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from qc.agents.rows import DelegatedRow, LogContents, PairRow, SubagentRow
from qc.base.settings import Settings
from qc.history.store import forgetting, fulltext
from qc.history.store.database import digest, revise, to_bytes, to_folder, transaction
from qc.history.store.places import Moves, Place, locate

EXCLUDED = "in an excluded project"
FORGOTTEN = "forgotten"

_PAIR_COLUMNS = f"place, {', '.join(PairRow._fields)}"
_PAIR_MARKS = ", ".join("?" * (len(PairRow._fields) + 1))
_PLACE_COLUMNS = ", ".join(Place._fields)
_PLACE_MARKS = ", ".join("?" * len(Place._fields))
# Of a subagent's two copies, the one in its parent's log names the pair, and either may have
# the result.
_PUT_DELEGATED = f"""INSERT INTO delegated (place, {", ".join(DelegatedRow._fields)})
    VALUES (?, {", ".join("?" * len(DelegatedRow._fields))})
    ON CONFLICT (id) DO UPDATE SET
        call = iif(excluded.finished > finished, excluded.call, call),
        finished = max(finished, excluded.finished),
        (place, session, position, since, pair) = (
            iif(excluded.since IS NULL, excluded.place, place),
            iif(excluded.since IS NULL, excluded.session, session),
            iif(excluded.since IS NULL, excluded.position, position),
            iif(excluded.since IS NULL, NULL, since),
            iif(excluded.since IS NULL, excluded.pair, pair))
    WHERE excluded.finished > finished OR (excluded.since IS NULL AND since IS NOT NULL)"""
_PUT_SUBAGENT_TURN = f"""INSERT INTO subagent_turns (place, {", ".join(SubagentRow._fields)})
    VALUES (?, {", ".join("?" * len(SubagentRow._fields))})
    ON CONFLICT (id) DO UPDATE SET
        output = max(output, excluded.output),
        time = max(time, excluded.time),
        session = min(session, excluded.session),
        place = iif(excluded.pair IS NULL, place, excluded.place),
        pair = coalesce(pair, excluded.pair)"""
# Before format 4, a stored reply had only this many fields.
_UNPRICED_FIELDS = 4
_PAIR_AT_THE_TIME = """(SELECT pair FROM sightings
    WHERE sightings.session = delegated.session AND sightings.time <= since
    ORDER BY sightings.time DESC, pair LIMIT 1)"""


class Writer:
    """Adds logs' contents to the history.

    Use it under `database.writer_lock`. `added` and `updated` count pairs that have ops.
    """

    def __init__(self, database: sqlite3.Connection, settings: Settings) -> None:
        self.added = 0
        self.updated = 0
        self.skipped: Counter[str] = Counter()
        self._database = database
        self._settings = settings
        self._forgotten = forgetting.Forgotten(database)
        self._places: dict[tuple[str, str], Place] = {}
        self._place_ids: dict[Place, int] = {}
        self._changed_projects: set[bytes] = set()
        self._changed_families: set[str] = set()
        self._stored_sessions: set[str] = set()
        self._moves = self._read_moves()

    def fingerprint(self, log: str) -> str | None:
        """Returns what `store` was last given for this log."""
        query = "SELECT fingerprint FROM logs WHERE key = ?"
        row = self._database.execute(query, (digest("log", log),)).fetchone()
        return row[0] if row else None

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Opens a transaction: what is changed within it is kept whole or not at all."""
        with transaction(self._database):
            yield
            # Once a batch, not once a log: a session can have thousands of subagents.
            while self._stored_sessions:
                self._attach_delegated(self._stored_sessions.pop())
            self._revise()
            fulltext.catch_up(self._database)

    def store(self, log: str, fingerprint: str, contents: LogContents) -> None:
        """Stores one log's contents. Call it within a `batch`."""
        self._store_log(contents)
        self._database.execute(
            "INSERT OR REPLACE INTO logs VALUES (?, ?)", (digest("log", log), fingerprint)
        )

    def move(self, moves: Moves) -> None:
        """Maps to new folders what is stored, and whatever is mined from now on."""
        with self.batch():
            self._database.executemany(
                "INSERT INTO moves (old, new) VALUES (?1, ?2) "
                "ON CONFLICT (old) DO UPDATE SET new = ?2",
                [(to_bytes(old), to_bytes(new)) for old, new in moves],
            )
            self._moves = self._read_moves()
            rows = self._database.execute(f"SELECT id, {_PLACE_COLUMNS} FROM places").fetchall()
            for place_id, *columns in rows:
                before = Place(*map(to_folder, columns))
                after = locate(before.folder, before.start, self._moves, before)
                if after != before:
                    self._database.execute(
                        f"UPDATE places SET ({_PLACE_COLUMNS}) = ({_PLACE_MARKS}) WHERE id = ?",
                        (*map(to_bytes, after), place_id),
                    )
                    self._changed_projects |= {to_bytes(before.project), to_bytes(after.project)}

    def _read_moves(self) -> Moves:
        rows = self._database.execute("SELECT old, new FROM moves ORDER BY position")
        return [(to_folder(old), to_folder(new)) for old, new in rows]

    def _place(self, folder: str, start: str) -> Place:
        if (folder, start) not in self._places:
            row = self._database.execute(
                f"SELECT id, {_PLACE_COLUMNS} FROM places WHERE folder = ? AND start = ?",
                (to_bytes(folder), to_bytes(start)),
            ).fetchone()
            place = Place(*map(to_folder, row[1:])) if row else locate(folder, start, self._moves)
            self._places[folder, start] = place
            if row:
                self._place_ids[place] = row[0]
        return self._places[folder, start]

    def _place_id(self, place: Place) -> int:
        """Returns a place's id.

        A place is stored only with its first row, so that an excluded one leaves no trace.
        """
        if place not in self._place_ids:
            inserted = self._database.execute(
                f"INSERT INTO places ({_PLACE_COLUMNS}) VALUES ({_PLACE_MARKS})",
                tuple(map(to_bytes, place)),
            )
            self._place_ids[place] = inserted.lastrowid or 0
        return self._place_ids[place]

    def _refusal(self, row: PairRow | DelegatedRow | SubagentRow, place: Place) -> str | None:
        folders = (place.folder, place.location, place.checkout, place.project)
        if self._settings.exclude and any(map(self._settings.excludes, folders)):
            return EXCLUDED
        covers = self._forgotten.covers
        if (
            covers(forgetting.RECORD, row.id)
            or covers(forgetting.SESSION, row.session)
            or covers(forgetting.PROJECT, place.project, row.time)
            or covers(forgetting.EVERYTHING, "", row.time)
        ):
            return FORGOTTEN
        return None

    def _store_log(self, contents: LogContents) -> None:
        self.skipped.update(contents.skipped)
        projects: dict[str, str] = {}
        doomed = []
        for folder, pair in contents.pairs:
            place = self._place(folder, contents.start)
            if reason := self._refusal(pair, place):
                self.skipped[f"prompts {reason}"] += bool(pair.intent)
                if reason == FORGOTTEN and not self._forgotten.covers(forgetting.RECORD, pair.id):
                    doomed.append(pair.id)
                continue
            if not projects:
                self._unite(contents.sessions)
            # The turn before is kept only where that turn itself is, or its text would leak.
            if projects.get(pair.previous_id or "") != place.project:
                pair = pair._replace(
                    previous_id=None, previous_intent="", previous_reply="", previous_ops=""
                )
            projects[pair.id] = place.project
            self._store_pair(pair, place)
        if doomed:
            # A fork may have brought a copy of these already, or may bring one later.
            self._changed_projects |= forgetting.remove_pairs(self._database, doomed)
        rows: list[tuple[str, DelegatedRow | SubagentRow]]
        rows = [*contents.delegated, *contents.subagent_turns]
        for folder, row in rows:
            place = self._place(folder, contents.start)
            if (row.pair and row.pair not in projects) or self._refusal(row, place):
                continue
            values = self._place_id(place), *row
            if isinstance(row, SubagentRow):
                self._database.execute(_PUT_SUBAGENT_TURN, values)
            elif self._database.execute(_PUT_DELEGATED, values).rowcount:
                self._changed_families.add(row.session)
        self._stored_sessions.update(contents.sessions)

    def _store_pair(self, pair: PairRow, place: Place) -> None:
        execute = self._database.execute
        new = (self._place_id(place), *pair)
        old = execute(f"SELECT {_PAIR_COLUMNS} FROM pairs WHERE id = ?", (pair.id,)).fetchone()
        stored = PairRow(*old[1:]) if old else None
        if stored and stored.session != pair.session:
            self._unite([stored.session, pair.session])
        if stored is None or (new != old and _supersedes(pair, stored)):
            if stored:
                self._changed_families.add(stored.session)
                (project,) = execute("SELECT project FROM places WHERE id = ?", old[:1]).fetchone()
                self._changed_projects.add(project)
            execute(
                f"""INSERT INTO pairs ({_PAIR_COLUMNS}) VALUES ({_PAIR_MARKS})
                ON CONFLICT (id) DO UPDATE SET ({_PAIR_COLUMNS}) = ({_PAIR_MARKS})""",
                new * 2,
            )
            self._changed_projects.add(to_bytes(place.project))
            if pair.intent and pair.ops:
                self.updated += bool(stored and stored.ops)
                self.added += not (stored and stored.ops)
        elif stored.turns == pair.turns and _is_unpriced(stored):
            # The log of the better copy may be gone, and this one has the same replies.
            execute("UPDATE pairs SET replies = ? WHERE id = ?", (pair.replies, pair.id))
        execute(
            "INSERT OR REPLACE INTO sightings VALUES (?, ?, ?)", (pair.id, pair.session, pair.time)
        )

    def _unite(self, sessions: list[str]) -> None:
        """Makes one family of these sessions and of all their relatives."""
        execute = self._database.execute
        families: set[tuple[str]] = set()
        for session in sessions:
            execute("INSERT OR IGNORE INTO sessions VALUES (?1, ?1)", (session,))
            families.update(execute("SELECT family FROM sessions WHERE id = ?", (session,)))
        (lowest,), *others = sorted(families)
        for (family,) in others:
            execute("UPDATE sessions SET family = ? WHERE family = ?", (lowest, family))
            self._changed_families.add(lowest)

    def _attach_delegated(self, session: str) -> None:
        """Joins subagents' calls to their pairs.

        A subagent's own log may be read before its parent's, or long after.
        """
        if self._database.execute(
            f"""UPDATE delegated SET pair = {_PAIR_AT_THE_TIME}
            WHERE session = ? AND since IS NOT NULL AND pair IS NOT {_PAIR_AT_THE_TIME}""",
            (session,),
        ).rowcount:
            self._changed_families.add(session)

    def _revise(self) -> None:
        for member in self._changed_families:
            rows = self._database.execute(
                """SELECT DISTINCT project FROM sessions AS member
                JOIN sessions AS relative ON relative.family = member.family
                JOIN sightings ON sightings.session = relative.id
                JOIN pairs ON pairs.id = pair JOIN places ON places.id = place
                WHERE member.id = ?""",
                (member,),
            )
            self._changed_projects.update(project for (project,) in rows)
        revise(self._database, self._changed_projects)
        self._changed_projects.clear()
        self._changed_families.clear()


def _is_unpriced(pair: PairRow) -> bool:
    replies = json.loads(pair.replies)
    return bool(pair.turns) and (not replies or len(replies[0]) <= _UNPRICED_FIELDS)


def _supersedes(new: PairRow, old: PairRow) -> bool:
    """Says whether one copy of a pair replaces another.

    Equal copies go to the lower session, and within a session to the one read last.
    """
    return (new.inherited, -new.extent, new.session) <= (old.inherited, -old.extent, old.session)
