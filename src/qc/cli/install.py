"""`qc install`."""

from __future__ import annotations

from importlib.util import find_spec

from qc.base.quoting import printable, shell_line
from qc.cli import hook_setup
from qc.clients import registry as clients
from qc.clients.hook_file import SettingsFile, mcp_command


def run(argv: list[str]) -> int:
    args = hook_setup.parse(
        "install",
        "Add qc's prompt hook to an agent, with a background refresh of the history and the index "
        "at the start of each session. Shows the change, asks, and touches nothing else.",
        argv,
    )
    file = SettingsFile.load(clients.hooks_file(args.agent, args.project))
    name, path = clients.NAMES[args.agent], printable(file.path)
    if (text := file.installed()) == file.text:
        print(f"qc is already installed for {name} in {path}.")
    elif hook_setup.change(file, text, yes=args.yes):
        print(f"\nInstalled for {name} in {path}.")
        if args.agent == clients.CODEX:
            print("Codex runs a hook only once you trust it: type /hooks in its next session.")
        if args.project is not None:
            print("That file now names a path on this machine, so keep it out of git.")
    else:
        return 1
    print("\nTo let the agent ask qc itself, register the MCP server too:")
    if find_spec("mcp") is None:
        print("  pip install 'query-compiler[mcp]'")
    print(f"  {shell_line(mcp_command(args.agent, args.project))}")
    return 0
