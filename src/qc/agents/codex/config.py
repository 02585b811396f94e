"""Reads Codex's `config.toml`: which hooks it trusts, and what else it has of qc's."""

from __future__ import annotations

import hashlib
import json
import os
import re
import tomllib
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from qc.agents.registry import HOOKS, MCP_VARIABLES
from qc.agents.setup import PLUGIN_PREFIX, HookEntry, Plugin, Setup
from qc.base.files import read_regular

MAX_CONFIG_BYTES = 8 << 20
_HANDLER_DEFAULTS = {"type": "command", "timeout": 600, "async": False}


def _own_name(event: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()


def _digest(event: str, handler: Mapping[str, Any]) -> str:
    """Computes what Codex records on trusting an entry, so that any change takes the trust back."""
    identity = {"event_name": _own_name(event), "hooks": [{**_HANDLER_DEFAULTS, **handler}]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode('utf-8', 'replace')).hexdigest()}"


class CodexSetup(Setup):
    @cached_property
    def _file(self) -> str:
        return self.client.user_path("config.toml", environ=self.environ)

    @cached_property
    def _config(self) -> dict[str, Any]:
        try:
            return tomllib.loads(read_regular(self._file, MAX_CONFIG_BYTES).decode("utf-8-sig"))
        except ValueError:  # Codex refuses such a file too, and says why.
            return {}

    def _table(self, *keys: str) -> dict[str, Any]:
        table = self._config
        for key in keys:
            table = inner if isinstance(inner := table.get(key), dict) else {}
        return table

    def _trusted_digest(self, source: str, event: str, place: tuple[int, int]) -> object:
        state = self._table("hooks", "state", f"{source}:{_own_name(event)}:{place[0]}:{place[1]}")
        return state.get("enabled", True) and state.get("trusted_hash")

    def trusts(self, file: str, event: str, entry: HookEntry) -> bool:
        folder, name = os.path.split(file)
        spellings = (file, os.path.join(os.path.realpath(folder), name), os.path.realpath(file))
        recorded = [self._trusted_digest(source, event, entry.place) for source in spellings]
        return _digest(event, entry.handler) in recorded

    def plugin(self) -> Plugin | None:
        for name in self._table("plugins"):
            if name.startswith(PLUGIN_PREFIX) and self._table("plugins", name).get("enabled", True):
                source, events = f"{name}:hooks/hooks.json", HOOKS[self.client.name].events
                skipped = (it for it in events if not self._trusted_digest(source, it, (0, 0)))
                return Plugin(self._file, tuple(skipped))
        return None

    def warnings(self) -> list[str]:
        found = []
        if self._table("features").get("hooks") is False:
            found.append(f"Codex runs no hook, since {self._file} sets features.hooks to false")
        if server := self._table("mcp_servers", "qc"):
            named = server.get("env_vars")
            passed = [
                *self._table("mcp_servers", "qc", "env"),
                *(named if type(named) is list else ()),
            ]
            if lost := [it for it in MCP_VARIABLES if self.environ.get(it) and it not in passed]:
                found.append(
                    f"Codex does not pass {', '.join(lost)} to the MCP server; register it again "
                    "as `qc install codex` prints"
                )
        return found
