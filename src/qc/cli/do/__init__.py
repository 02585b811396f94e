"""Implements `qc do`, the only place where a mined command can run.

It shows a `Proposal` through `display`, asks `running.policy` whether that may run unasked,
and otherwise waits for a yes.
"""

from __future__ import annotations

import argparse
import json
import os
import sys
import termios

from qc.base.display import printable
from qc.base.errors import InputError, QcError
from qc.base.project import checkout_root, project_root
from qc.cli.do.display import as_json, describe
from qc.cli.options import command_parser
from qc.cli.terminal import show_first
from qc.history.recipes import Proposal, propose, read_book
from qc.history.recipes.checkout import Checkout
from qc.safety.running.policy import obstacle_to_running_unasked, run_confirmed, run_unasked

_OFFERED = 3
_NOT_RUN = 1


def _parser() -> argparse.ArgumentParser:
    parser = command_parser(
        "do",
        "Propose the command that this project's history holds for a task, or a task from its "
        "Makefile, package.json, justfile or the like. It is always shown first. A sure match "
        "that was run before runs if it provably only reads, ends, stays in the project and "
        "shows no secret. Anything else runs only after a yes on a terminal, or with --yes. "
        "Exits with 0 if the command ran and succeeded, 1 if "
        "nothing was run, and 2 if it failed.",
        'qc do "run the tests"\nqc do "run the tests" --yes 5f0c1d2e3a4b6978',
    )
    parser.add_argument("intent", nargs="+", metavar="INTENT", help="what to do, in words")
    parser.add_argument("--repo", metavar="DIR", default=".", help="default: the current folder")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--yes", metavar="RECIPE_ID", help="run the proposal that has this id")
    choice.add_argument("--dry-run", action="store_true", help="only propose, even a read")
    return parser


def is_dry_run(argv: list[str]) -> bool:
    return bool(_parser().parse_intermixed_args(argv).dry_run)


def run(argv: list[str]) -> int:
    args = _parser().parse_intermixed_args(argv)
    if not os.path.isdir(args.repo):
        raise InputError(f"{args.repo} is not a folder; give --repo the project's folder")
    project = project_root(args.repo)
    checkout = checkout_root(args.repo) or project
    book = read_book(project)
    here = os.path.relpath(os.path.realpath(args.repo), os.path.realpath(checkout))
    proposals = propose(Checkout(checkout, book), " ".join(args.intent), here)[:_OFFERED]
    returncode = None
    if proposals:
        returncode, reason, proposals = _settle(proposals, checkout, args)
    elif book.habits:
        reason = (
            "no command in this project's history fits that clearly, and no task that it declares; "
            "it may help to name the program or the package"
        )
    else:
        reason = (
            f"no declared task fits that, and the history has no commands from {project}; run "
            "`qc mine`, or give --repo"
        )
    if args.json:
        listed = [as_json(proposal) for proposal in proposals]
        print(json.dumps({"proposals": listed, "returncode": returncode, "reason": reason}))
    elif returncode is None:
        for other in proposals[1:]:
            print(f"\nor {describe(other, checkout)}")
        sys.stdout.flush()
        print(f"qc: nothing was run: {printable(reason)}", file=sys.stderr)
    if returncode:
        raise QcError(reason)
    return _NOT_RUN if returncode is None else 0


def _settle(
    proposals: list[Proposal], checkout: str, args: argparse.Namespace
) -> tuple[int | None, str, list[Proposal]]:
    """Shows one proposal, and runs it if it may.

    Returns its exit code, what kept it from succeeding, and the proposals on offer, that one first.
    """
    named = [each for each in proposals if each.recipe.id == args.yes]
    offered = named or proposals
    recipe = offered[0].recipe
    # With --json, standard output carries nothing else.
    output = sys.stderr if args.json else sys.stdout
    unseen = "nothing was run, since the command could not be shown"
    show_first(describe(offered[0], checkout), output, unseen)

    if args.dry_run:
        return None, "this is a dry run", offered
    if args.yes is not None and not named:
        return None, f"{args.yes!r} is not the id of a command proposed for this intent", offered
    runner = run_confirmed
    if not named:
        obstacle = obstacle_to_running_unasked(recipe.command, recipe.folder, checkout)
        if obstacle is None and not offered[0].sure:
            obstacle = "the match is not sure" if offered[0].ran_exactly else "it was never run so"
        if obstacle is None:
            runner = run_unasked
        elif args.json or not (os.isatty(0) and os.isatty(1)):
            return None, f"{obstacle}; to run it, add --yes {recipe.id}", offered
        elif not _person_agrees(obstacle):
            return None, "it was declined; --yes RECIPE_ID runs any of these", offered
    code = runner(recipe.command, recipe.folder, checkout, output)
    ending = f"was ended by signal {-code}" if code < 0 else f"exited with {code}"
    return code, f"the command {ending}" if code else "", offered


def _person_agrees(obstacle: str) -> bool:
    # What was typed or pasted before the command was shown is no answer to it.
    termios.tcflush(0, termios.TCIFLUSH)
    print(f"{printable(obstacle[0].upper() + obstacle[1:])}. Run it? [y/N] ", end="", flush=True)
    return os.read(0, 1024).strip().lower() in (b"y", b"yes")
