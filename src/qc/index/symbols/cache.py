"""Keeps each text's facts by its content, in memory and under `QC_HOME/symbols`.

A stored entry is a CRC-32 and then the marshalled facts. Its name is a hash of the text and of all
that read it, so it is never stale. Entries are spread over 256 folders, each bounded on its own.
"""

from __future__ import annotations

import contextlib
import functools
import logging
import marshal
import os
import sys
import threading
import zlib
from array import array
from collections import OrderedDict
from importlib.machinery import PathFinder
from importlib.util import source_hash
from typing import Any

from qc.base.files import read_regular
from qc.base.home import home, publish
from qc.index.symbols.languages import Language
from qc.index.symbols.records import Extension, Facts, Import, Symbol

log = logging.getLogger(__name__)

MEMORY_BYTES = 28 << 20
FOLDER_BYTES = 1 << 20
_BLOCK_BYTES = 4096
# What a record, a bound name and an entry take in memory, with their strings and numbers.
_NAME_BYTES = 140
_RECORD_BYTES = 220
_ENTRY_BYTES = 900


class _Memory:
    """Holds the most recently used facts, up to `MEMORY_BYTES`."""

    def __init__(self) -> None:
        self._entries: OrderedDict[str, Facts] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: str) -> Facts | None:
        with self._lock:
            if facts := self._entries.get(key):
                self._entries.move_to_end(key)
            return facts

    def add(self, key: str, facts: Facts) -> None:
        with self._lock:
            if key not in self._entries:
                self._entries[key] = facts
                self._bytes += _weight(facts)
            while self._bytes > MEMORY_BYTES:
                self._bytes -= _weight(self._entries.popitem(last=False)[1])

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._bytes = 0


_memory = _Memory()


def clear_memory() -> None:
    """Drops all that this process remembers of any file."""
    _memory.clear()


def facts_of(language: Language, text: bytes, *, store: bool) -> Facts:
    """Gives a text's facts from memory, else from disk, else by reading the text."""
    # SipHash, by which Python knows its own compiled files. `hashlib` would load OpenSSL.
    key = source_hash(_version(language) + source_hash(text)).hex()
    if facts := _memory.get(key):
        return facts
    path = os.path.join(home(), "symbols", key[:2], key[2:])
    facts = _load(path) if store else None
    if facts is None:
        from qc.index.symbols.extraction import extract

        facts = _sharing_values(extract(language, text))
        if store:
            _store(path, facts)
    _memory.add(key, facts)
    return facts


def _sharing_values(facts: Facts) -> Facts:
    """Makes equal names, numbers and tuples one object. They stay so when stored and loaded.

    `sys.intern` would share more, but since Python 3.12 what it has shared may never be freed.
    """
    seen: dict[Any, Any] = {}

    def shared(value: Any) -> Any:
        if isinstance(value, tuple):
            value = tuple(map(shared, value))
        return value if isinstance(value, bool) else seen.setdefault(value, value)

    return facts._replace(
        symbols=[Symbol._make(map(shared, it)) for it in facts.symbols],
        imports=[Import._make(map(shared, it)) for it in facts.imports],
        bound={shared(name): shared(span) for name, span in facts.bound.items()},
    )


def _weight(facts: Facts) -> int:
    records = len(facts.symbols) + len(facts.imports) + len(facts.extensions)
    numbers = sum(map(len, facts[-5:]))
    return _ENTRY_BYTES + records * _RECORD_BYTES + len(facts.bound) * _NAME_BYTES + numbers * 4


@functools.cache
def _version(language: Language) -> bytes:
    """Identifies the code, the queries and the grammar by their files, without importing them."""
    here = os.path.dirname(__file__)
    folders = [os.path.join(here, it) for it in ("", "queries", "queries/bindings", "scanners")]
    if language.grammar and (spec := PathFinder.find_spec(language.grammar.partition(":")[0])):
        folders += spec.submodule_search_locations or ()
    return repr((sys.version, language, [_listing(folder) for folder in folders])).encode()


@functools.cache
def _listing(folder: str) -> list[tuple[str, int, int]]:
    with os.scandir(folder) as entries:
        files = [(entry.path, entry.stat()) for entry in entries if entry.is_file()]
    return sorted((path, status.st_size, status.st_mtime_ns) for path, status in files)


def _load(path: str) -> Facts | None:
    stored = read_regular(path, FOLDER_BYTES)
    if len(stored) <= 4 or stored[:4] != zlib.crc32(stored[4:]).to_bytes(4):
        return None
    symbols, imports, extensions, package, complete, marks, bound, *tables = marshal.loads(
        stored[4:]
    )
    offsets, prose, importing, innermost, bindings = (array("i", table) for table in tables)
    return Facts(
        list(map(Symbol._make, symbols)),
        list(map(Import._make, imports)),
        list(map(Extension._make, extensions)),
        package,
        complete,
        marks,
        bound,
        offsets,
        prose,
        importing,
        innermost,
        bindings,
    )


def _store(path: str, facts: Facts) -> None:
    """Writes an entry if it can. It does not bring back a `QC_HOME` that was removed."""
    records = [list(map(tuple, it)) for it in (facts.symbols, facts.imports, facts.extensions)]
    tables = [array("i", it).tobytes() for it in facts[-5:]]
    plain = facts.package, facts.complete, facts.marks, dict(facts.bound)
    body = marshal.dumps((*records, *plain, *tables))
    if len(body) + 4 > FOLDER_BYTES or not os.path.isdir(home()):
        return
    try:
        publish(path, [zlib.crc32(body).to_bytes(4), body], durable=False)
        # Listing a folder costs more than a small entry does, so only one in 16 of those does it.
        if path.endswith("0") or len(body) > FOLDER_BYTES // 16:
            _trim(os.path.dirname(path))
    except OSError as error:
        log.debug("symbols not stored: %s", error)


def _trim(folder: str) -> None:
    """Removes a folder's oldest entries until the rest fit in `FOLDER_BYTES`."""
    with os.scandir(folder) as entries:
        files = [(entry.stat(follow_symlinks=False), entry.path) for entry in entries]
    kept = 0
    for status, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
        kept += max(status.st_size, _BLOCK_BYTES)
        if kept > FOLDER_BYTES:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(path)
