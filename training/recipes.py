"""Fits the confidence of recipes: `python -m training.recipes FOLDER...`.

Each FOLDER holds agents' logs. The weights are over counts and similarities, and know no words.
It prints the board with each project scored by weights that saw no clone of it.
"""

from __future__ import annotations

import argparse
import os
import tempfile
from collections import Counter
from collections.abc import Sequence

import numpy as np

from qc.base.errors import InputError
from qc.harness.boards.recipes import PROMPTS, Example, RecipesBoard, examples_of, score
from qc.harness.tables import format_tables
from qc.history.mine import mine
from qc.history.recipes import NETWORK_NAME, WEIGHTS_FILE
from qc.history.recipes.evidence import FEATURES
from qc.history.store.reading import History
from qc.kernels.models.cache import shipped_path
from qc.kernels.models.network import Network, save_networks
from training.listwise import Options, fit_classifier

_FOLDS = 5
# Prompts give few of the candidates, but are what people type.
_PROMPT_WEIGHT = 8
_RISING = ("closest", "share", "support", "cosine", "fit", "sessions")
_SIGNS = {name: 1 for name in FEATURES if name.endswith(_RISING)} | {"left_over": -1, "age": -1}
_OPTIONS = Options(hidden=12, seeds=(0, 1, 2), epochs=5, batch=512, signs=_SIGNS)


def fit(examples: Sequence[Example]) -> Network:
    rows = np.frombuffer(b"".join(example.rows for example in examples), np.float32)
    labels = [right for example in examples for right in example.right]
    weights = [_PROMPT_WEIGHT if e.kind == PROMPTS else 1 for e in examples for _ in e.right]
    table = rows.reshape(-1, len(FEATURES))
    return fit_classifier(FEATURES, table, labels, _OPTIONS, weights=weights)


def repository_of(project: str) -> str:
    """Names a project's repository.

    Clones of one repository share their folder's name, but for punctuation.
    """
    return "".join(filter(str.isalnum, os.path.basename(project)))


def deal_folds(examples: Sequence[Example]) -> dict[str, int]:
    sizes = Counter(repository_of(example.project) for example in examples)
    return {name: rank % _FOLDS for rank, (name, _) in enumerate(sizes.most_common())}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.recipes", description=__doc__)
    parser.add_argument("folders", metavar="FOLDER", nargs="+")
    folders = parser.parse_args().folders
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["QC_HOME"] = scratch
        try:
            mine(folders)
        except InputError as error:
            parser.error(str(error))
        with History.open() as history:
            pairs = list(history.pairs(unprompted=True))
    # Use lies between the two replays: logs are mined now and then, not after every prompt.
    replays = {live: list(examples_of(pairs, live=live)) for live in (False, True)}
    examples = [*replays[False], *replays[True]]
    folds = deal_folds(examples)
    if len(folds) < _FOLDS:
        parser.error(f"the logs must come from at least {_FOLDS} repositories")
    blind = [
        fit([example for example in examples if folds[repository_of(example.project)] != fold])
        for fold in range(_FOLDS)
    ]
    for live, replayed in replays.items():
        curves = score(replayed, lambda project: blind[folds[repository_of(project)]])
        print(format_tables(RecipesBoard(curves, live).tables()), end="\n\n")
    save_networks(shipped_path(WEIGHTS_FILE), {NETWORK_NAME: fit(examples)})
    os.chmod(shipped_path(WEIGHTS_FILE), 0o644)


if __name__ == "__main__":
    main()
