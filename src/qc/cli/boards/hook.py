"""`qc eval hook`."""

from __future__ import annotations

import sys

from qc.agents.replay import HookBoard, Trial, trials
from qc.cli.boards import options
from qc.harness.snapshots import UnreadableRepositoryError
from qc.history.store import History
from qc.quoting import printable
from qc.settings import load_settings


def run(argv: list[str]) -> int:
    parser = options.board_parser(
        "hook",
        "Replay every mined prompt through the hook's decision, in time order: how often it would "
        "have spoken, and how often the agent then opened a file that it listed.",
        "qc eval hook --project .",
    )
    args = parser.parse_args(argv)
    projects = sorted({pair.project for pair in options.load_pairs(args)})
    threshold, tried = load_settings().threshold, list[Trial]()
    for project in projects:
        with History.open() as history:
            pairs = list(history.pairs(project, with_calls=False, unprompted=True))
        try:
            tried += list(trials(project, pairs, threshold))
        except UnreadableRepositoryError as error:
            if project == projects[-1] and not tried:
                raise
            print(printable(f"left out: {error}"), file=sys.stderr)
    return options.show(HookBoard(tried), args)
