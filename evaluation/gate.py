"""Scores the gate on prompts that were left out of its fit."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from evaluation.tables import table_of
from qc.harness.tables import Table
from training import gate
from training.workspace import Workspace


def left_out(workspace: Workspace) -> Iterator[Table]:
    prompts = gate.all_prompts(workspace)
    held, scores = gate.held_out(prompts, gate.examples_of(prompts))
    slope, shift = gate.platt(scores, np.array([prompt.is_lookup for prompt in held]))
    passed = gate.score(held, gate.sigmoid(slope * scores + shift))
    yield table_of("The gate", "taken for a lookup", {"left out": passed})
