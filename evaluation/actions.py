"""Scores the split and the action model on voices and repositories left out of their fit."""

from __future__ import annotations

from collections.abc import Iterator

from evaluation.tables import table_of
from qc.harness.tables import Table
from training.actions.fitting import fit
from training.actions.prompts import real_prompts, written_prompts
from training.actions.scoring import score
from training.actions.wordings import read_wordings, tagged_questions
from training.sources.logs import mined
from training.sources.lookups import search_texts
from training.workspace import Workspace

_VOICES = ("casual", "non-native")
_REPOSITORIES = ("entireio/git-sync", "lightfastai/lightfast", "melagiri/code-insights")


def left_out(workspace: Workspace) -> Iterator[Table]:
    wordings = list(read_wordings(search_texts(workspace)))
    real = list(real_prompts(mined(workspace)))
    splitter, model = fit(
        [it for it in wordings if it.voice not in _VOICES],
        [*written_prompts(), *(it for it in real if it.group not in _REPOSITORIES)],
    )
    questions = tagged_questions((it for it in wordings if it.voice in _VOICES), 1, seed=1)
    prompts = [it for it in real if it.group in _REPOSITORIES]
    figures = score(questions, prompts, splitter, model)
    yield table_of("The action model", "share", {"left out": figures})
