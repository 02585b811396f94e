"""Runs `qc ask`."""

from __future__ import annotations

import os
import sys
from argparse import SUPPRESS, ArgumentParser
from functools import cache
from typing import Any, TextIO

from qc.answers.converge.options import MAX_INTENT_CHARACTERS
from qc.answers.printing import PLAIN, Remark, Style, lines_of
from qc.answers.records import Answer
from qc.base.errors import InputError
from qc.base.project import real_folder
from qc.cli.options import REPO_HELP, command_parser, paged
from qc.compiler import Compiler

_NOT_GREPS_CONTEXT = "--context is the previous turn's text; for the lines around a hit, use --code"
_NOT_INTERACTIVE = ("json", "vimgrep", "code", "explain", "fallback")
_PASSED_ON = ("repo", "limit", "threshold", "context")


@cache  # The server parses many.
def _parser() -> ArgumentParser:
    parser = command_parser(
        "ask",
        "Answer a question about a repository with path:line hits, or show the likeliest files. "
        "Exits 0 if it answered and 1 if it did not.",
        'qc ask "where do we sign the session cookie?" --explain\n'
        'qc ask "who calls sign_cookie" --no-tests --code\n'
        "qc ask -i\n"
        'qc ask "why is login slow?" --fallback "claude -p --safe-mode --no-session-persistence"',
    )
    add = parser.add_argument
    add("intent", nargs="*", metavar="INTENT", help='the question, or "-" for standard input')
    add("-i", "--interactive", action="store_true", help="answer as you type, through fzf")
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
    add("--color", choices=("auto", "always", "never"), help="default: auto, on a terminal only")
    add("--hyperlink-format", metavar="URL", help="where paths link to: none, vscode, kitty, ...")
    add("--fzf", choices=("rows", "preview"), help=SUPPRESS)
    parser.set_defaults(limit="10", engine="index", color="auto")
    return parser


def _parse(argv: list[str]) -> dict[str, Any]:
    parser = _parser()
    # Parsing options between the intent's words would read what follows "--" as options too.
    return vars((parser.parse_args if "--" in argv else parser.parse_intermixed_args)(argv))


def _read_intent(words: list[str]) -> str:
    if words != ["-"]:
        return " ".join(words)
    return sys.stdin.buffer.read(4 * MAX_INTENT_CHARACTERS + 4).decode("utf-8-sig", "replace")


def _has_colour(options: dict[str, Any], stream: TextIO) -> bool:
    """Decides as ripgrep does."""
    if options["color"] != "auto":
        return bool(options["color"] == "always")
    if not stream.isatty() or options["vimgrep"]:
        return False
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM", "dumb") != "dumb"


def _style(options: dict[str, Any], intent: str, answer: Answer) -> Style:
    if not _has_colour(options, sys.stdout):
        return PLAIN
    from qc.cli.colours import Colours, link_format
    from qc.cli.matches import Matches

    folder = real_folder(options["repo"] or ".")
    links = link_format(options["hyperlink_format"]) if sys.stdout.isatty() else ""
    return Colours(Matches(intent, answer, folder), folder, links)


def _show(options: dict[str, Any], intent: str, answer: Answer) -> None:
    """Prints hits to standard output, as grep would, and remarks to standard error."""
    style = _style(options, intent, answer)
    lines = [*lines_of(answer, style, explain=options["explain"], vimgrep=options["vimgrep"])]
    if (options["context"] or "").isdecimal() and not options["code"]:
        lines.append(Remark(_NOT_GREPS_CONTEXT))
    remark = "\x1b[2m{}\x1b[0m" if _has_colour(options, sys.stderr) else "{}"
    with paged(not options["vimgrep"]):
        for line in lines:
            if isinstance(line, Remark):
                sys.stdout.flush()
                print(remark.format(line), file=sys.stderr)
            else:
                print(line)


def _interact(options: dict[str, Any]) -> int:
    from qc.cli import interactive

    if clash := next((name for name in _NOT_INTERACTIVE if options[name]), None):
        raise InputError(f"-i shows lines to choose from, so it takes no --{clash}")
    given = [f"--{name}={options[name]}" for name in _PASSED_ON if options[name] is not None]
    given += [f"--path={glob}" for glob in options["path"] or ()]
    given += ["--engine=unix"] * (options["engine"] == "unix")  # Any --engine goes unserved.
    given += ["--all"] * options["all"] + ["--no-tests"] * options["no_tests"]
    return interactive.run(" ".join(options["intent"]), given, _has_colour(options, sys.stdout))


def _compiler(options: dict[str, Any]) -> Compiler:
    folder = "." if (climbs := options["repo"] is None) else options["repo"]
    return Compiler(
        folder, threshold=options["threshold"], engine=options["engine"], whole_repository=climbs
    )


def _ask(compiler: Compiler, options: dict[str, Any], intent: str) -> Answer:
    fallback = None
    if options["fallback"] is not None:
        from qc.briefs.fallback import program

        fallback = program(options["fallback"], options["repo"] or ".")
    return compiler.ask(
        intent,
        int(options["limit"]),
        options["context"],
        fallback,
        **{name: options[name] for name in ("explain", "code", "all", "path", "no_tests")},
    )


def _print_for_fzf(options: dict[str, Any]) -> None:
    from qc.cli.fzf_rows import HINT, preview, rows

    given = " ".join(options["intent"]).strip()
    if options["fzf"] == "preview":
        lines = preview(given, _has_colour(options, sys.stdout))
    elif given:
        answer = _ask(_compiler(options), options, given)
        lines = rows(answer, _style(options, given, answer), real_folder(options["repo"] or "."))
    else:
        _compiler(options).warm()
        lines = iter([HINT])
    print("\n".join(lines))


def run(argv: list[str]) -> int:
    options = _parse(argv)
    if not options["limit"].isdecimal() or len(options["limit"]) > 9:
        raise InputError(f"--limit takes a number of files, not {options['limit']!r}")
    if options["hyperlink_format"]:
        from qc.cli.colours import link_format

        link_format(options["hyperlink_format"])  # A bad one is an error in a pipe too.
    if options["interactive"]:
        return _interact(options)
    if not options["intent"]:
        _parser().error("give a question, or -i to ask as you type")
    if options["fzf"]:
        _print_for_fzf(options)
        return 0
    compiler, intent = _compiler(options), _read_intent(options["intent"])
    answer = _ask(compiler, options, intent)
    if options["json"]:
        from json import dumps

        print(dumps(answer.as_dict()))
    else:
        _show(options, intent, answer)
    return int(answer.status != "converged" and answer.fallback is None)
