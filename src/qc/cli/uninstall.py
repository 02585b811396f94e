"""`qc uninstall`."""

from __future__ import annotations

from qc.base.quoting import printable
from qc.cli import hook_setup
from qc.clients import registry as clients
from qc.clients.hook_file import SettingsFile


def run(argv: list[str]) -> int:
    args = hook_setup.parse(
        "uninstall",
        "Remove qc's hooks from an agent. Shows the change, asks, and touches nothing else. What "
        "qc has learned stays, until `qc forget`.",
        argv,
    )
    file = SettingsFile.load(clients.hooks_file(args.agent, args.project))
    name, path = clients.NAMES[args.agent], printable(file.path)
    if (text := file.uninstalled()) == file.text:
        print(f"qc is not installed for {name} in {path}.")
        if args.project is None:
            print("For one project's settings, add --project. `qc status` shows where it is.")
        return 0
    if not hook_setup.change(file, text, yes=args.yes):
        return 1
    print(f"\nRemoved from {path}.")
    print(f"If you registered the MCP server, `{args.agent} mcp remove qc` removes that.")
    return 0
