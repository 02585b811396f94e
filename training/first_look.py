"""Fits the built-in first-look model: `python -m training.first_look FOLDER [--validate]`.

FOLDER holds public Claude Code logs, in one subfolder for each repository that published them.
A feature is kept only if several of those use it, so the prior knows no one project's names.
"""

from __future__ import annotations

import argparse
import os
import re
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from qc.base.english.context import Context
from qc.briefs.git import choose_views
from qc.history.mine import mine
from qc.history.predict.first_look import PRIOR_PATH, FirstLookModel
from qc.history.predict.look_features import Opening
from qc.history.predict.look_fit import fit, rows_of
from qc.history.predict.look_training import MAX_PAIRS, MIN_EXAMPLES, examples_of, has_news
from qc.history.predict.looks import BRANCH, CODE, DIFF, GIT, LOG, NOTHING, STAT, STATUS, Look
from qc.history.store.reading import History
from training.prior import MIN_SOURCES, PLACEHOLDER

# The file is checksummed at every start, and more features gain little on an unseen repository.
MAX_FEATURES = 2000

_WRITTEN_PROMPTS = Path(__file__).with_name("data") / "first_look_prompts.toml"


class Example(NamedTuple):
    session: str
    opening: Opening
    look: Look


def mine_source(folder: Path, home: Path) -> list[Example]:
    """Gives a repository's examples, session by session in the order in which those began."""
    os.environ["QC_HOME"] = str(home)
    mine(folder)
    with History.open() as history:
        pairs = [
            replace(pair, previous_reply=PLACEHOLDER.sub("", pair.previous_reply))
            for pair in history.pairs(with_calls=False, unprompted=True)
        ]
    return [
        Example(session, *example)
        for session in dict.fromkeys(pair.session for pair in pairs)
        for example in examples_of(pair for pair in pairs if pair.session == session)
    ]


def written_examples() -> list[Example]:
    examples = []
    for label, prompts in tomllib.loads(_WRITTEN_PROMPTS.read_text()).items():
        is_git = label not in (CODE, NOTHING)
        look = Look(GIT, frozenset(label.split()), is_pure=True) if is_git else Look(label)
        examples += [Example("", Opening(prompt, Context()), look) for prompt in prompts]
    return examples


def fit_prior(sources: Sequence[Sequence[Example]]) -> FirstLookModel:
    written = written_examples()
    examples = [*written, *(example for source in sources for example in source)]
    rows, looks = rows_of([it.opening for it in examples]), [it.look for it in examples]
    owners = np.repeat(np.arange(len(sources) + 1), [len(written), *map(len, sources)])
    own, *used = (np.unique(rows.select(owners == it).keys) for it in range(len(sources) + 1))
    keys, counts = np.unique(np.concatenate(used), return_counts=True)
    whole = fit(rows, looks, vocabulary=np.union1d(own, keys[counts >= MIN_SOURCES])).matrix
    strongest = np.argsort(-np.linalg.norm(np.asarray(whole.weights), axis=1), kind="stable")
    return fit(rows, looks, vocabulary=np.asarray(whole.keys)[strongest[:MAX_FEATURES]])


def _replay(
    source: Sequence[Example], prior: FirstLookModel, *, learns: bool
) -> Iterator[tuple[str, ...]]:
    """Yields the views chosen for each example, having learned only from earlier sessions."""
    rows, places, done = rows_of([it.opening for it in source]), np.arange(len(source)), 0
    model, learned = prior, 0
    for _, session in groupby(source, key=lambda example: example.session):
        unlearned = [(it.opening, it.look) for it in source[learned:done]]
        if learns and done >= MIN_EXAMPLES and (not learned or has_news(model, unlearned)):
            first, learned = max(done - MAX_PAIRS, 0), done
            earlier = rows.select((first <= places) & (places < done))
            model = fit(earlier, [it.look for it in source[first:done]], prior)
        for example in session:
            yield choose_views(model.predict_opening(example.opening))
            done += 1


def _figures(examples: Sequence[Example], chosen: Sequence[tuple[str, ...]]) -> str:

    cases = list(zip(examples, map(set, chosen), strict=True))
    used = [bool(views & it.look.views) for it, views in cases if views]
    spared = [(it, it.look.views <= views) for it, views in cases if it.look.is_pure]
    others = [hit for it, hit in spared if "commit" not in it.opening.prompt.lower()]
    shares = (np.mean(hits or [False]) for hits in (used, [hit for _, hit in spared], others))
    return "precision {:.2f}, recall {:.2f}, and without the word commit {:.2f}".format(*shares)


def validate(sources: Sequence[Sequence[Example]]) -> None:
    """Prints how well git's views are chosen for a repository that the prior has not seen."""
    examples = [example for source in sources for example in source]
    matches = [re.search(r"(?i)\bcommit\b", it.opening.prompt[:100]) for it in examples]
    print(
        "one pattern:",
        _figures(examples, [(STATUS, BRANCH, LOG, STAT, DIFF) if m else () for m in matches]),
    )
    wording_only = [
        [it._replace(opening=Opening(it.opening.prompt, Context())) for it in source]
        for source in sources
    ]
    for name, seen in (("wording alone", wording_only), ("with turn and session", sources)):
        priors = [fit_prior([it for it in seen if it is not source]) for source in seen]
        for learns in (False, True):
            chosen = [
                views
                for source, prior in zip(seen, priors, strict=True)
                for views in _replay(source, prior, learns=learns)
            ]
            print(f"{name}, {'and history' if learns else 'prior'}:", _figures(examples, chosen))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.first_look", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--validate", action="store_true", help="print figures, and write nothing")
    arguments = parser.parse_args()
    if not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not there; give the folder of the logs")
    with tempfile.TemporaryDirectory() as scratch:
        folders = [folder for folder in sorted(arguments.folder.iterdir()) if folder.is_dir()]
        sources = [found for it in folders if (found := mine_source(it, Path(scratch, it.name)))]
    if len(sources) < MIN_SOURCES:
        parser.error(f"{arguments.folder} must hold logs in at least {MIN_SOURCES} subfolders")
    if arguments.validate:
        validate(sources)
        return
    matrix, prompts = fit_prior(sources).matrix, sum(map(len, sources))
    matrix.write(PRIOR_PATH, sealed=False)
    os.chmod(PRIOR_PATH, 0o644)
    print(f"{len(matrix.keys):,} features from {prompts:,} prompts of {len(sources)} sources")


if __name__ == "__main__":
    main()
