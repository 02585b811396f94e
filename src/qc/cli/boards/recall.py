"""`qc eval recall`."""

from __future__ import annotations

from qc.cli.boards import options
from qc.harness.boards.recall import recall_board


def run(argv: list[str]) -> int:
    parser = options.board_parser(
        "recall",
        "How often the true op is among the op model's first 1, 3, 5 and 8, on held-out "
        "sessions, beside a ranking that ignores the prompt.",
        "qc eval recall --project .",
    )
    options.add_split_options(parser)
    args = parser.parse_args(argv)
    return options.show(recall_board(options.make_folds(args, options.load_pairs(args))), args)
