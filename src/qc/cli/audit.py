"""Runs `qc audit`, which lists or searches the history."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from itertools import islice

from qc.agents.records import Call, Pair
from qc.base import ops
from qc.base.display import printable, shell_word
from qc.base.errors import InputError
from qc.cli.dates import parse_time
from qc.cli.options import command_parser, paged
from qc.history.search import Mention, mentions, partial_mentions
from qc.history.store.reading import History

INTENT_COLUMNS = 100
FILES_SHOWN = 4
MATCHES_SHOWN = 20
PARTIAL_MATCHES_SHOWN = 5


def effect_of(pair: Pair) -> str:
    return ops.WRITE if pair.wrote else ops.READ


def touches(pair: Pair, pattern: str) -> bool:
    """Matches a pair's files by a file's path or the end of it, by a folder, or by a glob."""
    pattern = os.path.normpath(os.path.expanduser(pattern))
    if os.path.isabs(pattern):
        pattern = pattern.removeprefix(f"{pair.checkout}/")
    return any(
        f"/{pattern.strip('/')}/" in f"/{path}/" or fnmatchcase(path, pattern)
        for call in (*pair.calls, *pair.delegated)
        for path in (*call.reads, *call.edits)
    )


def is_wanted(pair: Pair, args: argparse.Namespace) -> bool:
    return (
        (args.op is None or args.op in pair.ops)
        and args.effect in (None, effect_of(pair))
        and pair.session.startswith(args.session)
        and (args.file is None or touches(pair, args.file))
    )


def fields_of(pair: Pair, with_calls: bool) -> dict[str, object]:
    fields: dict[str, object] = {
        "id": pair.id,
        "session": pair.session,
        "family": pair.family,
        "agent": pair.agent,
        "project": pair.project,
        "time": datetime.fromtimestamp(pair.time, UTC).isoformat(timespec="milliseconds"),
        "intent": pair.intent,
        "op": pair.op,
        "ops": pair.ops,
        "effect": effect_of(pair),
        "files": pair.files,
        "turns": pair.turns,
        "input_tokens": pair.input_tokens,
        "output_tokens": pair.output_tokens,
    }
    if with_calls:
        fields["calls"] = [asdict(call) for call in pair.calls]
        fields["delegated"] = [asdict(call) for call in pair.delegated]
    return fields


def call_line(call: Call, mark: str = "") -> str:
    targets = " ".join((*call.patterns, *call.reads, *call.edits)) or call.description or ""
    what = call.command or f"{call.tool} {targets}".rstrip()
    failed = "  (failed)" if call.succeeded is False else ""
    return f"    {call.op:11}  {call.effect:5}  {mark}{printable(what)}{failed}"


def as_text(pair: Pair, with_calls: bool) -> str:
    intent = " ".join(pair.intent.split())
    if len(intent) > INTENT_COLUMNS:
        intent = intent[: INTENT_COLUMNS - 1] + "…"
    when = datetime.fromtimestamp(pair.time).strftime("%Y-%m-%d %H:%M")
    where = f"{pair.session[:13]}  {os.path.basename(pair.project)}"
    lines = [printable(f"{when}  {where}  {pair.op or '-':11}  {effect_of(pair):5}  {intent}")]
    if with_calls:
        lines += [call_line(call) for call in pair.calls]
        lines += [call_line(call, "subagent: ") for call in pair.delegated]
    return "\n".join(lines)


def show_pairs(pairs: Iterable[Pair], args: argparse.Namespace) -> Iterator[str]:
    for pair in pairs:
        if is_wanted(pair, args):
            yield (
                json.dumps(fields_of(pair, args.calls)) if args.json else as_text(pair, args.calls)
            )


def mention_as_text(mention: Mention, with_calls: bool, lacking: Sequence[str] = ()) -> str:
    pair, files = mention.pair, mention.pair.files
    more = f" and {len(files) - FILES_SHOWN} more" if len(files) > FILES_SHOWN else ""
    # The prompt is shown already, unless the match lies past where it is cut.
    is_shown = mention.source == "prompt" and len(mention.text) <= INTENT_COLUMNS
    details = {
        mention.source: "" if is_shown else mention.text,
        "lacks": ", ".join(lacking),
        "files": ", ".join(files[:FILES_SHOWN]) + more,
        "resume": mention.resume and f"cd {shell_word(pair.checkout)} && {mention.resume}",
    }
    lines = (printable(f"    {name + ':':8} {text}") for name, text in details.items() if text)
    return "\n".join((as_text(pair, with_calls), *lines))


def show_mentions(found: Iterable[Mention], args: argparse.Namespace) -> Iterator[str]:
    for mention in (mention for mention in found if is_wanted(mention.pair, args)):
        if args.json:
            match = {"source": mention.source, "text": mention.text, "resume": mention.resume}
            yield json.dumps(fields_of(mention.pair, args.calls) | match)
        else:
            yield mention_as_text(mention, args.calls)


def print_partial_matches(
    found: Iterable[tuple[Mention, list[str]]], args: argparse.Namespace
) -> int:
    """Prints the best of them under a heading that says what they are, and counts them."""
    wanted = (it for it in found if is_wanted(it[0].pair, args))
    best = list(islice(wanted, args.limit or PARTIAL_MATCHES_SHOWN))
    if best:
        print("No pair holds every word as given. The best partial matches:")
    for mention, lacking in best:
        print(mention_as_text(mention, args.calls, lacking))
    return len(best)


def run(argv: list[str]) -> int:
    parser = command_parser(
        "audit",
        "List the mined prompts and what the agent did for each, oldest first. With --search, "
        "list those whose prompt, commands or files hold all the words, best first. If none does, "
        "the text shows the best partial matches, and --json nothing.",
        "qc audit --project . --effect write --since 2026-03-01 --calls\n"
        "qc audit --search '\"rate limit\" redis*'",
    )
    parser.add_argument(
        "--search", nargs="+", metavar="WORDS", help='words, "a phrase" or a prefix*'
    )
    parser.add_argument(
        "--limit", type=int, metavar="N", help=f"default: all, or {MATCHES_SHOWN} with --search"
    )
    parser.add_argument("--project", "--repo", metavar="DIR", help="a project's folder or name")
    parser.add_argument("--session", default="", metavar="ID", help="a session's id, or its start")
    parser.add_argument("--op", choices=ops.OP_KINDS, metavar="OP", help="pairs that used this op")
    parser.add_argument("--effect", choices=(ops.READ, ops.WRITE), help="whether anything wrote")
    parser.add_argument("--file", metavar="PATH", help="a file, folder or glob, read or edited")
    parser.add_argument("--since", metavar="DATE", help='from this day or time on, or "last week"')
    parser.add_argument("--until", metavar="DATE", help="up to and including this day")
    parser.add_argument("--calls", action="store_true", help="show every call")
    parser.add_argument(
        "--all", action="store_true", help="also prompts without ops, and work without a prompt"
    )
    args = parser.parse_args(argv)
    since, until = parse_time(args.since), parse_time(args.until, end_of_day=True)
    if args.limit is not None and args.limit < 1:
        raise InputError(f"--limit takes a number, 1 or more, not {args.limit}")
    shown = 0
    with paged(not args.json), History.open() as history:
        project = None if args.project is None else history.project_named(args.project)
        if args.search:
            found = mentions(history, " ".join(args.search), project, since, until)
            rows, limit = show_mentions(found, args), args.limit or MATCHES_SHOWN
        else:
            pairs = history.pairs(
                project, with_calls=not args.all, unprompted=args.all, since=since, until=until
            )
            rows, limit = show_pairs(pairs, args), args.limit
        for row in islice(rows, limit):
            print(row)
            shown += 1
        if next(rows, None):
            sys.stdout.flush()
            print(f"There are more than these {shown}; raise --limit.", file=sys.stderr)
        if args.search and not shown and not args.json:
            partial = partial_mentions(history, " ".join(args.search), project, since, until)
            shown = print_partial_matches(partial, args)
        if not shown and not args.json:
            empty = "The history is empty. Run `qc mine` first."
            print("No pair matches." if history.projects() else empty, file=sys.stderr)
    return 0
