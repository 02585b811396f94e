"""Defines what a client sends to a hook, and what it takes back."""

from __future__ import annotations

import json
import os
from typing import NamedTuple

from qc.base.errors import InputError
from qc.base.project import checkout_root

PROMPT_EVENT, START_EVENT = "UserPromptSubmit", "SessionStart"
MAX_EVENT_BYTES = 16 << 20
_MAX_SESSION_CHARACTERS = 128


class Event(NamedTuple):
    """A client's call. `folder` is where the agent is now, and `start` where it began."""

    name: str
    folder: str
    start: str
    session: str = ""
    prompt: str = ""
    transcript: str = ""

    def tree(self) -> str:
        """Picks what to search: the session's start, if the agent is in it, or its checkout."""
        checkout = checkout_root(self.folder)
        inside = self.start and f"{self.folder}/".startswith(f"{self.start}/")
        if inside and checkout_root(self.start) == checkout:
            return self.start
        # A home folder that is kept in git is not the project of everything in it.
        at_home = checkout == os.path.realpath(os.path.expanduser("~"))
        return self.folder if checkout is None or at_home else checkout


class Reply(NamedTuple):
    """Holds what the hook made of an event.

    `outcome` is one of the journal's, or empty if there is nothing to file. `text` goes to the
    client, and `job` is the background job to start, if any.
    """

    outcome: str = ""
    reason: str = ""
    text: str = ""
    job: str = ""


def parse_event(raw: bytes, start: str = "") -> Event:
    """Parses a client's JSON. `start` is where its session began, if its environment says."""
    if len(raw) > MAX_EVENT_BYTES:
        raise InputError(f"the event is over {MAX_EVENT_BYTES >> 20} MiB")
    try:
        fields = json.loads(raw.removeprefix(b"\xef\xbb\xbf").decode("utf-8", "replace"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"the event is not JSON: {error}") from None
    if not isinstance(fields, dict):
        raise InputError("the event is not a JSON object")

    def text(name: str) -> str:
        if not isinstance(value := fields.get(name), str | None):
            raise InputError(f"the event's {name} is not a string")
        return value or ""

    try:
        folder = os.path.realpath(text("cwd") or ".")
    except ValueError:
        raise InputError("the event's cwd is not a path") from None
    return Event(
        text("hook_event_name") or PROMPT_EVENT,
        folder,
        start and os.path.realpath(start),
        text("session_id")[:_MAX_SESSION_CHARACTERS],
        # What a subagent is sent was written by a model.
        "" if fields.get("agent_id") else text("prompt"),
        text("transcript_path"),
    )


# Codex refuses a reply with any key that it does not know, so these hold no more than they must.
def context_reply(text: str) -> str:
    output = {"hookEventName": PROMPT_EVENT, "additionalContext": text}
    return json.dumps({"hookSpecificOutput": output})


def blocking_reply(text: str) -> str:
    return json.dumps({"decision": "block", "reason": text})
