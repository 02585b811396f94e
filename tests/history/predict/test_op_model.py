import math
import os
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from qc.base.english.context import Context
from qc.base.ops import OP_KINDS
from qc.history.predict.model import PRIOR_PATH, OpModel, model_path, read_op_model
from qc.history.predict.training import fit_op_model
from tests.habits import habit_logs, habit_pairs
from tests.mining import mine


def best(intent, context=None):
    return OpModel.load().route(intent, context)[0][0]


@pytest.mark.parametrize(
    ("intent", "op"),
    [("commit and push", "git"), ("where is parse_row used?", "search-text")],
)
def test_the_prior_routes_without_any_logs(intent, op):
    assert best(intent) == op


@pytest.mark.parametrize("text", ["", " ", "?", "\udc80\0", "提交代码", "%s %a\n"])
@pytest.mark.parametrize("repeats", [1, 10_000])
def test_any_text_gets_a_probability_for_each_op(text, repeats):
    text *= repeats
    routed = OpModel.load().route(text, Context(text, text, tuple(text)))
    shares = [share for _, share in routed]
    assert sorted(op for op, _ in routed) == sorted(OP_KINDS)
    assert shares == sorted(shares, reverse=True) and sum(shares) == pytest.approx(1)


def test_an_assent_takes_its_op_from_the_offer():
    graph = fit_op_model(habit_pairs())
    assert graph.route("yes", Context(reply="Shall I commit it?"))[0][0] == "git"
    assert graph.route("yes", Context(reply="Shall I run the tests?"))[0][0] == "test"


def test_both_back_ends_fit_the_same_weights(monkeypatch):
    native = fit_op_model(habit_pairs())
    monkeypatch.setenv("QC_BACKEND", "python")
    assert fit_op_model(habit_pairs()).matrix.weights == native.matrix.weights


def test_the_history_refines_the_prior_however_it_was_mined(monkeypatch, tmp_path):
    logs = habit_logs()
    for log in logs:
        log.prompt("frobnicate the widgets").bash("npm install")
    assert best("frobnicate the widgets") != "install"
    mine(*logs[:7])
    mine(*logs[7:])
    assert best("frobnicate the widgets") == "install"
    stepwise = OpModel.load().matrix
    assert set(read_op_model(PRIOR_PATH).matrix.keys) < set(stepwise.keys)
    monkeypatch.setenv("QC_HOME", str(tmp_path))
    mine()
    assert OpModel.load().matrix.weights == stepwise.weights


def poison_under_the_seal(path):
    data, before = bytearray(path.read_bytes()), path.stat()
    weights = read_op_model(str(path)).matrix.weights.tobytes()
    start = data.index(weights)
    data[start : start + len(weights)] = struct.pack("f", math.nan) * (len(weights) // 4)
    path.unlink()
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-100]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"sharpness=", b"sharpness:")),
        lambda path: read_op_model(PRIOR_PATH).matrix.with_notes(features="0").write(str(path)),
        lambda path: (path.unlink(), os.mkfifo(path)),
        poison_under_the_seal,
    ],
)
def test_a_damaged_model_gives_way_to_the_prior_until_it_is_rebuilt(damage):
    fresh = OpModel.load().route("fix the cart")
    mine(*habit_logs(7))
    refined = OpModel.load().route("fix the cart")
    damage(Path(model_path()))
    assert OpModel.load().route("fix the cart") == fresh != refined
    mine()
    assert OpModel.load().route("fix the cart") == refined


def test_routing_and_a_mine_with_nothing_new_do_without_numpy():
    mine(*habit_logs(7))
    script = (
        "import os, sys, qc; from qc.history.predict.model import OpModel\n"
        "qc.mine(os.path.expanduser('~/logs')); OpModel.load().route('commit')\n"
        "sys.exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
