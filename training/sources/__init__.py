"""Fetches the pinned public data, and prepares it for fitting and scoring.

qc commits only rows that were written for it, and pointers to what others wrote. `git` and
`archives` fetch; `logs`, `prompts` and `lookups` follow the pointers. Nothing is fetched until it
is asked for, and all of it is kept in the `Workspace`.
"""

import json
import tomllib
from pathlib import Path
from typing import Any

from qc.base.errors import QcError

DATA = Path(__file__).parents[1] / "data"
PINS = tomllib.loads((DATA / "pins.toml").read_text(encoding="utf-8"))

Row = dict[str, Any]


class SourceError(QcError):
    """Says that a pinned source cannot be had, or does not hold what a pointer expects."""


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]
