"""Fits `recipes.qcn`, the confidence of `qc do`. It weighs counts and similarities, not words."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from qc.harness.boards.recipes import PROMPTS, Example, examples_of, score
from qc.history.recipes import NETWORK_NAME, WEIGHTS_FILE
from qc.history.recipes.evidence import FEATURES
from qc.kernels.models.network import Network, load_networks, save_networks
from training.listwise import Options, fit_classifier
from training.sources.logs import in_time_order, mined
from training.weights import Figures, replace_weights
from training.workspace import Workspace, run

# Prompts give few of the candidates, but are what people type.
_PROMPT_WEIGHT = 8
_SCORED_COVERAGES = (0.1, 0.3)
_RISING = ("closest", "share", "support", "cosine", "fit", "sessions")
_SIGNS = {name: 1 for name in FEATURES if name.endswith(_RISING)} | {"left_over": -1, "age": -1}
_OPTIONS = Options(hidden=12, seeds=(0, 1, 2), epochs=5, batch=512, signs=_SIGNS)


def fit(examples: Sequence[Example]) -> Network:
    rows = np.frombuffer(b"".join(example.rows for example in examples), np.float32)
    labels = [right for example in examples for right in example.right]
    weights = [_PROMPT_WEIGHT if e.kind == PROMPTS else 1 for e in examples for _ in e.right]
    table = rows.reshape(-1, len(FEATURES))
    return fit_classifier(FEATURES, table, labels, _OPTIONS, weights=weights)


def replayed(workspace: Workspace, *, live: bool) -> list[Example]:
    """Replays the public logs. A session is learned as it goes if `live`, or else when it ends."""

    def replay() -> list[Example]:
        pairs = in_time_order(mined(workspace, "claude", "codex"))
        return list(examples_of((pair for pair in pairs if pair.calls), live=live))

    return workspace.cached(f"recipes/{'live' if live else 'ended'}", replay)


def _score(path: str, examples: Sequence[Example]) -> Figures:
    network = load_networks(path)[NETWORK_NAME].over(FEATURES)
    return {
        f"right, of the surest {point.coverage:.0%} of {kind}": point.accuracy
        for kind, curve in score(examples, lambda _: network).items()
        for point in curve.points
        if point.coverage in _SCORED_COVERAGES
    }


def main(workspace: Workspace) -> None:
    # Use lies between the two replays: logs are mined now and then, not after every prompt.
    ended, live = (replayed(workspace, live=live) for live in (False, True))
    networks = {NETWORK_NAME: fit([*ended, *live])}
    replace_weights(
        WEIGHTS_FILE, lambda path: save_networks(path, networks), lambda path: _score(path, ended)
    )


if __name__ == "__main__":
    run(main)
