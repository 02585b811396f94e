"""Tells whether Claude Code has qc's plugin enabled."""

from __future__ import annotations

import json
from contextlib import suppress

from qc.agents.setup import PLUGIN_PREFIX, Plugin, Setup
from qc.base.files import read_regular

MAX_SETTINGS_BYTES = 8 << 20


class ClaudeSetup(Setup):
    def plugin(self) -> Plugin | None:
        names = ("settings.json", "settings.local.json")
        files = [self.client.user_path(names[0], environ=self.environ)]
        files += [f"{folder}/.claude/{name}" for folder in self.folders for name in names]
        enabled: dict[str, str | None] = {}
        for file in files:  # A later one overrules an earlier.
            with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
                plugins = json.loads(read_regular(file, MAX_SETTINGS_BYTES))["enabledPlugins"]
                enabled |= {name: file if on else None for name, on in plugins.items()}
        found = (file for name, file in enabled.items() if name.startswith(PLUGIN_PREFIX) and file)
        return next(map(Plugin, found), None)
