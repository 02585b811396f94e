"""What `qc install` and `qc uninstall` share: their options, and showing, asking and writing."""

from __future__ import annotations

import argparse
import difflib
import os
import sys

from qc.base.errors import InputError
from qc.base.project import checkout_root
from qc.base.quoting import printable
from qc.cli.options import command_parser
from qc.cli.terminal import agrees, can_ask, show_first
from qc.clients import registry as clients
from qc.clients.hook_file import SettingsFile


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
    if sum(word in clients.NAMES for word in argv) == 1:
        # In `--project claude`, that word is the agent and not a folder.
        argv = sorted(argv, key=lambda word: word not in clients.NAMES)
    args = parser.parse_args(argv)
    if args.project is True:
        args.project = checkout_root(".") or os.getcwd()
    elif args.project is not None and not os.path.isdir(args.project):
        raise InputError(f"{args.project} is not a folder; name a project's with --project")
    return args


def _is_confirmed() -> bool:
    if not can_ask():
        print("There is no terminal to ask on; pass --yes to make this change.", file=sys.stderr)
        return False
    return agrees("Make this change?")


def change(file: SettingsFile, text: str, *, yes: bool) -> bool:
    """Whether the change was made."""
    before, after = file.text.splitlines(), text.splitlines()
    lines = difflib.unified_diff(before, after, file.path, file.path, lineterm="")
    unseen = "nothing was changed, since the change could not be shown"
    show_first("\n".join(map(printable, lines)), sys.stdout, unseen)
    if not (yes or _is_confirmed()):
        print("Nothing was changed.", file=sys.stderr)
        return False
    file.write(text)
    return True
