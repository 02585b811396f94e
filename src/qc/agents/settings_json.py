"""Looks things up in an agent's JSON configuration, where anything may be missing or mistyped."""

from __future__ import annotations

import json
from typing import Any

from qc.base.files import read_regular

MAX_SETTINGS_BYTES = 8 << 20


def parse_settings(text: str | bytes) -> dict[str, Any]:
    """Returns the JSON object in `text`, or an empty one if it holds none."""
    try:
        return table(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def read_settings(path: str) -> dict[str, Any]:
    return parse_settings(read_regular(path, MAX_SETTINGS_BYTES))


def table(value: object, *keys: str) -> dict[str, Any]:
    """Follows `keys` down nested objects. Returns an empty one if they lead to no object."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def listed(value: object) -> list[Any]:
    """Reads a field that holds either one item or a list of them."""
    return value if isinstance(value, list) else [] if value is None else [value]
