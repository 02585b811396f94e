"""Finds the plugins that Claude Code loads, and the places in which they declare hooks."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from glob import escape, glob
from typing import Any, NamedTuple

from qc.agents.claude import CLAUDE
from qc.agents.client import Environment
from qc.agents.settings_json import listed, read_settings, table

MANIFEST = ".claude-plugin/plugin.json"


class PluginFolder(NamedTuple):
    """Holds a plugin's folder, and its entry in a marketplace, which may add to its manifest."""

    path: str
    listing: Mapping[str, Any] = {}

    def manifest(self) -> dict[str, Any]:
        return read_settings(f"{self.path}/{MANIFEST}")

    def declared(self, component: str, usual: str) -> Iterator[str | dict[str, Any]]:
        """Yields the paths of a component such as `hooks`, and any that is written inline."""
        yield f"{self.path}/{usual}"
        for source in (self.manifest(), self.listing):
            for given in listed(source.get(component)):
                yield os.path.join(self.path, given) if isinstance(given, str) else table(given)


def _from_marketplaces(
    store: str, enabled: Mapping[str, object], folders: Sequence[str]
) -> Iterator[PluginFolder]:
    """Yields the plugins in one of Claude Code's plugin stores that may be on in `folders`."""
    installed = table(read_settings(f"{store}/installed_plugins.json"), "plugins")
    marketplaces = read_settings(f"{store}/known_marketplaces.json")
    for plugin_id in dict.fromkeys((*installed, *enabled)):
        installs = [table(it) for it in listed(installed.get(plugin_id))]
        is_for_here = any(it.get("projectPath") in (None, *folders) for it in installs)
        if not enabled.get(plugin_id, is_for_here):
            continue
        name, _, market = plugin_id.partition("@")
        top = table(marketplaces, market).get("installLocation") or f"{store}/marketplaces/{market}"
        offered = read_settings(f"{top}/.claude-plugin/marketplace.json").get("plugins")
        listing = next((it for it in map(table, listed(offered)) if it.get("name") == name), {})
        paths = [str(it["installPath"]) for it in installs if "installPath" in it]
        paths = paths or glob(f"{escape(f'{store}/cache/{market}/{name}')}/*")
        if isinstance(source := listing.get("source"), str):
            paths.append(os.path.join(str(top), source))  # A local one is run where it lies.
        yield from (PluginFolder(path, listing) for path in paths)


def find_plugins(
    enabled: Mapping[str, object], folders: Sequence[str], environ: Environment
) -> Iterator[PluginFolder]:
    """Yields every plugin that a session may load. `enabled` is the setting `enabledPlugins`.

    A plugin that the setting does not mention counts, since its manifest may switch it on.
    """
    own = environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or CLAUDE.user_path(
        "plugins", environ=environ
    )
    seeds = environ.get("CLAUDE_CODE_PLUGIN_SEED_DIR", "").split(os.pathsep)
    for store in filter(None, (own, *seeds)):
        yield from _from_marketplaces(store, enabled, folders)
    # These are loaded just for being in a folder, under an id that names the kind of folder.
    skills = [CLAUDE.user_path("skills", environ=environ)]
    skills += [f"{folder}/.claude/skills" for folder in folders]
    for kind, above in (("synced", f"{own}/synced"), *(("skills-dir", it) for it in skills)):
        for manifest in glob(f"{escape(above)}/*/{MANIFEST}"):
            if enabled.get(f"{read_settings(manifest).get('name')}@{kind}", True):
                yield PluginFolder(manifest.removesuffix(f"/{MANIFEST}"))
