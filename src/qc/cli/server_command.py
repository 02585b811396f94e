"""Runs `qc server`."""

from __future__ import annotations

import json
import os
from typing import Any

from qc.base.display import counted, printable
from qc.base.settings import load_settings
from qc.cli.options import command_parser
from qc.cli.server.control import describe_servers, stop_servers


def _show(server: dict[str, Any]) -> None:
    if not server["responding"]:
        print(f"Process {server['pid']} is not responding; `qc server stop` ends it.")
        return
    print(
        f"Running as process {server['pid']}, qc {server['version']}: "
        f"{counted(server['served'], 'call')} in {counted(server['seconds'] // 60, 'minute')}, "
        f"{server['memory_bytes'] / 1e6:.0f} MB."
    )
    for root in server["trees"]:
        print(f"  {printable(root)}")


def _status(*, as_json: bool) -> None:
    is_enabled = os.environ.get("QC_SERVER") != "0" and load_settings().server
    servers = describe_servers()
    if as_json:
        pid = servers[-1]["pid"] if servers else None
        facts = {"running": bool(servers), "enabled": is_enabled, "pid": pid, "servers": servers}
        print(json.dumps(facts))
        return
    for server in servers:
        _show(server)
    if not is_enabled:
        why = "QC_SERVER=0" if os.environ.get("QC_SERVER") == "0" else "`qc config server off`"
        print(f"{'Not used here' if servers else 'Not running'}: it is turned off by {why}.")
    elif not servers:
        print("Not running. The next ask, brief or prompt starts it.")


def run(argv: list[str]) -> int:
    parser = command_parser(
        "server",
        "Show or stop the resident server, which keeps repositories warm for ask, brief and the "
        "hook, and also answers status, audit --search and do --dry-run. It starts on first use "
        "and exits when idle, and every result is the same without it. "
        "QC_SERVER=0 or `qc config server off` turns it off.",
        "qc server status\nqc server stop",
    )
    parser.add_argument("action", nargs="?", choices=("status", "stop"), default="status")
    args = parser.parse_args(argv)
    if args.action == "status":
        _status(as_json=args.json)
    elif args.json:
        print(json.dumps({"stopped": stop_servers()}))
    else:
        print("Stopped." if stop_servers() else "It was not running.")
    return 0
