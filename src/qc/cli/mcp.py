"""Runs `qc mcp`."""

from __future__ import annotations

import sys

from qc.agents.registry import start_folder
from qc.cli.mcp_server.catalogue import TOOLS
from qc.cli.mcp_server.server import Server
from qc.cli.mcp_server.wire import Connection
from qc.cli.options import command_parser


def run(argv: list[str]) -> int:
    parser = command_parser(
        "mcp",
        f"Serve read-only tools over MCP on standard input and output: {', '.join(TOOLS)}. They "
        "see only one project. An agent starts it; `qc install` prints how to register it.",
        "claude mcp add --scope user qc -- qc mcp",
        json=False,
    )
    parser.add_argument(
        "--repo",
        metavar="DIR",
        help="only this folder (default: the repository of CLAUDE_PROJECT_DIR or the current one)",
    )
    args = parser.parse_args(argv)
    connection = Connection(sys.stdin.buffer, sys.stdout.buffer)
    Server(connection, args.repo or start_folder() or ".", follows=not args.repo).run()
    return 0
