"""Finds the commit that deleted a name's definition, which its uses and docs may outlive."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from qc.answers.commits.checkout import Checkout
from qc.answers.commits.diffs import commits_with, in_code
from qc.answers.commits.log import Entry
from qc.answers.commits.needles import Needle
from qc.answers.commits.rounds import Search
from qc.answers.commits.versions import both_versions, renamed
from qc.answers.question.names import Name
from qc.index.symbols import language_of

_MOST_VERSIONS = 48
_DEFINERS = "def|fn|func|fun|function|class|struct|enum|trait|interface|type|module|const"


class Loss(NamedTuple):
    """A commit that deleted a definition. `successor` is the name that it got, if any.

    It `is_move` if the commit seems to define the name in another file.
    """

    entry: Entry
    successor: str
    is_move: bool


def _defining(name: Name) -> re.Pattern[str]:
    """Guesses at a definition's line, to choose the versions that are worth parsing."""
    return re.compile(rf"\b(?:{_DEFINERS}) (?:\(.*\) |self\.)?{re.escape(name.name)}(?!\w)")


def _loss_among(
    checkout: Checkout, name: Name, entries: Sequence[Entry], needle: Needle
) -> Search[Loss | None]:
    # Uses far outnumber definitions, and a definition seldom has a dot before its name.
    used = re.compile(rf"(?:(?<!self)\.|->|\bimport\b.*|\buse\b.*){re.escape(name.name)}\b")
    losses = [
        (entry, change)
        for entry in entries
        for change in in_code(entry)
        if language_of(change.path, b"").name
        if needle.count(change, b"-") > len(used.findall(change.lines(b"-")))
    ]
    at, defining = 0, _defining(name)
    while batch := losses[at : min(2 * at + 1, _MOST_VERSIONS)]:
        pairs = yield from both_versions(checkout, [change for _, change in batch])
        for (entry, change), (old, new) in zip(batch, pairs, strict=True):
            for symbol in old.named(name.name):
                place = f"{change.path} {symbol.owner}".lower()
                is_meant = all(it.lower() in place for it in name.qualifier[-1:])
                if (
                    is_meant
                    and symbol.kind not in ("key", "section")
                    and not new.counterparts(symbol, old)
                ):
                    others = [it for it in entry.changes if it is not change]
                    added = [it.lines(b"+") for it in others]
                    own = old.body(symbol)[0].strip().decode(errors="replace")
                    successor = renamed(symbol, old, new)
                    return Loss(
                        entry._replace(changes=(change, *others)),
                        successor.name if successor else "",
                        any(map(defining.search, added)) or any(own in it for it in added),
                    )
        at += len(batch)
    return None


def latest_loss(checkout: Checkout, name: Name, *, is_gone: bool = True) -> Search[Loss | None]:
    """Searches harder for as long as it finds no loss, or only a move, of a name that `is_gone`."""
    needle, defining, loss = Needle(name.name, name=name), _defining(name), None

    def seems_to_delete_it(entry: Entry) -> bool:
        return any(defining.search(it.lines(b"-")) for it in in_code(entry))

    ways = ((seems_to_delete_it, True), (seems_to_delete_it, False), (lambda _: False, False))
    for until, by_counts in ways:
        entries = yield from commits_with(checkout, needle, until=until, by_counts=by_counts)
        loss = yield from _loss_among(checkout, name, entries, needle)
        if not is_gone or (loss and not loss.is_move):
            break
    return loss
