"""Answers for a symbol that the tree defines: who last changed its lines, and where it began."""

from __future__ import annotations

from qc.answers.commits import verdicts as v
from qc.answers.commits.checkout import Checkout, output_of, plain_text
from qc.answers.commits.log import log_command, parse_log
from qc.answers.commits.needles import Needle
from qc.answers.commits.origins import Held, is_distinctive, origin_of, was_in_use
from qc.answers.commits.pickaxe import list_commits
from qc.answers.commits.rounds import Command, Search, reading_ahead
from qc.answers.commits.texts import of_text
from qc.answers.commits.versions import Version
from qc.answers.findings import Finding
from qc.answers.question.names import Name
from qc.answers.relations.hits import hit_of
from qc.answers.relations.records import Site
from qc.index.symbols import Symbol
from qc.planning import actions as a


def _lines_log(version: Version, symbols: list[Symbol], options: tuple[str, ...]) -> Command:
    spans = ("-L{},{}:{}".format(*version.code_span(it), version.path) for it in symbols)
    return log_command("--no-patch", "--find-renames", *options, *spans, "HEAD")


def _last_changes(checkout: Checkout, site: Site, symbol: Symbol, now: Version) -> Search[Finding]:
    """Git numbers lines as HEAD has them. The working file's are tried while that is checked."""
    hits, reason = [hit_of(site, 0.0, checkout.inquiry.code)], ""
    options: tuple[str, ...] = (f"-{v.how_many(checkout)}", *(yield from checkout.own_commits()))
    symbols = [symbol] if checkout.inquiry.topic.line else now.counterparts(symbol, now)
    blob, result = yield [
        ("cat-file", "blob", f"HEAD:{now.path}"),
        _lines_log(now, symbols, options),
    ]
    if blob.returncode and b"no path" not in result.stderr:  # Else the file is merely new.
        output_of(result)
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
    entries = parse_log(output_of(result))
    if entries and entries[0].is_merge:
        own = yield from checkout.lines_of_merge(entries[0], now.path)
        if own.isdisjoint(line.strip() for it in symbols for line in head.body(it)):
            options = (*options, "--no-merges")
            entries = parse_log((yield from checkout.run(_lines_log(head, symbols, options))))
    if not entries:
        return v.unsure(f"no commit was found that changed {symbol.name}", hits)
    reason = f"{symbol.name} in {site.file} was last changed in {v.described(entries[0])}{reason}"
    spans = ("-L{},{}:{}".format(*head.code_span(it), site.path) for it in symbols)
    return v.found(checkout, entries, hits, v.VERIFIED, reason, ("log", *options, *spans))


def _beginning(checkout: Checkout, site: Site, held: Held, action: str) -> Search[Finding]:
    name, hits = held.symbol.name, [hit_of(site, 0.0, checkout.inquiry.code)]
    asks_for_a_move = action == a.RENAMED and any(it.startswith("mov") for it in checkout.said)
    topic, search = checkout.inquiry.topic, origin_of(checkout, held, asks_for_a_move)
    is_bare = not topic.line and not any(it.qualifier for it in topic.names)
    if action == a.ADDED and is_bare and is_distinctive(name):  # It may be older as a text.
        search = reading_ahead(search, list_commits(checkout.scoped))
    if not (origin := (yield from search)):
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
    if is_bare and (yield from was_in_use(checkout, origin.entry, held)):
        earliest = yield from of_text(checkout, Needle(name, name=Name(name)), action)
        if earliest and earliest.commits:
            reason = f"{earliest.reason}; its definition at {site} is from {when}"
            return earliest._replace(confidence=min(earliest.confidence, v.LIKELY), reason=reason)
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
