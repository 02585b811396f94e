"""Reads Claude Code's session logs, and the logs of its subagents."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from qc.agents.calls import ToolCall
from qc.agents.claude import typed
from qc.agents.claude.injections import Injections
from qc.agents.claude.queue import PromptQueue
from qc.agents.claude.skimming import skim
from qc.agents.claude.tools import TOOLS
from qc.agents.conversation import Conversation
from qc.agents.envelopes import human_text, is_unexpanded_command, starts_machine_turn
from qc.agents.fields import (
    as_count,
    as_folder,
    as_model,
    as_name,
    as_record,
    as_records,
    as_text,
    joined_text,
    made_id,
)
from qc.agents.lines import UNKNOWN_RECORD, Record
from qc.agents.record_reader import RecordReader
from qc.agents.shown_lines import WHOLE_FILE
from qc.agents.turns import ModelReply, Origin, Turn
from qc.agents.usage import Usage

MAX_REMEMBERED_BLOCKS = 64

_BOOKKEEPING = frozenset(
    """system summary file-history-snapshot file-history-delta last-prompt permission-mode mode
    ai-title custom-title tag pr-link frame-link agent-name agent-color agent-setting
    bridge-session atis-latch worktree-state api-request api-request-route api-request-blob
    api-request-shape call-started tools-used cost-state continued-in""".split()  # noqa: SIM905
)
_CALL_BLOCKS = ("tool_use", "server_tool_use")


class ClaudeReader(RecordReader):
    @staticmethod
    def recognises(record: Record) -> bool:
        kind = as_text(record.get("type"))
        is_message = kind in ("user", "assistant") and "message" in record
        return is_message or kind in _BOOKKEEPING or bool(kind and "sessionId" in record)

    def __init__(self, path: str, log: Conversation) -> None:
        super().__init__(path, log)
        self._queue = PromptQueue()
        self._injections = Injections(log)
        self._seen: set[str] = set()
        self._reply_id = ""
        self._billed: ModelReply | None = None
        self._reply_blocks: list[Record] = []
        self._launched_by: dict[str, Turn] = {}
        self._task_began = 0.0
        self._begin_command: Callable[[], Turn] | None = None

    def read(self, lines: Iterable[bytes]) -> None:
        super().read(line for line in lines if not skim(line, self.log))

    def take(self, record: Record) -> None:
        kind = record.get("type")
        if kind == "assistant":
            self._take_assistant(record)
        elif kind == "user":
            self._take_user(record)
        elif kind == "progress":
            self._take_progress(record)
        elif kind == "attachment":
            self._take_attachment(record)
        elif kind == "queue-operation":
            self._queue.operate(record)
        elif record.get("subtype") == "compact_boundary" and not record.get("isSidechain"):
            if self._is_new(record):
                self.log.compact()
        elif as_text(kind) not in _BOOKKEEPING:
            self.log.skipped[UNKNOWN_RECORD] += 1

    def _is_new(self, record: Record) -> bool:
        """Notes a record, and says whether this is the first time that the log holds it."""
        if (record_id := as_name(record.get("uuid"))) in self._seen:
            return False
        if record_id:
            self._seen.add(record_id)
        return True

    def _locate(self, record: Record) -> Origin:
        """Returns a record's origin. What a record leaves out is as it was in the one before."""
        parent = as_name(as_record(record.get("forkedFrom")).get("sessionId"))
        self.origin = Origin(
            session=as_name(record.get("sessionId")) or self.origin.session,
            folder=as_folder(record.get("cwd")) or self.origin.folder,
            branch=as_name(record.get("gitBranch")) or None,
            inherited=1 if parent else 0,
        )
        self.log.start = self.log.start or self.origin.folder
        self.log.sessions.update((self.origin.session, parent or self.origin.session))
        return self.origin

    def _take_results(self, blocks: list[Record], stamp: object = None) -> bool:
        results = [block for block in blocks if block.get("type") == "tool_result"]
        for result in results:
            failed = result.get("is_error")
            error = joined_text(result.get("content")) if failed else ""
            self.log.finish(as_text(result.get("tool_use_id")), not failed, stamp, error)
        return bool(results)

    def _take_user(self, record: Record) -> None:
        content = as_record(record.get("message")).get("content")
        blocks = as_records(content)
        if self._take_results(blocks, record.get("timestamp")):
            self._take_refusals(record, blocks)
            return
        if not record.get("isSidechain") and self._is_new(record):
            self._injections.take_message(content)
        if record.get("isMeta") or record.get("isCompactSummary"):
            return
        stamp = record.get("timestamp")
        if record.get("isSidechain"):
            self._task_began = self.log.time(stamp)
            return
        origin, text = self._locate(record), joined_text(content)
        self._queue.arrive(text)
        flagged = _is_from_machine(record) or "planContent" in record
        command = typed.slash_command(text)
        prompt = None if flagged else command or human_text(text)
        if prompt is None:
            self.log.notice_fallback(text)
            has_image = any(block.get("type") == "image" for block in blocks)
            if not (flagged or has_image or starts_machine_turn(text)):
                return
        self._deliver_queued(stamp)
        turn_id = as_name(record.get("uuid")) or made_id(origin.session, as_text(stamp), text)
        after = as_text(record.get("parentUuid"))
        begin = partial(self.log.begin, turn_id, origin, stamp, prompt or "", after)
        # One of the client's own commands is a prompt only if the model goes on to answer it.
        is_local = command and text.lstrip().startswith(typed.LOCAL_COMMAND)
        self._begin_command = begin if is_local else None
        if not is_local:
            begin()

    def _take_refusals(self, record: Record, blocks: list[Record]) -> None:
        """Begins a turn with the reason that a person gave for refusing a call."""
        errors = (joined_text(block.get("content")) for block in blocks if block.get("is_error"))
        reason = next(filter(None, map(typed.refusal_reason, errors)), "")
        if reason and not record.get("isSidechain"):
            origin, stamp = self._locate(record), record.get("timestamp")
            turn_id = as_name(record.get("uuid")) or made_id(origin.session, as_text(stamp), reason)
            self.log.steer(turn_id, origin, stamp, reason)

    def _take_attachment(self, record: Record) -> None:
        attachment = as_record(record.get("attachment"))
        if record.get("isSidechain"):
            return
        if "hook" in as_text(attachment.get("type")) and self._is_new(record):
            self._injections.take_attachment(attachment)
        if name := attachment.get("filename"):
            lines = WHOLE_FILE if attachment.get("type") == "file" else None
            folder = as_folder(record.get("cwd"))
            self.log.attach(ToolCall("", folder=folder, reads=[name], lines=lines))
        if attachment.get("type") != "queued_command":
            return
        text = joined_text(attachment.get("prompt"))
        is_prompt = attachment.get("commandMode", "prompt") == "prompt"
        if is_prompt and not attachment.get("isMeta") and not _is_from_machine(attachment):
            self._locate(record)
            self._queue.attach(record, text)
        else:
            self._queue.arrive(text)

    def _deliver_queued(self, stamp: object) -> None:
        """Begins a turn for each queued prompt.

        Queued machine text starts no turn: the agent is still at the person's prompt.
        """
        for queued in self._queue.take_delivered(as_text(stamp)):
            if (prompt := human_text(queued.text)) and not is_unexpanded_command(prompt):
                self._begin_command = None
                self.log.begin(queued.id, self.origin, queued.stamp, prompt)

    def _take_assistant(self, record: Record) -> None:
        if record.get("isSidechain"):
            self._take_subagent(record, self._locate(record), self.log.turn)
            return
        message = as_record(record.get("message"))
        record_id = as_name(record.get("uuid"))
        if message.get("model") == "<synthetic>" or not self._is_new(record):
            return
        stamp = record.get("timestamp")
        self._deliver_queued(stamp)
        if self._begin_command:
            self._begin_command()
            self._begin_command = None
        turn = self.log.turn or self.log.begin(
            record_id or made_id(self.origin.session, as_text(stamp)), self._locate(record), stamp
        )
        reply_id = as_text(message.get("id")) or record_id or str(len(turn.replies))
        reply = self.log.reply(turn, reply_id, stamp)
        if reply_id != self._reply_id or not self._billed:
            self._reply_id, self._reply_blocks, self._billed = reply_id, [], reply
        # Each line of a reply repeats its usage, and the last has the final count. A prompt may
        # come between two lines, and the reply is still billed once.
        (self._billed if "id" in message else reply).usage = _usage(message)
        content = message.get("content")
        self.log.say(joined_text(content))
        # A line may repeat the blocks that earlier lines of its reply gave.
        blocks = [block for block in as_records(content) if block not in self._reply_blocks]
        self._reply_blocks = (self._reply_blocks + blocks)[-MAX_REMEMBERED_BLOCKS:]
        for call_id, call in self._calls(
            blocks, as_folder(record.get("cwd")) or turn.origin.folder
        ):
            self.log.add_call(turn, call)
            self._launched_by[call_id] = turn

    def _calls(self, blocks: list[Record], folder: str) -> Iterator[tuple[str, ToolCall]]:
        for block in blocks:
            if block.get("type") in _CALL_BLOCKS:
                call_id, given = as_name(block.get("id")), as_record(block.get("input"))
                call = TOOLS.call(as_name(block.get("name")), given, folder, self.log.skipped)
                # The result of a command in the background says only that it started.
                if not (given.get("run_in_background") and call.command is not None):
                    call.result_id = call_id
                yield call_id, call

    def _take_progress(self, record: Record) -> None:
        """Takes a progress record.

        Some versions echo a subagent's records into the log of its parent.
        """
        data = as_record(record.get("data"))
        if data.get("type") != "agent_progress":
            return
        echoed = as_record(data.get("message"))
        if echoed.get("type") == "assistant":
            turn = self._launched_by.get(as_text(record.get("parentToolUseID")), self.log.turn)
            self._take_subagent(echoed, self._locate(record), turn)
        else:
            self._take_results(as_records(as_record(echoed.get("message")).get("content")))

    def _take_subagent(self, record: Record, origin: Origin, turn: Turn | None) -> None:
        message, stamp = as_record(record.get("message")), record.get("timestamp")
        reply_id = as_name(message.get("id") or record.get("uuid"))
        self.log.spend(reply_id or made_id(as_text(stamp)), _usage(message), origin, stamp, turn)
        for call_id, call in self._calls(as_records(message.get("content")), origin.folder):
            key = made_id(as_text(record.get("uuid")), call_id)
            if not turn:
                self._task_began = self._task_began or self.log.time(stamp)
            self.log.delegate(key, call, origin, stamp, turn or self._task_began)


def _usage(message: Record) -> Usage:
    count = as_record(message.get("usage")).get
    written = as_count(count("cache_creation_input_tokens"))
    return Usage(
        as_model(message.get("model")),
        as_count(count("input_tokens")),
        written,
        as_count(count("cache_read_input_tokens")),
        as_count(count("output_tokens")),
        min(as_count(as_record(count("cache_creation")).get("ephemeral_1h_input_tokens")), written),
    )


def _is_from_machine(record: Record) -> bool:
    """Says whether a message is marked as a machine's.

    Only newer versions say where a message came from.
    """
    kind = as_record(record.get("origin")).get("kind", "human")
    return kind != "human" or record.get("promptSource") == "system"
