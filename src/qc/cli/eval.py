"""`qc eval`: picks the board, or else the summary."""

from __future__ import annotations

from importlib import import_module

from qc.base.errors import InputError

# Each is the module `qc.cli.boards.NAME`, with a `run(argv) -> int`.
BOARDS = {
    "routers": "how well each way of routing predicts the op",
    "recall": "how often the true op is among the op model's top k",
    "ops": "what the agents did, and in which order",
    "trace": "what each router makes of one sentence",
    "verify": "classifier, dispatchers and kernel side by side",
    "files": "qc's files against those that the agent opened, replayed in time order",
    "hook": "how often the hook would have spoken, and how often that helped",
    "lookups": "labelled questions with their expected files",
    "recipes": "proposed commands against those that were run",
}


def run(argv: list[str]) -> int:
    if not argv or argv[0].startswith("-"):
        argv = ["summary", *argv]
    elif argv[0] not in BOARDS:
        raise InputError(f"there is no board {argv[0]!r}; choose from {', '.join(BOARDS)}")
    code: int = import_module(f"qc.cli.boards.{argv[0]}").run(argv[1:])
    return code
