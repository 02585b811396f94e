"""`qc eval files`."""

from __future__ import annotations

from qc.cli.boards import options
from qc.cli.boards.replays import replay_projects
from qc.harness.boards.files import FilesBoard, trials


def run(argv: list[str]) -> int:
    parser = options.board_parser(
        "files",
        "Replay the mined prompts in time order, each against its repository at that time, and "
        "score qc's files against those that the agent then opened. Files are read from git; the "
        "working tree is not touched.",
        "qc eval files --project .",
    )
    args = parser.parse_args(argv)
    return options.show(FilesBoard(replay_projects(args, trials)), args)
