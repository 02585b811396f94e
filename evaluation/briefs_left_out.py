"""Scores briefs on repositories that were left out of the fit, without running the hook or git."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from statistics import fmean

import numpy as np

from evaluation.hook import LINES_THAT_SHOW, LONGER_LINE
from evaluation.tables import table_of
from qc.answers.leads.ranking import LeadModel
from qc.base.english.context import Context
from qc.briefs.code.files import ranking_of
from qc.briefs.code.layout import word_code
from qc.briefs.code.selection import find_code
from qc.briefs.git import choose_views
from qc.harness.metrics import share
from qc.harness.tables import Table
from qc.history.predict.first_look import FirstLookModel
from qc.history.predict.look_features import Opening
from qc.history.predict.look_fit import fit, rows_of
from qc.history.predict.look_training import MAX_PAIRS, MIN_EXAMPLES, has_news
from qc.history.predict.looks import BRANCH, DIFF, LOG, STAT, STATUS
from training.briefs.examples import situations
from training.briefs.fitting import briefed, fit_speak
from training.first_look import Example, fit_prior, public_examples, score
from training.leads.fitting import models_left_out
from training.openings import openings, replay
from training.weights import Figures
from training.workspace import Workspace

_BUDGET = 10_000
# A shorter text is no brief to speak of, though its characters count if it is unused.
_BRIEF_CHARACTERS = 1000
_CODE_ARMS = {"nothing": (), "the first-look model": ("look.code", "look.git")}

Key = tuple[str, int]


def _chosen_views(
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


def git_briefs(workspace: Workspace) -> Iterator[Table]:
    sources = public_examples(workspace)
    examples = [example for source in sources for example in source]
    wording_only = [
        [it._replace(opening=Opening(it.opening.prompt, Context())) for it in source]
        for source in sources
    ]
    arms = {
        ("nothing", "the history"): sources,
        ("the previous turn and the session", "both"): wording_only,
    }
    rows = {}
    for names, given in arms.items():
        priors = [fit_prior([it for it in given if it is not source]) for source in given]
        for name, learns in zip(names, (True, False), strict=True):
            chosen = (
                views
                for source, prior in zip(given, priors, strict=True)
                for views in _chosen_views(source, prior, learns=learns)
            )
            rows[name] = score(examples, chosen)
    matches = (re.search(r"(?i)\bcommit\b", it.opening.prompt[:100]) for it in examples)
    by_pattern = ((STATUS, BRANCH, LOG, STAT, DIFF) if match else () for match in matches)
    rows['the model: one pattern for "commit" instead'] = score(examples, by_pattern)
    yield table_of("Git briefs", "left out, and without", rows)


def _code_briefs(
    workspace: Workspace, repository: str, ranker: LeadModel, keys: Container[Key]
) -> Iterator[tuple[Key, tuple[int, bool]]]:
    """Yields the size of each chosen prompt's brief, and whether a file of it was then opened."""
    for opening, index, memories in replay(workspace, repository, lambda it: it.key in keys):
        ranking = ranking_of(index, opening.request, memories, ranker)
        moves, shown = find_code(index, ranking, _BUDGET).moves, dict[str, set[str]]()
        for source, lines in (entry for move in moves for entry in move.lines.items()):
            texts = (source.lines[line - 1].strip() for line in lines)
            shown.setdefault(source.path, set()).update(t for t in texts if len(t) >= LONGER_LINE)
        is_used = any(len(shown.get(path, ())) >= LINES_THAT_SHOW for path in opening.opened)
        yield opening.key, (len(word_code(moves, ranking.request)) if moves else 0, is_used)


def _code_figures(results: Sequence[tuple[int, bool, bool]]) -> Figures:
    """Takes each prompt's brief's size, whether it was used, and whether the work was delegated."""
    visible = [(size, is_used) for size, is_used, is_delegated in results if not is_delegated]
    return {
        "briefed": share(size >= _BRIEF_CHARACTERS for size, _, _ in results),
        "precision": share(is_used for size, is_used in visible if size >= _BRIEF_CHARACTERS),
        "characters in vain": round(fmean(0 if is_used else size for size, is_used in visible)),
    }


def code_briefs(workspace: Workspace) -> Iterator[Table]:
    rankers, known = models_left_out(workspace), situations(workspace)
    results: dict[str, list[tuple[int, bool, bool]]] = {arm: [] for arm in _CODE_ARMS}
    for name, ranker in rankers.items():
        own = [it for it in known if it.opening.repository == name]
        others = [it for it in known if it.opening.repository != name]
        sent = {
            arm: {it.opening.key for it in briefed(own, fit_speak(others, without))}
            for arm, without in _CODE_ARMS.items()
        }
        made = dict(_code_briefs(workspace, name, ranker, set[Key]().union(*sent.values())))
        for opening in openings(workspace, name):
            for arm, keys in sent.items():
                size, is_used = made[opening.key] if opening.key in keys else (0, False)
                results[arm].append((size, is_used, opening.is_delegated))
    rows = {arm: _code_figures(own) for arm, own in results.items()}
    yield table_of("Code briefs", "left out, and without", rows)
