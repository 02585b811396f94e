"""Lists the commits whose diffs have a text as whole words, in files that may be named."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from itertools import chain

from qc.answers.commits.checkout import Checkout, kind_of
from qc.answers.commits.log import Change, Entry, literal
from qc.answers.commits.needles import Needle
from qc.answers.commits.pickaxe import pickaxe
from qc.answers.commits.rounds import Search
from qc.answers.relations.claims import WITHHELD
from qc.index.kinds import CHANGELOG, DATA, DOC, TRANSLATION
from qc.index.source import read_source
from qc.safety.secrets.paths import why_excluded

_MOST_PATHSPECS = 200
_TALK = (DOC, CHANGELOG, DATA, TRANSLATION)


def is_talk(path: str) -> bool:
    """Says whether a file may speak of a thing before it is there, and after it is gone."""
    return kind_of(path) in _TALK or bool(why_excluded(path, ("generated", "vendored")))


def in_code(entry: Entry) -> list[Change]:
    return [it for it in entry.changes if not is_talk(it.path)]


def _relevant(checkout: Checkout, needle: Needle, entry: Entry) -> Entry:
    kept = []
    for change in entry.changes:
        if not checkout.admits(change.path):
            continue
        if change.is_binary and not why_excluded(change.path, ("binary", "generated")):
            checkout.doubts["a file that git takes for binary has it too"] = None
        if needle.count(change, b"+") or needle.count(change, b"-"):
            if checkout.may_name(change.path):
                kept.append(change)
            else:
                checkout.doubts[WITHHELD] = None
    return entry._replace(changes=tuple(kept))


def _is_blurred(checkout: Checkout, needle: Needle, changes: list[Change]) -> bool:
    """Says whether one of these files has had the name as a part of a longer one, or has now."""
    code = [it for it in changes if not is_talk(it.path)]
    now = (read_source(checkout.top, os.fsencode(path)) for path in {it.path for it in code})
    texts = chain(
        (it.lines(b"+") + "\n" + it.lines(b"-") for it in code),
        (it.decode() for it in now if isinstance(it, bytes)),
    )
    return any(map(needle.is_in_a_longer_word, texts))


def commits_with(
    checkout: Checkout,
    needle: Needle,
    *,
    oldest_first: bool = False,
    by_lines: bool = False,
    by_counts: bool = False,
    until: Callable[[Entry], object] | None = None,
) -> Search[list[Entry]]:
    """Searches `until` a commit suffices: by default, the first with the text.

    Git is quick to compare how often a file has a text, but that stays the same when a name takes
    the place of a longer one. So those files are then searched `by_lines`, unless `by_counts`.
    """

    def suffices(entry: Entry) -> object:
        entry = _relevant(checkout, needle, entry)
        return until(entry) if until else in_code(entry) if needle.name else entry.changes

    search = partial(pickaxe, checkout, oldest_first=oldest_first, suffices=suffices)
    entries = yield from search(needle.by_lines if by_lines else needle.options, checkout.scoped)
    may_be_blurred = needle.name and needle.name.is_code and not (by_lines or by_counts)
    changes = [change for entry in entries for change in entry.changes]
    if may_be_blurred and _is_blurred(checkout, needle, changes):
        paths = {it.path for it in changes}
        is_few = len(paths) <= _MOST_PATHSPECS
        specs = list(map(literal, sorted(paths))) if is_few else checkout.scoped
        entries = yield from search(needle.by_lines, specs)
    return [it for entry in entries if (it := _relevant(checkout, needle, entry)).changes]
