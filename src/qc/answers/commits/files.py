"""Answers for a file, a folder or the whole tree."""

from __future__ import annotations

import os
from posixpath import normpath

from qc.answers.commits import verdicts as v
from qc.answers.commits.checkout import ELSEWHERE, Checkout, kind_of
from qc.answers.commits.log import FILES, Entry, glob_escaped, literal
from qc.answers.commits.moves import is_under, lineage, other_name
from qc.answers.commits.rounds import Search
from qc.answers.findings import Finding
from qc.answers.records import Hit
from qc.answers.relations.claims import WITHHELD, listed
from qc.answers.relations.prior import prior
from qc.planning import actions as a

# A namesake that weighs less than this share of the best is not what was meant.
_RIVAL = 0.5


def _weightiest(checkout: Checkout, paths: list[str]) -> list[str]:
    """Keeps the paths that a typed name may well mean, the likeliest first."""
    weights = {path: prior(path, kind_of(path)) for path in paths if checkout.admits(path)}
    least = _RIVAL * max(weights.values(), default=0)
    return sorted((it for it in weights if weights[it] >= least), key=lambda it: -weights[it])


def present_paths(checkout: Checkout, typed: str, kind: str = "") -> list[str]:
    """Lists the files or folders in the tree that a typed path may mean."""
    sources, prefix = checkout.sources, checkout.prefix
    name = typed.removeprefix(f"{sources.index.root}/")
    for start in dict.fromkeys((checkout.inquiry.scope.within, sources.folder, "")):
        path = normpath(os.path.join(start, name))
        if not path.startswith(("/", "../")) and path != ".." and checkout.exists(prefix + path):
            return [normpath(prefix + path)]
    ending = f"/{normpath(name).lower()}"
    if kind != "folder" and not name.endswith("/"):
        named = [it.path for it in sources.named(name)]
        named = [it for it in named if "/" not in name or ending in f"/{it.lower()}"]
        if at_the_top := [it for it in named if "/" not in it]:
            return [prefix + it for it in at_the_top]
        if named or kind == "file":
            return _weightiest(checkout, [prefix + it for it in named])
    places = ((it, f"/{it.lower()}".find(f"{ending}/")) for it in sources.paths())
    folders = {prefix + it[: at + len(ending) - 1] for it, at in places if at >= 0}
    inside = _weightiest(checkout, sorted(f"{it}/_.c" for it in folders))
    return [it.removesuffix("/_.c") for it in inside]


def _hits(checkout: Checkout, path: str, entry: Entry) -> list[Hit]:
    """Gives the commit's files under a path, or the path itself if it has none."""
    paths = [it.path for it in entry.changes if path == "." or is_under(path, it.path)]
    return v.file_hits(checkout, paths or [path]) or [Hit(".")] * (path == ".")


def _last_changes(checkout: Checkout, path: str) -> Search[Finding]:
    count, name, paths = v.how_many(checkout), v.shown(checkout, path), [literal(path)]
    own = yield from checkout.own_commits()
    entries = yield from checkout.log(f"-{count}", "-c", *FILES, *own, "HEAD", paths=paths)
    merges = [it for it in entries[:1] if it.is_merge]
    if merges and not (yield from checkout.lines_of_merge(merges[0], path)):
        options = (f"-{count}", "--no-merges", *FILES, *own, "HEAD")
        entries = (yield from checkout.log(*options, paths=paths)) or entries
    if not entries:
        reason = f"no commit {'of yours ' * bool(own)}has {name}"
        return v.never(checkout, reason, ("log", "--", name), v.file_hits(checkout, [path]))
    reason = f"{name} was last changed in {v.described(entries[0])}"
    command = ("log", f"-{count}", *own, "--", checkout.in_tree(path))
    return v.found(
        checkout, entries, _hits(checkout, path, entries[0]), v.VERIFIED, reason, command
    )


def _beginning(checkout: Checkout, path: str, is_rename: bool) -> Search[Finding]:
    name, here = v.shown(checkout, path), v.file_hits(checkout, [path])
    arrivals = yield from lineage(checkout, path)
    command = ("log", "--follow", "--name-status", "--diff-filter=AR", "--", checkout.in_tree(path))
    if not arrivals:
        return v.never(checkout, f"no commit has {name}", command, here)
    latest, first = arrivals[0], arrivals[-1]
    moves = [it.entry for it in arrivals if it.source]
    if is_rename and moves:
        reason = f"{name} was {v.shown(checkout, latest.source)} until {v.described(latest.entry)}"
        return v.found(checkout, moves, here, v.CHECKED, reason, command)
    if is_rename:
        reason = f"{name} has had that name since it was added in {v.described(first.entry)}"
        return v.never(checkout, reason, command, here)
    if first.source:
        return v.unsure(
            f"{name} was moved in {v.described(first.entry)}, from no known commit", here
        )
    reason = f"{name} was added in {v.described(first.entry)}"
    if moves:
        reason += f", as {v.shown(checkout, first.path)}"
    again = [it.again for it in arrivals if it.again][:1]
    if again:
        reason += f", and again in {v.described(again[0])}"
    chance = v.LIKELY if again else v.CHECKED if moves else v.VERIFIED
    entries, hits = [first.entry, *again, *moves], _hits(checkout, path, latest.entry)
    return v.found(checkout, entries, hits, chance, reason, command, is_earliest=True)


def _still_there(checkout: Checkout, path: str) -> Search[Finding]:
    """Says that a path was not removed, unless it was deleted once and came back."""
    reason, here = f"{v.shown(checkout, path)} is still there", v.file_hits(checkout, [path])
    if not os.path.isdir(os.path.join(checkout.top, path)):
        options = ("-1", "--no-merges", "--diff-filter=D", *FILES, "HEAD")
        for entry in (yield from checkout.log(*options, paths=[literal(path)])):
            return v.unsure(f"{reason}, but was once deleted, in {v.described(entry)}", here)
    return v.none_such(here, v.CHECKED, reason)


def of_present_path(checkout: Checkout, path: str, action: str) -> Search[Finding]:
    if not checkout.may_name(path):
        return v.unsure(WITHHELD)
    if inner := v.in_inner_repository(checkout, path):
        return inner
    if action == a.REMOVED:
        return (yield from _still_there(checkout, path))
    if action in (a.ADDED, a.RENAMED):
        return (yield from _beginning(checkout, path, action == a.RENAMED))
    return (yield from _last_changes(checkout, path))


def of_whole_tree(checkout: Checkout, action: str, author: tuple[str, ...] = ()) -> Search[Finding]:
    """Gives the first commit, or the latest ones. `author` holds git's options that select one."""
    paths, first = checkout.scoped, action == a.ADDED
    own = author or (yield from checkout.own_commits())
    if first:
        choice = ("--date-order", "HEAD") if paths or own else ("--max-parents=0", "HEAD")
        entries = (yield from checkout.log(*own, *choice, paths=paths))[-1:]
        if entries:
            entries = yield from checkout.log("-1", *FILES, entries[0].hash, paths=paths)
        command: tuple[str, ...] = ("log", "--reverse", *own, "--", ".")
    else:
        command = ("log", f"-{v.how_many(checkout)}", *own)
        entries = yield from checkout.log(*command[1:], *FILES, "HEAD", paths=paths)
    if not entries:
        return v.unsure(f"no {'such ' * bool(own)}commit has a file there")
    if (entry := entries[0]).is_merge:
        sides = yield from checkout.log("-1", "-m", *FILES, entry.hash, paths=paths)
        entry = sides[0] if sides else entry
    if not first and not paths and checkout.is_boundary(entry):
        checkout.boundary = frozenset()  # It is the latest commit, whatever came before it.
        entry = entry._replace(changes=())
    which = ("first" if first else "latest") + " such" * bool(own or any(checkout.inquiry.scope))
    reason = f"the {which} commit is {v.described(entry)}"
    hits = _hits(checkout, ".", entry)
    return v.found(checkout, entries, hits, v.VERIFIED, reason, command, is_earliest=first)


def _matched(typed: str, path: str) -> str:
    """Gives the part of a path that ends in the typed name: the file, or a folder above it."""
    at = f"/{path.lower()}/".rfind(f"/{typed.lower()}/")
    return path[: at + len(typed)] if at >= 0 else path


def of_gone_path(
    checkout: Checkout, typed: str, action: str, *, any_ending: bool = False
) -> Search[Finding | None]:
    """Answers for a path that was deleted or moved. With `any_ending`, it may lack an extension."""
    typed = normpath(typed.removeprefix(f"{checkout.sources.index.root}/")).lstrip("/")
    if ".." in typed.split("/"):
        return None
    globs = _globs(checkout, typed, any_ending)
    options = ("--full-history", "--no-merges", "--date-order", "--diff-filter=D", *FILES, "HEAD")
    deletions: dict[str, Entry] = {}
    for entry in (yield from checkout.log(*options, paths=globs)):
        for path in (_matched(typed, it.path) for it in entry.changes):
            if not checkout.may_name(path):
                checkout.doubts[WITHHELD] = None
            elif not checkout.exists(path):
                deletions.setdefault(path, entry)
    exact = [it for it in deletions if it == checkout.prefix + typed and "/" in typed]
    meant = set(exact or _weightiest(checkout, list(deletions)))
    if not (paths := [it for it in deletions if it in meant]):
        return None
    path, entry = paths[0], deletions[paths[0]]
    if action == a.ADDED:
        finding = yield from of_present_path(checkout, path, action)
        return (
            finding if finding.commits else (yield from _added_on_a_branch(checkout, path, entry))
        )
    target, _ = yield from other_name(checkout, entry, path, is_gone=True)
    name, when = v.shown(checkout, path), v.described(entry)
    chance, hits = v.VERIFIED, _hits(checkout, path, entry)
    if target:
        reason = f"{name} was moved to {v.shown(checkout, target)} in {when}"
        hits, chance = [*v.file_hits(checkout, [target]), *hits], v.CHECKED
    elif action == a.RENAMED and (earlier := (yield from _beginning(checkout, path, True))).commits:
        return earlier._replace(reason=f"{earlier.reason}; it was deleted in {when}")
    else:
        reason = f"{name} was deleted{', not renamed,' * (action == a.RENAMED)} in {when}"
    # The earlier paths of that name may be the same file, before it was moved.
    if others := [it for it in paths if deletions[it] is not entry]:
        reason += f"; the name was also that of {listed([v.shown(checkout, it) for it in others])}"
        chance = v.LIKELY
    command = ("log", "--full-history", "--diff-filter=D", "--", checkout.in_tree(path))
    return v.found(checkout, [deletions[it] for it in paths], hits, chance, reason, command)


def _globs(checkout: Checkout, typed: str, any_ending: bool) -> list[str]:
    endings = ("", "/**", *[".*"] * any_ending)
    return [checkout.anywhere(glob_escaped(typed) + ending) for ending in endings]


def _added_on_a_branch(checkout: Checkout, path: str, deletion: Entry) -> Search[Finding]:
    """From HEAD, git skips a merged branch that both added and deleted the path."""
    arrivals = yield from lineage(checkout, path, deletion.parents[0])
    name, hits = v.shown(checkout, path), v.file_hits(checkout, [path])
    if not arrivals or arrivals[-1].source:
        return v.unsure(f"no commit was found that added {name}", hits)
    first = arrivals[-1].entry
    reason = f"{name} was added in {v.described(first)}, and deleted in {v.described(deletion)}"
    command = ("log", "--full-history", "--diff-filter=AD", "--", checkout.in_tree(path))
    return v.found(checkout, [first, deletion], hits, v.CHECKED, reason, command, is_earliest=True)


def of_unknown_path(checkout: Checkout, typed: str) -> Search[Finding]:
    """Answers for a path that is not in the tree, and that no ordinary commit deleted."""
    name = normpath(typed).lstrip("/")
    if name.startswith("..") or typed.startswith(("/", "~")):
        return v.unsure(f"{typed} is outside this tree")
    globs, options = _globs(checkout, name, True), ("-1", "--full-history", *FILES)
    here = yield from checkout.log(*options, "HEAD", paths=globs)
    if seen := [it.path for entry in here for it in entry.changes]:
        # It is not checked out, or a merge or an uncommitted edit deleted it.
        path = _matched(name, seen[0])
        if checkout.inquiry.action in (a.REMOVED, a.RENAMED) and checkout.may_name(path):
            return v.unsure(f"no commit was found that deleted {v.shown(checkout, path)}")
        return (yield from of_present_path(checkout, path, checkout.inquiry.action))
    for entry in (yield from checkout.log(*options, *ELSEWHERE, paths=globs)):
        if not all(checkout.may_name(it.path) for it in entry.changes):
            return v.unsure(WITHHELD)
        return v.on_another_branch(typed, entry)
    return v.never(checkout, f"no commit has had {typed}", ("log", "--all", "--", f"*{name}"))
