"""Defines what qc asks of an agent's own configuration, beyond the entries that qc wrote."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from qc.agents.client import Client, Environment

PLUGIN_PREFIX = "qc@"  # A plugin's id is `NAME@MARKETPLACE`.


class HookEntry(NamedTuple):
    """Holds one of qc's hook entries. `place` is its group's position, and its own in the group."""

    program: str
    handler: Mapping[str, Any]
    place: tuple[int, int]


class Plugin(NamedTuple):
    """Says which file enables qc's plugin, and which of its events the agent is skipping."""

    file: str
    untrusted_events: tuple[str, ...] = ()


class Setup:
    """Answers for an agent that has no plugins, and runs whatever hook it is given."""

    def __init__(self, client: Client, folders: Sequence[str], environ: Environment) -> None:
        self.client, self.folders, self.environ = client, folders, environ

    def trusts(self, file: str, event: str, entry: HookEntry) -> bool:
        return True

    def plugin(self) -> Plugin | None:
        return None

    def warnings(self) -> list[str]:
        """Lists what else in the agent's configuration keeps qc from working."""
        return []
