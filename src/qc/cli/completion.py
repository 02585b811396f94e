"""Completes commands and options in a shell, through argcomplete.

The shell runs `qc` again with the line in its environment. Each command builds its own parser, so
the command is asked for its help, and `options` hands that parser to argcomplete instead.
"""

from __future__ import annotations

import os
from argparse import ArgumentParser
from collections.abc import Iterable

import argcomplete

from qc.cli.options import WORDS_BEFORE_OPTIONS, command_parser

_SHELLS = ("bash", "zsh", "fish")


def run(argv: list[str]) -> int:
    parser = command_parser(
        "completion",
        "Print the code that makes a shell complete qc's commands and options. Put one of these "
        "lines in the shell's start-up file.",
        'eval "$(qc completion bash)"\neval "$(qc completion zsh)"\nqc completion fish | source',
        json=False,
    )
    parser.add_argument("shell", choices=_SHELLS)
    print(argcomplete.shellcode(["qc"], shell=parser.parse_args(argv).shell))
    return 0


def _offer(names: Iterable[str]) -> None:
    """Completes the next word from these names, and ends the process."""
    parser = ArgumentParser(add_help=False)
    parser.add_argument("name", choices=list(names))
    argcomplete.autocomplete(parser)


def command_to_complete(commands: Iterable[str]) -> list[str]:
    """Gives the arguments that reach the parser of the command on the line.

    While the command's or the board's name is still being typed, it completes that instead.
    """
    line, point = os.environ.get("COMP_LINE", ""), os.environ.get("COMP_POINT")
    _, prefix, _, words, _ = argcomplete.split_line(line, int(point) if point else None)
    start = 2 if words[1:2] in (["--debug"], ["help"]) else 1
    named = words[start : start + 1]
    os.environ[WORDS_BEFORE_OPTIONS] = str(start + len(named))
    if not named:
        _offer(commands)
    if named == ["eval"]:
        from qc.cli.eval_boards import BOARDS

        if not (board := words[start + 1 : start + 2]) and not prefix.startswith("-"):
            _offer(BOARDS)
        named += [name for name in board if name in BOARDS]
        os.environ[WORDS_BEFORE_OPTIONS] = str(start + len(named))
    return [*named, "--help"]
