"""`qc mcp`."""

from __future__ import annotations

from qc.base.errors import QcError
from qc.cli.options import command_parser
from qc.clients.registry import start_folder


def run(argv: list[str]) -> int:
    parser = command_parser(
        "mcp",
        "Serve one read-only tool, `ask`, over MCP on standard input and output. It sees only the "
        "files of one project. An agent starts it; `qc install` prints how to register it.",
        "claude mcp add --scope user qc -- qc mcp",
        json=False,
    )
    parser.add_argument(
        "--repo", metavar="DIR", help="default: CLAUDE_PROJECT_DIR, else the current folder"
    )
    args = parser.parse_args(argv)
    try:
        from qc.mcp_server import make_server
    except ImportError as error:
        raise QcError(
            f"the MCP server needs its extra ({error}); run pip install 'query-compiler[mcp]'"
        ) from None
    make_server(args.repo or start_folder() or ".").run()
    return 0
