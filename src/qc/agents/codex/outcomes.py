"""Finds out whether each of Codex's calls succeeded.

An outcome may be in the call's output, in that of a later poll, in an `exec_command_end` event, or
in a `CommandExecution` or `FileChange` item, which names no call but repeats what was done.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from qc.agents.calls import ToolCall, absolute
from qc.agents.conversation import Conversation
from qc.agents.fields import as_name, as_record, as_records, as_text, joined_text
from qc.agents.lines import Record, parse_object

MAX_AWAITED = 256

_IN_TEXT = re.compile(
    r"""^(?:Process\ exited\ with\ code|Exit\ code:)\ (?P<code>-?\d{1,10})$
    | ^Process\ running\ with\ session\ ID\ (?P<running>\d{1,10})$
    | \A(?P<failed>Script\ failed|aborted|\w{1,40}\ (?:verification\ )?failed)
    | ^Output:$""",
    re.VERBOSE | re.MULTILINE,
)
# What a script prints when it passes on the whole result of a command.
_IN_JSON = re.compile(
    r"""\{\s*(?:"\w+":\s*(?:"\w*"|[-\d.e]+|null),\s*){0,8}?
    (?:"exit_code":\s*(?P<code>-?\d{1,10}) | "session_id":\s*(?P<running>\d{1,10}))""",
    re.VERBOSE,
)


def _subjects(call: ToolCall) -> list[str]:
    """Returns the keys that match a call to its report: its patch's files, or its command."""
    return [absolute(as_name(path), call.folder) for path in call.edits] or [call.command or ""]


class Outcomes:
    def __init__(self, log: Conversation) -> None:
        self._log = log
        self._by_subject: dict[str, list[str]] = {}
        # For each call: the results that its output may tell, and those of commands among them.
        self._by_call: dict[str, tuple[list[str], list[str]]] = {}
        self._running: dict[str, str] = {}

    def expect(self, call_id: str, calls: Sequence[tuple[ToolCall, Record]]) -> None:
        """Registers the calls of one logged item, several for a script, to await their results."""
        own, commands, subjects = [], [], dict[str, list[str]]()
        for number, (call, given) in enumerate(calls):
            if call.tool == "write_stdin":
                commands.append(self._running.get(str(given.get("session_id")), ""))
            elif not call.chore:
                call.result_id = f"{call_id} {number}" if number else call_id
                own.append(call.result_id)
                commands += [call.result_id] * (call.command is not None)
                subjects.setdefault(_subjects(call)[0], []).append(call.result_id)
        self._by_call[call_id] = own, commands
        self._by_subject |= subjects
        for awaited in (self._by_subject, self._by_call, self._running):
            while len(awaited) > MAX_AWAITED:
                del awaited[next(iter(awaited))]

    def report(self, done: ToolCall, succeeded: bool | None) -> bool:
        """Takes an item's outcome, and says whether a call was waiting for it."""
        for name in _subjects(done):
            if waiting := self._by_subject.get(name):
                self._log.finish(waiting.pop(0), succeeded)
                if not waiting:
                    del self._by_subject[name]
                return True
        return False

    def take_output(self, call_id: str, output: object, stamp: object) -> None:
        self._log.wait_for_model(stamp)
        own, commands = self._by_call.pop(call_id, ([], []))
        blocks = (as_text(block.get("text")) for block in as_records(output))
        printed = [found for found in map(_IN_JSON.match, blocks) if found]
        # Only if there is one result for each command is it sure which is whose.
        if printed and len(printed) == len(commands):
            for result_id, found in zip(commands, printed, strict=True):
                self._take_state(result_id, found)
        elif len(concerned := {*own, *commands}) == 1:
            self._take_text(concerned.pop(), joined_text(output), is_poll=not own)

    def _take_text(self, result_id: str, text: str, *, is_poll: bool) -> None:
        if text.startswith("{"):
            code = as_record(parse_object(text).get("metadata")).get("exit_code")
            self._log.finish(result_id, code == 0 if type(code) is int else None)
        elif found := _IN_TEXT.search(text):
            if found["failed"] and not is_poll:
                self._log.finish(result_id, False)
            self._take_state(result_id, found)

    def _take_state(self, result_id: str, found: re.Match[str]) -> None:
        if found["running"]:
            self._running[found["running"]] = result_id
        elif found["code"]:
            self._log.finish(result_id, int(found["code"]) == 0)
