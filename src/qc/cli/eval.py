"""Runs `qc eval`: one board by name, or else the verdict and the largest savings."""

from __future__ import annotations

import gc
import json
import os
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec

from qc.agents.installs import settings_folders
from qc.agents.records import Pair
from qc.base.errors import InputError
from qc.cli.eval_boards import BOARDS, make_encoder, mined_work, priced
from qc.cli.eval_options import PRICE, PROJECT, embed_option
from qc.cli.installed import gather_installs
from qc.cli.options import command_parser, paged
from qc.cli.terminal import progress_line
from qc.harness.boards import hook
from qc.harness.boards.opening import format_opening, opening
from qc.harness.boards.summary import MAIN_ROUTERS, main_boards, summary_page
from qc.harness.boards.trial import trial_board
from qc.harness.boards.verdict import Verdict, verdict
from qc.harness.boards.waste import waste_board
from qc.harness.replay import Trial, replayable, run_projects
from qc.harness.routers import EMBEDDING
from qc.harness.tables import Table, format_tables, paragraph

# Replaying a prompt takes far longer than all else that is done with it. So one screen replays the
# newest tenth, within these bounds.
FEWEST_REPLAYED, MOST_REPLAYED = 50, 300


def _summary_arguments(argv: list[str]) -> Namespace:
    parser = command_parser(
        "eval",
        "Say whether the hook is worth installing, what would save most of your agent's cost, and "
        "how well each router does.",
        "qc eval\nqc eval --project . --html report.html\nqc eval routers --help",
    )
    boards = "\n".join(f"  {name:8} {board.summary}" for name, board in BOARDS.items())
    parser.epilog = f"one board, with `qc eval BOARD`:\n{boards}\n\n{parser.epilog}"
    PROJECT(parser)
    PRICE(parser)
    parser.add_argument(
        "--all",
        action="store_true",
        help="replay every prompt, and show every main board",
    )
    parser.add_argument("--html", metavar="FILE", help="also write all of it as a page, with plots")
    embed_option(default=False)(parser)
    return parser.parse_args(argv)


def _check_page(path: str) -> None:
    """Refuses a page that cannot be written before the work, which may take minutes."""
    if not find_spec("matplotlib"):
        raise InputError("--html needs matplotlib: pip install 'query-compiler[report]'")
    if not path or os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or "."):
        raise InputError(f"cannot write {path!r}: give --html a file in a folder that exists")


def _is_installed(work: Sequence[Pair]) -> bool:
    """Looks in the user's settings, in those of this folder, and in the mined projects'."""
    projects = filter(os.path.isdir, {pair.checkout for pair in work})
    folders = dict.fromkeys((*sorted(projects), *settings_folders(os.getcwd())))
    return any(gather_installs([*folders], []).values())


def _replay(work: Sequence[Pair], is_whole: bool) -> tuple[Verdict, list[Trial]]:
    """Replays the hook on all, or the newest, of the prompts that git has a commit for."""
    prompts, failures = replayable([pair for pair in work if pair.intent])
    count = min(max(len(prompts) // 10, FEWEST_REPLAYED), MOST_REPLAYED)
    first = 0 if is_whole else max(len(prompts) - count, 0)
    run = partial(hook.trials, only={pair.id for pair in prompts[first:]})
    with progress_line() as show:
        trials, stopped = run_projects(prompts[first:], run, show)
    errors = (failures | stopped).items()
    why = {at: str(error) if os.path.isdir(at) else "its folder is gone" for at, error in errors}
    return verdict(work, trials, why, prompts[:first]), trials


def _summarise(args: Namespace) -> None:
    if args.html is not None:
        _check_page(args.html)
    work, is_whole = mined_work(args.project), args.all or bool(args.html)
    cost = priced(args, work)
    found, trials = _replay(work, is_whole)
    trial = trial_board(None if args.project is None else work[0].project)
    lead = opening(found, cost, trial, _is_installed(work))
    names = None if is_whole or args.json else (*MAIN_ROUTERS, *[EMBEDDING] * args.embed)
    with progress_line() as show:
        boards = main_boards(work, partial(make_encoder, args), show, names)
    short = format_tables([boards.routers.in_short()]) if boards.routers else None
    screen = format_opening(lead), short or paragraph(" ".join(boards.notes))
    if names:
        print(*screen, sep="\n\n")
        return
    waste = waste_board(work, lambda _: trials)
    tables = [Table("The hook's worth", (), [], [*found.sentences(), *boards.notes])]
    tables += [*found.tables(), *(trial.tables() if trial.kinds else ())]
    if args.json:
        parts = {"verdict": found, "cost": cost, "waste": waste, "trial": trial}
        data = {name: part.as_dict() for name, part in parts.items()}
        print(json.dumps({"opening": [vars(it) for it in lead], **data, **boards.as_dict()}))
    elif args.all:
        everything = format_tables([*cost.tables(), *waste.tables(), *tables, *boards.tables()])
        with paged(not args.html):
            print(screen[0], everything, sep="\n\n")
    else:
        print(*screen, sep="\n\n")
    if args.html:
        text = summary_page(lead, cost, waste, tables, boards)
        with open(args.html, "w", encoding="utf-8") as file:
            file.write(text)


def run(argv: list[str]) -> int:
    gc.set_threshold(100_000)  # The history is many small objects, none of them garbage.
    if not argv or argv[0].startswith("-"):
        _summarise(_summary_arguments(argv))
        return 0
    if not (command := BOARDS.get(argv[0])):
        raise InputError(f"there is no board {argv[0]!r}; choose from {', '.join(BOARDS)}")
    parser = command_parser(f"eval {argv[0]}", command.description, command.example)
    for add_option in command.options:
        add_option(parser)
    args = parser.parse_args(argv[1:])
    board = command.make(args)
    with paged(not args.json):
        print(json.dumps(board.as_dict()) if args.json else format_tables(board.tables()))
    return 0
