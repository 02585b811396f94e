"""`qc ask`. A plain command line is read by hand: importing argparse costs more than asking."""

from __future__ import annotations

import sys

from qc.base.errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SWITCHES = ("--json", "--explain")
_DEFAULTS = {
    "repo": ".",
    "limit": "10",
    "threshold": None,
    "engine": "index",
    "context": None,
    "fallback": None,
}


def _parse_quickly(argv: list[str]) -> dict[str, Any] | None:
    """Parses a plain command line, and gives None for whatever argparse should explain."""
    options: dict[str, Any] = {**_DEFAULTS, "json": False, "explain": False, "intent": []}
    words = iter(argv)
    for word in words:
        if not word.startswith("-"):
            options["intent"].append(word)
        elif word in _SWITCHES:
            options[word[2:]] = True
        elif word[:2] == "--" and word[2:] in _DEFAULTS and (value := next(words, "-"))[:1] != "-":
            options[word[2:]] = value
        else:
            return None
    return options if options["intent"] else None


def _parse(argv: list[str]) -> dict[str, Any]:
    from qc.cli.options import command_parser

    parser = command_parser(
        "ask",
        "Answer a question about a repository with path:line hits, or show the likeliest files. "
        "Exits 0 if it answered and 1 if it did not.",
        'qc ask "where do we sign the session cookie?" --explain\n'
        'qc ask "why is login slow?" --fallback "claude -p --safe-mode --no-session-persistence"',
    )
    add = parser.add_argument
    add("intent", nargs="+", metavar="INTENT", help='the question, or "-" for standard input')
    add("--repo", metavar="DIR", help="default: the current folder")
    add("--limit", metavar="N", help="the most files to show (default: 10)")
    add("--explain", action="store_true", help="show each step, its Δ and its unix command")
    add("--threshold", metavar="P", help="the confidence that an answer needs (see `qc config`)")
    add("--engine", choices=("index", "unix"), help="unix runs rg or grep, and keeps no index")
    add("--context", metavar="TEXT", help="the previous turn, which the intent may refer to")
    add("--fallback", metavar="COMMAND", help="gets an unanswered intent on its standard input")
    parser.set_defaults(**_DEFAULTS)
    # Parsing options between the intent's words would read what follows "--" as options too.
    return vars((parser.parse_args if "--" in argv else parser.parse_intermixed_args)(argv))


def _read_intent(words: list[str]) -> str:
    if words != ["-"]:
        return " ".join(words)
    from qc.converge.question import MAX_INTENT_CHARACTERS

    return sys.stdin.buffer.read(4 * MAX_INTENT_CHARACTERS + 4).decode("utf-8-sig", "replace")


def run(argv: list[str]) -> int:
    options = _parse_quickly(argv) or _parse(argv)
    if not options["limit"].isdecimal() or len(options["limit"]) > 9:
        raise InputError(f"--limit takes a number of files, not {options['limit']!r}")

    from qc.compiler import Compiler

    compiler = Compiler(options["repo"], threshold=options["threshold"], engine=options["engine"])
    fallback = None
    if options["fallback"] is not None:
        from qc.fallback import program

        fallback = program(options["fallback"], options["repo"])
    answer = compiler.ask(
        _read_intent(options["intent"]),
        int(options["limit"]),
        options["context"],
        fallback,
        explain=options["explain"],
    )
    if options["json"]:
        from qc.base.quickjson import dumps

        print(dumps(answer.as_dict()))
    else:
        from qc.cli.answers import show_answer

        show_answer(answer, explain=options["explain"])
    return int(answer.status != "converged" and answer.fallback is None)
