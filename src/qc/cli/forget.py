"""Runs `qc forget`."""

from __future__ import annotations

import json
import sys

from qc.base.display import counted, printable, shell_word
from qc.cli.options import command_parser
from qc.cli.server.control import stop_servers
from qc.cli.terminal import agrees, can_ask
from qc.history.derived import Target
from qc.history.forget import everything, find_project, find_session, forget
from qc.history.store.forgetting import EVERYTHING, PROJECT


def describe(target: Target) -> str:
    what = "everything" if target.kind == EVERYTHING else f"the {target.kind} {target.name}"
    return printable(f"{what} ({counted(target.prompts, 'prompt')})")


def is_confirmed(target: Target) -> bool:
    if not can_ask():
        print(f"qc: pass --yes to forget {describe(target)}.", file=sys.stderr)
        return False
    return agrees(f"Forget {describe(target)}? This cannot be undone.")


def run(argv: list[str]) -> int:
    parser = command_parser(
        "forget",
        "Remove a project, a session or everything from the history and from all that was derived "
        "from it. A later `qc mine` does not bring it back. The agents' own logs are not touched.",
        "qc forget --project ~/work/client\nqc forget --session 3c480084 --yes",
    )
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument(
        "--project", "--repo", metavar="DIR", help="a project's work so far, by folder or name"
    )
    what.add_argument("--session", metavar="ID", help="a session, by its id or the start of it")
    what.add_argument("--all", action="store_true", help="all work so far")
    parser.add_argument("--yes", action="store_true", help="do not ask")
    args = parser.parse_args(argv)
    if args.all:
        target = everything()
    elif args.session is not None:
        target = find_session(args.session)
    else:
        target = find_project(args.project)
    if not (args.yes or is_confirmed(target)):
        print("Nothing was forgotten.", file=sys.stderr)
        return 1
    stop_servers()  # They hold what they have read, and may be about to store some of it.
    forget(target)
    stop_servers()  # A prompt may have started one meanwhile.
    if args.json:
        print(json.dumps(target._asdict()))
        return 0
    print(f"Forgot {describe(target)}.")
    if target.kind == PROJECT:
        print(f"To keep later work there out too: qc config exclude {shell_word(target.name)}")
    elif target.kind == EVERYTHING:
        print("To keep later work out too: qc config record off")
    return 0
