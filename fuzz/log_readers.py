"""Any log is read and stored without an error, and reading it again changes nothing.

pip install atheris && python -m fuzz.log_readers claude -max_total_time=300

The first argument names one of `LOGS`. An input is a list of edits to a well-formed log, since
coverage cannot guide a fuzzer through the JSON parser. The hook's follower reads the log too.
"""

import gc
import io
import json
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any

import atheris

from qc.agents.follower import Follower
from qc.agents.lines import stream_lines
from qc.agents.reading import read_stream
from qc.base.ops import OP_KINDS
from qc.base.settings import Settings
from qc.history.store.database import connect
from qc.history.store.reading import History
from qc.history.store.writer import Writer
from tests.agents.other_logs import CopilotLog, GeminiLog, OpenCode2Log, OpenCodeLog, PiLog
from tests.logs import ClaudeLog, CodexLog, Log

ODD_VALUES = [None, True, -1, 2**70, 1e999, "", " ", "/", "~", "..", "\0", "\udcb2", "C:\\", [], {}]


def claude_log() -> Log:
    log = ClaudeLog().prompt([{"type": "text", "text": "look"}, {"type": "image"}])
    log.queue("enqueue", "more").bash("cat a.py", "Read", ok=False).queue("remove")
    log.queued_command("more").grep("x").call("Agent", ok=None)
    subagent = ClaudeLog(time=log.time, sidechain=True).prompt("Search.").edit("a.py")
    log.echo(subagent, log.last_call).records.extend(subagent.records)
    log.prompt("<bash-input>ls", forkedFrom={"sessionId": "s"}, origin={"kind": "human"})
    log.prompt("<command-name>/plan</command-name><command-args>x</command-args>").call("TodoWrite")
    log.call("Read", {"file_path": "a.py", "offset": 2, "limit": 3}).edit("a.py", ok=None)
    refusal = "The user doesn't want to proceed; the user said: no"
    log.prompt([{"type": "tool_result", "is_error": True, "content": refusal}])
    log.record("system", subtype="compact_boundary").bash("sed -n 1,2p a.py | head -n 1")
    return log.queue("dequeue").queue("popAll").say("Done.").prompt("yes", isMeta=False)


def codex_log() -> Log:
    log = CodexLog().prompt("look").bash("cat a.py", workdir="src").edit("a.py")
    log.call("exec", "const c = 'ls'; tools.exec_command({cmd: c}); tools.apply_patch(`x`)")
    log.call("shell", {"command": ["sh", "-c", "ls"]}, '{"metadata": {"exit_code": 0}}')
    log.call("exec_command", {"cmd": "make"}, "Process running with session ID 7", namespace="")
    log.call("write_stdin", {"session_id": 7}).event("exec_command_end", exit_code=0, call_id="c")
    log.item("local_shell_call", action={"command": ["ls"]}).say("Done.")
    log.event("item_completed", item={"type": "UserMessage", "content": "yes"})
    source = {"subagent": {"thread_spawn": {"parent_thread_id": "thread-1"}}}
    return log.record("session_meta", id="t", source=source, forked_from_id="thread-1")


def paginated_log() -> Log:
    log = CodexLog(history_mode="paginated", source={"custom": "x"}).prompt("look")
    script = "tools.exec_command({cmd: 'ls'}); tools.write_stdin({session_id: 7}); tools.f(x)"
    log.call("exec", script, [{"text": '{"session_id": 7}'}, {"text": '{"exit_code": 1}'}])
    ran = {"type": "CommandExecution", "command": ["ls"], "cwd": "file:///a%20b", "exit_code": 0}
    patched = {"type": "FileChange", "changes": {"a.py": {}}, "status": "failed"}
    for item in (ran, ran | {"source": "agent"}, patched, {"type": "AgentMessage", "content": []}):
        log.event("item_completed", item=item | {"id": "i"})
    return log.record("compacted")


def worked(log: Any) -> Any:
    return log.prompt("look").bash("cat a.py", ok=False).read("a.py").edit("a.py").say("Done.")


def gemini_log() -> Log:
    log = worked(GeminiLog()).plan().call("read_many_files", {"include": ["a.py"]})
    log.prompt("Expanded.", displayContent="/ship").raw({"$set": {"messages": log.records[1:6]}})
    return log.raw(log.records[0] | {"kind": "subagent"}).bash("ls")


def copilot_log() -> Log:
    log = worked(CopilotLog()).call("task", {"agent_type": "explore"})
    log.read("b.py", parentToolCallId=log.last_call).plan().prompt("more", source="user")
    log.call("bash", {"command": "ls"}, shellExecution={"exitCode": 0})
    return log.call("str_replace_editor", {"command": "view", "view_range": [1, 2]})


def pi_log() -> Log:
    log = worked(PiLog()).fork("tree-2").prompt('<skill name="a">b</skill> c')
    return log.raw({"type": "compaction"})


def opencode_log() -> Log:
    log = worked(OpenCodeLog()).plan().call("edit", {"filePath": "a"}, "error", error="x")
    log.records += OpenCodeLog(session="ses-2", parent="ses-1").prompt("Search.").bash("ls").records
    return log


def opencode2_log() -> Log:
    log = worked(OpenCode2Log()).call("edit", {"path": "a"}, "error", error={"message": "x"})
    return log.message("shell").message("location-switched", location={"directory": "/work/b"})


LOGS = {
    "claude": claude_log,
    "codex": codex_log,
    "paginated": paginated_log,
    "gemini": gemini_log,
    "copilot": copilot_log,
    "pi": pi_log,
    "opencode": opencode_log,
    "opencode2": opencode2_log,
}


def slots(value: Any) -> Iterator[tuple[Any, Any]]:
    """Every (container, key) within a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def edited(lines: list[bytes], values: list[Any], data: bytes) -> bytes:
    source, lines = atheris.FuzzedDataProvider(data), list(lines)
    while source.remaining_bytes():
        action, at = source.ConsumeIntInRange(0, 5), source.ConsumeIntInRange(0, len(lines) - 1)
        if action == 0:
            lines.insert(source.ConsumeIntInRange(0, len(lines)), lines[at])
        elif action == 1:
            cut = source.ConsumeIntInRange(0, len(lines[at]))
            lines[at] = lines[at][:cut] + source.ConsumeBytes(source.ConsumeIntInRange(0, 8))
        else:
            try:
                record = json.loads(lines[at])
                container, key = source.PickValueInList(list(slots(record)) or [({}, "")])
            except ValueError:
                continue
            if action == 2:
                container[key] = f"{container[key] if key else ''}{source.ConsumeUnicode(40)}"
            else:
                container[key] = source.PickValueInList(values if action == 3 else ODD_VALUES)
            lines[at] = json.dumps(record, separators=(",", ":")).encode() + b"\n"
    return b"".join(lines)


def check(lines: list[bytes], values: list[Any], data: bytes) -> None:
    skipped: Counter[str] = Counter()
    path = Path(os.environ["QC_HOME"], "log")
    path.write_bytes(log := edited(lines, values, data))
    Follower(str(path)).catch_up("look")
    file = io.BufferedReader(io.BytesIO(log))
    contents = read_stream("log", stream_lines(file, skipped), skipped)
    with connect(create=False) as database:
        readings = []
        for _ in range(2):
            writer = Writer(database, Settings())
            with writer.batch():
                writer.store("log", "state", contents)
            readings.append(list(History(database).pairs(with_calls=False, unprompted=True)))
    assert readings[0] == readings[1]
    assert len(readings[0]) == len(contents.pairs)
    assert all(op in OP_KINDS for pair in readings[0] for op in pair.ops)


def instrument(modules: tuple[str, ...]) -> None:
    """The import hook of atheris misses an editable install, and `instrument_all` is slow."""
    for found in gc.get_objects():
        if isinstance(found, FunctionType) and (found.__module__ or "").startswith(modules):
            atheris.instrument_func(found)


if __name__ == "__main__":
    log = LOGS[sys.argv.pop(1)]()
    known = [container[key] for container, key in slots(log.records)]
    with tempfile.TemporaryDirectory() as os.environ["QC_HOME"]:
        instrument(("qc.agents", "qc.history.store", "qc.safety.secrets.redaction"))
        atheris.Setup(
            [*sys.argv, "-max_len=64", "-len_control=0"], partial(check, log.lines(), known)
        )
        atheris.Fuzz()
