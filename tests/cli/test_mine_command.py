import json
import os
import sys
from pathlib import Path

import pytest

import qc
from qc.cli.main import main
from qc.history.memory.episodes import Memory, memory_path
from qc.history.predict.model import model_path, read_op_model
from qc.history.predict.training import MIN_PAIRS
from tests.logs import ClaudeLog, CodexLog
from tests.mining import mine, stored

CHECKOUT = Path(__file__).resolve().parents[2]


def test_the_agents_own_folders_are_the_default(capsys):
    ClaudeLog().prompt("go").bash("ls").write(f"{os.environ['CLAUDE_CONFIG_DIR']}/projects/-shop")
    path = CodexLog().prompt("go").bash("ls").write(f"{os.environ['CODEX_HOME']}/sessions/2026")
    path.write_bytes(path.read_bytes() + b"not JSON\n")
    assert main(["mine", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["files"], report["pairs"], report["skipped"]) == (2, 2, {"broken lines": 1})


def test_without_the_variables_the_folders_are_in_the_home(monkeypatch):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    ClaudeLog().prompt("go").bash("ls").write(f"{os.environ['HOME']}/.claude/projects/-shop")
    assert qc.mine().pairs == 1


def test_it_says_where_it_looked_when_nothing_is_found(capsys):
    assert main(["mine"]) == 0
    assert (
        f"{os.path.realpath(os.environ['CLAUDE_CONFIG_DIR'])}/projects" in capsys.readouterr().out
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["/no/such/logs"], "No such file or directory. Give a log"),
        ([""], "Give a log"),
        ([os.devnull], "not a file or a folder"),
        (["--map", "/old"], "OLD=NEW"),
    ],
)
def test_bad_arguments_are_refused_before_anything_is_stored(arguments, message, capsys):
    assert main(["mine", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert os.listdir(os.environ["QC_HOME"]) == []


def test_progress_shows_on_a_terminal_only(monkeypatch, capsys):
    logs = CHECKOUT / "examples" / "logs"
    main(["mine", str(logs / "codex")])
    assert capsys.readouterr().err == ""
    controller, terminal = os.openpty()
    with open(controller, "rb", 0) as screen, open(terminal, "w") as stderr:
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stderr", stderr)
            main(["mine", str(logs)])
        assert b"reading logs: 0 of 4" in screen.read(4096)


def test_the_example_logs_are_about_this_checkout():
    main(["mine", str(CHECKOUT / "examples" / "logs"), "--map", f"/home/dev/qc={CHECKOUT}"])
    files = {path for pair in stored() for path in pair.files}
    assert len(stored()) == 14
    assert {path for path in files if not (CHECKOUT / path).is_file()} == set() != files


@pytest.mark.parametrize("damage", ["removed", "emptied", "flipped"])
def test_a_damaged_model_is_rebuilt_by_the_next_mine(damage):
    log = ClaudeLog()
    for number in range(MIN_PAIRS):
        log.prompt(f"read part {number}").read(f"part{number % 5}.py")
    mine(log)
    paths = Path(model_path()), Path(memory_path("/work/shop"))
    weights = bytes(read_op_model(model_path()).matrix.weights)
    source = Memory.read(str(paths[1])).source
    for path in paths:
        data = bytearray(path.read_bytes())
        data[len(data) // 2] ^= 0xFF
        path.unlink()
        if damage != "removed":
            path.write_bytes(data if damage == "flipped" else b"")
    assert mine().files == 0
    assert bytes(read_op_model(model_path()).matrix.weights) == weights
    assert Memory.read(str(paths[1])).source == source
