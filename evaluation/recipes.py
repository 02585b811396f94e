"""Scores `qc do` on everyday requests and on the public logs, also with each project left out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from evaluation import DATA
from evaluation.tables import table_of
from qc.harness.boards.recipes import COVERAGES, Example, score
from qc.harness.tables import Table, percent
from qc.history.recipes import propose, shipped_network
from qc.history.recipes.checkout import Checkout
from qc.kernels.models.network import Network
from training.recipes import REQUESTS, all_examples, fit
from training.sources.logs import mined
from training.sources.requests import Request, checkout_of, read_requests
from training.weights import Figures
from training.workspace import Workspace

Arms = Mapping[str, Callable[[str], Network]]

_FOLDS = 5
_REQUESTS = {"first": "requests.toml", "later": "later_requests.toml"}


def _arms(examples: Sequence[Example]) -> Arms:
    sizes = Counter(example.project for example in examples)
    folds = {name: rank % _FOLDS for rank, (name, _) in enumerate(sizes.most_common())}
    blind = [fit([it for it in examples if folds[it.project] != fold]) for fold in range(_FOLDS)]
    return {
        "shipped weights": lambda _: shipped_network(),
        "left out": lambda repository: blind[folds[repository]],
    }


def judge(asked: Iterable[tuple[Checkout, Request, Network]]) -> Figures:
    """Counts the outcomes. Proposing nothing is right for a request that has no right command."""
    outcomes = dict.fromkeys(("right", "wrong", "nothing proposed"), 0)
    stated, hits = [], 0
    for checkout, request, network in asked:
        if proposals := propose(checkout, request.text, network=network):
            right = request.accepts(proposals[0].recipe)
            outcomes["right" if right else "wrong"] += 1
            stated.append(proposals[0].confidence)
            hits += right
        else:
            outcomes["nothing proposed" if request.rule else "right"] += 1
    proposed = len(stated) or 1
    return {
        **outcomes,
        "mean confidence": sum(stated) / proposed,
        "proposals right": hits / proposed,
    }


def _everyday(workspace: Workspace, arms: Arms) -> Table:
    sets = {name: read_requests(DATA / file) for name, file in _REQUESTS.items()}
    pairs = mined(workspace, "claude", "codex")
    projects = {project for requests in sets.values() for project in requests}
    checkouts = {it: checkout_of(workspace, it, pairs[it]) for it in projects}
    rows = {
        f"{name} {sum(map(len, requests.values()))}, {arm}": judge(
            (checkouts[project], request, network_for(project))
            for project, own in requests.items()
            for request in own
        )
        for name, requests in sets.items()
        for arm, network_for in arms.items()
    }
    return table_of("Everyday requests", "requests", rows)


def _replay(examples: Sequence[Example], arms: Arms) -> Table:
    replayed = [it for it in examples if it.kind != REQUESTS]
    rows = [
        (
            f"{curve.phrases:,} {kind}, {arm}",
            *(percent(point.accuracy) for point in curve.points),
            percent(curve.known),
        )
        for arm, network_for in arms.items()
        for kind, curve in score(replayed, network_for).items()
    ]
    header = ("right, of the surest", *(f"{it:.0%}" for it in COVERAGES), "seen before")
    return Table("Recipes", header, sorted(rows, key=lambda row: row[0].split()[1]))


def shipped_and_left_out(workspace: Workspace) -> Iterator[Table]:
    examples = all_examples(workspace)
    arms = _arms(examples)
    yield _everyday(workspace, arms)
    yield _replay(examples, arms)
