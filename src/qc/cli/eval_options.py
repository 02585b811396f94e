"""Defines the options from which the boards of `qc eval` choose theirs."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from qc.harness.folds import DEFAULT_FOLDS
from qc.harness.pairs import LABELS

Option = Callable[[ArgumentParser], object]


def option(name: str, **settings: Any) -> Option:
    return lambda parser: parser.add_argument(name, **settings)


def embed_option(*, default: bool) -> Option:
    usage = "run nearest-embedding, which is slow and downloads a model once "
    usage += f"({'on' if default else 'off'} by default)"
    return option("--embed", action=BooleanOptionalAction, default=default, help=usage)


def repo_or_corpora(parser: ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--repo", type=Path, default=Path(), metavar="DIR", help="default: here")
    where.add_argument("--corpora", type=Path, metavar="DIR", help="a folder of repositories")


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise ArgumentTypeError(f"must be a number above 0, not {text!r}")


def workers(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"must be a whole number, 1 or more, not {text!r}")
    return int(text)


PROJECT = option("--project", metavar="DIR", help="only this project: its folder or name")
PRICE = option(
    "--price",
    action="append",
    default=[],
    metavar="MODEL=IN,OUT",
    help="money for a million tokens, for the models that match; may be repeated",
)
DATES = (
    option("--since", metavar="DATE", help="from this day or time on"),
    option("--until", metavar="DATE", help="up to and including this day"),
)
SPLIT = (
    PROJECT,
    option("--label", choices=LABELS, default="dominant", help="which op labels a prompt"),
    option("--folds", type=int, default=DEFAULT_FOLDS, help="default: %(default)s"),
    option("--seed", type=int, default=0, help="of the split and the intervals"),
)
time_limit = partial(option, type=_seconds, metavar="SECONDS")
