"""Fits `recipes.qcn`, the confidence of `qc do`. It weighs counts and similarities, not words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from qc.harness.boards.recipes import DESCRIPTIONS, PROMPTS, Example, examples_of
from qc.harness.metrics import share
from qc.history.recipes import NETWORK_NAME, PLAUSIBLE, WEIGHTS_FILE, confidences
from qc.history.recipes.concepts import concepts_of
from qc.history.recipes.evidence import FEATURES, gather
from qc.kernels.models.network import Network, load_networks, save_networks
from training.listwise import Options, fit_classifier
from training.sources import DATA
from training.sources.logs import mined
from training.sources.requests import checkout_of, read_requests
from training.weights import Figures, replace_weights
from training.workspace import Workspace, run

REQUESTS = "requests"

# Requests are few, but only they say which command was meant. The replay teaches how far to trust
# what a command was called before.
_WEIGHTS = {REQUESTS: 100, PROMPTS: 3, DESCRIPTIONS: 1}
_RISING = ("fit", "cosine", "share", "support", "sessions", "declared", "taught")
_FALLING = ("left_over", "unasked", "unasked_write", "age", "behind")
_SIGNS = {name: 1 for name in FEATURES if name.endswith(_RISING)} | {
    name: -1 for name in FEATURES if name.endswith(_FALLING)
}
_OPTIONS = Options(hidden=12, seeds=(0, 1, 2), epochs=15, batch=512, signs=_SIGNS)


def fit(examples: Sequence[Example]) -> Network:
    rows = np.frombuffer(b"".join(example.rows for example in examples), np.float32)
    labels = [right for example in examples for right in example.right]
    weights = [_WEIGHTS[example.kind] for example in examples for _ in example.right]
    table = rows.reshape(-1, len(FEATURES))
    return fit_classifier(FEATURES, table, labels, _OPTIONS, weights=weights)


def all_examples(workspace: Workspace) -> list[Example]:
    """Replays the public logs, and asks the labelled requests. Each repository is a project."""

    def prepare() -> Iterator[Example]:
        requests = read_requests(DATA / "requests.toml")
        for repository, pairs in mined(workspace, "claude", "codex").items():
            worked = sorted((pair for pair in pairs if pair.calls), key=lambda pair: pair.time)
            yield from (it._replace(project=repository) for it in examples_of(worked))
            if repository in requests:
                checkout = checkout_of(workspace, repository, pairs)
                for request in requests[repository]:
                    habits, rows = gather(checkout.book, request.text, checkout)
                    right = [
                        request.accepts(habit.recipe_for(concepts_of(request.text)))
                        for habit in habits
                    ]
                    yield Example(REQUESTS, repository, "", rows, right, any(right))

    return workspace.cached("recipes/examples", lambda: list(prepare()))


def _score(path: str, examples: Sequence[Example]) -> Figures:
    network = load_networks(path)[NETWORK_NAME].over(FEATURES)
    figures: dict[str, float | None] = {}
    for kind in _WEIGHTS:
        own = (it for it in examples if it.kind == kind and it.right)
        firsts = [max(zip(confidences(it.rows, network), it.right, strict=True)) for it in own]
        proposed = [right for confidence, right in firsts if confidence >= PLAUSIBLE]
        figures[f"{kind}: proposed, of those with a candidate"] = len(proposed) / len(firsts)
        figures[f"{kind}: right, of those proposed"] = share(proposed)
    return figures


def main(workspace: Workspace) -> None:
    examples = all_examples(workspace)
    networks = {NETWORK_NAME: fit(examples)}
    replace_weights(
        WEIGHTS_FILE,
        lambda path: save_networks(path, networks),
        lambda path: _score(path, examples),
    )


if __name__ == "__main__":
    run(main)
