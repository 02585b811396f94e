"""Answers for a text, or for a name that the tree does not define, from the diffs that have it."""

from __future__ import annotations

from collections.abc import Sequence

from qc.answers.commits import verdicts as v
from qc.answers.commits.checkout import ELSEWHERE, Checkout
from qc.answers.commits.diffs import commits_with, in_code, is_talk
from qc.answers.commits.log import PATCHES, Entry, literal, regex_escaped
from qc.answers.commits.losses import latest_loss
from qc.answers.commits.moves import lineage
from qc.answers.commits.needles import Needle
from qc.answers.commits.pickaxe import pickaxe
from qc.answers.commits.rounds import Search
from qc.answers.findings import Finding
from qc.answers.records import Hit
from qc.answers.relations.claims import WITHHELD
from qc.answers.relations.hits import hit_of
from qc.answers.relations.records import Site
from qc.answers.relations.sources import SourceFile
from qc.index.kinds import CHANGELOG
from qc.planning import actions as a

_MOST_FILES_READ = 200
# A use in a test or an example may be a leftover.
LEAST_IN_USE = 0.1


def holders(checkout: Checkout, needle: Needle) -> list[Site]:
    """Lists the first line with the text in each file of the tree, best first."""
    sites, files = [], checkout.sources.all_that_may_hold(needle.text, checkout.inquiry.scope)
    for file in files[:_MOST_FILES_READ]:
        text = file.text.decode(errors="replace")
        if not (match := needle.search(text)):
            continue
        if checkout.sources.allow(file.path):
            sites.append(Site(file, text.count("\n", 0, match.start()) + 1, match[0], "mention"))
        else:
            checkout.doubts[WITHHELD] = None
    return sites


def _is_in_use(file: SourceFile, needle: Needle) -> bool:
    """Says whether a file has the text for more than talk of it."""
    if is_talk(file.path):
        return False
    if not needle.name or not file.outline.language or not needle.text.isidentifier():
        return True
    is_used = any(it.role != "mention" for it in file.outline.references(needle.text))
    quoted = (f"{mark}{needle.text}{mark}".encode() for mark in "\"'")
    return is_used or any(it in file.text for it in quoted)


def _hits(checkout: Checkout, entry: Entry, sites: Sequence[Site]) -> list[Hit]:
    """Gives the lines that have the text now in the commit's files, or else the files."""
    paths = sorted((it.path for it in entry.changes), key=is_talk)
    lines = {it.path: hit_of(it, 0.0, checkout.inquiry.code) for it in sites}
    return [lines.get(hit.path, hit) for hit in v.file_hits(checkout, paths)]


def _before_its_move(checkout: Checkout, needle: Needle, entry: Entry) -> Search[Entry]:
    """A search of one place first meets a text when its file is moved there."""
    change = entry.changes[0]
    if change.old or not checkout.scoped:
        return entry
    for step in (yield from lineage(checkout, change.path, entry.hash)):
        if step.source:
            options = ("--date-order", *PATCHES, *needle.options, step.parent)
            earlier = yield from checkout.log(*options, paths=[literal(step.source)])
            if adding := [it for it in earlier if needle.gain(it.changes) > 0]:
                entry = adding[-1]._replace(changes=entry.changes)
    return entry


def _added(checkout: Checkout, needle: Needle, sites: Sequence[Site]) -> Search[Finding | None]:
    entries = yield from commits_with(checkout, needle, oldest_first=True)
    if not (adding := [it for it in entries if any(needle.count(c, b"+") for c in it.changes)]):
        return None
    first = next((it for it in adding if needle.name and in_code(it)), adding[0])
    first = yield from _before_its_move(checkout, needle, first)
    reason = f'"{needle.text}" first appears in {v.described(first)}'
    if first.hash != adding[0].hash and first in adding:
        reason += f", though {v.shown(checkout, adding[0].changes[0].path)} spoke of it earlier"
    # A text that the commit also removes came from a merge, which this search does not see.
    chance = v.UNSURE if needle.gain(first.changes) <= 0 else v.CHECKED
    command, hits = ("log", "--reverse", *needle.options), _hits(checkout, first, sites)
    return v.found(checkout, [first], hits, chance, reason, command, is_earliest=True)


def _removed(
    checkout: Checkout, needle: Needle, sites: Sequence[Site], action: str
) -> Search[Finding | None]:
    name = needle.name
    name = name if name and name.is_code and needle.text.rstrip("?!").isidentifier() else None
    in_use = [it for it in sites if not needle.name or _is_in_use(it.file, needle)]
    in_use = [it for it in in_use if it.file.kind != CHANGELOG]
    command, subject = ("log", *needle.options), needle.text if name else f'"{needle.text}"'
    if name and (loss := (yield from latest_loss(checkout, name))):
        verb = f"renamed to {loss.successor}" if loss.successor else "removed"
        reason = f"{name} was {verb} in {v.described(loss.entry)}"
        reason += f"; the name is still used at {in_use[0]}" if in_use else ""
        chance = v.LIKELY if in_use or (action == a.RENAMED and not loss.successor) else v.CHECKED
        chance = v.UNSURE if loss.is_move else chance
        hits = _hits(checkout, loss.entry, ())
        return v.found(checkout, [loss.entry], hits, chance, reason, command)
    if in_use:
        hits = [hit_of(it, 0.0, checkout.inquiry.code) for it in in_use[: checkout.inquiry.limit]]
        is_weighty = not needle.name or in_use[0].file.prior > LEAST_IN_USE
        is_sure = action == a.REMOVED and is_weighty and not (name and name.qualifier)
        is_sure &= checkout.inquiry.topic.kind not in ("function", "type")  # None is defined.
        reason = f"{subject} is still there, at {in_use[0]}"
        return v.none_such(hits, v.CHECKED if is_sure else v.UNSURE, reason)
    entries = yield from commits_with(checkout, needle, until=in_code)
    from_code = (it for it in entries if needle.gain(in_code(it)) < 0)
    from_any = (it for it in entries if needle.gain(it.changes) < 0)
    if not (last := next(from_code, None) or next(from_any, None)):
        reason = f"no commit was found that removed {subject}"
        return v.unsure(reason, _hits(checkout, entries[0], sites)) if entries else None
    # If a later commit added it to code, a merge or an uncommitted edit is what removed it.
    is_last = not any(needle.gain(in_code(it)) > 0 for it in entries[: entries.index(last)])
    is_sure = is_last and not (name and name.qualifier)
    chance = (v.CHECKED if action == a.REMOVED else v.LIKELY) if is_sure else v.UNSURE
    reason = f"the last use of {subject} was removed in {v.described(last)}"
    return v.found(checkout, [last], _hits(checkout, last, ()), chance, reason, command)


def _changed(checkout: Checkout, needle: Needle, sites: Sequence[Site]) -> Search[Finding | None]:
    entries = yield from commits_with(checkout, needle, by_lines=True)
    last = next((it for it in entries if needle.name and in_code(it)), None)
    if not (last := last or next(iter(entries), None)):
        return None
    reason = f'a line with "{needle.text}" was last changed in {v.described(last)}'
    hits, command = _hits(checkout, last, sites), ("log", "-1", *needle.by_lines)
    chance = v.CHECKED if not needle.name else v.LIKELY if len(sites) <= 2 else v.UNSURE
    return v.found(checkout, [last], hits, chance, reason, command)


def of_text(checkout: Checkout, needle: Needle, action: str) -> Search[Finding | None]:
    """Gives None only if no commit of this branch and no file of the tree has the text."""
    sites = holders(checkout, needle)
    if action == a.ADDED:
        finding = yield from _added(checkout, needle, sites)
    elif action in (a.REMOVED, a.RENAMED):
        finding = yield from _removed(checkout, needle, sites, action)
    else:
        finding = yield from _changed(checkout, needle, sites)
    if finding or not sites:
        return finding
    hits = [hit_of(it, 0.0, checkout.inquiry.code) for it in sites[: checkout.inquiry.limit]]
    inner = v.in_inner_repository(checkout, checkout.prefix + sites[0].path)
    return inner or v.unsure(f'"{needle.text}" is at {sites[0]}, but no commit was found', hits)


def of_unknown_text(checkout: Checkout, text: str, words: Sequence[str]) -> Search[Finding]:
    """Says "never" if no branch has had the `words` together, in any case and with any joints."""
    loose = "[^[:alnum:]]*".join(map(regex_escaped, words))
    options = ("--regexp-ignore-case", f"-G{loose}" if len(words) > 1 else f"-S{words[0]}")
    entries = yield from pickaxe(
        checkout,
        options,
        checkout.whole,  # A place that was described in words may match no path.
        revisions=(*ELSEWHERE[:3], "HEAD"),
        suffices=lambda _: True,
    )
    if entries and not any(checkout.may_name(it.path) for it in entries[0].changes):
        return v.unsure(WITHHELD)
    if entries:
        where = f"another spelling, place or branch has it, in {v.described(entries[0])}"
        return v.unsure(f'"{text}" is not in this branch\'s history; {where}')
    return v.never(checkout, f'no commit has had "{text}"', ("log", "--all", *options))
