"""Switches off a checkout's content filters, which git runs whenever it reads a working file.

A filter can be switched off only by name, and only git knows all of its configuration. So git is
asked for its settings first, with `LIST_SETTINGS`, and afresh each time.
"""

from __future__ import annotations

import os
from collections.abc import Iterable

LIST_SETTINGS = ("config", "--list", "-z")

_SWITCHES = ("clean=", "smudge=", "process=", "required=false")


def parse_settings(output: bytes) -> dict[str, str]:
    """Maps each key to its last value, which is the one that counts. A bare key means true."""
    settings = (it.partition("\n") for it in os.fsdecode(output).split("\0")[:-1])
    return {key: value if has_value else "true" for key, has_value, value in settings}


def filters_off(keys: Iterable[str]) -> list[str] | None:
    """Gives the git options that switch off every filter, or None if that cannot be done."""
    filters = sorted({key.rpartition(".")[0] for key in keys if key.startswith("filter.")})
    if any("=" in name for name in filters):  # `-c` ends a key at its first "=".
        return None
    return [word for name in filters for it in _SWITCHES for word in ("-c", f"{name}.{it}")]
