"""Builds logs of Gemini CLI, Copilot CLI, pi and OpenCode, with the methods of `tests.logs`."""

import copy
import json
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.logs import START, Log


class GeminiLog(Log):
    """Its project's folder is in a file beside the chats, which `write` makes too."""

    def __init__(self, cwd="/work/shop", session="chat-1", time=START, parent=None):
        super().__init__(cwd, session, time)
        self.name = f"tmp/shop/chats/{f'{parent}/' if parent else 'session-'}{session}.jsonl"
        header = {"sessionId": session, "projectHash": "5e" * 32, "startTime": self.tick()}
        self.raw(header | {"kind": "subagent" if parent else "main"})

    def message(self, kind, content, **fields):
        common = {"id": self.new_id(), "timestamp": self.tick(), "type": kind, "content": content}
        return self.raw(common | fields).raw({"$set": {"lastUpdated": common["timestamp"]}})

    def prompt(self, text, **fields):
        return self.message("user", [{"text": text}], **fields)

    def say(self, text):
        return self.message("gemini", text, tokens={"input": 100, "output": 7, "thoughts": 3})

    def call(self, tool, given, output="", status="success"):
        """Writes the reply three times, as it grows, and then the result in the user's role."""
        reply, call = self.say("").records[-2], {"id": "call-1", "name": tool, "args": given}
        result = [{"functionResponse": {"response": {"output": output}}}]
        self.raw(reply | {"toolCalls": [call | {"status": "scheduled"}]})
        self.raw(reply | {"toolCalls": [call | {"status": status, "result": result}]})
        return self.message("user", result)

    def bash(self, command, ok=True):
        trailer = "Exit Code: 2\n" * (not ok) + "Process Group PGID: 9"
        return self.call("run_shell_command", {"command": command}, f"Output: x\n{trailer}")

    def read(self, path):
        return self.call("read_file", {"file_path": path})

    def edit(self, path):
        return self.call("replace", {"file_path": path})

    def plan(self):
        return self.call("write_todos", {})

    def write(self, folder, name=None):
        path = super().write(folder, name)
        if name is None:
            Path(folder, "tmp/shop/.project_root").write_text(self.cwd)
        return path


class CopilotLog(Log):
    def __init__(self, cwd="/work/shop", session="run-1", time=START):
        super().__init__(cwd, session, time)
        self.name, self.agent, self.last_call = f"{session}/events.jsonl", {}, None
        self.event("session.start", sessionId=session, context={"cwd": self.cwd, "branch": "main"})

    def event(self, kind, /, **data):
        common = {"type": kind, "data": data, "id": self.new_id(), "timestamp": self.tick()}
        return self.raw(common | self.agent)

    def prompt(self, text, **data):
        return self.event("user.message", content=text, transformedContent=f"Now: {text}", **data)

    def say(self, text):
        self.event("assistant.turn_start")
        self.event("session.usage_record", usage={"inputTokens": 100, "outputTokens": 10})
        return self.event("assistant.message", content=text)

    def call(self, tool, given, output="", **data):
        self.last_call = self.new_id()
        data["toolCallId"] = self.last_call
        self.say("").event("tool.execution_start", toolName=tool, arguments=given, **data)
        return self.event(
            "tool.execution_complete", success=True, result={"content": output}, **data
        )

    def bash(self, command, ok=True):
        return self.call("bash", {"command": command}, f"x\n<exited with exit code {int(not ok)}>")

    def read(self, path, **data):
        return self.call("view", {"path": f"{self.cwd}/{path}"}, **data)

    def edit(self, path):
        return self.call("apply_patch", f"*** Begin Patch\n*** Update File: {path}\n*** End Patch")

    def plan(self):
        return self.call("report_intent", {})


class PiLog(Log):
    def __init__(self, cwd="/work/shop", session="tree-1", time=START, **header):
        super().__init__(cwd, session, time)
        self.last_id = None
        self.raw(
            {"type": "session", "id": session, "timestamp": self.tick(), "cwd": self.cwd} | header
        )

    def message(self, role, **fields):
        parent, self.last_id = self.last_id, self.new_id()[:8]
        entry = {
            "type": "message",
            "id": self.last_id,
            "parentId": parent,
            "timestamp": self.tick(),
        }
        return self.raw(entry | {"message": {"role": role} | fields})

    def prompt(self, text):
        return self.message("user", content=[{"type": "text", "text": text}])

    def reply(self, block):
        usage = {"input": 40, "cacheRead": 60, "output": 10}
        return self.message("assistant", content=[block], usage=usage)

    def say(self, text):
        return self.reply({"type": "text", "text": text})

    def call(self, tool, given, ok=True):
        call_id = self.new_id()
        self.reply({"type": "toolCall", "id": call_id, "name": tool, "arguments": given})
        return self.message("toolResult", toolCallId=call_id, isError=not ok)

    def bash(self, command, ok=True):
        return self.call("bash", {"command": command}, ok)

    def read(self, path):
        return self.call("read", {"path": path})

    def edit(self, path):
        return self.call("edit", {"path": path})

    def fork(self, session):
        child = PiLog(self.cwd, session, self.time + 1000, parentSession=self.name)
        child.records += copy.deepcopy(self.records[1:])
        return child


TABLES = """PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS session
    (id PRIMARY KEY, parent_id, directory, time_created, time_updated);
CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, data);
CREATE TABLE IF NOT EXISTS part (id PRIMARY KEY, message_id, session_id, time_updated, data);"""


class OpenCodeLog(Log):
    """Its records are the lines that qc makes of a session, which `write` stores as rows."""

    def __init__(self, cwd="/work/shop", session="ses-1", time=START, parent=None):
        super().__init__(cwd, session, time)
        self.name = "opencode.db"
        row = {"id": session, "parent": parent, "folder": self.cwd, "time": time * 1000}
        self.raw({"opencode": "session"} | row)

    def message(self, role, *parts, **fields):
        self.tick()
        data = {"message": {"role": role} | fields, "parts": [*parts]}
        row = {"id": self.new_id(), "time": self.time * 1000, "data": data}
        return self.raw({"opencode": "message"} | row)

    def prompt(self, text, **flags):
        return self.message("user", {"type": "text", "text": text} | flags)

    def reply(self, part):
        tokens = {"input": 40, "output": 10, "cache": {"read": 60, "write": 0}}
        return self.message("assistant", part, tokens=tokens)

    def say(self, text):
        return self.reply({"type": "text", "text": text})

    def call(self, tool, given, status="completed", **state):
        state |= {"status": status, "input": given}
        return self.reply({"type": "tool", "tool": tool, "state": state})

    def bash(self, command, ok=True):
        return self.call("bash", {"command": command}, metadata={"exit": int(not ok)})

    def read(self, path):
        return self.call("read", {"filePath": f"{self.cwd}/{path}"})

    def edit(self, path):
        return self.call("edit", {"filePath": f"{self.cwd}/{path}"})

    def plan(self):
        return self.call("todowrite", {})

    def fork(self, session):
        child = type(self)(self.cwd, session, self.time + 1000)
        child.records += [copy.deepcopy(it) | {"id": child.new_id()} for it in self.records[1:]]
        return child

    def write(self, folder, name=None):
        path, (session, *messages) = Path(folder, name or self.name), self.records
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript(TABLES)

            def put(table, *row):
                database.execute(f"REPLACE INTO {table} VALUES ({','.join('?' * len(row))})", row)

            put("session", self.session, session["parent"], self.cwd, *[session["time"]] * 2)
            for row in messages:
                put(
                    "message",
                    row["id"],
                    self.session,
                    row["time"],
                    json.dumps(row["data"]["message"]),
                )
                for at, part in enumerate(row["data"]["parts"]):
                    put(
                        "part",
                        f"{row['id']}-{at}",
                        row["id"],
                        self.session,
                        self.time,
                        json.dumps(part),
                    )
        return path


V2_TABLES = """CREATE TABLE IF NOT EXISTS session_v2
    (id PRIMARY KEY, parent_id, directory, time_created, time_updated);
CREATE TABLE IF NOT EXISTS session_message
    (id PRIMARY KEY, session_id, type, seq, time_created, time_updated, data);"""


class OpenCode2Log(OpenCodeLog):
    """Writes the tables of version 2."""

    def message(self, kind, **data):
        self.tick()
        row = {"id": self.new_id(), "type": kind, "time": self.time * 1000, "data": data}
        return self.raw({"opencode": "session_message"} | row)

    def prompt(self, text):
        return self.message("user", text=text)

    def reply(self, part):
        tokens = {"input": 40, "output": 10, "cache": {"read": 60, "write": 0}}
        return self.message("assistant", content=[part], tokens=tokens)

    def call(self, tool, given, status="completed", **state):
        state |= {"status": status, "input": given}
        name = {"bash": "shell"}.get(tool, tool)
        return self.reply({"type": "tool", "name": name, "state": state})

    def write(self, folder, name=None):
        path, (session, *messages) = Path(folder, name or self.name), self.records
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript(V2_TABLES)
            row = self.session, session["parent"], self.cwd, session["time"]
            database.execute("REPLACE INTO session_v2 VALUES (?1, ?2, ?3, ?4, ?4)", row)
            database.executemany(
                "REPLACE INTO session_message VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?6)",
                [
                    (it["id"], self.session, it["type"], at, it["time"], json.dumps(it["data"]))
                    for at, it in enumerate(messages)
                ],
            )
        return path
