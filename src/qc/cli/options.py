"""What every command's argument parser has in common."""

from __future__ import annotations

import argparse
import os
import sys
import textwrap
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, NoReturn

from qc.base.display import printable

if TYPE_CHECKING:
    from qc.index.place import Place

# The shell sets this when it asks for completions. It counts the words that name the command.
WORDS_BEFORE_OPTIONS = "_ARGCOMPLETE"
REPO_HELP = "only this folder (default: the whole repository that you are in)"
_WIDTH = 78


class _Parser(argparse.ArgumentParser):
    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Tries a plain parse first. It is far quicker, and agrees if it leaves nothing over."""
        parsed, rest = self.parse_known_args(args)
        return super().parse_intermixed_args(args, namespace) if rest or namespace else parsed

    def format_help(self) -> str:
        self.description = textwrap.fill(self.description or "", _WIDTH)
        return super().format_help()

    def print_help(self, file: Any = None) -> None:
        if WORDS_BEFORE_OPTIONS in os.environ:
            import argcomplete

            argcomplete.autocomplete(self)
        super().print_help(file)

    def error(self, message: str) -> NoReturn:
        """It may repeat an argument, and a glob can make that any file's name."""
        super().error(printable(message))


def place_of(repo: str | None) -> Place:
    """Gives the tree that `--repo` names, or else the repository around the current folder."""
    from qc.base.project import real_folder
    from qc.index.place import Place

    return Place.around(".") if repo is None else Place(real_folder(repo))


def paged(is_wanted: bool = True) -> AbstractContextManager[None]:
    """Pages what a block prints, if that is long and goes to a terminal."""
    if not (is_wanted and sys.stdout.isatty()):
        return nullcontext()
    from qc.cli.pager import paging

    return paging()


def command_parser(
    name: str, description: str, example: str, *, json: bool = True
) -> argparse.ArgumentParser:
    parser = _Parser(
        prog=f"qc {name}",
        description=description,
        epilog=f"example:\n{textwrap.indent(example, '  ')}",
        formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=_WIDTH),
        allow_abbrev=False,
    )
    if json:
        parser.add_argument("--json", action="store_true", help="print JSON")
    return parser
