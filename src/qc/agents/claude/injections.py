"""Measures the text that hooks add to Claude Code's context. The text itself is not kept."""

from __future__ import annotations

import json
import re
from collections import deque

from qc.agents.conversation import Conversation
from qc.agents.fields import as_record, as_text, joined_text
from qc.agents.lines import Record
from qc.agents.settings_json import listed

_STOP_FEEDBACK = "Stop hook feedback:"
_OLD_WRAPPER = "<user-prompt-submit-hook>"
# At any other event, what a hook prints is shown only to the person.
_PRINTED_TO_THE_MODEL = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion")
_REMEMBERED_OUTPUTS = 16
_COMPARED_CHARS = 40
_PROGRAM = re.compile(
    r"""(?:(?:[\w./-]{0,300}/)?(?:bash|sh|zsh|node|bun|python[\d.]*|ruby|uv\ run|uvx|npx)
        \ +(?:-[IPmuy]\ +){0,3})?
    ["']?(?:[\w${}~.@/"'-]{0,300}/)?(?P<name>\w[\w.-]{0,39})["']?(?:\ |$)""",
    re.VERBOSE,
).match


def _name(attachment: Record, command: object) -> str:
    """Names a hook by its event and its program's file, without folder or arguments."""
    event = as_text(attachment.get("hookEvent")) or as_text(attachment.get("hookName"))
    found = _PROGRAM(as_text(command))
    return f"{event} {found['name']}" if found else event


class Injections:
    def __init__(self, log: Conversation) -> None:
        self._log = log
        # The record of added context names no command, but the one of the hook's output does.
        self._outputs: deque[Record] = deque(maxlen=_REMEMBERED_OUTPUTS)

    def take_attachment(self, attachment: Record) -> None:
        kind, event = attachment.get("type"), attachment.get("hookEvent")
        if kind == "hook_success":
            self._outputs.appendleft(attachment)
            if event in _PRINTED_TO_THE_MODEL:
                self._add(attachment, attachment.get("command"), attachment.get("content"))
        elif kind == "hook_additional_context":
            for text in map(as_text, listed(attachment.get("content"))):
                self._add(attachment, self._command_of(text), text)
        elif kind == "async_hook_response":
            output = as_record(as_record(attachment.get("response")).get("hookSpecificOutput"))
            self._add(attachment, None, output.get("additionalContext"))
        elif kind == "hook_blocking_error" and event == "PostToolUse":
            error = as_record(attachment.get("blockingError"))
            self._add(attachment, error.get("command"), error.get("blockingError"))

    def take_message(self, content: object) -> None:
        """Takes what is logged in the user's role."""
        text = joined_text(content)
        if text.startswith(_STOP_FEEDBACK):
            self._log.inject("Stop", text)
        elif text.startswith(_OLD_WRAPPER):
            self._log.inject("UserPromptSubmit", text.removeprefix(_OLD_WRAPPER))

    def _add(self, attachment: Record, command: object, text: object) -> None:
        self._log.inject(_name(attachment, command), as_text(text))

    def _command_of(self, text: str) -> object:
        forms = [json.dumps(text[:_COMPARED_CHARS], ensure_ascii=it)[:-1] for it in (True, False)]
        for output in self._outputs:
            if any(form in as_text(output.get("stdout")) for form in forms):
                return output.get("command")
        return None
