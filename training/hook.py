"""Fits the hook's odds, and reports on each repository with it left out of that fit.

Example: python -m training.hook build/transcripts/claude entireio--cli=../cli lightfast=../lf
"""

import argparse
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from qc.agents import odds
from qc.agents.advice import MIN_CHANCE, names
from qc.agents.journal import LED, QUIET
from qc.agents.live_log import Session
from qc.agents.replay import HookBoard, Trial, session_of, trials
from qc.history.records import Pair
from qc.history.store import History
from qc.learn.linear import Examples, fit_matrix
from qc.learn.matrix import Matrix
from qc.learn.mining import mine
from qc.settings import Settings

PENALTY = 6.0
MIN_SOURCES = 3
_NEWTON_STEPS = 15


@dataclass(frozen=True)
class Source:
    """One repository's logs. It has trials if it has a clone, with the leads' own chances."""

    name: str
    examples: list[tuple[str, Session, bool]]
    trials: list[Trial]


def examples_of(pairs: Sequence[Pair]) -> Iterator[tuple[str, Session, bool]]:
    """Each prompt, and whether it led to reading a file that was neither seen nor named."""
    seen: dict[str, dict[str, None]] = defaultdict(dict)
    for pair in pairs:
        known = seen[pair.family]
        new = (path for call in pair.calls for path in call.reads if path not in known)
        hunted = any(path[0] not in "/~" and not names(pair.intent, path) for path in new)
        if pair.intent:
            yield pair.intent, session_of(pair, tuple(known)), hunted
        known |= dict.fromkeys(pair.files)


def read_source(logs: Path, clone: str | None) -> Source:
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, QC_HOME=home):
        mine(logs)
        with History.open() as history:
            pairs = list(history.pairs(with_calls=False, unprompted=True))
        tried = (
            trials(clone, pairs, Settings().threshold, lambda *given: given[-1]) if clone else ()
        )
        return Source(logs.name, list(examples_of(pairs)), list(tried))


def fit_wording(sources: Sequence[Source]) -> Matrix:
    """Only what several repositories have in common is learned, so that it is nobody's."""
    rows = [row for source in sources for row in source.examples]
    examples = Examples.of_bags(odds.bags_of(prompt, session) for prompt, session, _ in rows)
    owners = np.repeat(range(len(sources)), [len(source.examples) for source in sources])
    used = [np.unique(examples.select(owners == owner).keys) for owner in range(len(sources))]
    keys, counts = np.unique(np.concatenate(used), return_counts=True)
    labels = [hunted for *_, hunted in rows]
    common = keys[counts >= MIN_SOURCES]
    return fit_matrix(examples, labels, odds.COLUMNS, penalty=PENALTY, vocabulary=common)


def fit_signals(sources: Sequence[Source], held_out: dict[str, Matrix]) -> dict[str, str]:
    """On scores from fits that lacked the prompt's repository, as a user's will be lacking."""
    rows = [(held_out[s.name], trial) for s in sources for trial in s.trials if trial.recalled]
    design = np.array([odds.signals(m, t.pair.intent, t.session, t.chance) for m, t in rows])
    helped, weights = np.array([t.helped for _, t in rows]), np.zeros(len(odds.SIGNALS))
    for _ in range(_NEWTON_STEPS):
        stated = (1 + np.tanh(design @ weights / 2)) / 2
        curvature = design.T * (stated * (1 - stated)) @ design + np.eye(len(weights))
        weights += np.linalg.solve(curvature, design.T @ (helped - stated) - weights)
    return {name: f"{weight:.4f}" for name, weight in zip(odds.SIGNALS, weights, strict=True)}


def judged(trial: Trial, model: Matrix) -> Trial:
    if not trial.recalled:
        return trial
    chance = odds.chance_of_use(model, trial.pair.intent, trial.session, trial.chance)
    return replace(trial, chance=chance, outcome=LED if chance >= MIN_CHANCE else QUIET)


def fit(sources: Sequence[Source]) -> Matrix:
    replayed = [source for source in sources if source.trials]
    held_out = {s.name: fit_wording([o for o in sources if o is not s]) for s in replayed}
    print(f"{'left out':32}{'prompts':>8}{'spoke':>8}{'helped':>8}{'in the session':>16}")
    for source in replayed:
        notes = fit_signals([other for other in replayed if other is not source], held_out)
        model = held_out[source.name].with_notes(**notes)
        board = HookBoard([judged(trial, model) for trial in source.trials]).as_dict()
        spoke, helped, later = (board[n]["share"] or 0 for n in ("spoke", "helped", "in_session"))
        print(f"{source.name:32}{len(source.trials):8}{spoke:8.3f}{helped:8.3f}{later:16.3f}")
    return fit_wording(sources).with_notes(**fit_signals(replayed, held_out))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.hook", description=__doc__)
    parser.add_argument("logs", type=Path, help="public logs, in a folder for each repository")
    parser.add_argument("clones", nargs="+", metavar="FOLDER=CLONE", help="at least two")
    parser.add_argument("--output", default=odds.WEIGHTS_PATH, help="default: the shipped weights")
    arguments = parser.parse_args()
    folders = sorted(path for path in arguments.logs.glob("*") if path.is_dir())
    clones = {name: path for name, _, path in (text.partition("=") for text in arguments.clones)}
    if len(folders) <= MIN_SOURCES:
        parser.error(f"{arguments.logs} must hold the logs of over {MIN_SOURCES} repositories")
    if len(clones) < 2 or not clones.keys() <= {folder.name for folder in folders}:
        parser.error(f"give clones for two or more of the folders in {arguments.logs}")
    model = fit([read_source(folder, clones.get(folder.name)) for folder in folders])
    model.write(arguments.output, sealed=False)
    os.chmod(arguments.output, 0o644)
    print(f"{len(model.keys):,} features; {model.notes}")


if __name__ == "__main__":
    main()
