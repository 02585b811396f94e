"""Defines the questions that qc asks of an agent's configuration to learn if its hook will run."""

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
    """Says which file enables qc's plugin, and what keeps the agent from running its hooks.

    `switched_off` is the reason why none runs, or empty.
    """

    file: str
    untrusted_events: tuple[str, ...] = ()
    switched_off: str = ""


class Setup:
    """Reads an agent's configuration for a session in `folders`, the outermost first.

    This base class stands for an agent that has no plugins and runs every hook that it is given.
    """

    def __init__(self, client: Client, folders: Sequence[str], environ: Environment) -> None:
        self.client, self.folders, self.environ = client, folders, environ

    def trusts(self, file: str, event: str, entry: HookEntry) -> bool:
        """Says whether the user has approved an entry, if the agent asks for that."""
        return True

    def switched_off(self, entry: HookEntry) -> str:
        """Names the setting that stops an entry from `qc install` from running, if any."""
        return ""

    def plugin(self) -> Plugin | None:
        """Finds qc's plugin, if it is enabled."""
        return None

    def others_may_rewrite(self, tool: str) -> bool:
        """Says whether a hook other than qc's could replace the input of a call of `tool`."""
        return False

    def compaction_cap(self) -> int:
        """Gives the window, in tokens, within which the user has it compact; 0 if none is set."""
        return 0

    def warnings(self) -> list[str]:
        """Lists what else in the agent's configuration keeps qc from working."""
        return []
