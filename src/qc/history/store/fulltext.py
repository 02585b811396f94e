"""Keeps the full-text index of the history, and queries it.

Triggers mark a pair as stale whenever it or its subagents' calls change, and `catch_up` indexes
those. Text is cut into words here and not by SQLite, whose tokeniser cannot split scripts that are
written without spaces, and whose Unicode tables depend on its version.
"""

from __future__ import annotations

import json
import re
import sqlite3
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from qc.history.store.places import relative

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: each character is a word, and a word a phrase.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af\U00020000-\U000323af]"
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_ASCII_BLANKS = bytes(b if chr(b).isalnum() or b > 127 else 32 for b in range(256)).lower()
_PIECE = re.compile(r'"([^"]*)"(\*?)|(\S+)')
_MAX_PHRASES = 64
_PAGE_ROWS = 200


class Phrase(NamedTuple):
    """Holds words that must stand in a row. With `is_prefix`, the last may be a word's start."""

    words: tuple[str, ...]
    is_prefix: bool = False


def words_of(text: str) -> list[str]:
    """Splits text into its words, without case or accents."""
    if not text.isascii():
        plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
        composed = unicodedata.normalize("NFC", plain)
        kept = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in composed)
        text = _UNSPACED.sub(r" \g<0> ", kept)
    return text.encode().translate(_ASCII_BLANKS).decode().split()


def parse_phrases(query: str) -> list[Phrase]:
    """Reads a query, in which only double quotes and a final `*` mean anything."""
    phrases = []
    for quoted, star, bare in _PIECE.findall(query):
        if words := words_of(quoted or bare):
            phrases.append(Phrase(tuple(words), bool(star) or bare.endswith("*")))
    return phrases[:_MAX_PHRASES]


def catch_up(database: sqlite3.Connection) -> None:
    """Indexes the stale pairs, within the caller's transaction."""
    query = """SELECT searchable.id, intent, root, calls,
            (SELECT json_group_array(json(call)) FROM delegated WHERE pair = pairs.id)
        FROM searchable JOIN pairs ON pairs.id = pair JOIN places ON places.id = place
        WHERE stale LIMIT ?"""
    while rows := database.execute(query, (_PAGE_ROWS,)).fetchall():
        for row, intent, root, *chains in rows:
            calls = [call for chain in chains for call in json.loads(chain)]
            top = root.decode("utf-8", "surrogateescape")
            commands = dict.fromkeys(call.get("command", "") for call in calls)
            paths = (p for call in calls for p in (*call.get("reads", ()), *call.get("edits", ())))
            files = dict.fromkeys(relative(path, top) for path in paths)
            # No query holds "¶", so no phrase runs from one command or file into the next.
            columns = [
                " ¶ ".join(" ".join(words_of(t)) for t in texts)
                for texts in ([intent], commands, files)
            ]
            database.execute("DELETE FROM search WHERE rowid = ?", (row,))
            database.execute(
                "INSERT INTO search (rowid, prompt, commands, files) VALUES (?, ?, ?, ?)",
                (row, *columns),
            )
            database.execute("UPDATE searchable SET stale = 0 WHERE id = ?", (row,))


def purge(database: sqlite3.Connection) -> None:
    """Rebuilds the index, which otherwise keeps the words of deleted rows for a while."""
    database.execute("INSERT INTO search (search) VALUES ('rebuild')")


def _match(phrases: Sequence[Phrase]) -> str:
    return " ".join(f'"{" ".join(words)}"{" *" * is_prefix}' for words, is_prefix in phrases)


def matching_prompts(
    database: sqlite3.Connection,
    phrases: Sequence[Phrase],
    where: str,
    values: dict[str, object],
    most: int,
) -> list[tuple[str, str]]:
    """Lists the id and prompt of the newest pairs whose prompt holds every phrase."""
    rows = database.execute(
        f"""SELECT pair, intent FROM search JOIN searchable ON searchable.id = search.rowid
        JOIN pairs ON pairs.id = pair WHERE search MATCH :match AND {where}
        ORDER BY time DESC LIMIT :most""",
        values | {"match": f"prompt : ({_match(phrases)})", "most": most},
    )
    return rows.fetchall()


def matching_pairs(
    database: sqlite3.Connection, phrases: Sequence[Phrase], where: str, values: dict[str, object]
) -> list[str]:
    """Lists the ids of the pairs that hold every phrase and meet `where`, best first."""
    rows = database.execute(
        f"""SELECT pair FROM search JOIN searchable ON searchable.id = search.rowid
        JOIN pairs ON pairs.id = pair WHERE search MATCH :match AND {where}
        ORDER BY bm25(search, 8, 1, 2), time DESC""",
        values | {"match": _match(phrases)},
    )
    return [pair for (pair,) in rows]
