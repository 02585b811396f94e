"""Runs `qc brief`."""

from __future__ import annotations

import json
import sys

from qc.answers.converge.options import MAX_INTENT_CHARACTERS
from qc.answers.repository import open_repository
from qc.base.display import printable
from qc.base.errors import InputError
from qc.base.settings import MAX_BRIEF_BUDGET
from qc.briefs.compose import requested_brief
from qc.briefs.records import Brief
from qc.cli.options import REPO_HELP, command_parser, paged, place_of


def _explanation(brief: Brief) -> list[str]:
    said = [f"code: {brief.reason}" + f" (chance of use {brief.chance:.2f})" * bool(brief.chance)]
    for number, step in enumerate(brief.trace, 1):
        cost = f"Δ {step.delta:.3f} for {step.characters:,} characters"
        said.append(f"{number:2}. {step.operator} {step.target}: {cost}")
        if step.passed_over:
            said.append(f"    passed over: {', '.join(step.passed_over)}")
    return [*said, *(f"$ {command}" for command in brief.commands)]


def run(argv: list[str]) -> int:
    parser = command_parser(
        "brief",
        "Print what the hook would send to the model with a session's first prompt: an answer, "
        "a map of the code, or git's views. Exits 0 if there is a brief and 1 if there is none.",
        'qc brief "how is the session cookie signed?" --explain',
    )
    add = parser.add_argument
    add("prompt", nargs="+", metavar="PROMPT", help='the prompt, or "-" for standard input')
    add("--repo", metavar="DIR", help=REPO_HELP)
    add("--budget", default=str(MAX_BRIEF_BUDGET), metavar="N", help="the most characters")
    add("--context", metavar="TEXT", help="the previous turn, which the prompt may refer to")
    add("--always", action="store_true", help="give a map even if it is unlikely to be needed")
    add("--explain", action="store_true", help="show each part, its weight (Δ) and its size")
    args = (parser.parse_args if "--" in argv else parser.parse_intermixed_args)(argv)
    if not args.budget.isdecimal() or len(args.budget) > 9:
        raise InputError(f"--budget takes a number of characters, not {args.budget!r}")
    prompt = " ".join(args.prompt)
    if args.prompt == ["-"]:
        prompt = sys.stdin.buffer.read(4 * MAX_INTENT_CHARACTERS + 4).decode("utf-8-sig", "replace")

    brief = place_of(args.repo).or_narrowed(
        lambda place: requested_brief(
            open_repository(place.root),
            prompt,
            args.context,
            int(args.budget),
            insist=args.always,
            folder=place.folder,
        )
    )
    if args.json:
        print(json.dumps(brief.as_dict()))
        return int(not brief.text)
    with paged():
        if brief.text:
            print(brief.text)
        else:
            print(f"qc: no brief: {printable(brief.reason)}", file=sys.stderr)
        if args.explain:
            print("", *map(printable, _explanation(brief)), sep="\n")
    return int(not brief.text)
