"""Lists the boards of `qc eval`. To add one, write its function and give it a row in `BOARDS`."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from qc.agents.records import Pair
from qc.answers.unix.workspace import Limits
from qc.base.display import printable
from qc.base.english.context import Context
from qc.base.errors import QcError
from qc.base.settings import load_settings
from qc.cli.dates import parse_time
from qc.cli.eval_options import (
    DATES,
    PRICE,
    PROJECT,
    SPLIT,
    Option,
    embed_option,
    option,
    repo_or_corpora,
    time_limit,
    workers,
)
from qc.cli.terminal import progress_line
from qc.compiler import ENGINES
from qc.harness.boards import (
    contenders,
    cost,
    files,
    hook,
    labelled,
    ops,
    recall,
    recipes,
    routers,
    trace,
    trial,
    verify,
    waste,
)
from qc.harness.cost.prices import Prices
from qc.harness.folds import Folds
from qc.harness.pairs import chosen_project, load_pairs, with_label
from qc.harness.replay import RunTrials, Trial, run_projects
from qc.harness.routers.embedding import EmbeddingUnavailableError, Encoder
from qc.harness.tables import Board
from qc.history.store.reading import History

_REHOME = "; `qc mine --map` re-homes its logs"
_PROMPTS_PER_NOTICE = 500


class BoardCommand(NamedTuple):
    """Describes one `qc eval NAME`: its help, its options, and how its board is made."""

    summary: str
    description: str
    example: str
    options: Sequence[Option]
    make: Callable[[Namespace], Board]


def make_encoder(args: Namespace) -> Encoder:
    if not args.embed:
        raise EmbeddingUnavailableError("left out; pass --embed to run it")
    return Encoder(lambda notice: print(printable(notice), file=sys.stderr))


def _routers(args: Namespace) -> Board:
    with progress_line() as show:
        return routers.routers_board(_folds(args), partial(make_encoder, args), progress=show)


def _folds(args: Namespace) -> Folds:
    return Folds(with_label(load_pairs(args.project), args.label), args.folds, args.seed)


def replay_projects(args: Namespace, run: RunTrials) -> list[Trial]:
    """Gives the trials. A project that fails is reported and left out, unless nothing is left."""
    prompts = [pair for pair in mined_work(args.project) if pair.intent]
    with progress_line() as show:
        trials, failures = run_projects(prompts, run, show)
    errors = [e if os.path.isdir(at) else QcError(f"{e}{_REHOME}") for at, e in failures.items()]
    last = errors.pop() if errors and not trials else None
    for error in errors:
        print(printable(f"left out: {error}"), file=sys.stderr)
    if last:
        raise last
    return trials


def _trace(args: Namespace) -> Board:
    context = Context(reply=args.reply) if args.reply else None
    pairs = load_pairs(args.project)
    return trace.trace(" ".join(args.sentence), pairs, context, partial(make_encoder, args))


def _verify(args: Namespace) -> Board:
    folds, limits = _folds(args), Limits(args.workers, args.timeout, args.deadline)
    with progress_line() as show:
        return verify.verify_board(
            folds,
            contenders.VerifyOptions(load_settings().threshold, args.engine, args.past, limits),
            remedies={verify.FOLDER_GONE: _REHOME, verify.OUT_OF_TIME: "; raise --deadline"},
            seed=args.seed,
            seconds=args.deadline,
            report=lambda done, total: show(f"verifying: {done:,} of {total:,}"),
        )


def _lookups(args: Namespace) -> Board:
    return labelled.labelled_board(args.file, args.repo, args.corpora, args.threshold, args.engine)


def _recipes(args: Namespace) -> Board:
    with History.open() as history:
        pairs = list(history.pairs(chosen_project(history, args.project), unprompted=True))
    return recipes.recipes_board(pairs, live=args.live)


def mined_work(project: str | None, until: float | None = None) -> list[Pair]:
    """Loads all of the main chain's work, whether or not a prompt set it off."""
    work, read = [], 0
    with History.open() as history, progress_line() as show:
        total = history.counts(chosen := chosen_project(history, project)).prompts
        for pair in history.work(chosen, until):
            work.append(pair)
            if pair.intent and (read := read + 1) % _PROMPTS_PER_NOTICE == 0:
                show(f"reading prompt {read:,} of {total:,}")
    return work


def _replay_first_looks(prompts: Sequence[Pair]) -> list[Trial]:
    """Gives the trials of those prompts that can be replayed."""
    with progress_line() as show:
        return run_projects(prompts, partial(hook.trials, only={p.id for p in prompts}), show)[0]


def _trial(args: Namespace) -> Board:
    with History.open() as history:
        project = chosen_project(history, args.project)
    return trial.trial_board(project)


def _waste(args: Namespace) -> Board:
    since = parse_time(args.since)
    pairs = mined_work(args.project, parse_time(args.until, end_of_day=True))
    return waste.waste_board(pairs, _replay_first_looks, since)


def priced(
    args: Namespace, work: Sequence[Pair], since: float | None = None, until: float | None = None
) -> cost.CostBoard:
    prices = Prices([*load_settings().price, *args.price])
    with History.open() as history:
        helpers = history.subagent_turns(chosen_project(history, args.project))
    helpers = [turn for turn in helpers if until is None or turn.time < until]
    with progress_line() as show:
        return cost.cost_board(work, helpers, prices, since, show)


def _cost(args: Namespace) -> Board:
    since, until = parse_time(args.since), parse_time(args.until, end_of_day=True)
    return priced(args, mined_work(args.project, until), since, until)


BOARDS = {
    "cost": BoardCommand(
        "what the history cost, and what would save most of it",
        "Weigh every turn's tokens as they are billed, say where the cost goes, and replay the "
        "recent sessions for savings. --since also compares the cost of a prompt with that in the "
        "month before. None of the agent's settings is changed.",
        "qc eval cost\nqc eval cost --price 'claude-opus-*=5,25'\nqc eval cost --since 2026-04-01",
        [PROJECT, *DATES, PRICE],
        _cost,
    ),
    "waste": BoardCommand(
        "where the turns went, and what would spare them",
        "Count the model turns that a session could have done without, by class and by project, "
        "with examples and remedies. Nothing is written to your files.",
        "qc eval waste --project .\nqc eval waste --project . --since 2026-04-01",
        [PROJECT, *DATES],
        _waste,
    ),
    "trial": BoardCommand(
        "what the briefs really did, from `qc config trial on`",
        "Compare the prompts that got their brief with those from which the trial withheld it: "
        "looks, turns, tokens and time, for each kind of brief.",
        "qc config trial on\nqc mine && qc eval trial",
        [PROJECT],
        _trial,
    ),
    "routers": BoardCommand(
        "how well each way of routing predicts the op",
        "Score every way of routing a prompt to an op, on sessions that it did not learn from.",
        "qc eval routers --no-embed\nqc eval routers --label first --project .",
        [*SPLIT, embed_option(default=True)],
        _routers,
    ),
    "recall": BoardCommand(
        "how often the true op is among the op model's top k",
        "How often the true op is among the op model's first 1, 3, 5 and 8, on held-out "
        "sessions, beside a ranking that ignores the prompt.",
        "qc eval recall --project .",
        SPLIT,
        lambda args: recall.recall_board(_folds(args)),
    ),
    "ops": BoardCommand(
        "what the agents did, and in which order",
        "What the agents did, and in which order.",
        "qc eval ops --project .",
        [PROJECT],
        lambda args: ops.ops_board(load_pairs(args.project)),
    ),
    "trace": BoardCommand(
        "what each router makes of one sentence",
        "Show what each router pulls from a sentence and matches in the history, and the most "
        "similar past prompts.",
        'qc eval trace "where do we sign the cookie"\n'
        'qc eval trace yes --reply "Shall I commit this?"',
        [
            PROJECT,
            option("sentence", nargs="+"),
            option("--reply", metavar="TEXT", help="what the agent said just before"),
            embed_option(default=False),
        ],
        _trace,
    ),
    "verify": BoardCommand(
        "classifier, dispatchers and kernel side by side",
        "Run a classifier, the plain and the discriminating dispatcher and the kernel on held-out "
        "prompts that led to a read, a search or a find. Score each by op label, and by whether it "
        "returned a file that the agent opened. Only qc's own read-only commands are run.",
        "qc eval verify --project .\nqc eval verify --past --engine unix",
        [
            *SPLIT,
            option(
                "--past",
                action="store_true",
                help="use each prompt's commit, not the folder as it is now",
            ),
            option(
                "--engine", choices=ENGINES, default="index", help="the kernel's (default: index)"
            ),
            option("--workers", type=workers, metavar="N", help="commands at a time"),
            time_limit("--timeout", default=10, help="for one command (default: %(default)s)"),
            time_limit("--deadline", default=600, help="for the run (default: %(default)s)"),
        ],
        _verify,
    ),
    "files": BoardCommand(
        "qc's files against those that the agent opened, replayed in time order",
        "Replay the mined prompts in time order, each against its repository at that time, and "
        "score qc's files against those that the agent then opened. Files are read from git; the "
        "working tree is not touched.",
        "qc eval files --project .",
        [PROJECT],
        lambda args: files.FilesBoard(replay_projects(args, files.trials)),
    ),
    "hook": BoardCommand(
        "which briefs the hook would have sent, and how often they helped",
        "Replay every mined prompt through the hook's decision, in time order: how often it would "
        "have sent a brief, how often the agent then looked at what that held, and the turns "
        "replaced and tokens wasted.",
        "qc eval hook --project .",
        [PROJECT],
        lambda args: hook.HookBoard(replay_projects(args, hook.trials)),
    ),
    "lookups": BoardCommand(
        "labelled questions with their expected files",
        "Ask each labelled question and score the answers. FILE has one JSON object a line: "
        '{"query": "...", "expected": [{"path": "src/a.py", "lines": [10, 20]}]}. Any one expected '
        'place is right, "lines" may be left out, and an empty list means that qc should not '
        'answer. "kind" groups the rows, and "corpus" names a folder under --corpora. A row may '
        'instead be {"ask": "...", "expect": ...}, with optional "context" and "cwd". "expect" is '
        '"none", "model" (qc must not answer), or any of: "first" (places for the first hit), '
        '"all" (lists of places, each of which needs a hit), "within" (the only files), "commit" '
        "(hashes for the first commit).",
        "qc eval lookups questions.jsonl --repo ~/code/shop",
        [
            option("file", type=Path, metavar="FILE"),
            repo_or_corpora,
            option("--threshold", type=float, metavar="P", help="default: the setting"),
            option("--engine", choices=ENGINES, default="index"),
        ],
        _lookups,
    ),
    "recipes": BoardCommand(
        "proposed commands against those that were run",
        "How often `qc do` would have proposed the command that was run, replayed in time "
        "order. No command is run.",
        "qc eval recipes --project .",
        [
            PROJECT,
            option(
                "--live",
                action="store_true",
                help="also learn from the earlier prompts of a session",
            ),
        ],
        _recipes,
    ),
}
