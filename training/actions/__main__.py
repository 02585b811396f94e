from qc.planning import model, split
from qc.planning.model import ActionModel
from qc.planning.split import Splitter
from training.actions.fitting import fit
from training.actions.prompts import real_prompts, written_prompts
from training.actions.scoring import score
from training.actions.wordings import read_wordings, tagged_questions
from training.sources.logs import mined
from training.sources.lookups import search_texts
from training.weights import replace_weights
from training.workspace import Workspace, run

_SCORED_EVERY = 5


def main(workspace: Workspace) -> None:
    """Fits the split and the action model."""
    wordings = list(read_wordings(search_texts(workspace)))
    prompts = [*written_prompts(), *real_prompts(mined(workspace))]
    splitter, actions = fit(wordings, prompts)
    questions, prompts = (
        tagged_questions(wordings, 1, seed=1)[::_SCORED_EVERY],
        prompts[::_SCORED_EVERY],
    )
    replace_weights(
        split.WEIGHTS,
        lambda path: splitter.matrix.write(path, sealed=False),
        lambda path: score(questions, (), Splitter.read(path), actions),
    )
    replace_weights(
        model.WEIGHTS,
        lambda path: actions.matrix.write(path, sealed=False),
        lambda path: score(questions, prompts, splitter, ActionModel.read(path)),
    )


if __name__ == "__main__":
    run(main)
