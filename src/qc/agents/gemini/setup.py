"""Reads Gemini CLI's settings to learn whether they switch qc's hook off, and when it compacts."""

from __future__ import annotations

from typing import Any

from qc.agents.gemini import WINDOW_TOKENS
from qc.agents.json_text import without_comments
from qc.agents.registry import hooks_file
from qc.agents.settings_json import MAX_SETTINGS_BYTES, listed, parse_settings, table
from qc.agents.setup import HookEntry, Setup
from qc.base.files import read_regular


def _section(file: str, name: str) -> dict[str, Any]:
    text = read_regular(file, MAX_SETTINGS_BYTES).decode("utf-8-sig", "replace")
    return table(parse_settings(without_comments(text)), name)


class GeminiSetup(Setup):
    def compaction_cap(self) -> int:
        file = hooks_file(self.client.name, None, self.environ)
        share = _section(file, "model").get("compressionThreshold")
        return int(share * WINDOW_TOKENS) if type(share) is float and 0 < share < 1 else 0

    def switched_off(self, entry: HookEntry) -> str:
        """A project's `enabled` overrules the user's, and the `disabled` lists of all add up."""
        name, reason = entry.handler.get("name") or entry.handler.get("command"), ""
        for scope in (None, *self.folders):
            file = hooks_file(self.client.name, scope, self.environ)
            config = _section(file, "hooksConfig")
            if name in listed(config.get("disabled")):
                return f"{file} lists it under hooksConfig.disabled"
            if "enabled" in config:
                reason = "" if config["enabled"] else f"{file} sets hooksConfig.enabled to false"
        return reason
