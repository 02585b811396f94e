"""Runs `qc eval`: one board by name, or else the verdict and the main boards."""

from __future__ import annotations

import json
import os
from argparse import Namespace
from functools import partial
from importlib.util import find_spec

from qc.base.errors import InputError
from qc.cli.eval_boards import BOARDS, make_encoder, mined_work
from qc.cli.eval_options import PROJECT, embed_option
from qc.cli.options import command_parser
from qc.cli.terminal import progress_line
from qc.harness.boards import hook
from qc.harness.boards.opening import format_opening, opening
from qc.harness.boards.summary import main_boards, summary_page
from qc.harness.boards.trial import trial_board
from qc.harness.boards.verdict import verdict
from qc.harness.boards.waste import waste_board
from qc.harness.pairs import load_pairs
from qc.harness.replay import run_projects
from qc.harness.tables import Table, format_tables


def _summary_arguments(argv: list[str]) -> Namespace:
    parser = command_parser(
        "eval",
        "Say whether the hook is worth installing, where your turns went and what to do next. "
        "The main boards follow.",
        "qc eval\nqc eval --project . --html report.html\nqc eval routers --help",
    )
    boards = "\n".join(f"  {name:8} {board.summary}" for name, board in BOARDS.items())
    parser.epilog = f"one board, with `qc eval BOARD`:\n{boards}\n\n{parser.epilog}"
    PROJECT(parser)
    parser.add_argument("--html", metavar="FILE", help="also write a page with tables and plots")
    embed_option(default=False)(parser)
    return parser.parse_args(argv)


def _check_page(path: str) -> None:
    """Refuses a page that cannot be written before the work, which may take minutes."""
    if not find_spec("matplotlib"):
        raise InputError("--html needs matplotlib: pip install 'query-compiler[report]'")
    if not path or os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or "."):
        raise InputError(f"cannot write {path!r}: give --html a file in a folder that exists")


def _summarise(args: Namespace) -> None:
    if args.html is not None:
        _check_page(args.html)
    scored = load_pairs(args.project)
    boards = main_boards(scored, partial(make_encoder, args))
    project = None if args.project is None else scored[0].project
    work = mined_work(args.project)
    prompts = [pair for pair in work if pair.intent]
    with progress_line() as show:
        trials, failures = run_projects(prompts, hook.trials, show)
    why = {at: str(e) if os.path.isdir(at) else "its folder is gone" for at, e in failures.items()}
    found = verdict(prompts, trials, why)
    waste = waste_board(work, lambda _: trials)
    trial = trial_board(project)
    lead = opening(found, waste, trial)
    tables = [
        Table("The hook's worth", (), [], [*found.sentences(), *boards.notes]),
        *found.tables(),
    ]
    tables += trial.tables() if trial.kinds else []
    if args.json:
        parts = {"verdict": found, "waste": waste, "trial": trial}
        data = {name: part.as_dict() for name, part in parts.items()}
        print(json.dumps({"opening": [vars(it) for it in lead], **data, **boards.as_dict()}))
    else:
        print(
            format_opening(lead),
            format_tables([waste.overview(), *tables, *boards.tables()]),
            sep="\n\n",
        )
    if args.html:
        text = summary_page(lead, waste, tables, boards)
        with open(args.html, "w", encoding="utf-8") as file:
            file.write(text)


def run(argv: list[str]) -> int:
    if not argv or argv[0].startswith("-"):
        _summarise(_summary_arguments(argv))
        return 0
    if not (command := BOARDS.get(argv[0])):
        raise InputError(f"there is no board {argv[0]!r}; choose from {', '.join(BOARDS)}")
    parser = command_parser(f"eval {argv[0]}", command.description, command.example)
    for add_option in command.options:
        add_option(parser)
    args = parser.parse_args(argv[1:])
    board = command.make(args)
    print(json.dumps(board.as_dict()) if args.json else format_tables(board.tables()))
    return 0
