"""Redacts what an earlier release stored. `schema` calls these from SQL, as it migrates."""

from __future__ import annotations

import json
from typing import Any

from qc.safety.secrets import find_secrets
from qc.safety.secrets.redaction import redact

_LISTS = ("patterns", "reads", "edits")


def _scrubbed(call: dict[str, Any]) -> dict[str, Any]:
    """Redacts a call's texts, and drops arguments that were taken from its command's secrets."""
    command = call.get("command", "")
    call = call | {name: redact(call[name]) for name in ("command", "description") if name in call}
    # A password such as "test" may also be the name of a file that the command really read.
    found = (command[start:end] for start, end in find_secrets(command))
    secrets = tuple(secret for secret in found if secret not in call["command"])
    if "patterns" in call:
        call["patterns"] = list(map(redact, call["patterns"]))
    for name in _LISTS:
        if secrets and name in call:
            call[name] = [item for item in call[name] if not item.endswith(secrets)]
    return call


def scrub_calls(stored: str) -> str:
    """Redacts one stored call or an array of them. What holds no secret keeps its very bytes."""
    calls = json.loads(stored)
    clean = list(map(_scrubbed, calls)) if isinstance(calls, list) else _scrubbed(calls)
    return (
        stored if clean == calls else json.dumps(clean, ensure_ascii=False, separators=(",", ":"))
    )
