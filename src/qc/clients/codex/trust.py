"""Reads Codex's `config.toml`: which hooks it trusts, and what else it has of qc's."""

from __future__ import annotations

import hashlib
import json
import re
import tomllib
from collections.abc import Mapping
from typing import Any

from qc.base.files import read_regular

MAX_CONFIG_BYTES = 8 << 20
_DEFAULT_TIMEOUT = 600


def read_config(path: str) -> dict[str, Any]:
    """Parses the file. One that Codex itself would refuse holds nothing."""
    try:
        return tomllib.loads(read_regular(path, MAX_CONFIG_BYTES).decode("utf-8-sig"))
    except ValueError:
        return {}


def table(config: Mapping[str, Any], *keys: str) -> Mapping[str, Any]:
    for key in keys:
        config = inner if isinstance(inner := config.get(key), dict) else {}
    return config


def _digest(event: str, handler: Mapping[str, Any]) -> str:
    """Computes the digest that Codex records on trusting an entry, which any change undoes."""
    whole = {"type": "command", "timeout": _DEFAULT_TIMEOUT, "async": False, **handler}
    identity = {"event_name": event, "hooks": [whole]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode('utf-8', 'replace')).hexdigest()}"


def is_trusted(
    config: Mapping[str, Any], source: str, event: str, place: str, handler: Mapping[str, Any]
) -> bool:
    """Says whether Codex runs a handler. `place` is its position in `source`, `GROUP:HANDLER`.

    With no `handler`, any record of trust counts.
    """
    event = re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
    state = table(config, "hooks", "state", f"{source}:{event}:{place}")
    if state.get("enabled") is False or "trusted_hash" not in state:
        return False
    return not handler or state["trusted_hash"] == _digest(event, handler)
