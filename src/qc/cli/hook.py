"""`qc hook`. It exits 0 whatever happens: to a client, 2 means "block this prompt"."""

from __future__ import annotations

import os
from contextlib import suppress

from qc.cli.options import command_parser


def _explain() -> None:
    command_parser(
        "hook",
        "The hook that `qc install` adds to an agent. It reads an event on standard "
        "input. To a prompt it adds a brief or nothing; at the start of a session "
        "it refreshes the history and the index in the background. QC_DISABLE=1 turns it off, and "
        "`qc status` shows what it did.",
        """echo '{"prompt": "where is the retry policy defined?"}' | qc hook""",
        json=False,
    ).print_help()


def run(argv: list[str]) -> int:
    if "-h" in argv or "--help" in argv or os.isatty(0):
        _explain()
        return 0
    # Failures are already in the journal. Nothing, not even a closed output, may change the exit
    # code.
    with suppress(BaseException):
        from qc.briefs.hook.process import respond

        respond()
    return 0
