"""Fits `lookups.qcn` on the labelled lookups."""

from qc.answers.converge.question import parse_question
from qc.answers.lookups.model import FILE_NAME, LookupModel
from qc.harness.boards.lookups import Outcome
from qc.kernels.models.network import save_networks
from training.lookups.examples import MIXED, SEARCHES, examples_of, labelled_sets, repository_at
from training.lookups.fit import fit_model
from training.lookups.scoring import ask_fully, figures
from training.weights import Figures, replace_weights
from training.workspace import Workspace, run

_SCORED = ("hit@1", "hit@5", "NDCG@10", "precision", "coverage")


def main(workspace: Workspace) -> None:
    sets = labelled_sets(workspace)
    networks = fit_model(examples_of(sets))._asdict()

    def score(path: str) -> Figures:
        model, found = LookupModel.read(path), dict[str, float | None]()
        for name in filter(sets.get, (MIXED, SEARCHES)):
            scored = figures(
                [
                    Outcome(row, ask_fully(repository_at(tree), parse_question(row.query), model))
                    for row, tree in sets[name]
                ]
            )
            found |= {f"{name}, {figure}": scored[figure] for figure in _SCORED}
        return found

    replace_weights(FILE_NAME, lambda path: save_networks(path, networks), score)


if __name__ == "__main__":
    run(main)
