"""Reads Claude Code's settings: whether qc's hook will run, and which other hooks run beside it."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import Any

from qc.agents.claude import managed_files, other_hooks, policy_folder
from qc.agents.claude.plugins import PluginFolder, find_plugins
from qc.agents.fields import as_count
from qc.agents.settings_json import MAX_SETTINGS_BYTES, listed, parse_settings, read_settings, table
from qc.agents.setup import PLUGIN_PREFIX, HookEntry, Plugin, Setup
from qc.base.files import read_regular

_MACOS_PROFILE = "/Library/Managed Preferences/com.anthropic.claudecode.plist"
# A program that is built on the Agent SDK registers hooks as functions, which no file lists.
_SDK_ENTRYPOINTS = ("sdk-ts", "sdk-py")

Layers = list[tuple[str, dict[str, Any]]]  # Each file with its settings. A later one overrules.


def _command_line(pid: str) -> list[str]:
    """Returns a process's arguments. On macOS, one that holds spaces comes in pieces."""
    with suppress(OSError):
        if sys.platform != "darwin":
            with open(f"/proc/{pid}/cmdline", "rb") as file:
                return os.fsdecode(file.read()).split("\0")
        from subprocess import run

        shown = run(["/bin/ps", "-ww", "-o", "args=", "-p", pid], capture_output=True, check=False)
        return os.fsdecode(shown.stdout).split()
    return []


def _last(layers: Layers, key: str) -> tuple[str, Any]:
    """Returns the file that decides a setting, and its value there."""
    return next(((file, it[key]) for file, it in reversed(layers) if key in it), ("", None))


class ClaudeSetup(Setup):
    @cached_property
    def _managed(self) -> Layers:
        layers = [(file, read_settings(file)) for file in managed_files(self.environ)]
        if profile := read_regular(_MACOS_PROFILE, MAX_SETTINGS_BYTES):
            import plistlib

            with suppress(Exception):  # Its two parsers raise errors of many kinds.
                layers.append((_MACOS_PROFILE, table(plistlib.loads(profile))))
        return layers

    @cached_property
    def _layers(self) -> Layers:
        files = [self.client.user_path("settings.json", environ=self.environ)]
        for name in ("settings.json", "settings.local.json"):
            files += [f"{folder}/.claude/{name}" for folder in self.folders]
        return [(file, read_settings(file)) for file in files] + self._managed

    @cached_property
    def _enabled(self) -> dict[str, str]:
        """Maps each plugin that a setting mentions to the file that enables it, or to ""."""
        return {
            plugin_id: file if is_on else ""
            for file, settings in self._layers
            for plugin_id, is_on in table(settings, "enabledPlugins").items()
        }

    def _blocked(self, *, is_managed: bool = False) -> str:
        file, is_off = _last(self._managed if is_managed else self._layers, "disableAllHooks")
        if is_off is True:
            return f"{file} sets disableAllHooks"
        file, is_only = _last(self._managed, "allowManagedHooksOnly")
        return f"{file} sets allowManagedHooksOnly" if is_only is True and not is_managed else ""

    def switched_off(self, entry: HookEntry) -> str:
        file, locked = _last(self._managed, "strictPluginOnlyCustomization")
        if locked is True or "hooks" in listed(locked):
            return f"{file} sets strictPluginOnlyCustomization"
        return self._blocked()

    def compaction_cap(self) -> int:
        name = "CLAUDE_CODE_AUTO_COMPACT_WINDOW"
        variable = table(_last(self._layers, "env")[1]).get(name) or self.environ.get(name)
        return as_count(variable or _last(self._layers, "autoCompactWindow")[1])

    def plugin(self) -> Plugin | None:
        for plugin_id, file in self._enabled.items():
            if file and plugin_id.startswith(PLUGIN_PREFIX):
                is_managed = file in dict(self._managed)
                return Plugin(file, switched_off=self._blocked(is_managed=is_managed))
        return None

    def _options(self) -> Iterator[tuple[str, str]]:
        """Yields each word of the running Claude Code's command line, with the value after it."""
        pid = self.environ.get("CLAUDE_PID", "")
        for word, following in pairwise([*(_command_line(pid) if pid.isdigit() else ()), ""]):
            option, equals, value = word.partition("=")
            yield option, value if equals else following

    def others_may_rewrite(self, tool: str) -> bool:
        if self.environ.get("CLAUDE_CODE_ENTRYPOINT") in _SDK_ENTRYPOINTS:
            return True
        layers, enabled = [it for _, it in self._layers], dict[str, object](self._enabled)
        plugins: list[PluginFolder] = []
        for option, value in self._options():
            paths = [os.path.join(folder, value) for folder in self.folders]
            if option == "--settings":
                given = next(
                    filter(None, [parse_settings(value), *map(read_settings, paths)]), None
                )
                if given is None and value != "{}":
                    return True  # What cannot be read may hold anything.
                layers.append(given or {})
                enabled |= table(given, "enabledPlugins")
            elif option in ("--plugin-dir", "--plugin-url"):
                if not any(map(os.path.isdir, paths)):
                    return True
                plugins += map(PluginFolder, paths)
        plugins += find_plugins(enabled, self.folders, self.environ)
        folders = [f"{it}/.claude" for it in (*self.folders, policy_folder(self.environ))]
        folders.append(self.client.user_path(environ=self.environ))
        return (
            any(other_hooks.in_settings(settings, tool) for settings in layers)
            or any(other_hooks.in_plugin(plugin, tool) for plugin in plugins)
            or any(other_hooks.in_config_folder(folder, tool) for folder in folders)
        )
