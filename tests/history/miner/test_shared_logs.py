"""Real logs, against a second and much simpler reading of them.

Every eighth log is taken, or all of them with `QC_TEST_ALL_LOGS=1`.
"""

import json
import os
import re
import tarfile
from itertools import islice

import qc
from tests.mining import stored

STRIDE = 1 if os.environ.get("QC_TEST_ALL_LOGS") else 8
WRAPPER = re.compile(r"<(ide_\w+|system-reminder|system[_-]instruction)>.*?</\1>", re.S)
NEW_WORK = (
    "<bash-input>",
    "<task-notif",
    "<teammate-",
    "Implement the following plan:",
)
NOTICES = ("[Request interrupted", "<local-command-", "<bash-std", "Unknown ", "<scheduled-task")


def records(path):
    for line in path.read_bytes().splitlines():
        if b'"type":"user"' in line and b'"tool_result"' not in line:
            try:
                yield json.loads(line)
            except ValueError:
                continue
        elif b'"type":"tool_use"' in line and b'"isSidechain":true' not in line:
            yield {"type": "echo" if b'"type":"agent_progress"' in line else "call"}


def plain_reading(folder):
    """The ids of the prompts that led to a tool call, and of the machine's `user` records."""
    fruitful, machine = set(), set()
    for path in folder.rglob("*.jsonl"):
        prompt = None
        for record in records(path):
            if record["type"] == "call" and prompt:
                fruitful.add(prompt)
            elif record["type"] == "user":
                text = record["message"]["content"]
                if isinstance(text, list):
                    text = "\n".join(block.get("text", "") for block in text)
                text = WRAPPER.sub("", text).strip()
                flagged = any(map(record.get, ("isMeta", "isSidechain", "isCompactSummary")))
                if text.startswith("<command-name>") and not flagged:
                    prompt = None  # The client's own command, which the model seldom answers.
                elif flagged or not text or text.startswith(NEW_WORK + NOTICES):
                    machine.add(record["uuid"])
                    prompt = None if text.startswith(NEW_WORK) and not flagged else prompt
                else:
                    prompt = record["uuid"]
    return fruitful, machine


def test_real_logs(shared, tmp_path):
    with tarfile.open(shared / "transcripts" / "transcripts.tar.xz", "r|xz") as archive:
        for member in islice(archive, 0, None, STRIDE):
            archive.extract(member, tmp_path, filter="data")
    fruitful, machine = plain_reading(tmp_path / "transcripts" / "claude")
    qc.mine(tmp_path)
    pairs = stored()
    prompts = [pair for pair in pairs if pair.intent]
    assert len(fruitful) > 3000 / STRIDE
    assert len(fruitful & {pair.id for pair in prompts if pair.ops}) >= 0.98 * len(fruitful)
    assert machine.isdisjoint(pair.id for pair in prompts)
    assert not [
        pair for pair in prompts if pair.intent.startswith(('{"task_id"', "<command-", *NEW_WORK))
    ]
    assert sum(pair.agent == "codex" for pair in prompts) > 100 / STRIDE
    claude = [pair for pair in pairs if pair.agent == "claude"]
    shell = [call.op for pair in claude for call in pair.calls if call.command]
    assert shell.count("other") < 0.05 * len(shell)
    assert qc.mine(tmp_path).files == 0
