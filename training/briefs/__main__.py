"""Fits `briefs.qcn` on public logs. It rests on the leads' ranker and the first-look model."""

from collections.abc import Sequence

from qc.briefs.code.model import WEIGHTS, BriefModel
from qc.harness.metrics import share
from qc.kernels.models.network import save_networks
from training.briefs.examples import Situation, situations
from training.briefs.fitting import briefed, edited_among, fit_speak, fit_symbols
from training.weights import Figures, replace_weights
from training.workspace import Workspace, run


def _score(path: str, examples: Sequence[Situation]) -> Figures:
    model = BriefModel.read(path)
    known = [it for it in examples if not it.opening.is_delegated]
    sent = briefed(known, model.speak)
    return {
        "prompts that get a map": len(sent) / len(known),
        "of those, a new file of it is opened": share(it.is_hit for it, _ in sent),
        "an edit is in the best 10 symbols": share(edited_among(examples, model.symbols, 10)),
    }


def main(workspace: Workspace) -> None:
    examples = situations(workspace)
    networks = BriefModel(fit_speak(examples), fit_symbols(examples))._asdict()
    replace_weights(
        WEIGHTS, lambda path: save_networks(path, networks), lambda path: _score(path, examples)
    )


if __name__ == "__main__":
    run(main)
