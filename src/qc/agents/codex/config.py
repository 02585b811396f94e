"""Reads Codex's `config.toml`: whether it trusts qc's hooks, and how it runs its MCP server."""

from __future__ import annotations

import hashlib
import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from qc.agents.fields import as_count
from qc.agents.registry import HOOKS, MCP_VARIABLES
from qc.agents.settings_json import MAX_SETTINGS_BYTES, listed, read_settings, table
from qc.agents.setup import PLUGIN_PREFIX, HookEntry, Plugin, Setup
from qc.base.files import read_regular

_HANDLER_DEFAULTS = {"type": "command", "timeout": 600, "async": False}
_PLUGIN_HOOKS = "hooks/hooks.json"
_NOT_PLUGIN_CONTENT = re.compile(r"__pycache__|\.venv|.*\.pyc|.*\.egg-info").fullmatch


def _own_name(event: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()


def _digest(event: str, handler: Mapping[str, Any]) -> str:
    """Computes what Codex records on trusting an entry, so that any change takes the trust back."""
    identity = {"event_name": _own_name(event), "hooks": [{**_HANDLER_DEFAULTS, **handler}]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode('utf-8', 'replace')).hexdigest()}"


def _sized(data: bytes) -> bytes:
    return len(data).to_bytes(8, "little") + data


def _contents(root: Path, below: str = "") -> Iterator[bytes]:
    """Serialises a plugin's files as Codex does to hash them: depth first, sorted by name."""
    path = root / below
    yield _sized(os.fsencode(below))
    if path.is_symlink() or not path.is_dir():
        yield b"file" + _sized(read_regular(str(path), MAX_SETTINGS_BYTES))
        return
    yield b"directory"
    for name in sorted(os.listdir(path), key=os.fsencode):
        if not _NOT_PLUGIN_CONTENT(name):
            yield from _contents(root, os.path.join(below, name))


def _content_digest(root: Path) -> str:
    """Computes the second hash that Codex records for a plugin's hook: that of all its files."""
    digest = hashlib.sha256(b"codex-plugin-bundle-v1" + b"".join(_contents(root)))
    return f"sha256:{digest.hexdigest()}"


def _version_order(copy: Path) -> tuple[bool, list[int]]:
    return copy.name == "local", [*map(int, re.findall(r"[0-9]+", copy.name))]


class CodexSetup(Setup):
    @cached_property
    def _file(self) -> str:
        return self.client.user_path("config.toml", environ=self.environ)

    @cached_property
    def _config(self) -> dict[str, Any]:
        try:
            return tomllib.loads(read_regular(self._file, MAX_SETTINGS_BYTES).decode("utf-8-sig"))
        except ValueError:  # Codex refuses such a file too, and says why.
            return {}

    def _table(self, *keys: str) -> dict[str, Any]:
        return table(self._config, *keys)

    def _trust(self, source: str, event: str, place: tuple[int, int]) -> dict[str, Any]:
        """Returns the hashes that the user approved for a hook, unless they then disabled it."""
        state = self._table("hooks", "state", f"{source}:{_own_name(event)}:{place[0]}:{place[1]}")
        return state if state.get("enabled", True) else {}

    def trusts(self, file: str, event: str, entry: HookEntry) -> bool:
        folder, name = os.path.split(file)
        spellings = (file, os.path.join(os.path.realpath(folder), name), os.path.realpath(file))
        recorded = [self._trust(it, event, entry.place).get("trusted_hash") for it in spellings]
        return _digest(event, entry.handler) in recorded

    def switched_off(self, entry: HookEntry | None = None) -> str:
        is_off = self._table("features").get("hooks") is False
        return f"{self._file} sets features.hooks to false" if is_off else ""

    def _trusts_plugin(self, plugin_id: str, event: str) -> bool:
        """Compares both hashes with the installed copy, since any update takes the trust back."""
        name, _, market = plugin_id.partition("@")
        copies = Path(self.client.user_path("plugins/cache", market, name, environ=self.environ))
        trust = self._trust(f"{plugin_id}:{_PLUGIN_HOOKS}", event, (0, 0))
        with suppress(OSError, ValueError, LookupError):
            root = max(filter(Path.is_dir, copies.iterdir()), key=_version_order)
            group = listed(table(read_settings(f"{root}/{_PLUGIN_HOOKS}"), "hooks")[event])[0]
            handler = table(listed(table(group)["hooks"])[0])
            # An older Codex recorded no hash of the files, and such trust still holds.
            is_unchanged = trust.get("trusted_content_hash") in (None, _content_digest(root))
            return is_unchanged and trust.get("trusted_hash") == _digest(event, handler)
        return False

    def compaction_cap(self) -> int:
        return as_count(self._config.get("model_auto_compact_token_limit"))

    def plugin(self) -> Plugin | None:
        for name in self._table("plugins"):
            if name.startswith(PLUGIN_PREFIX) and self._table("plugins", name).get("enabled", True):
                events = HOOKS[self.client.name].events
                skipped = tuple(it for it in events if not self._trusts_plugin(name, it))
                return Plugin(self._file, skipped, self.switched_off())
        return None

    def warnings(self) -> list[str]:
        found = []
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
