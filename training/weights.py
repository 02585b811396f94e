"""Puts refitted weights into the package, and says how they compare with the committed ones."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from qc.base.errors import QcError
from qc.harness.tables import Table, format_tables
from qc.kernels.models.cache import shipped_path

Figures = Mapping[str, float | None]


def decimal(figure: float | None) -> str:
    return "" if figure is None else f"{figure:.3f}"


def _score_committed(shipped: Path, score: Callable[[str], Figures]) -> Figures:
    """Gives no figures if git has no such file, or if it was made for other features."""
    with tempfile.NamedTemporaryFile() as copy:
        command = ["git", "-C", str(shipped.parent), "show", f"HEAD:./{shipped.name}"]
        subprocess.run(command, stdout=copy, stderr=subprocess.DEVNULL)
        try:
            return score(copy.name)
        except (QcError, KeyError):
            return {}


def replace_weights(
    file_name: str, write: Callable[[str], object], score: Callable[[str], Figures]
) -> None:
    """Has `write` replace a shipped file, and prints its figures beside the committed file's.

    Both functions take a path. The figures are of the data that was fitted on: they show whether a
    fit was reproduced, and not how well it generalises.
    """
    shipped = Path(shipped_path(file_name))
    write(str(shipped))
    os.chmod(shipped, 0o644)
    before, rows = _score_committed(shipped, score), []
    for name, new in score(str(shipped)).items():
        old = before.get(name)
        change = "" if old is None or new is None else f"{new - old:+.3f}"
        rows.append((name, decimal(old), decimal(new), change))
    print(format_tables([Table(file_name, ("", "committed", "refitted", "change"), rows)]))
