"""Defines the JSON that an agent sends to the hook, and the reply that it accepts.

`decode` parses the first and `encode` writes the second. Neither looks at this process's
environment, so one process can serve many clients.
"""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import NamedTuple

from qc.agents.client import Environment, HookSetup
from qc.agents.registry import HOOKS, start_folder
from qc.base.errors import InputError
from qc.base.project import checkout_root
from qc.briefs.hook.journal import SHOWN
from qc.index.place import Place

PROMPT, START, SUBAGENT, OTHER = "prompt", "start", "subagent", "other"
MAX_EVENT_BYTES = 16 << 20
_MAX_SESSION_CHARACTERS = 128


class Event(NamedTuple):
    """Holds a client's call. `folder` is where the agent is now, and `start` where it began.

    `name` is the client's word for the event, and `kind` is qc's. For a `SUBAGENT`, `prompt` is
    what the subagent is about to be sent, and `launch` the whole input of the call that starts it.
    `can_show` says whether a person would see an answer that stops the prompt. A `duplicate` is
    also being sent to another install of qc, which answers it.
    """

    name: str
    folder: str
    start: str
    session: str = ""
    prompt: str = ""
    transcript: str = ""
    client: str = "claude"
    kind: str = PROMPT
    can_show: bool = True
    duplicate: bool = False
    launch: Mapping[str, object] | None = None

    @property
    def cap(self) -> int:
        """Returns the greatest `size` of a text that the client passes on whole."""
        return HOOKS[self.client].cap

    def size(self, text: str) -> int:
        """Measures text as the client does: in UTF-8's bytes, or in JavaScript's characters."""
        if HOOKS[self.client].cap_in_bytes:
            return len(text.encode("utf-8", "replace"))
        return len(text.encode("utf-16-le", "replace")) // 2

    def place(self) -> Place:
        """Picks what to search: the repository that the agent is in, or else where it began."""
        inside = self.start and f"{self.folder}/".startswith(f"{self.start}/")
        has_stayed = inside and checkout_root(self.start) == checkout_root(self.folder)
        return Place.around(self.start if has_stayed else self.folder)


class Reply(NamedTuple):
    """Holds the hook's decision on an event.

    `outcome` is one of the journal's, or empty if there is nothing to record. `text` goes to the
    client, and `job` is the background job to start, if any.
    """

    outcome: str = ""
    reason: str = ""
    text: str = ""
    job: str = ""


def _fields(raw: bytes) -> dict[str, object]:
    if len(raw) > MAX_EVENT_BYTES:
        raise InputError(f"the event is over {MAX_EVENT_BYTES >> 20} MiB")
    try:
        fields = json.loads(raw.removeprefix(b"\xef\xbb\xbf").decode("utf-8", "replace"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"the event is not JSON: {error}") from None
    if not isinstance(fields, dict):
        raise InputError("the event is not a JSON object")
    return fields


def _kind(name: str, tool: object, hook: HookSetup) -> str:
    if name == hook.subagent_event and tool in hook.subagent_tools:
        return SUBAGENT
    return {hook.prompt_event: PROMPT, hook.start_event: START}.get(name, OTHER)


def decode(raw: bytes, environ: Environment, cwd: str = ".") -> Event:
    """Parses a client's JSON. `environ` and `cwd` are those of the process that it started."""
    fields = _fields(raw)

    def text(name: str) -> str:
        if not isinstance(value := fields.get(name), str | None):
            raise InputError(f"the event's {name} is not a string")
        return value or ""

    try:
        folder = os.path.realpath(os.path.join(cwd, text("cwd")))
    except ValueError:
        raise InputError("the event's cwd is not a path") from None
    client = next((name for name, it in HOOKS.items() if it.sent(fields, environ)), "claude")
    hook, start = HOOKS[client], start_folder(environ)
    name = text("hook_event_name") or hook.prompt_event
    kind, launch = _kind(name, fields.get("tool_name"), hook), None
    # A prompt within a subagent was written by a model, and was briefed at its launch.
    prompt = "" if fields.get("agent_id") else text("prompt")
    if kind == SUBAGENT:
        given = fields.get("tool_input")
        if not isinstance(given, dict) or not isinstance(given.get("prompt"), str):
            raise InputError("the event's tool_input has no prompt")
        launch, prompt = given, given["prompt"]
    start = start and os.path.realpath(os.path.join(cwd, start))
    return Event(
        name,
        folder,
        start,
        text("session_id")[:_MAX_SESSION_CHARACTERS],
        prompt,
        text("transcript_path"),
        client,
        kind,
        can_show=kind == PROMPT and hook.can_show(fields, environ),
        duplicate=_is_duplicate(client, name, start or folder, environ),
        launch=launch,
    )


def _is_duplicate(client: str, name: str, folder: str, environ: Environment) -> bool:
    """Says whether this is the plugin's call, and the client will also run an installed entry."""
    if not environ.get("QC_PLUGIN"):
        return False
    from qc.agents.installs import will_run

    return will_run(client, name, folder, environ)


def may_be_rewritten(event: Event, environ: Environment) -> bool:
    """Says whether another hook may change the call that starts a subagent, as qc is about to."""
    from qc.agents.installs import load_setup, settings_folders

    folders = [it for top in (event.folder, event.start) if top for it in settings_folders(top)]
    setup = load_setup(event.client, [*dict.fromkeys(folders)], environ)
    return setup.others_may_rewrite(HOOKS[event.client].subagent_tools[0])


def encode(event: Event, reply: Reply) -> str:
    """Returns what to write to the client: a line of JSON without its newline, or nothing.

    Codex refuses a reply with any key that it does not know, so none holds more than it must.
    """
    if not reply.text:
        return ""
    if reply.outcome == SHOWN:
        return json.dumps({"decision": "block", "reason": reply.text})
    output: dict[str, object] = {"hookEventName": event.name}
    if event.launch is None:
        output["additionalContext"] = reply.text
    else:
        # Without a `permissionDecision`, the user's own rules still decide whether it may run.
        output["updatedInput"] = {**event.launch, "prompt": f"{event.prompt}\n\n{reply.text}"}
    return json.dumps({"hookSpecificOutput": output})
