"""`qc eval recipes`."""

from __future__ import annotations

from qc.cli.boards import options
from qc.harness.boards.recipes import recipes_board
from qc.harness.pairs import chosen_project
from qc.history.store import History


def run(argv: list[str]) -> int:
    parser = options.board_parser(
        "recipes",
        "How often `qc do` would have proposed the command that was run, replayed in time "
        "order. No command is run.",
        "qc eval recipes --project .",
    )
    parser.add_argument(
        "--live", action="store_true", help="also learn from the earlier prompts of a session"
    )
    args = parser.parse_args(argv)
    with History.open() as history:
        pairs = list(history.pairs(chosen_project(history, args.project), unprompted=True))
    return options.show(recipes_board(pairs, live=args.live), args)
