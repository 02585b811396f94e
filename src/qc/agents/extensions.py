"""Loads the log readers that other packages register, and feeds their prompts to the miner.

A reader that fails costs only its own logs, and is named among the reasons for what was skipped.
"""

from __future__ import annotations

import logging
import os
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib.metadata import entry_points
from typing import NamedTuple

from qc.agents.calls import ToolCall, absolute
from qc.agents.conversation import Conversation, LogTooLargeError
from qc.agents.fields import as_folder, as_name, as_text, made_id
from qc.agents.lines import Record, parse_line
from qc.agents.protocol import LoggedPrompt, LogReader
from qc.agents.records import Call
from qc.agents.registry import CLIENTS
from qc.agents.turns import Origin
from qc.base import ops

GROUP = "qc.readers"

_log = logging.getLogger(__name__)


def _failure(name: str, error: Exception) -> str:
    _log.debug("the reader %s failed", name, exc_info=error)
    return f"failures of the reader {name} ({type(error).__name__}; `qc --debug mine` shows them)"


class Extension(NamedTuple):
    """Holds another package's reader. `version` is the package's: a new one reads logs again."""

    name: str
    version: str
    reader: LogReader
    folders: tuple[str, ...]

    def recognises(self, record: Record) -> bool:
        try:
            return self.reader.recognises(record)
        except Exception:  # It is shown the records of every other agent too.
            return False

    def read(self, lines: Iterable[bytes], log: Conversation) -> None:
        records = (record for line in lines for record in parse_line(line, log.skipped))
        try:
            for prompt in self.reader.read(records):
                self._report(prompt, log)
        except (LogTooLargeError, OSError):
            raise
        except Exception as error:
            log.skipped[_failure(self.name, error)] += 1

    def _report(self, prompt: LoggedPrompt, log: Conversation) -> None:
        origin = Origin(as_name(prompt.session) or "unnamed", as_folder(prompt.folder))
        log.start = log.start or origin.folder
        turn_id = made_id(self.name, origin.session, str(prompt.id))
        log.notice_fallback(text := as_text(prompt.text).strip())
        turn = log.begin(turn_id, origin, prompt.time, text)
        for call in prompt.calls:
            log.reply(turn, str(call.turn), prompt.time)
            log.add_call(turn, _tool_call(call, origin.folder))
            log.finish(GROUP, None if call.succeeded is None else bool(call.succeeded))
        log.say(as_text(prompt.reply))


def _tool_call(call: Call, folder: str) -> ToolCall:
    if call.op not in ops.OP_KINDS or call.effect not in (ops.READ, ops.WRITE):
        raise ValueError(f"there is no op {call.op!r} with the effect {call.effect!r}")
    return ToolCall(
        as_name(call.tool),
        call.op,
        ops.WRITE if call.edits else call.effect,
        absolute(as_name(call.folder), folder) if call.folder else folder,
        as_text(call.command) or None,
        call.description,
        call.patterns,
        call.reads,
        call.edits,
        result_id=GROUP,
    )


@cache
def load_extensions() -> tuple[list[Extension], Counter[str]]:
    """Returns the readers that could be loaded, and the failures of the others."""
    loaded, failures = [], Counter[str]()
    for point in sorted(entry_points(group=GROUP), key=lambda point: point.name):
        try:
            if point.name in CLIENTS:
                raise ValueError(f"{point.name} is the name of one of qc's own readers")
            reader: LogReader = point.load()()
            folders = tuple(os.path.expanduser(folder) for folder in reader.folders())
            version = point.dist.version if point.dist else ""
            loaded.append(Extension(point.name, version, reader, folders))
        except Exception as error:
            failures[_failure(point.name, error)] += 1
    return loaded, failures
