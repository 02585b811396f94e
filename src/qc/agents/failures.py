"""Words a failure for the journal."""

from __future__ import annotations

import os
import traceback

from qc.agents.apart import OutOfTimeError
from qc.errors import QcError

_MAX_CHARACTERS = 500


def describe(error: BaseException) -> str:
    """A fault of qc's own is given by its place: its message could quote the prompt."""
    if isinstance(error, QcError | OSError | OutOfTimeError):
        return str(error)[:_MAX_CHARACTERS]
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {os.path.basename(place.filename)}, line {place.lineno}"
