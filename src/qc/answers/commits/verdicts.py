"""Words what a search found as a `Finding`, with its doubts and under the read rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from posixpath import basename

from qc.answers.commits.checkout import Checkout
from qc.answers.commits.log import Entry
from qc.answers.findings import Finding
from qc.answers.records import HASH_DIGITS, Commit, Hit
from qc.answers.relations.claims import WITHHELD
from qc.base.nearness import path_from
from qc.safety.secrets.subjects import without_paths

# The chance that an answer is right: git's own word on a path or some lines; a diff that was
# checked, where another reading is possible; the best of several; and too little to converge on.
VERIFIED, CHECKED, LIKELY, UNSURE = 0.99, 0.96, 0.85, 0.3

_SHALLOW = "this clone is shallow, so older commits were not searched"
_ELSEWHERE = "a file that cannot be shown"
# How many commits are listed for a question that asks for several.
_LISTED = 10
_SEVERAL = frozenset(("commits", "changes", "history", "log", "edits", "recent", "recently"))


def how_many(checkout: Checkout) -> int:
    """Gives the number of commits that the question asks for."""
    said = checkout.said - ({"recent", "recently"} if "most" in checkout.said else set())
    return _LISTED if said & _SEVERAL else 1


def shown(checkout: Checkout, path: str) -> str:
    """Words a path for a reason, from the asker's folder."""
    if not checkout.may_name(path):
        return _ELSEWHERE
    return path_from(checkout.sources.folder, checkout.in_tree(path))


def described(entry: Entry) -> str:
    return f"{entry.hash[:HASH_DIGITS]} by {entry.author} on {entry.date[:10]}"


def file_hits(checkout: Checkout, paths: Iterable[str]) -> list[Hit]:
    """Makes a hit of each path that may be named. No text of an old version is ever given."""
    return [
        Hit(checkout.in_tree(path), note=None if checkout.exists(path) else "no longer there")
        for path in dict.fromkeys(paths)
        if checkout.may_name(path)
    ]


def _commit(checkout: Checkout, entry: Entry) -> Commit:
    paths = {path for change in entry.changes for path in (change.path, change.source)}

    def is_denied(text: str, is_one_word: bool) -> bool:
        if is_one_word and "." in text and "/" not in text:  # It may be a file of any folder.
            changed = (it.removeprefix(checkout.prefix) for it in paths)
            known = (*changed, *(it.path for it in checkout.sources.named(text)))
            named = [it for it in known if basename(it) == text]
            if named and not any(map(checkout.sources.allow, named)):
                return True
        is_path = (is_one_word and ("/" in text or "." in text)) or text in paths
        names = {text, text.removeprefix(checkout.prefix)}
        return not all(map(checkout.sources.allow, names)) and (is_path or checkout.exists(text))

    return Commit(entry.hash, entry.author, entry.date, without_paths(entry.subject, is_denied))


def unsure(reason: str, hits: Sequence[Hit] = ()) -> Finding:
    return Finding(tuple(hits), 0.0, reason, total=len(hits))


def found(
    checkout: Checkout,
    entries: Sequence[Entry],
    hits: Sequence[Hit],
    confidence: float,
    reason: str,
    command: Sequence[str],
    *,
    is_earliest: bool = False,
) -> Finding:
    """Reports commits, best first. If the first `is_earliest`, what was not seen may precede it.

    `command` is the arguments of git that do the same by hand.
    """
    if not hits:
        return unsure(WITHHELD)
    doubts = list(checkout.doubts)
    if checkout.is_boundary(entries[0]):
        cut = f"this clone is shallow and begins at {described(entries[0])}"
        return unsure(f"{cut}, so it cannot tell; run `git fetch --unshallow`", hits[:1])
    if is_earliest and checkout.boundary:
        doubts.append(_SHALLOW)
    confidence = min(confidence, LIKELY) if doubts else confidence
    kept = hits[: checkout.inquiry.limit]
    return Finding(
        tuple(hit.replace(probability=confidence) for hit in kept),
        confidence,
        "; ".join((reason, *doubts)),
        total=len(hits),
        commits=tuple(_commit(checkout, it) for it in {it.hash: it for it in entries}.values()),
        commands=(["git", *command],),
    )


def none_such(hits: Sequence[Hit], confidence: float, reason: str) -> Finding:
    """Reports that what is in the tree now shows that no commit did this."""
    return Finding(tuple(hits), confidence, reason, absent=confidence >= LIKELY, total=len(hits))


def never(
    checkout: Checkout, reason: str, command: Sequence[str], hits: Sequence[Hit] = ()
) -> Finding:
    """Reports that a search of the whole history found none, unless some of it was out of sight."""
    doubts = [*checkout.doubts, *[_SHALLOW] * bool(checkout.boundary)]
    if not hits and checkout.exists(".gitmodules"):
        doubts.append("submodules were not searched")
    if doubts:
        return unsure("; ".join((f"as far as can be seen, {reason}", *doubts)), hits)
    return none_such(hits, CHECKED, reason)._replace(commands=(["git", *command],))


def on_another_branch(subject: str, entry: Entry) -> Finding:
    return unsure(f"{subject} is not in this branch's history, but is in {described(entry)}")


def in_inner_repository(checkout: Checkout, path: str) -> Finding | None:
    if not (inner := checkout.inner_repository(path)):
        return None
    reason = f"{shown(checkout, inner)} is a repository with a history of its own; ask with --repo"
    return unsure(reason, file_hits(checkout, [path]))
