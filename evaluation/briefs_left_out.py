"""Scores briefs on repositories that were left out of the fit, without running the hook or git."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from evaluation.hook import Brief
from evaluation.tables import table_of
from qc.answers.leads.ranking import LeadModel
from qc.answers.relations.sources import Sources
from qc.base.english.context import Context
from qc.briefs.code.files import ranking_of
from qc.briefs.code.layout import word_parts
from qc.briefs.code.mapping import map_parts
from qc.briefs.code.mentions import texts_in
from qc.briefs.git import choose_views
from qc.harness.metrics import share
from qc.harness.tables import Table
from qc.history.predict.first_look import FirstLookModel
from qc.history.predict.look_features import Opening
from qc.history.predict.look_fit import fit, predict_rows, rows_of
from qc.history.predict.look_training import MAX_PAIRS, MIN_EXAMPLES, has_news
from qc.history.predict.looks import BRANCH, DIFF, LOG, STAT, STATUS
from qc.kernels.models.network import Network
from training.briefs.examples import situations
from training.briefs.fitting import briefed, edited_among, fit_speak, fit_symbols
from training.first_look import Example, fit_prior, public_examples, score
from training.leads.fitting import models_left_out
from training.openings import Opening as Prompt
from training.openings import openings, replay
from training.weights import Figures
from training.workspace import Workspace

_CODE_ARMS = {"nothing": (), "the first-look model": ("look.code", "look.git")}

Key = tuple[str, int]


class _Result(NamedTuple):
    """Says of a prompt whether its map `points` to a file that its log then first opened.

    It `is_first` if the log had opened no file before.
    """

    size: int
    points: bool
    opens_new: bool
    is_first: bool
    is_delegated: bool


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
        start, done = done, done + len(list(session))
        own = rows.select((start <= places) & (places < done))
        yield from map(choose_views, predict_rows(model, own))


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


def _maps(
    workspace: Workspace,
    repository: str,
    files: LeadModel,
    symbols: Network,
    chances: Mapping[Key, float],
) -> Iterator[tuple[Key, tuple[int, Set[str]]]]:
    """Yields the size of each chosen prompt's map, and the opened files to which it pointed."""
    for opening, index, memories in replay(workspace, repository, lambda it: it.key in chances):
        ranking, sources = ranking_of(index, opening.request, memories, files), Sources(index)
        texts = texts_in(sources, ranking.prompt, ranking.request)
        parts = [*texts, *map_parts(sources, ranking, symbols, chances[opening.key])]
        brief = Brief(word_parts(parts, ranking.request), Path(index.root))
        pointed = {it for it in opening.opened if brief.points_to(it, opening.prompt)}
        yield opening.key, (len(brief.text), pointed)


def _results(
    prompts: Sequence[Prompt], maps: Mapping[Key, tuple[int, Set[str]]]
) -> Iterator[_Result]:
    for _, of_a_log in groupby(prompts, lambda it: it.key[0]):
        known = set[str]()
        for prompt in of_a_log:
            size, pointed = maps.get(prompt.key, (0, set()))
            is_new = bool(prompt.opened - known)
            yield _Result(size, bool(pointed - known), is_new, not known, prompt.is_delegated)
            known |= prompt.opened


def _map_figures(results: Sequence[_Result]) -> Figures:
    visible = [it for it in results if not it.is_delegated]
    wanted = [it for it in visible if it.opens_new]
    return {
        "briefed": share(bool(it.size) for it in results),
        "precision": share(it.points for it in visible if it.size),
        "recall": share(it.points for it in wanted),
        "recall at first": share(it.points for it in wanted if it.is_first),
        "characters": round(fmean(it.size for it in results if it.size)),
        "characters in vain": round(fmean(0 if it.points else it.size for it in visible)),
    }


def code_briefs(workspace: Workspace) -> Iterator[Table]:
    rankers, known = models_left_out(workspace), situations(workspace)
    results: dict[str, list[_Result]] = {arm: [] for arm in _CODE_ARMS}
    edited: dict[int, list[bool]] = {depth: [] for depth in (1, 3, 10)}
    for name, ranker in rankers.items():
        own = [it for it in known if it.opening.repository == name]
        others = [it for it in known if it.opening.repository != name]
        sent = {
            arm: {it.opening.key: chance for it, chance in briefed(own, fit_speak(others, without))}
            for arm, without in _CODE_ARMS.items()
        }
        symbols = fit_symbols(others)
        made = dict(_maps(workspace, name, ranker, symbols, ChainMap(*sent.values())))
        for arm, keys in sent.items():
            results[arm] += _results(openings(workspace, name), {key: made[key] for key in keys})
        for depth, found in edited.items():
            found += edited_among(own, symbols, depth)
    rows = {arm: _map_figures(own) for arm, own in results.items()}
    yield table_of("Maps", "left out, and without", rows)
    figures = {f"best {depth}": share(found) for depth, found in edited.items()}
    yield table_of("Symbols that hold an edit", f"{len(edited[1])} prompts", {"left out": figures})
