"""`qc eval hook`."""

from __future__ import annotations

from qc.cli.boards import options
from qc.cli.boards.replays import replay_projects
from qc.harness.boards.hook import HookBoard, trials


def run(argv: list[str]) -> int:
    parser = options.board_parser(
        "hook",
        "Replay every mined prompt through the hook's decision, in time order: how often it would "
        "have spoken, and how often the agent then opened a file that it listed.",
        "qc eval hook --project .",
    )
    args = parser.parse_args(argv)
    return options.show(HookBoard(replay_projects(args, trials)), args)
