"""What every command's argument parser has in common."""

from __future__ import annotations

import argparse
import textwrap


def command_parser(
    name: str, description: str, example: str, *, json: bool = True
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"qc {name}",
        description=textwrap.fill(description, 78),
        epilog=f"example:\n{textwrap.indent(example, '  ')}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    if json:
        parser.add_argument("--json", action="store_true", help="print JSON")
    return parser
