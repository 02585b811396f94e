"""Fits `leads.qcm` on public logs and commits, replayed against their repositories."""

from collections.abc import Sequence
from statistics import fmean

from qc.answers.leads.ranking import WEIGHTS, chances_of
from qc.answers.leads.signals import FEATURES
from qc.harness.metrics import share
from qc.kernels.models.network import load_networks, save_networks
from training.leads.examples import SESSION, Example, all_examples
from training.leads.fitting import (
    fair_sample,
    fit_chances,
    fit_rank,
    rank,
    rank_each,
    rankers_left_out,
)
from training.weights import Figures, replace_weights
from training.workspace import Workspace, run


def _score(path: str, examples: Sequence[Example]) -> Figures:
    networks = load_networks(path)
    ranker = networks["rank"].over(FEATURES)
    rankings = fair_sample([rank(ranker, it) for it in examples if it.setting == SESSION])
    scored = [it.opened for it in rankings if it.example.is_scored]
    firsts = [
        (chances_of(networks["chance"], it.chance_rows.data)[0], it.opened[0]) for it in rankings
    ]
    return {
        **{f"hit@{k}": share(any(opened[:k]) for opened in scored) for k in (1, 5)},
        "squared error of the first's chance": fmean((p - opened) ** 2 for p, opened in firsts),
    }


def main(workspace: Workspace) -> None:
    examples = all_examples(workspace)
    # The chances are fitted on repositories that their ranker has not seen, as a user's will be.
    chance = fit_chances(fair_sample(rank_each(rankers_left_out(examples), examples)))
    networks = {"rank": fit_rank(examples), "chance": chance}
    replace_weights(
        WEIGHTS, lambda path: save_networks(path, networks), lambda path: _score(path, examples)
    )


if __name__ == "__main__":
    run(main)
