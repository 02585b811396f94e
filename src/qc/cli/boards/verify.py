"""`qc eval verify`."""

from __future__ import annotations

import argparse
from contextlib import suppress

from qc.base.settings import load_settings
from qc.cli.boards import options
from qc.cli.terminal import progress_line
from qc.compiler import ENGINES
from qc.harness.boards.contenders import Rules
from qc.harness.boards.verify import verify_board
from qc.unix.workspace import Limits


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise argparse.ArgumentTypeError(f"must be a number above 0, not {text!r}")


def _workers(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number, 1 or more, not {text!r}")
    return int(text)


def run(argv: list[str]) -> int:
    parser = options.board_parser(
        "verify",
        "Run a classifier, the plain and the discriminating dispatcher and the kernel on held-out "
        "prompts that led to a read, a search or a find. Score each by op label, and by whether it "
        "returned a file that the agent opened. Only qc's own read-only commands are run.",
        "qc eval verify --project .\nqc eval verify --past --engine unix",
    )
    options.add_split_options(parser)
    add = parser.add_argument
    add("--past", action="store_true", help="use each prompt's commit, not the folder as it is now")
    add("--engine", choices=ENGINES, default="index", help="the kernel's (default: %(default)s)")
    add("--workers", type=_workers, metavar="N", help="commands at a time")
    for flag, default, what in (("--timeout", 10, "one command"), ("--deadline", 600, "the run")):
        usage = f"for {what} (default: {default})"
        add(flag, type=_seconds, default=default, metavar="SECONDS", help=usage)
    args = parser.parse_args(argv)

    folds = options.make_folds(args, options.load_pairs(args))
    limits = Limits(args.workers, args.timeout, args.deadline)
    rules = Rules(load_settings().threshold, args.engine, args.past, limits)
    with progress_line() as show:
        board = verify_board(
            folds,
            rules,
            seed=args.seed,
            seconds=args.deadline,
            report=lambda done, total: show(f"verifying: {done:,} of {total:,}"),
        )
    return options.show(board, args)
