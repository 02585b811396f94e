"""How commands ended, in the logs of versions of Codex that run them from scripts."""

import json

from tests.logs import CodexLog
from tests.mining import mine, outline, pairs_of, stored


def runs(*commands):
    return "".join(f"await tools.exec_command({{cmd: {command}}});" for command in commands)


def printed(*results):
    blocks = [
        "Script completed\nOutput:\n",
        *(json.dumps({"chunk_id": "a1"} | it) for it in results),
    ]
    return [{"type": "input_text", "text": text} for text in blocks]


def ran(command, code=0, **fields):
    item = {"type": "CommandExecution", "command": ["/bin/bash", "-lc", command], "exit_code": code}
    return item | {"cwd": "file:///work/shop/my%20src"} | fields


def paginated(script, *items):
    log = CodexLog(history_mode="paginated").prompt("go").record("token_usage_record")
    log.item("additional_tools").item("custom_tool_call", name="exec", call_id="c", input=script)
    for number, item in enumerate(items):
        log.event("item_completed", item=item | {"id": f"exec-{number}"})
    return log.item("custom_tool_call_output", call_id="c", output=printed()).tokens()


def outcomes(log):
    return [(call.command or call.edits, call.succeeded) for call in pairs_of(log)[0].calls]


def test_items_give_each_command_its_outcome_in_whatever_order_they_end():
    log = paginated(runs("'make'", "'pytest'"), ran("pytest", 1), ran("make"))
    assert mine(log).skipped == {}
    assert outcomes(log) == [("make", True), ("pytest", False)]


def test_what_a_script_computes_is_taken_from_its_item():
    patched = {"type": "FileChange", "changes": {"/work/shop/a.py": {}}, "status": "completed"}
    script = runs("'cat ' + name") + "await tools.apply_patch(make())"
    log = paginated(script, ran("cat b.py"), patched, ran("ls", source="user_shell"))
    assert mine(log).skipped == {}
    assert outcomes(log) == [("cat b.py", True), (("a.py",), True)]
    assert stored()[0].calls[0].reads == ("my src/b.py",)


def test_results_that_a_script_prints_count_if_there_is_one_for_each_command():
    log = CodexLog().prompt("go")
    log.call("exec", runs("'ls'", "'make'"), printed({"exit_code": 0}, {"session_id": 7}))
    log.call("exec", "tools.write_stdin({session_id: 7})", printed({"exit_code": 2}))
    log.call("exec", runs("'pwd'", "'date'"), printed({"exit_code": 0}))
    assert outcomes(log) == [("ls", True), ("make", False), ("pwd", None), ("date", None)]


def test_a_custom_source_is_a_persons_session():
    log = CodexLog(source={"custom": "an-editor"}).prompt("go").bash("ls")
    assert outline(log) == [("go", "list-dir")]
