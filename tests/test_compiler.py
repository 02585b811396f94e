import asyncio
import logging
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

import qc
from qc.base import ops
from qc.base.locks import Lock
from qc.index.store import IndexStore

LOOKUP = "where is RetryPolicy defined"


def test_a_pickled_compiler_keeps_its_folder_and_threshold(shop, tmp_path, monkeypatch):
    monkeypatch.chdir(shop)
    compiler = qc.Compiler(".", threshold=1)
    answer = compiler.ask(LOOKUP)
    monkeypatch.chdir(tmp_path)
    assert pickle.loads(pickle.dumps(compiler)).ask(LOOKUP) == answer
    assert answer.status != "converged"


def test_warming_builds_the_index(unindexed):
    qc.Compiler(unindexed).warm()
    assert IndexStore(unindexed).current(wait_for_build=False).find("shop/retry.py") is not None


def test_a_time_limit_holds_while_another_process_builds(unindexed):
    compiler, folder = qc.Compiler(unindexed), IndexStore(unindexed).folder
    os.makedirs(folder)
    with Lock(folder):
        answer = compiler.ask(LOOKUP, timeout=0.05)
    assert (answer.status, answer.reason) == ("deferred", "out of time")
    assert compiler.ask(LOOKUP, timeout=60).status == "converged"


@pytest.mark.parametrize("timeout", [0, -1, "1", float("nan")])
def test_a_time_limit_must_be_a_positive_number(shop, timeout):
    with pytest.raises(qc.InputError, match="timeout"):
        qc.ask(LOOKUP, shop, timeout=timeout)


def test_an_error_reaches_a_caller_with_a_time_limit(shop):
    with pytest.raises(qc.InputError, match="empty"):
        qc.ask(" ", shop, timeout=60)


@pytest.mark.filterwarnings("error")
def test_an_async_fallback_is_refused(shop):
    async def model(text):
        return text

    for intent, fallback in ((LOOKUP, model), ("rewrite it all", lambda _: asyncio.sleep(0))):
        with pytest.raises(qc.InputError, match="async"):
            qc.ask(intent, shop, fallback=fallback)


def test_an_answer_can_be_hashed(shop):
    assert len({qc.ask(LOOKUP, shop), qc.ask(LOOKUP, shop)}) == 1


def test_explain_names_the_signal_that_separates_two_files(make_tree):
    body = "def send(order):\n    # round the invoice total\n    return order\n"
    root = make_tree({"shop/a.py": body, "examples/a.py": body})
    plain, explained = (
        qc.ask("where do we round the invoice total", root, explain=flag) for flag in (False, True)
    )
    (signals,) = (step.signals for step in explained.trace if step.signals)
    assert explained.hits == plain.hits and plain.hits[0].path == "shop/a.py"
    assert signals[0][0] == "its kind of file" and signals[0][1] > 0


def test_decisions_are_logged(shop, caplog, run_qc):
    with caplog.at_level(logging.DEBUG, "qc"):
        qc.ask(LOOKUP, shop)
    assert any(message.startswith("converged at") for message in caplog.messages)
    debugged, plain = (run_qc(*flag, "ask", LOOKUP, cwd=shop) for flag in (["--debug"], []))
    assert (
        debugged.stdout == plain.stdout
        and "qc.answers.converge.resolve: converged" in debugged.stderr
    )


def test_a_library_error_names_no_flag(tmp_path):
    for repo in (tmp_path / "absent", Path.home()):
        with pytest.raises(qc.InputError) as caught:
            qc.ask(LOOKUP, repo)
        assert " --" not in str(caught.value)


def test_every_export_is_documented():
    page = (Path(__file__).parents[1] / "docs/api.md").read_text()
    assert [n for n in qc.__all__ if not (getattr(qc, n) and re.search(rf"[`.]{n}\b", page))] == []
    assert get_args(qc.Op) == ops.OP_KINDS


def test_mypy_catches_a_misspelt_comparison(tmp_path):
    pytest.importorskip("mypy")
    fields = {
        "qc.Answer": ("status", "converged"),
        "qc.Step": ("op", "git"),
        "qc.Classification": ("effect", "write"),
        "qc.Result": ("outcome", "exited"),
    }
    lines = ["import qc"]
    for number, (kind, (field, value)) in enumerate(fields.items()):
        lines.append(f"def right{number}(it: {kind}) -> bool: return it.{field} == {value!r}")
        lines.append(f"def wrong{number}(it: {kind}) -> bool: return it.{field} == '{value}x'")
    (tmp_path / "user.py").write_text("\n".join(lines))
    command = [sys.executable, "-m", "mypy", "--strict-equality", "--no-site-packages", "user.py"]
    source = {"MYPYPATH": str(Path(__file__).parents[1] / "src")}
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | source, capture_output=True, text=True
    )
    assert re.findall(r"^user.py:(\d+): error: Non-overlapping", done.stdout, re.M) == [*"3579"]


def test_results_can_be_sent_to_another_process(shop):
    results = [qc.ask(LOOKUP, shop), qc.dispatch(LOOKUP, shop), qc.classify("rg -n Old | head")]
    results += qc.fanout.run([["echo", "a"]])
    assert pickle.loads(pickle.dumps(results)) == results


def test_bad_input_is_a_qc_error_and_a_value_error(shop):
    with pytest.raises(qc.QcError) as raised:
        qc.Compiler(shop, threshold=2)
    assert isinstance(raised.value, ValueError)


def test_public_modules_need_no_import_of_their_own():
    code = "import qc; qc.fanout.run, qc.harness.score_router, qc.kernels.get; from qc import *"
    subprocess.run([sys.executable, "-P", "-c", code], check=True)
