"""Builds agents' logs for tests, record by record, as the clients write them.

log = ClaudeLog(repo).prompt("run the tests").bash("make test", "Run the tests").say("Green.")
qc.mine(log.write(tmp_path))
"""

import copy
import json
import uuid
from datetime import UTC, datetime
from pathlib import Path

START = 1_772_355_600  # 2026-03-01T09:00:00Z


class Log:
    """Ids come from the session's name, so give each log of a test its own."""

    def __init__(self, cwd="/work/shop", session="session-1", time=START):
        self.cwd, self.session, self.time = str(cwd), session, time
        self.name = f"{session}.jsonl"
        self.records = []
        self._ids = 0

    def new_id(self):
        self._ids += 1
        return str(
            uuid.uuid5(
                uuid.NAMESPACE_OID, f"{self.session} {self._ids}".encode(errors="replace").decode()
            )
        )

    def tick(self):
        self.time += 1
        stamp = datetime.fromtimestamp(self.time, UTC).isoformat(timespec="milliseconds")
        return stamp.replace("+00:00", "Z")

    def raw(self, record):
        self.records.append(record)
        return self

    def lines(self):
        return [
            json.dumps(record, separators=(",", ":")).encode() + b"\n" for record in self.records
        ]

    def bytes(self):
        return b"".join(self.lines())

    def write(self, folder, name=None):
        path = Path(folder) / (name or self.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.bytes())
        return path


class ClaudeLog(Log):
    """With `sidechain`, it is the log of a subagent of that session."""

    def __init__(self, cwd="/work/shop", session="session-1", time=START, sidechain=False):
        super().__init__(cwd, session, time)
        self.sidechain = sidechain
        self.last_id = self.last_call = None
        if sidechain:
            self.name = f"{session}/subagents/agent-{time}.jsonl"
            self._ids = time * 1000

    def record(self, kind, **fields):
        parent, self.last_id = self.last_id, self.new_id()
        common = {
            "parentUuid": parent,
            "isSidechain": self.sidechain,
            "cwd": self.cwd,
            "sessionId": self.session,
            "gitBranch": "main",
            "type": kind,
        }
        return self.raw(common | {"uuid": self.last_id, "timestamp": self.tick()} | fields)

    def prompt(self, content, **fields):
        """Any `user` record: a string or a list of blocks, and flags such as `isMeta=True`."""
        return self.record("user", message={"role": "user", "content": content}, **fields)

    def reply(self, *blocks, reply_id=None, tokens=(100, 10), usage=None):
        """A `Usage` gives the model and the cached tokens too."""
        counts = {"input_tokens": tokens[0], "output_tokens": tokens[1]}
        reply_id = reply_id or f"msg_{self.new_id()}"
        message = {"id": reply_id, "role": "assistant", "content": list(blocks), "usage": counts}
        if usage:
            message["model"] = usage.model
            message["usage"] = {
                "input_tokens": usage.input,
                "cache_creation_input_tokens": usage.cache_write,
                "cache_read_input_tokens": usage.cache_read,
                "cache_creation": {"ephemeral_1h_input_tokens": usage.hour_write},
                "output_tokens": usage.output,
            }
        return self.record("assistant", message=message)

    def compact(self):
        return self.record("system", subtype="compact_boundary")

    def say(self, text, **options):
        return self.reply({"type": "text", "text": text}, **options)

    def result(self, call_id, ok=True, text=""):
        block = {"tool_use_id": call_id, "type": "tool_result", "content": text, "is_error": not ok}
        return self.prompt([block])

    def call(self, tool, given=None, ok=True, **options):
        """A reply with one call, then its result unless `ok` is None."""
        self.last_call = f"toolu_{self.new_id()}"
        block = {"type": "tool_use", "id": self.last_call, "name": tool, "input": given or {}}
        self.reply(block, **options)
        return self if ok is None else self.result(self.last_call, ok)

    def bash(self, command, description=None, **options):
        described = {"description": description} if description else {}
        return self.call("Bash", {"command": command, **described}, **options)

    def read(self, path, **options):
        return self.call("Read", {"file_path": str(Path(self.cwd, path))}, **options)

    def edit(self, path, **options):
        return self.call("Edit", {"file_path": str(Path(self.cwd, path))}, **options)

    def grep(self, pattern, **options):
        return self.call("Grep", {"pattern": pattern}, **options)

    def queue(self, operation, content=None):
        text = {"content": content} if content else {}
        record = {"type": "queue-operation", "operation": operation, "timestamp": self.tick()}
        return self.raw(record | {"sessionId": self.session} | text)

    def queued_command(self, text, mode="prompt"):
        attachment = {"type": "queued_command", "prompt": text, "commandMode": mode}
        return self.record("attachment", attachment=attachment)

    def echo(self, subagent, call_id):
        """The subagent's records, as `agent_progress` of the call that launched it."""
        for nested in subagent.records:
            message = {name: nested[name] for name in ("type", "message", "uuid", "timestamp")}
            data = {"message": message, "type": "agent_progress"}
            self.record("progress", data=data, parentToolUseID=call_id)
        return self

    def fork(self, session):
        """A resumed or forked session: the same records under a new session id."""
        child = ClaudeLog(self.cwd, session, self.time + 1000)
        child.records = [record | {"sessionId": session} for record in copy.deepcopy(self.records)]
        child.last_id, child.last_call = self.last_id, self.last_call
        return child


class CodexLog(Log):
    """`turn_ids=False` writes a rollout as older versions did. `meta` joins `session_meta`."""

    def __init__(self, cwd="/work/shop", session="thread-1", time=START, turn_ids=True, **meta):
        super().__init__(cwd, session, time)
        self.turn_ids = turn_ids
        self.last_call = None
        self._total = 0
        git = {"commit_hash": "c0ffee" * 6 + "c0de", "branch": "main"}
        self.record(
            "session_meta", id=session, cwd=self.cwd, **{"source": "cli", "git": git} | meta
        )

    def record(self, kind, /, **payload):
        return self.raw({"timestamp": self.tick(), "type": kind, "payload": payload})

    def event(self, kind, /, **fields):
        return self.record("event_msg", type=kind, **fields)

    def item(self, kind, /, **fields):
        return self.record("response_item", type=kind, **fields)

    def prompt(self, text):
        if self.turn_ids:
            self.event("task_started", turn_id=self.new_id())
        self.record("turn_context", cwd=self.cwd)
        self.item("message", role="user", content=[{"type": "input_text", "text": text}])
        return self.event("user_message", message=text)

    def tokens(self, used=(100, 10)):
        self._total += sum(used)
        last = {"input_tokens": used[0], "output_tokens": used[1]}
        info = {"total_token_usage": {"total_tokens": self._total}, "last_token_usage": last}
        return self.event("token_count", info=info)

    def say(self, text):
        self.event("agent_message", message=text)
        self.item("message", role="assistant", content=[{"type": "output_text", "text": text}])
        return self.tokens()

    def call(self, tool, arguments, output="", **fields):
        """A string for `arguments` makes a custom tool call, as `apply_patch` and `exec` are."""
        self.last_call = f"call_{self.new_id()}"
        custom = isinstance(arguments, str)
        kind = "custom_tool_call" if custom else "function_call"
        given = {"input": arguments} if custom else {"arguments": json.dumps(arguments)}
        self.item(kind, name=tool, call_id=self.last_call, **given, **fields)
        return self.item(f"{kind}_output", call_id=self.last_call, output=output).tokens()

    def bash(self, command, ok=True, **arguments):
        output = f"Wall time: 0.1 seconds\nProcess exited with code {int(not ok)}\nOutput:\n"
        return self.call("exec_command", {"cmd": command, **arguments}, output)

    def edit(self, path):
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-old\n+new\n*** End Patch\n"
        return self.call("apply_patch", patch, "Exit code: 0\nWall time: 0 seconds\nOutput:\n")

    def fork(self, session, **meta):
        """A new header, then the parent's records again, all stamped with the fork's time."""
        child = CodexLog(
            self.cwd, session, self.time + 1000, self.turn_ids, forked_from_id=self.session, **meta
        )
        stamp = child.records[0]["timestamp"]
        child.records += [record | {"timestamp": stamp} for record in copy.deepcopy(self.records)]
        child._total = self._total
        return child
