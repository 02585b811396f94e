"""`qc eval lookups`."""

from __future__ import annotations

from pathlib import Path

from qc.base.errors import InputError
from qc.cli.boards import options
from qc.cli.options import command_parser
from qc.compiler import ENGINES
from qc.harness.boards.lookups import lookups_board, read_lookups


def run(argv: list[str]) -> int:
    parser = command_parser(
        "eval lookups",
        "Ask each labelled question and score the answers. FILE has one JSON object a line: "
        '{"query": "...", "expected": [{"path": "src/a.py", "lines": [10, 20]}]}. Any one expected '
        'place is right, "lines" may be left out, and an empty list means that qc should not '
        'answer. "kind" groups the rows, and "corpus" names a folder under --corpora.',
        "qc eval lookups questions.jsonl --repo ~/code/shop",
    )
    parser.add_argument("file", type=Path, metavar="FILE")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--repo", type=Path, default=Path(), metavar="DIR", help="default: here")
    where.add_argument("--corpora", type=Path, metavar="DIR", help="a folder of repositories")
    parser.add_argument("--threshold", type=float, metavar="P", help="default: the setting")
    parser.add_argument("--engine", choices=ENGINES, default="index")
    args = parser.parse_args(argv)

    lookups = read_lookups(args.file)
    if not args.corpora and len({lookup.corpus for lookup in lookups}) > 1:
        raise InputError(f"{args.file} is about several corpora; name their folder with --corpora")
    board = lookups_board(
        lookups,
        args.corpora or args.repo,
        by_corpus=bool(args.corpora),
        threshold=args.threshold,
        engine=args.engine,
    )
    return options.show(board, args)
