"""Runs `qc ask`."""

from __future__ import annotations

import sys
from argparse import ArgumentParser
from functools import cache
from typing import Any

from qc.answers.converge.question import MAX_INTENT_CHARACTERS
from qc.base.errors import InputError
from qc.cli.answers import remark, show_answer
from qc.cli.options import REPO_HELP, command_parser
from qc.compiler import Compiler


@cache  # The server parses many.
def _parser() -> ArgumentParser:
    parser = command_parser(
        "ask",
        "Answer a question about a repository with path:line hits, or show the likeliest files. "
        "Exits 0 if it answered and 1 if it did not.",
        'qc ask "where do we sign the session cookie?" --explain\n'
        'qc ask "who calls sign_cookie" --no-tests --code\n'
        'qc ask "why is login slow?" --fallback "claude -p --safe-mode --no-session-persistence"',
    )
    add = parser.add_argument
    add("intent", nargs="+", metavar="INTENT", help='the question, or "-" for standard input')
    add("--repo", metavar="DIR", help=REPO_HELP)
    add("--limit", metavar="N", help="the most files to show (default: 10)")
    add("--code", action="store_true", help="show the source of each hit's symbol, or of a span")
    add("--all", action="store_true", help="list every line of a name or a text, or every caller")
    add("--path", action="append", metavar="GLOB", help='search only there; "!GLOB" excludes')
    add("--no-tests", action="store_true", help="leave tests out")
    add("--vimgrep", action="store_true", help="print path:line:column:text, for an editor")
    add("--explain", action="store_true", help="show the plans, and the winner's steps")
    add("--threshold", metavar="P", help="the confidence that an answer needs (see `qc config`)")
    add("--engine", choices=("index", "unix"), help="unix runs rg or grep, and keeps no index")
    add("--context", metavar="TEXT", help="the previous turn, which the intent may refer to")
    add("--fallback", metavar="COMMAND", help="gets an unanswered intent on its standard input")
    parser.set_defaults(limit="10", engine="index")
    return parser


def _parse(argv: list[str]) -> dict[str, Any]:
    parser = _parser()
    # Parsing options between the intent's words would read what follows "--" as options too.
    return vars((parser.parse_args if "--" in argv else parser.parse_intermixed_args)(argv))


def _read_intent(words: list[str]) -> str:
    if words != ["-"]:
        return " ".join(words)
    return sys.stdin.buffer.read(4 * MAX_INTENT_CHARACTERS + 4).decode("utf-8-sig", "replace")


def run(argv: list[str]) -> int:
    options = _parse(argv)
    if not options["limit"].isdecimal() or len(options["limit"]) > 9:
        raise InputError(f"--limit takes a number of files, not {options['limit']!r}")

    folder = "." if (climbs := options["repo"] is None) else options["repo"]
    compiler = Compiler(
        folder, threshold=options["threshold"], engine=options["engine"], whole_repository=climbs
    )
    fallback = None
    if options["fallback"] is not None:
        from qc.briefs.fallback import program

        fallback = program(options["fallback"], folder)
    intent = _read_intent(options["intent"])
    answer = compiler.ask(
        intent,
        int(options["limit"]),
        options["context"],
        fallback,
        **{name: options[name] for name in ("explain", "code", "all", "path", "no_tests")},
    )
    if options["json"]:
        from json import dumps

        print(dumps(answer.as_dict()))
    else:
        show_answer(answer, explain=options["explain"], vimgrep=options["vimgrep"])
        if (options["context"] or "").isdecimal() and not options["code"]:
            remark("--context is the previous turn's text; for the lines around a hit, use --code")
    return int(answer.status != "converged" and answer.fallback is None)
