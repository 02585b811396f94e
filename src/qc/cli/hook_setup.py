"""What `qc install` and `qc uninstall` share: their options, and showing, asking and writing."""

from __future__ import annotations

import argparse
import difflib
import os
import sys

from qc.agents import clients
from qc.agents.install import SettingsFile
from qc.cli.options import command_parser
from qc.errors import InputError
from qc.project import checkout_root
from qc.quoting import printable


def parse(name: str, description: str, argv: list[str]) -> argparse.Namespace:
    example = f"qc {name} claude\nqc {name} codex --project --yes"
    parser = command_parser(name, description, example, json=False)
    parser.add_argument("agent", choices=clients.NAMES)
    parser.add_argument(
        "--project",
        nargs="?",
        const=True,
        metavar="DIR",
        help="for one project (default: the one you are in), and not for the user",
    )
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask")
    args = parser.parse_args(argv)
    if args.project is True:
        args.project = checkout_root(".") or os.getcwd()
    elif args.project is not None and not os.path.isdir(args.project):
        raise InputError(f"{args.project} is not a folder; name a project's with --project")
    return args


def _agrees() -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        print("There is no terminal to ask on; pass --yes to make this change.", file=sys.stderr)
        return False
    try:
        return input("Make this change? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False


def change(file: SettingsFile, text: str, *, yes: bool) -> bool:
    """Whether the change was made."""
    before, after = file.text.splitlines(), text.splitlines()
    for line in difflib.unified_diff(before, after, file.path, file.path, lineterm=""):
        print(printable(line), flush=True)
    if not (yes or _agrees()):
        print("Nothing was changed.", file=sys.stderr)
        return False
    file.write(text)
    return True
