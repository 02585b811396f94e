"""`qc eval` alone."""

from __future__ import annotations

import argparse
import json
import os
from collections.abc import Sequence
from importlib.util import find_spec

from qc.base.errors import InputError
from qc.cli.boards import options
from qc.cli.boards.replays import replay_each
from qc.cli.eval import BOARDS
from qc.harness.boards.hook import trials
from qc.harness.boards.summary import main_boards, summary_page
from qc.harness.boards.verdict import Replayed, Verdict, verdict
from qc.history.records import Pair
from qc.history.store import History
from qc.hooks.journal import ANSWERED, QUIET


def _parser() -> argparse.ArgumentParser:
    parser = options.board_parser(
        "",
        "Print the main boards and a verdict: how many of your prompts qc would have answered or "
        "helped with, and an estimate of the model turns saved.",
        "qc eval\nqc eval --project . --html report.html\nqc eval routers --help",
    )
    boards = "\n".join(f"  {name:8} {summary}" for name, summary in BOARDS.items())
    parser.epilog = f"one board, with `qc eval BOARD`:\n{boards}\n\n{parser.epilog}"
    parser.add_argument("--html", metavar="FILE", help="also write a page with tables and plots")
    options.add_embed_option(parser, default=False)
    return parser


def _check_page(path: str) -> None:
    """Before the work, which may take minutes."""
    if not find_spec("matplotlib"):
        raise InputError("--html needs matplotlib: pip install 'query-compiler[report]'")
    if not path or os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or "."):
        raise InputError(f"cannot write {path!r}: give --html a file in a folder that exists")


def _verdict(prompts: Sequence[Pair]) -> Verdict:
    tried, failures = replay_each({pair.project for pair in prompts}, trials)
    replayed = [
        Replayed(it.pair, () if it.outcome == QUIET else it.listed, it.outcome == ANSWERED)
        for it in tried
    ]
    reasons = {
        project: str(error) if os.path.isdir(project) else "its folder is gone"
        for project, error in failures.items()
    }
    return verdict(prompts, replayed, reasons)


def run(argv: list[str]) -> int:
    args = _parser().parse_args(argv)
    if args.html is not None:
        _check_page(args.html)
    scored = options.load_pairs(args)
    boards = main_boards(scored, options.encoder_maker(args))
    with History.open() as history:
        project = None if args.project is None else scored[0].project
        prompts = list(history.pairs(project, with_calls=False))
    found = _verdict(prompts)
    if args.json:
        print(json.dumps({"verdict": found.as_dict(), **boards.as_dict()}))
    else:
        print(options.format_tables([*boards.tables(), *found.tables()]), end="\n\nVerdict\n")
        print("\n\n".join(map(options.paragraph, [*found.sentences(), *boards.notes])))
    if args.html:
        text = summary_page(found, boards)
        with open(args.html, "w", encoding="utf-8") as file:
            file.write(text)
    return 0
