"""Scores the shell classifier on invented, model-labelled commands. None of them is run."""

from __future__ import annotations

from collections.abc import Iterator

from evaluation import DATA
from evaluation.tables import table_of
from qc import classify
from qc.base.ops import READ
from qc.harness.metrics import share
from qc.harness.tables import Table
from training.sources import read_rows
from training.weights import Figures
from training.workspace import Workspace

_JUDGEMENT_CALL = "[op?]"


def score() -> Figures:
    cases = [(row, classify(row["command"])) for row in read_rows(DATA / "shell_commands.jsonl")]
    clear = [(row, found) for row, found in cases if not row["why"].startswith(_JUDGEMENT_CALL)]
    return {
        "commands": len(cases),
        "right op": share(found.op == row["op"] for row, found in clear),
        "reads proven": share(
            found.effect == READ for row, found in cases if row["effect"] == READ
        ),
        "writes called reads": sum(found.effect == READ != row["effect"] for row, found in cases),
    }


def commands(_: Workspace) -> Iterator[Table]:
    yield table_of("Shell commands", "", {"`qc.classify`": score()})
