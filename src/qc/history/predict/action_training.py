"""Adapts the action model to how its user asks, by what their agent then did.

A prompt that led to an edit was no lookup. One that the agent settled with a few searches was one,
and one that took only git was not about the code as it is. The file holds only the differences
from the shipped weights, so a few prompts move little but their own words.
"""

from __future__ import annotations

from collections import deque
from pathlib import Path

from qc.agents.records import Outline
from qc.base import ops
from qc.history.store.reading import History
from qc.kernels.models import cache
from qc.planning import actions as a
from qc.planning.model import ActionModel, model_path

MIN_PROMPTS = 20
# Only the newest are learned from, which bounds the time of a refresh.
MAX_PROMPTS = 400
# A longer prompt is seldom taken for a lookup.
_MAX_CHARACTERS = 120
_FEW_CALLS = 3
_OF_THE_CODE = tuple(it for it in a.ACTIONS if it not in (a.OTHER, *a.HISTORY))


def _possible_actions(pair: Outline) -> tuple[str, ...]:
    if ops.EDIT in pair.ops:
        return (a.OTHER,)
    if len(pair.ops) > _FEW_CALLS:
        return ()
    if set(pair.ops) <= {ops.SEARCH_TEXT, ops.FIND_FILE}:
        return _OF_THE_CODE
    return (a.OTHER, *a.HISTORY) if set(pair.ops) == {ops.GIT} else ()


def refresh(history: History) -> None:
    path, source = Path(model_path()), f"{history.revision()} {ActionModel.shipped().version}"
    current = cache.load(str(path), ActionModel.read)
    if current and current.matrix.notes.get("source") == source:
        return
    short = (it for it in history.outlines() if 0 < len(it.intent.strip()) <= _MAX_CHARACTERS)
    labelled = ((it.intent.strip(), actions) for it in short if (actions := _possible_actions(it)))
    if len(prompts := list(deque(labelled, MAX_PROMPTS))) < MIN_PROMPTS:
        path.unlink(missing_ok=True)
        return
    from qc.planning.learning import fit_adjustment

    fit_adjustment(prompts).with_notes(source=source).write(str(path))
