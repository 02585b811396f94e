"""Fits `briefs.qcn` on public logs. It rests on the lookups' weights and the first-look model."""

from collections.abc import Sequence

from qc.briefs.code.model import WEIGHTS, BriefModel
from qc.harness.metrics import share
from qc.kernels.models.network import save_networks
from training.briefs.examples import Example, all_examples
from training.briefs.fitting import briefed, fit_files, fit_speak, rankers_left_out, situations
from training.sources.prompts import REPLAYED
from training.weights import Figures, replace_weights
from training.workspace import Workspace, run


def _score(path: str, examples: Sequence[Example]) -> Figures:
    model = BriefModel.read(path)
    visible = [it for it in examples if not it.opening.is_delegated]
    known = list(situations(visible, dict.fromkeys(REPLAYED, model.files)))
    sent = briefed(known, model.speak)
    return {
        "a best file is opened, where any is": share(
            it.is_hit for it in known if it.opening.opened
        ),
        "prompts that get code": len(sent) / len(known),
        "of those, a best file is opened": share(it.is_hit for it in sent),
    }


def main(workspace: Workspace) -> None:
    examples = all_examples(workspace)
    # The decision is fitted on repositories that its ranker has not seen, as a user's will be.
    known = list(situations(examples, rankers_left_out(examples)))
    networks = BriefModel(fit_files(examples), fit_speak(known))._asdict()
    replace_weights(
        WEIGHTS, lambda path: save_networks(path, networks), lambda path: _score(path, examples)
    )


if __name__ == "__main__":
    run(main)
