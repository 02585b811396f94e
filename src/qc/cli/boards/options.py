"""What the boards' commands have in common."""

from __future__ import annotations

import argparse
import json
import sys
import textwrap
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from qc.base.quoting import printable
from qc.cli.options import command_parser
from qc.cli.tables import format_table
from qc.harness import pairs
from qc.harness.folds import Folds
from qc.harness.routers.embedding import EmbeddingUnavailableError, Encoder
from qc.harness.split import DEFAULT_FOLDS
from qc.harness.tables import Table
from qc.history.records import Pair

_LINE_WIDTH = 100


class Board(Protocol):
    def as_dict(self) -> dict[str, Any]: ...

    def tables(self) -> list[Table]: ...


def board_parser(name: str, description: str, example: str) -> argparse.ArgumentParser:
    parser = command_parser(f"eval {name}".strip(), description, example)
    parser.add_argument("--project", metavar="DIR", help="only this project: its folder or name")
    return parser


def add_split_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--label", choices=pairs.LABELS, default="dominant", help="which op labels a prompt"
    )
    parser.add_argument("--folds", type=int, default=DEFAULT_FOLDS, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="of the split and the intervals")


def add_embed_option(parser: argparse.ArgumentParser, *, default: bool) -> None:
    parser.add_argument(
        "--embed",
        action=argparse.BooleanOptionalAction,
        default=default,
        help=f"run nearest-embedding, which is slow and downloads a model once "
        f"({'on' if default else 'off'} by default)",
    )


def load_pairs(args: argparse.Namespace) -> list[Pair]:
    return pairs.load_pairs(args.project)


def make_folds(args: argparse.Namespace, chosen: Iterable[Pair]) -> Folds:
    return Folds(pairs.with_label(chosen, args.label), args.folds, args.seed)


def encoder_maker(args: argparse.Namespace) -> Callable[[], Encoder]:
    def make() -> Encoder:
        if not args.embed:
            raise EmbeddingUnavailableError("left out; pass --embed to run it")
        return Encoder(lambda notice: print(printable(notice), file=sys.stderr))

    return make


def paragraph(text: str) -> str:
    return textwrap.fill(
        printable(text), _LINE_WIDTH, break_on_hyphens=False, break_long_words=False
    )


def format_tables(tables: Iterable[Table]) -> str:
    blocks = []
    for table in tables:
        grid = [format_table(table.header, table.rows)] if table.rows else []
        blocks.append("\n".join([printable(table.title), *grid]))
        blocks += map(paragraph, table.notes)
    return "\n\n".join(blocks)


def show(board: Board, args: argparse.Namespace) -> int:
    print(json.dumps(board.as_dict()) if args.json else format_tables(board.tables()))
    return 0
