"""Checks the miner on the public logs, against a second and much simpler reading of them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from evaluation.tables import table_of
from qc.agents.records import REDACTED
from qc.base.ops import OTHER
from qc.harness.tables import Table
from training.sources import Row
from training.sources.logs import folder_of, in_time_order, mined
from training.workspace import Workspace

_WRAPPER = re.compile(r"<(ide_\w+|system-reminder|system[_-]instruction)>.*?</\1>", re.S)
_OF_A_SUBAGENT = (b'"isSidechain":true', b'"type":"agent_progress"')
_NEW_WORK = ("<bash-input>", "<task-notif", "<teammate-", "Implement the following plan:")
_NOTICES = ("[Request interrupted", "<local-command-", "<bash-std", "Unknown ", "<scheduled-task")


def _user_records_and_calls(log: Path) -> Iterator[Row | None]:
    """Yields each `user` record that is no tool's result, and None for a call of the main agent."""
    for line in log.read_bytes().splitlines():
        if b'"type":"user"' in line and b'"tool_result"' not in line:
            with suppress(ValueError):
                if (record := json.loads(line))["type"] == "user":
                    yield record
        elif b'"type":"tool_use"' in line and not any(mark in line for mark in _OF_A_SUBAGENT):
            yield None


def plain_reading(logs: Iterable[Path]) -> tuple[set[str], set[str]]:
    """Finds the ids of the prompts that led to a call, and of the records that a machine wrote."""
    fruitful, machine = set(), set()
    for log in logs:
        prompt = ""
        for record in _user_records_and_calls(log):
            if record is None:
                fruitful.add(prompt)
                continue
            text = record["message"]["content"]
            if isinstance(text, list):
                text = "\n".join(block.get("text", "") for block in text)
            text = _WRAPPER.sub("", text).strip()
            flagged = any(map(record.get, ("isMeta", "isSidechain", "isCompactSummary")))
            if text.startswith("<command-name>") and not flagged:
                prompt = ""  # The client's own command, which the model seldom answers.
            elif flagged or not text or text.startswith(_NEW_WORK + _NOTICES):
                machine.add(record["uuid"])
                prompt = "" if text.startswith(_NEW_WORK) and not flagged else prompt
            else:
                prompt = record["uuid"]
    return fruitful - {""}, machine


def counts(workspace: Workspace) -> Iterator[Table]:
    folders = (folder_of(workspace, "claude", name) for name in mined(workspace, "claude"))
    fruitful, machine = plain_reading(log for it in folders for log in it.rglob("*.jsonl"))
    pairs = in_time_order(mined(workspace))
    prompts = {pair.id: pair for pair in pairs if pair.intent}
    commands = {call.command: call.op for pair in pairs for call in pair.calls if call.command}
    flags = {
        "prompts that led to a call, and were mined with it": [
            it in prompts and bool(prompts[it].calls) for it in fruitful
        ],
        "machine-written records that were taken for a prompt": [it in prompts for it in machine],
        "distinct commands with no known op": [op == OTHER for op in commands.values()],
        "distinct commands with something redacted": [REDACTED in it for it in commands],
        "prompts with something redacted": [REDACTED in it.intent for it in prompts.values()],
    }
    rows = {name: {"count": sum(own), "of": len(own)} for name, own in flags.items()}
    yield table_of("Mining", "", rows)
