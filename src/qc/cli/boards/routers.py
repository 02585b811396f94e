"""`qc eval routers`."""

from __future__ import annotations

from qc.cli.boards import options
from qc.harness.boards.routers import routers_board


def run(argv: list[str]) -> int:
    parser = options.board_parser(
        "routers",
        "Score every way of routing a prompt to an op, on sessions that it did not learn from.",
        "qc eval routers --no-embed\nqc eval routers --label first --project .",
    )
    options.add_split_options(parser)
    options.add_embed_option(parser, default=True)
    args = parser.parse_args(argv)
    folds = options.make_folds(args, options.load_pairs(args))
    return options.show(routers_board(folds, options.encoder_maker(args)), args)
