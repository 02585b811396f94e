"""Adds qc's entries to an agent's settings, finds them there, and takes them out again."""

from __future__ import annotations

import json
import os
import re
import shlex
import stat
import sys
from dataclasses import dataclass
from itertools import dropwhile
from typing import Any

from qc.agents import json_text
from qc.agents.client import HookSetup
from qc.agents.setup import HookEntry
from qc.base.errors import InputError, QcError
from qc.base.home import publish

_ASSIGNMENT = re.compile(r"\w+=")
_AS_MODULE = (["-m", "qc", "hook"], ["-P", "-m", "qc", "hook"])
_BOM = "\ufeff"
_LEFT_ALONE = "It was left as it is; mend it and try again."


def own_command() -> list[str]:
    """Says how to run this very qc from any folder, whatever the agent's PATH is."""
    script = os.path.abspath(sys.argv[0])
    if os.path.basename(script) == "qc" and os.path.isfile(script) and os.access(script, os.X_OK):
        return [script]
    # Without -P, a project's own qc.py would be run.
    return [sys.executable, "-P", "-m", "qc"]


def hook_program(handler: Any) -> str | None:
    """Returns the program of a handler that runs `qc hook` and nothing else."""
    if not isinstance(handler, dict) or not isinstance(command := handler.get("command"), str):
        return None
    try:
        words = [command, *handler["args"]] if "args" in handler else shlex.split(command)
        program, *arguments = dropwhile(_ASSIGNMENT.match, words)
    except (TypeError, ValueError):
        return None
    name = os.path.basename(program)
    as_module = name.startswith("python") and arguments in _AS_MODULE
    return program if as_module or (name, arguments) == ("qc", ["hook"]) else None


def _own_handlers(text: str, event: str) -> list[tuple[json_text.Route, Any]]:
    return [
        (("hooks", event, group_at, "hooks", at), handler)
        for group_at, group in enumerate(json_text.parse(text).get("hooks", {}).get(event, []))
        if isinstance(group, dict) and isinstance(group.get("hooks"), list)
        for at, handler in enumerate(group["hooks"])
        if hook_program(handler)
    ]


def _remove(text: str, route: json_text.Route) -> str:
    """Removes a handler, with its group, its event and `hooks` if it was the last in each."""
    _, event, group, _, _ = route
    events = json_text.parse(text)["hooks"]
    siblings = {5: events[event][group]["hooks"], 3: events[event], 2: events}
    depth = next((depth for depth, members in siblings.items() if len(members) > 1), 1)
    return json_text.remove(text, route[:depth])


def _with_hook(text: str, event: str, hook: HookSetup) -> str:
    """Adds the entry, or updates it in place: Codex records its trust by an entry's position."""
    command = shlex.join([*own_command(), "hook"])
    while len(found := _own_handlers(text, event)) > 1:
        text = _remove(text, found[-1][0])
    if found:
        route, handler = found[0]
        if "args" in handler:
            text = json_text.remove(text, (*route, "args"))
        elif hook_program(handler) == own_command()[0]:
            return text
        return json_text.replace(text, (*route, "command"), command)
    # The hook starts its own background work, since some clients drop an `async` entry.
    group: dict[str, object] = {}
    if event == hook.subagent_event:
        group["matcher"] = "|".join(hook.subagent_tools)
    group["hooks"] = [{"type": "command", "command": command, "timeout": hook.timeout}]
    if "hooks" not in (settings := json_text.parse(text)):
        return json_text.append(text, (), {event: [group]}, "hooks")
    if event not in settings["hooks"]:
        return json_text.append(text, ("hooks",), [group], event)
    return json_text.append(text, ("hooks", event), group)


def _read(path: str) -> str:
    if not os.path.lexists(path):
        return ""
    if not os.path.isfile(path):
        raise InputError(f"{path} is not a file. {_LEFT_ALONE}")
    with open(path, encoding="utf-8", errors="surrogateescape", newline="") as file:
        return file.read()


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON value")


@dataclass(frozen=True)
class SettingsFile:
    """Holds the text of an agent's settings, and computes its text with or without the hook.

    `path` is real, so that a link into someone's dotfiles stays a link.
    """

    path: str
    text: str
    hook: HookSetup

    @classmethod
    def load(cls, path: str, hook: HookSetup) -> SettingsFile:
        path = os.path.realpath(path)
        loaded = cls(path, _read(path), hook)
        try:
            body = (
                json_text.without_comments(loaded._body) if hook.allows_comments else loaded._body
            )
            settings = json.loads(body, parse_constant=_refuse_constant)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not valid JSON: {error}. {_LEFT_ALONE}") from None
        if not isinstance(settings, dict) or not isinstance(settings.get("hooks", {}), dict):
            raise InputError(f"{path} or its `hooks` is not a JSON object. {_LEFT_ALONE}")
        for event in hook.events:
            if not isinstance(settings.get("hooks", {}).get(event, []), list):
                raise InputError(f"in {path}, `hooks.{event}` is not a list. {_LEFT_ALONE}")
        return loaded

    @property
    def _body(self) -> str:
        body = self.text.removeprefix(_BOM)
        return body if body.strip() else "{}\n"

    def _as_text(self, body: str) -> str:
        return self.text if body == self._body else _BOM * self.text.startswith(_BOM) + body

    def entries(self) -> dict[str, HookEntry]:
        """Returns qc's entry for each event that has one."""
        return {
            event: HookEntry(program, handler, (int(route[2]), int(route[4])))
            for event in self.hook.events
            for route, handler in _own_handlers(self._body, event)
            if (program := hook_program(handler))
        }

    def installed(self) -> str:
        body = self._body
        for event in self.hook.events:
            body = _with_hook(body, event, self.hook)
        return self._as_text(body)

    def uninstalled(self) -> str:
        body = self._body
        for event in self.hook.events:
            while found := _own_handlers(body, event):
                body = _remove(body, found[-1][0])
        return self._as_text(body)

    def write(self, text: str) -> None:
        if _read(self.path) != self.text:
            raise QcError(f"{self.path} has just been changed by something else; try again")
        mode = 0o600
        if os.path.exists(self.path):
            if not os.access(self.path, os.W_OK):
                raise QcError(f"{self.path} is read-only. {_LEFT_ALONE}")
            mode = stat.S_IMODE(os.stat(self.path).st_mode)
        publish(self.path, [text.encode("utf-8", "surrogateescape")], mode=mode)
        os.chmod(self.path, mode)  # The umask may have cleared some bits.
