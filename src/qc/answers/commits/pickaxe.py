"""Finds the commits whose diffs have a text, with the history split among several processes.

The commits are listed once and searched in batches, from the end that the question is about, so a
search can stop early. A batch that meets a missing blob is run again without that blob's paths.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from posixpath import basename

from qc.answers.commits.checkout import (
    LACKS_OBJECTS,
    Checkout,
    UnknownHistoryError,
    kind_of,
    lacks_object,
    output_of,
)
from qc.answers.commits.log import FILES, PATCHES, Entry, literal, log_command, parse_log
from qc.answers.commits.rounds import Command, Search
from qc.base.cores import usable_cores
from qc.index.kinds import DATA
from qc.safety.secrets.paths import why_excluded

# A batch must repay its process, and its hashes must fit in a command.
_FEWEST_IN_A_BATCH, _MOST_IN_A_BATCH = 100, 2000
_ROUNDS = 4
_MOST_LEFT_OUT = 100


def _batch(options: Sequence[str], commits: Sequence[str], paths: Sequence[str]) -> Command:
    return log_command("--no-walk=unsorted", *options, *commits, paths=paths)


def _is_bulk(path: str) -> bool:
    """Says whether a file is data or a built program, which a question is seldom about."""
    is_built = bool(why_excluded(path, ("generated", "vendored"))) or "." not in basename(path)
    return is_built or kind_of(path) == DATA


def _without_missing(
    checkout: Checkout, commits: Sequence[str], paths: Sequence[str]
) -> Search[list[str]]:
    """Gives pathspecs that leave out the paths for which these commits lack a blob."""
    parents = (f"{it}^@" for it in commits)
    objects = ("rev-list", "--objects", "--missing=print", "--quiet", "--no-walk")
    results = yield [(*objects, *commits, *parents, "--"), _batch(FILES, commits, paths)]
    listing, changes = map(output_of, results)
    missing = {line[1:] for line in listing.decode().split() if line.startswith("?")}
    files = (change for entry in parse_log(changes) for change in entry.changes)
    lacking = sorted({it.path for it in files if it.old in missing or it.new in missing})
    texts = [it for it in lacking if not why_excluded(it, ("binary",))]
    if len(lacking) > _MOST_LEFT_OUT or not all(map(_is_bulk, texts)):
        raise UnknownHistoryError(LACKS_OBJECTS)
    if texts:
        checkout.doubts["this clone lacks old versions of some data files"] = None
    return [*(paths or ["."]), *(f":(exclude,literal){path}" for path in lacking)]


def list_commits(paths: Sequence[str], revisions: Sequence[str] = ("HEAD",)) -> Command:
    """Writes the command that a search of these paths begins with."""
    # Exact paths prune the list cheaply. A glob would cost as much as the search itself.
    exact = paths if all(it.startswith(literal("")) for it in paths) else ()
    return ("rev-list", "--no-merges", "--date-order", "--full-history", *revisions, "--", *exact)


def pickaxe(
    checkout: Checkout,
    options: Sequence[str],
    paths: Sequence[str],
    *,
    revisions: Sequence[str] = ("HEAD",),
    oldest_first: bool = False,
    suffices: Callable[[Entry], object] = lambda _: False,
) -> Search[list[Entry]]:
    """Lists the commits that `options` select, with patches, until one `suffices`."""
    listing = yield from checkout.run(list_commits(paths, revisions))
    commits, cores, order = listing.decode().split(), usable_cores(), -1 if oldest_first else 1
    size = min(max(len(commits) // (cores * _ROUNDS) + 1, _FEWEST_IN_A_BATCH), _MOST_IN_A_BATCH)
    # Within a batch the latest goes first, which is the order in which packs are quick to read.
    batches = [commits[at : at + size] for at in range(0, len(commits), size)][::order]
    options, entries = (*PATCHES, *options), list[Entry]()
    for at in range(0, len(batches), cores):
        results = yield [_batch(options, batch, paths) for batch in batches[at : at + cores]]
        for batch, result in zip(batches[at:], results, strict=False):
            if lacks_object(result):
                present = yield from _without_missing(checkout, batch, paths)
                (result,) = yield [_batch(options, batch, present)]
            entries += (more := parse_log(output_of(result))[::order])
            if any(map(suffices, more)):
                return entries
    return entries
