"""Answers for a text, or for a name that the tree does not define, from the diffs that have it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from qc.answers.commits import verdicts as v
from qc.answers.commits.checkout import ELSEWHERE, Checkout, kind_of
from qc.answers.commits.log import PATCHES, Change, Entry, literal, regex_escaped
from qc.answers.commits.moves import lineage
from qc.answers.commits.pickaxe import pickaxe
from qc.answers.commits.rounds import Search
from qc.answers.commits.versions import both_versions, renamed
from qc.answers.findings import Finding
from qc.answers.question.names import Name
from qc.answers.records import Hit
from qc.answers.relations.claims import WITHHELD
from qc.answers.relations.hits import hit_of
from qc.answers.relations.records import Site
from qc.answers.relations.sources import SourceFile
from qc.index.kinds import CHANGELOG, DATA, DOC, TRANSLATION
from qc.index.symbols import language_of
from qc.planning import actions as a
from qc.safety.secrets.paths import why_excluded

_MOST_VERSIONS = 12
_MOST_FILES_READ = 200
# These may speak of a thing before it is there, and after it is gone.
_TALK = (DOC, CHANGELOG, DATA, TRANSLATION)


def is_talk(path: str) -> bool:
    return kind_of(path) in _TALK or bool(why_excluded(path, ("generated", "vendored")))


class Needle:
    """A text as whole words. `pattern` reads it as Python does, and `option` finds it in git.

    A `name` is sought in code before it is sought in prose.
    """

    def __init__(self, text: str, *, name: Name | None = None, any_case: bool = False) -> None:
        self.text, self.name, self.any_case = text, name, any_case
        edge = r"[\w-]" if name and "-" in text else r"\w"
        opening = r"(?<!\w)(?<!\w-)" if edge != r"\w" else r"(?<!\w)"
        whole = opening * text[0].isalnum() + re.escape(text) + rf"(?!{edge})" * text[-1].isalnum()
        self.pattern = re.compile(whole, re.IGNORECASE if any_case else 0)
        self.counts_suffice = True

    @property
    def options(self) -> tuple[str, ...]:
        """-S is quicker, but sees no change if a longer word takes the text's place."""
        option = f"-S{self.text}" if self.counts_suffice else f"-G{regex_escaped(self.text)}"
        return (option, *["--regexp-ignore-case"] * self.any_case)

    def count(self, change: Change, sign: bytes) -> int:
        return len(self.pattern.findall(change.lines(sign)))

    def gain(self, changes: Sequence[Change]) -> int:
        return sum(self.count(it, b"+") - self.count(it, b"-") for it in changes)

    def is_in_a_longer_word(self, change: Change) -> bool:
        lines = change.lines(b"+") + "\n" + change.lines(b"-")
        return "\n" not in self.text and lines.count(self.text) > len(self.pattern.findall(lines))


def holders(checkout: Checkout, needle: Needle) -> list[Site]:
    """Lists the first line with the text in each file of the tree, best first."""
    sites, files = [], checkout.sources.all_that_may_hold(needle.text, checkout.inquiry.scope)
    for file in files[:_MOST_FILES_READ]:
        text = file.text.decode(errors="replace")
        if not (match := needle.pattern.search(text)):
            needle.counts_suffice &= needle.text not in text or "\n" in needle.text
        elif checkout.sources.allow(file.path):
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


def _relevant(checkout: Checkout, needle: Needle, entry: Entry) -> Entry:
    """Keeps the changes that have the text as whole words, in files that may be named."""
    kept = []
    for change in entry.changes:
        if not checkout.admits(change.path):
            continue
        if change.is_binary and not why_excluded(change.path, ("binary",)):
            checkout.doubts["a file that git takes for binary has it too"] = None
        if needle.count(change, b"+") or needle.count(change, b"-"):
            if checkout.may_name(change.path):
                kept.append(change)
            else:
                checkout.doubts[WITHHELD] = None
    return entry._replace(changes=tuple(kept))


def _in_code(entry: Entry) -> list[Change]:
    return [it for it in entry.changes if not is_talk(it.path)]


def _search(
    checkout: Checkout, needle: Needle, *, oldest_first: bool, is_whole: bool = False
) -> Search[list[Entry]]:
    """Lists the commits that changed how often the text stands, as far as the question needs."""

    def suffices(entry: Entry) -> bool:
        entry = _relevant(checkout, needle, entry)
        return not is_whole and bool(_in_code(entry) if needle.name else entry.changes)

    entries = yield from pickaxe(
        checkout, needle.options, checkout.scoped, oldest_first=oldest_first, suffices=suffices
    )
    changes = (change for entry in entries for change in entry.changes)
    if needle.counts_suffice and needle.name and any(map(needle.is_in_a_longer_word, changes)):
        needle.counts_suffice = False
        return (yield from _search(checkout, needle, oldest_first=oldest_first, is_whole=is_whole))
    return [it for entry in entries if (it := _relevant(checkout, needle, entry)).changes]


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
    entries = yield from _search(checkout, needle, oldest_first=True)
    if not (adding := [it for it in entries if any(needle.count(c, b"+") for c in it.changes)]):
        return None
    first = next((it for it in adding if needle.name and _in_code(it)), adding[0])
    first = yield from _before_its_move(checkout, needle, first)
    reason = f'"{needle.text}" first appears in {v.described(first)}'
    if first.hash != adding[0].hash and first in adding:
        reason += f", though {v.shown(checkout, adding[0].changes[0].path)} spoke of it earlier"
    # A text that the commit also removes came from a merge, which this search does not see.
    chance = v.UNSURE if needle.gain(first.changes) <= 0 else v.CHECKED
    command, hits = ("log", "--reverse", *needle.options), _hits(checkout, first, sites)
    return v.found(checkout, [first], hits, chance, reason, command, is_earliest=True)


def _undefined(
    checkout: Checkout, name: Name, entries: Sequence[Entry], needle: Needle
) -> Search[tuple[Entry, str] | None]:
    """Finds the latest commit that deleted a definition of the name, and any name that it got."""
    losses = [
        (entry, change)
        for entry in entries
        for change in _in_code(entry)
        if needle.count(change, b"-") and language_of(change.path, b"").name
    ]
    # Uses far outnumber definitions, and the line of a definition seldom has a dot before the name.
    used = re.compile(rf"(?:(?<!self)\.|->|\bimport\b.*|\buse\b.*){re.escape(name.name)}")
    losses = [
        (entry, change)
        for entry, change in losses
        if needle.count(change, b"-") > len(used.findall(change.lines(b"-")))
    ]
    for at in range(0, min(len(losses), 4 * _MOST_VERSIONS), _MOST_VERSIONS):
        batch = losses[at : at + _MOST_VERSIONS]
        pairs = yield from both_versions(checkout, [change for _, change in batch])
        for (entry, change), (old, new) in zip(batch, pairs, strict=True):
            for symbol in old.named(name.name):
                place = f"{change.path} {symbol.owner}".lower()
                is_meant = all(it.lower() in place for it in name.qualifier[-1:])
                if is_meant and not new.counterparts(symbol, old):
                    successor = renamed(symbol, old, new)
                    changes = tuple(dict.fromkeys((change, *entry.changes)))
                    return entry._replace(changes=changes), successor.name if successor else ""
    return None


def _removed(
    checkout: Checkout, needle: Needle, sites: Sequence[Site], action: str
) -> Search[Finding | None]:
    name = needle.name if needle.text.rstrip("?!").isidentifier() else None
    in_use = [it for it in sites if not needle.name or _is_in_use(it.file, needle)]
    in_use = [it for it in in_use if it.file.kind != CHANGELOG]
    if in_use and not (name and name.qualifier):
        hits = [hit_of(it, 0.0, checkout.inquiry.code) for it in in_use[: checkout.inquiry.limit]]
        chance = v.CHECKED if action == a.REMOVED and in_use[0].file.prior > 0.1 else v.UNSURE
        still = v.none_such(hits, chance, f'"{needle.text}" is still there, at {in_use[0]}')
        if not name:
            return still
    entries = yield from _search(checkout, needle, oldest_first=False, is_whole=bool(name))
    command, subject = ("log", *needle.options), needle.text if name else f'"{needle.text}"'
    if name and (loss := (yield from _undefined(checkout, name, entries, needle))):
        entry, successor = loss
        verb = f"renamed to {successor}" if successor else "removed"
        reason = f"{name} was {verb} in {v.described(entry)}"
        reason += f"; the name is still used at {in_use[0]}" if in_use else ""
        chance = v.LIKELY if in_use or (action == a.RENAMED and not successor) else v.CHECKED
        return v.found(checkout, [entry], _hits(checkout, entry, ()), chance, reason, command)
    if in_use:
        return None if name and name.qualifier else still
    from_code = (it for it in entries if needle.gain(_in_code(it)) < 0)
    from_any = (it for it in entries if needle.gain(it.changes) < 0)
    if not (last := next(from_code, None) or next(from_any, None)):
        reason = f"no commit was found that removed {subject}"
        return v.unsure(reason, _hits(checkout, entries[0], sites)) if entries else None
    # If a later commit added it to code, a merge or an uncommitted edit is what removed it.
    is_last = not any(needle.gain(_in_code(it)) > 0 for it in entries[: entries.index(last)])
    is_sure = is_last and not (name and name.qualifier)
    chance = (v.CHECKED if action == a.REMOVED else v.LIKELY) if is_sure else v.UNSURE
    reason = f"the last use of {subject} was removed in {v.described(last)}"
    return v.found(checkout, [last], _hits(checkout, last, ()), chance, reason, command)


def _changed(checkout: Checkout, needle: Needle, sites: Sequence[Site]) -> Search[Finding | None]:
    needle.counts_suffice = "\n" in needle.text
    entries = yield from _search(checkout, needle, oldest_first=False)
    last = next((it for it in entries if needle.name and _in_code(it)), None)
    if not (last := last or next(iter(entries), None)):
        return None
    reason = f'a line with "{needle.text}" was last changed in {v.described(last)}'
    hits, command = _hits(checkout, last, sites), ("log", "-1", *needle.options)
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
        checkout.scoped,
        revisions=(*ELSEWHERE[:3], "HEAD"),
        suffices=lambda _: True,
    )
    if entries and not any(checkout.may_name(it.path) for it in entries[0].changes):
        return v.unsure(WITHHELD)
    if entries:
        where = f"another spelling or another branch has it, in {v.described(entries[0])}"
        return v.unsure(f'"{text}" is not in this branch\'s history; {where}')
    return v.never(checkout, f'no commit has had "{text}"', ("log", "--all", *options))
