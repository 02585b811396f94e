"""Readers from other packages, with the one in `examples/reader`."""

import json
import os
import tomllib
from pathlib import Path

import pytest

from qc.agents.records import REDACTED, Call
from tests.logs import START, ClaudeLog
from tests.mining import stored

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "reader"
POINTS = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]
RECORD = {"wren": 1, "chat": "c1", "cwd": "/work/shop", "at": START, "said": "test it"}


@pytest.fixture
def mine_with(run_qc, tmp_path):
    """Runs `qc mine` as if a package with these entry points were installed."""

    def mine(points=POINTS["qc.readers"], version="1.0"):
        (folder := tmp_path / "qc_wren.dist-info").mkdir(exist_ok=True)
        (folder / "METADATA").write_text(f"Name: qc-wren\nVersion: {version}\n")
        lines = [f"{name} = {target}" for name, target in points.items()]
        (folder / "entry_points.txt").write_text("\n".join(["[qc.readers]", *lines]))
        env = {"PYTHONPATH": f"{tmp_path}{os.pathsep}{EXAMPLE}", "PYTHONDONTWRITEBYTECODE": "1"}
        return json.loads(run_qc("mine", "--json", env=env).stdout)

    return mine


def write_chat(*records):
    (folder := Path.home() / ".wren/chats").mkdir(parents=True)
    (folder / "c1.jsonl").write_text("".join(f"{json.dumps(it)}\n" for it in records))


def test_its_pairs_are_classified_redacted_and_read_again_by_a_new_version(mine_with):
    work = {"ran": [{"line": "pytest", "code": 1}], "changed": ["cart.py"]}
    write_chat(RECORD | work, RECORD | {"said": "use ghp_" + "a1B2" * 9, "at": START + 1})
    assert mine_with()["skipped"] == {}
    first, second = stored()
    assert (first.agent, first.project, first.time) == ("wren", "/work/shop", START)
    assert first.calls == (
        Call("test", "write", command="pytest", succeeded=False),
        Call("edit", "write", edits=("cart.py",)),
    )
    assert (second.intent, second.previous_intent) == (f"use {REDACTED}", "test it")
    assert (mine_with()["files"], mine_with(version="1.1")["files"]) == (0, 1)
    assert stored() == [first, second]


def test_a_reader_that_fails_is_named_and_costs_nothing_else(mine_with):
    write_chat(RECORD, {"wren": 1})
    ClaudeLog(time=START + 9).prompt("go").write(Path(os.environ["CLAUDE_CONFIG_DIR"], "projects"))
    report = mine_with(
        POINTS["qc.readers"] | {"gone": "no_such:Reader", "pi": "qc_wren:WrenReader"}
    )
    assert [reason.split(";")[0] for reason in report["skipped"]] == [
        "failures of the reader gone (ModuleNotFoundError",
        "failures of the reader pi (ValueError",
        "failures of the reader wren (KeyError",
    ]
    assert [pair.intent for pair in stored()] == ["test it", "go"]
