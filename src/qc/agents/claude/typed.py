"""Finds a person's words where Claude Code logs them as something other than a prompt."""

from __future__ import annotations

import re

# A command that expands into a prompt is logged with its message first, and one that the client
# carries out itself, such as `/model`, with its name first.
PROMPT_COMMAND, LOCAL_COMMAND = "<command-message>", "<command-name>"

_COMMAND_NAME = re.compile(r"<command-name>/?([^<\s]{1,200})</command-name>")
_REFUSAL = "The user doesn't want to "
_REASON = re.compile(r"the user said:|provided the following reason for the rejection:")
_AFTER_REASON = "\n\nNote: The user's next message"
# What the client itself gives as the reason when a question is to be talked over.
_CLIENT_REASONS = ("The user wants to clarify these questions", "The user has indicated they")


def slash_command(text: str) -> str:
    """Returns a logged command as it was typed, `/name arguments`; empty for any other text."""
    if not text.lstrip().startswith((PROMPT_COMMAND, LOCAL_COMMAND)):
        return ""
    head, _, rest = text.partition("<command-args>")
    name = _COMMAND_NAME.search(head)
    return f"/{name[1]} {rest.rsplit('</command-args>', 1)[0].strip()}".strip() if name else ""


def refusal_reason(result: str) -> str:
    """Returns what a person said on refusing a call, given the call's error."""
    found = _REASON.search(result) if result.startswith(_REFUSAL) else None
    reason = result[found.end() :].partition(_AFTER_REASON)[0].strip() if found else ""
    return "" if reason.startswith(_CLIENT_REASONS) else reason
