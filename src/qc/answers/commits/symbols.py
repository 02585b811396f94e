"""Answers for a symbol that the tree defines: who last changed its lines, and where it began."""

from __future__ import annotations

import os
import re
from posixpath import splitext
from typing import NamedTuple

from qc.answers.commits import verdicts as v
from qc.answers.commits.checkout import Checkout, lacks_object, output_of, plain_text
from qc.answers.commits.log import (
    PATCHES,
    Entry,
    literal,
    log_command,
    parse_log,
    regex_escaped,
)
from qc.answers.commits.moves import MAX_MOVES, arrival
from qc.answers.commits.rounds import Command, Search
from qc.answers.commits.versions import ALIKE, Version, both_versions, likeness, renamed
from qc.answers.findings import Finding
from qc.answers.relations.hits import hit_of
from qc.answers.relations.records import Site
from qc.answers.relations.sources import offsets_of
from qc.index.symbols import Symbol
from qc.planning import actions as a

_MOST_VERSIONS = 64
_MOST_SOURCES = 12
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


def _lines_log(version: Version, symbols: list[Symbol], options: tuple[str, ...]) -> Command:
    spans = ("-L{},{}:{}".format(*version.code_span(it), version.path) for it in symbols)
    return log_command("--no-patch", "--no-merges", "--find-renames", *options, *spans, "HEAD")


def _last_changes(checkout: Checkout, site: Site, symbol: Symbol, now: Version) -> Search[Finding]:
    """Git numbers lines as HEAD has them. The working file's are tried while that is checked."""
    hits, reason = [hit_of(site, 0.0, checkout.inquiry.code)], ""
    options = (f"-{v.how_many(checkout)}", *(yield from checkout.own_commits()))
    symbols = [symbol] if checkout.inquiry.topic.line else now.counterparts(symbol, now)
    blob, result = yield [
        ("cat-file", "blob", f"HEAD:{now.path}"),
        _lines_log(now, symbols, options),
    ]
    if blob.returncode and b"path '" not in blob.stderr and b"Not a valid" not in blob.stderr:
        output_of(blob)
    head = now
    if (text := plain_text(blob.stdout)) != now.text:
        head = Version(now.path, text)
        bodies = [now.body(it) for it in symbols]
        old = head.counterparts(symbol, now)
        if not old:
            return v.unsure(f"{symbol.name} is not committed in {site.file}", hits)
        unchanged = [it for it in old if head.body(it) in bodies]
        if len(unchanged) < len(bodies):
            reason = "; it also has edits that are not committed"
        symbols = old if reason else unchanged
        (result,) = yield [_lines_log(head, symbols, options)]
    if not (entries := parse_log(output_of(result))):
        return v.unsure(f"no commit was found that changed {symbol.name}", hits)
    reason = f"{symbol.name} in {site.file} was last changed in {v.described(entries[0])}{reason}"
    spans = ("-L{},{}:{}".format(*head.code_span(it), site.path) for it in symbols)
    return v.found(checkout, entries, hits, v.VERIFIED, reason, ("log", *options, *spans))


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


def _copied_from(checkout: Checkout, entry: Entry, held: Held) -> Search[Held | None]:
    """Finds the symbol in a file that kept it for a while, as in a move of several commits."""
    name, parent, ending = held.symbol.name, entry.parents[0], splitext(held.version.path)[1]
    if not is_distinctive(name) or not ending[1:].isalnum():
        return None
    (result,) = yield [("grep", "-lzwFI", "-e", name, parent, "--", f"*{ending}")]
    if result.returncode == 1:
        return None
    names = os.fsdecode(output_of(result)).split("\0")[:-1][:_MOST_SOURCES]
    for name_in_parent, text in zip(names, (yield from checkout.blobs(names)), strict=True):
        old = Version(name_in_parent.partition(":")[2], text)
        now = checkout.sources.named(checkout.in_tree(old.path))
        if any(it.outline.definitions(name) for it in now if checkout.prefix + it.path == old.path):
            continue
        for symbol in old.named(name):
            if likeness(held.version.words(held.symbol), old.words(symbol)) >= ALIKE / 2:
                return Held(symbol, old, parent)
    return None


def _origin(checkout: Checkout, held: Held, stops_at_a_move: bool) -> Search[Origin | None]:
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
            source = source or (yield from _copied_from(checkout, entry, held))
        if not source:
            former = renamed(held.symbol, held.version, before)
            return Origin(entry, held.version.path, former.name if former else "", moves)
        if stops_at_a_move:
            return Origin(entry, source.version.path, "", [entry])
        held = source
        moves.append(entry)
    return None


def _beginning(checkout: Checkout, site: Site, held: Held, action: str) -> Search[Finding]:
    name, hits = held.symbol.name, [hit_of(site, 0.0, checkout.inquiry.code)]
    asks_for_a_move = action == a.RENAMED and any(it.startswith("mov") for it in checkout.said)
    if not (origin := (yield from _origin(checkout, held, asks_for_a_move))):
        return v.unsure(f"no commit was found that added {name} to {site.file}", hits)
    when, command = v.described(origin.entry), ("log", "--reverse", f"-S{name}")
    former = origin.former if checkout.may_name(origin.path) else ""
    if asks_for_a_move and origin.moves:
        reason = f"{name} was moved from {v.shown(checkout, origin.path)} in {when}"
        return v.found(checkout, origin.moves, hits, v.CHECKED, reason, command)
    if action == a.RENAMED and former:
        reason = f"{name} was called {former} until {when}"
        return v.found(checkout, [origin.entry], hits, v.CHECKED, reason, command)
    if action == a.RENAMED:
        reason = f"{name} first appears in {when}, and no earlier name was recognised"
        return v.found(checkout, [origin.entry], hits, v.UNSURE, reason, command)
    reason = f"{name} was added in {when}"
    reason += f", in {v.shown(checkout, origin.path)}" if origin.moves else ""
    reason += f", as the new name of {former}" if former else ""
    chance = v.CHECKED if origin.moves or former else v.VERIFIED
    entries = [origin.entry, *origin.moves]
    return v.found(checkout, entries, hits, chance, reason, command, is_earliest=True)


def of_symbol(checkout: Checkout, site: Site, symbol: Symbol, action: str) -> Search[Finding]:
    now = Version(checkout.prefix + site.path, site.file.text)
    if inner := v.in_inner_repository(checkout, now.path):
        return inner
    if action in (a.ADDED, a.RENAMED):
        return (yield from _beginning(checkout, site, Held(symbol, now, "HEAD"), action))
    return (yield from _last_changes(checkout, site, symbol, now))
