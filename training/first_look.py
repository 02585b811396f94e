"""Fits `first-look.qcm`, the first-look model that serves until the user has mined a history."""

from __future__ import annotations

import tomllib
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from qc.agents.records import Pair
from qc.base.english.context import Context
from qc.briefs.git import choose_views
from qc.harness.metrics import share
from qc.history.predict.first_look import FILE_NAME, FirstLookModel
from qc.history.predict.look_features import Opening
from qc.history.predict.look_fit import fit, predict_rows, rows_of
from qc.history.predict.look_training import examples_of
from qc.history.predict.looks import CODE, GIT, NOTHING, Look
from qc.kernels.models.matrix import Matrix
from training.sources import DATA
from training.sources.logs import MIN_REPOSITORIES, anonymised, mined
from training.weights import Figures, replace_weights
from training.workspace import Workspace, run

# The file is checksummed at every start, and more features gain little on an unseen repository.
MAX_FEATURES = 2000

_WRITTEN_PROMPTS = DATA / "first_look_prompts.toml"


class Example(NamedTuple):
    session: str
    opening: Opening
    look: Look


def examples_in(pairs: Sequence[Pair]) -> list[Example]:
    """Gives a repository's examples, session by session in the order in which those began."""
    pairs = anonymised(pairs)
    return [
        Example(session, *example)
        for session in dict.fromkeys(pair.session for pair in pairs)
        for example in examples_of(pair for pair in pairs if pair.session == session)
    ]


def public_examples(workspace: Workspace) -> list[list[Example]]:
    return list(filter(None, map(examples_in, mined(workspace, "claude").values())))


def written_examples() -> list[Example]:
    examples = []
    for label, prompts in tomllib.loads(_WRITTEN_PROMPTS.read_text()).items():
        is_git = label not in (CODE, NOTHING)
        look = Look(GIT, frozenset(label.split()), is_pure=True) if is_git else Look(label)
        examples += [Example("", Opening(prompt, Context()), look) for prompt in prompts]
    return examples


def fit_prior(sources: Sequence[Sequence[Example]]) -> FirstLookModel:
    """Fits on each repository's examples. No word of only a few repositories is kept."""
    written = written_examples()
    examples = [*written, *(example for source in sources for example in source)]
    rows, looks = rows_of([it.opening for it in examples]), [it.look for it in examples]
    owners = np.repeat(np.arange(len(sources) + 1), [len(written), *map(len, sources)])
    own, *used = (np.unique(rows.select(owners == it).keys) for it in range(len(sources) + 1))
    keys, counts = np.unique(np.concatenate(used), return_counts=True)
    whole = fit(rows, looks, vocabulary=np.union1d(own, keys[counts >= MIN_REPOSITORIES])).matrix
    strongest = np.argsort(-np.linalg.norm(np.asarray(whole.weights), axis=1), kind="stable")
    return fit(rows, looks, vocabulary=np.asarray(whole.keys)[strongest[:MAX_FEATURES]])


def score(examples: Sequence[Example], chosen: Iterable[Collection[str]]) -> Figures:
    """Scores the views of git's that were chosen for each example.

    Precision is the share of choices of which the agent asked for a view. Recall is the share of
    first turns that asked only for views, and for none that was not chosen.
    """
    cases = list(zip(examples, map(set, chosen), strict=True))
    replaced = [(it, it.look.views <= views) for it, views in cases if it.look.is_pure]
    return {
        "precision": share(bool(views & it.look.views) for it, views in cases if views),
        "recall": share(hit for _, hit in replaced),
        'recall without the word "commit"': share(
            hit for it, hit in replaced if "commit" not in it.opening.prompt.lower()
        ),
    }


def main(workspace: Workspace) -> None:
    sources = public_examples(workspace)
    matrix, examples = fit_prior(sources).matrix, [it for source in sources for it in source]
    rows = rows_of([it.opening for it in examples])

    def score_file(path: str) -> Figures:
        model = FirstLookModel(Matrix.load(path))
        return score(examples, map(choose_views, predict_rows(model, rows)))

    replace_weights(FILE_NAME, lambda path: matrix.write(path, sealed=False), score_file)


if __name__ == "__main__":
    run(main)
