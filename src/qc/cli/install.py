"""Runs `qc install` and `qc uninstall`, which show a change to an agent's settings and ask."""

from __future__ import annotations

import argparse
import difflib
import os
import sys

from qc.agents.hook_file import SettingsFile, own_command
from qc.agents.installs import find_install, load_setup, settings_folders
from qc.agents.registry import CLIENTS, HOOKS, MCP_VARIABLES, hooks_file
from qc.base.display import printable, shell_line
from qc.base.errors import InputError
from qc.base.project import checkout_root
from qc.cli.options import command_parser
from qc.cli.terminal import agrees, can_ask, show_first


def _parse(name: str, description: str, argv: list[str]) -> argparse.Namespace:
    example = "qc {0} {1}\nqc {0} {2} --project --yes".format(name, *HOOKS)
    parser = command_parser(name, description, example, json=False)
    parser.add_argument("agent", choices=HOOKS)
    parser.add_argument(
        "--project",
        nargs="?",
        const=True,
        metavar="DIR",
        help="for one project (default: the one you are in), and not for the user",
    )
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask")
    if sum(word in HOOKS for word in argv) == 1:
        # In `--project AGENT`, that word is the agent and not a folder.
        argv = sorted(argv, key=lambda word: word not in HOOKS)
    args = parser.parse_args(argv)
    if args.project is True:
        args.project = checkout_root(".") or os.getcwd()
    elif args.project is not None and not os.path.isdir(args.project):
        raise InputError(f"{args.project} is not a folder; name a project's with --project")
    return args


def _change(file: SettingsFile, text: str, *, yes: bool) -> bool:
    """Shows the change, asks, and says whether it was made."""
    before, after = file.text.splitlines(), text.splitlines()
    lines = difflib.unified_diff(before, after, file.path, file.path, lineterm="")
    unseen = "nothing was changed, since the change could not be shown"
    show_first("\n".join(map(printable, lines)), sys.stdout, unseen)
    if not (yes or can_ask()):
        print("There is no terminal to ask on; pass --yes to make this change.", file=sys.stderr)
    if not (yes or (can_ask() and agrees("Make this change?"))):
        print("Nothing was changed.", file=sys.stderr)
        return False
    file.write(text)
    return True


def run(argv: list[str]) -> int:
    args = _parse(
        "install",
        "Add qc's prompt hook to an agent, with a background refresh of the history and the index "
        "at the start of each session. Shows the change, asks, and touches nothing else.",
        argv,
    )
    file = SettingsFile.load(hooks_file(args.agent, args.project), HOOKS[args.agent])
    name, path = CLIENTS[args.agent].title, printable(file.path)
    if (text := file.installed()) == file.text:
        print(f"qc is already installed for {name} in {path}.")
    elif _change(file, text, yes=args.yes):
        print(f"\nInstalled for {name} in {path}.")
        if file.hook.note:
            print(file.hook.note)
        if args.project is not None:
            print("That file now names a path on this machine, so keep it out of git.")
    else:
        return 1
    setup = load_setup(args.agent, settings_folders(os.path.realpath(args.project or ".")))
    if (found := find_install(setup, file.path)) and found.switched_off:
        print(printable(f"The hook will not run, since {found.switched_off}."))
    print("\nTo let the agent ask qc itself, register the MCP server too:")
    passed = [f"{name}={os.environ[name]}" for name in MCP_VARIABLES if os.environ.get(name)]
    add = file.hook.mcp_add.format(
        scope="user" if args.project is None else file.hook.project_scope,
        env="".join(f" {shell_line(['--env', setting])}" for setting in passed),
    )
    print(f"  {add} {shell_line([*own_command(), 'mcp'])}")
    return 0


def run_uninstall(argv: list[str]) -> int:
    args = _parse(
        "uninstall",
        "Remove qc's hooks from an agent. Shows the change, asks, and touches nothing else. What "
        "qc has learned stays, until `qc forget`.",
        argv,
    )
    file = SettingsFile.load(hooks_file(args.agent, args.project), HOOKS[args.agent])
    name, path = CLIENTS[args.agent].title, printable(file.path)
    if (text := file.uninstalled()) == file.text:
        print(f"qc is not installed for {name} in {path}.")
        if args.project is None:
            print("For one project's settings, add --project. `qc status` shows where it is.")
        return 0
    if not _change(file, text, yes=args.yes):
        return 1
    print(f"\nRemoved from {path}.")
    print(f"If you registered the MCP server, `{file.hook.mcp_remove}` removes that.")
    return 0
