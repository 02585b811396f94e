"""Follows a symbol back through its moves, to the commit that first defined it."""

from __future__ import annotations

import os
import re
from posixpath import splitext
from typing import NamedTuple

from qc.answers.commits.checkout import Checkout, kind_of, lacks_object, output_of
from qc.answers.commits.log import (
    PATCHES,
    Entry,
    literal,
    log_command,
    parse_log,
    regex_escaped,
)
from qc.answers.commits.moves import MAX_MOVES, arrival
from qc.answers.commits.pickaxe import pickaxe
from qc.answers.commits.rounds import Search, together
from qc.answers.commits.versions import ALIKE, Version, both_versions, likeness, renamed
from qc.answers.relations.sources import offsets_of
from qc.index.kinds import SOURCE
from qc.index.symbols import Symbol

_MOST_VERSIONS = 64
_MOST_SOURCES = 12
_SHORT_GAP = 50
_FROM_THE_START = frozenset(("first", "originally", "original", "earliest", "ever"))
_TWO_WORDS = re.compile(r"[a-z0-9][A-Z]|[^\W_]_[^\W_]|[A-Z]{2}[a-z]{2}")
_SHORTEST_DISTINCTIVE = 8


class Held(NamedTuple):
    """A symbol, in the version of its file at `revision`."""

    symbol: Symbol
    version: Version
    revision: str


class Origin(NamedTuple):
    """The commit that first defined a name, in `path`. `former` is the name that it replaced."""

    entry: Entry
    path: str
    former: str
    moves: list[Entry]


def is_distinctive(name: str) -> bool:
    """Says whether a namesake elsewhere in the history is likely to be the same thing."""
    return len(name) >= _SHORTEST_DISTINCTIVE and bool(_TWO_WORDS.search(name))


def _has(word: str, text: str) -> bool:
    return next(offsets_of(word, text.encode()), None) is not None


def _first_in_file(checkout: Checkout, held: Held) -> Search[tuple[Entry, Held, Version] | None]:
    """Finds the first commit after which the file defines the symbol, and the file before it."""
    name, path = held.symbol.name, held.version.path
    options = ("--date-order", *PATCHES, f"-G{regex_escaped(name)}", held.revision)
    entries = yield from checkout.log(*options, paths=[literal(path)])
    adding = [it for it in entries[::-1] if it.changes and _has(name, it.changes[0].lines(b"+"))]
    at = 0
    while batch := adding[at : min(2 * at + 1, _MOST_VERSIONS)]:
        pairs = yield from both_versions(checkout, [it.changes[0] for it in batch])
        for entry, (old, new) in zip(batch, pairs, strict=True):
            if symbols := new.counterparts(held.symbol, held.version):
                is_new = not old.counterparts(held.symbol, held.version)
                return (entry, Held(symbols[0], new, entry.hash), old) if is_new else None
        at += len(batch)
    return None


def _moved_from(checkout: Checkout, entry: Entry, held: Held) -> Search[Held | None]:
    """Finds the symbol in a file that the commit took it out of."""
    name, path = held.symbol.name, held.version.path
    ending = [f"*{splitext(path)[1]}"] if splitext(path)[1][1:].isalnum() else []
    show = ("-1", "--raw", f"-S{name}", f"{entry.hash}^!")
    (result,) = yield [log_command(*show)]
    if lacks_object(result):
        (result,) = yield [log_command(*show, paths=ending)]
    changes = [change for it in parse_log(output_of(result)) for change in it.changes]
    changes = [it for it in changes if it.old and it.path != path]
    changes.sort(key=lambda it: (os.path.basename(it.path) != os.path.basename(path), it.new))
    words, best = held.version.words(held.symbol), list[tuple[float, Held]]()
    for old, new in (yield from both_versions(checkout, changes[:_MOST_SOURCES])):
        for symbol in old.named(name):
            if not new.counterparts(symbol, old):
                is_namesake = is_distinctive(name) or symbol[:3] == held.symbol[:3]
                score = likeness(words, old.words(symbol)) + ALIKE * is_namesake
                best.append((score, Held(symbol, old, entry.parents[0])))
    score, source = max(best, key=lambda it: it[0], default=(0.0, None))
    return source if score >= ALIKE / 2 else None


def _others_before(checkout: Checkout, entry: Entry, held: Held) -> Search[list[Version]]:
    """Reads the files of the same language that had a distinctive name before a commit."""
    name, ending = held.symbol.name, splitext(held.version.path)[1]
    if not entry.parents or not is_distinctive(name) or not ending[1:].isalnum():
        return []
    (result,) = yield [("grep", "-lzwFI", "-e", name, entry.parents[0], "--", f"*{ending}")]
    if result.returncode == 1:
        return []
    blobs = os.fsdecode(output_of(result)).split("\0")[:-1]
    blobs = sorted(blobs, key=lambda it: kind_of(it.partition(":")[2]))[:_MOST_SOURCES]
    texts = yield from checkout.blobs(blobs)
    return [Version(it.partition(":")[2], text) for it, text in zip(blobs, texts, strict=True)]


def _copied_from(checkout: Checkout, entry: Entry, held: Held) -> Search[Held | None]:
    """Finds the symbol in a file that kept it for a while, as in a move of several commits."""
    name = held.symbol.name
    for old in (yield from _others_before(checkout, entry, held)):
        now = checkout.sources.named(checkout.in_tree(old.path))
        if any(it.outline.definitions(name) for it in now if checkout.prefix + it.path == old.path):
            continue
        for symbol in old.named(name):
            if likeness(held.version.words(held.symbol), old.words(symbol)) >= ALIKE / 2:
                return Held(symbol, old, entry.parents[0])
    return None


def was_in_use(checkout: Checkout, entry: Entry, held: Held) -> Search[bool]:
    """Says whether the source had the name before this definition, as that of an earlier form."""
    name, others = held.symbol.name, (yield from _others_before(checkout, entry, held))
    return any(
        it.named(name) or any(use.role != "mention" for use in it.outline.references(name))
        for it in others
        if kind_of(it.path) == SOURCE
    )


def _lost_earlier(checkout: Checkout, entry: Entry, held: Held) -> Search[Held | None]:
    """Finds the symbol where an earlier commit deleted it, as when a move left a file out.

    After a long absence it counts as new, unless the question asks for its first appearance.
    """
    name, ending = held.symbol.name, splitext(held.version.path)[1]
    if not is_distinctive(name) or not ending[1:].isalnum():
        return None
    reach = () if checkout.said & _FROM_THE_START else (f"--max-count={_SHORT_GAP}",)
    revisions = (*reach, entry.parents[0])
    for earlier in (
        yield from pickaxe(checkout, [f"-S{name}"], [f"*{ending}"], revisions=revisions)
    ):
        losing = [it for it in earlier.changes if _has(name, it.lines(b"-"))][:_MOST_SOURCES]
        for old, new in (yield from both_versions(checkout, losing)):
            for symbol in old.named(name):
                is_alike = likeness(held.version.words(held.symbol), old.words(symbol)) >= ALIKE / 2
                if (reach == () or is_alike) and not new.counterparts(symbol, old):
                    return Held(symbol, old, earlier.parents[0])
    return None


def origin_of(checkout: Checkout, held: Held, stops_at_a_move: bool) -> Search[Origin | None]:
    moves: list[Entry] = []
    while len(moves) < MAX_MOVES:
        if not (first := (yield from _first_in_file(checkout, held))):
            # A merge may have brought the file in from another path.
            step = yield from arrival(checkout, held.version.path, held.revision)
            if not step or not step.entry.is_merge or not step.source:
                return None
            held = Held(held.symbol, Version(step.source, held.version.text), step.parent)
            moves.append(step.entry)
            continue
        entry, held, before = first
        source = None
        if entry.parents:
            source = yield from _moved_from(checkout, entry, held)
        if entry.parents and not source:
            searches = (it(checkout, entry, held) for it in (_copied_from, _lost_earlier))
            source = next(filter(None, (yield from together(searches))), None)
        if not source:
            former = renamed(held.symbol, held.version, before)
            return Origin(entry, held.version.path, former.name if former else "", moves)
        if stops_at_a_move:
            return Origin(entry, source.version.path, "", [entry])
        held = source
        moves.append(entry)
    return None
