"""Finds which of a project's past commands a request such as "run the tests" means, for `qc do`.

A recipe is a command and the folder that it runs in (`form`). A `RecipeBook` counts their uses and
the phrases that led to them, and `evidence` turns that into features. `propose` ranks the recipes,
and falls back on the `tasks` in a Makefile or the like. Nothing here runs a command.

The book is built from the history on demand, so it costs mining nothing and forgets at once.
"""

from __future__ import annotations

import os
from array import array
from typing import NamedTuple

from qc.base.errors import InputError
from qc.base.ops import OTHER
from qc.history.recipes.book import RecipeBook, RecipeStats
from qc.history.recipes.evidence import FEATURES, gather
from qc.history.recipes.tasks import fitting_tasks
from qc.history.store.reading import History
from qc.kernels.models.network import Network, shipped_networks, sigmoid

WEIGHTS_FILE, NETWORK_NAME = "recipes.qcn", "recipes"
# Only a project's latest pairs are read, which bounds the wait.
MAX_PAIRS = 5000
# The lowest confidence at which a recipe is proposed, and at which a read-only one runs unasked.
PLAUSIBLE = 0.01
SURE = 0.6
# A recipe with less confidence than `_DOUBTFUL` must also cover enough of the request's words.
_DOUBTFUL = 0.35
_LEAST_FIT_IF_DOUBTFUL = 0.4


class Proposal(NamedTuple):
    """Offers a recipe.

    `confidence` is the probability that the agent would have run exactly this command. For a task
    that the file `declared_in` declares, it is how well the task's words fit the intent.
    """

    entry: RecipeStats
    confidence: float
    sure: bool
    declared_in: str = ""


def shipped_network() -> Network:
    return shipped_networks(WEIGHTS_FILE)[NETWORK_NAME].over(FEATURES)


def confidences(rows: array[float], network: Network) -> list[float]:
    return [sigmoid(score) for score in network.score(rows)]


def read_book(project: str) -> RecipeBook:
    book = RecipeBook()
    with History.open() as history:
        for pair in history.pairs(project, unprompted=True, newest=MAX_PAIRS):
            book.learn(pair)
    return book


def propose(book: RecipeBook, intent: str, checkout: str) -> list[Proposal]:
    """Lists the plausible recipes, likeliest first, if the checkout has their folder.

    If the history has none, it lists the declared tasks that fit. Those are never sure.
    """
    if not intent.strip():
        raise InputError('the intent is empty; say what to do, as in: qc do "run the tests"')
    entries, rows = gather(book, intent)
    proposals = []
    fits = rows[FEATURES.index("ever_fit") :: len(FEATURES)]
    stated = confidences(rows, shipped_network())
    for entry, confidence, fit in zip(entries, stated, fits, strict=True):
        spelled_out = entry.recipe.command == intent.strip()
        plausible = confidence >= (PLAUSIBLE if fit >= _LEAST_FIT_IF_DOUBTFUL else _DOUBTFUL)
        if (spelled_out or plausible) and _has_folder(checkout, entry.recipe.folder):
            proposals.append(Proposal(entry, confidence, spelled_out or confidence >= SURE))
    return sorted(proposals, key=lambda proposal: -proposal.confidence) or [
        Proposal(RecipeStats(task.recipe, OTHER, False, frozenset(), True), fit, False, task.source)
        for task, fit in fitting_tasks(checkout, intent)
    ]


def _has_folder(checkout: str, folder: str) -> bool:
    """Tells whether the checkout has this folder.

    A link that leads out of the checkout is not its folder.
    """
    top, path = os.path.realpath(checkout), os.path.realpath(os.path.join(checkout, folder))
    return os.path.isdir(path) and os.path.commonpath((top, path)) == top
