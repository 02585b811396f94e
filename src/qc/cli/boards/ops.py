"""`qc eval ops`."""

from __future__ import annotations

from qc.cli.boards import options
from qc.harness.boards.ops import ops_board


def run(argv: list[str]) -> int:
    parser = options.board_parser(
        "ops", "What the agents did, and in which order.", "qc eval ops --project ."
    )
    args = parser.parse_args(argv)
    return options.show(ops_board(options.load_pairs(args)), args)
