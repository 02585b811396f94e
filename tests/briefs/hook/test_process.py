"""As a process, the hook exits 0 by its deadline, whatever happens to it."""

import shutil
import subprocess

import pytest

from qc.briefs.hook import journal
from tests.serving import QC, call, event, inject

SILENT = (0, b"", b"")


def test_it_exits_0_with_no_output_and_no_home(shop, tmp_path):
    (tmp_path / "file").touch()
    assert call("-c", '"$0" hook >&-', QC, program="sh", input=event(shop)) == SILENT
    assert call("hook", input=b"{", env={"QC_HOME": str(tmp_path / "file")}) == SILENT


def test_it_gives_up_on_input_that_never_ends(shop, monkeypatch):
    monkeypatch.delenv("_QC_HOOK_SECONDS")
    with subprocess.Popen([QC, "hook"], stdin=subprocess.PIPE, cwd=shop) as waiting:
        assert waiting.wait(timeout=60) == 0


def test_it_gives_up_on_a_search_that_hangs_and_lets_the_index_catch_up(
    shop, await_refreshes, tmp_path, monkeypatch
):
    stuck = """
        import threading
        from qc.briefs.hook import process
        hanging, never = threading.Event(), threading.Event()
        process.handle = lambda *_: hanging.set() or never.wait()
        deadline = float(os.environ["_QC_HOOK_SECONDS"])
        time.sleep = lambda seconds: (hanging if seconds <= deadline else never).wait()"""
    inject(tmp_path / "site", monkeypatch, stuck, only_in="qc-python")
    assert call("hook", input=event(shop)) == SILENT
    assert ["gave up" in entry.reason for entry in journal.entries(outcome="failed")] == [True]
    await_refreshes()


@pytest.mark.parametrize("fault", ["SIGSEGV", "SIGKILL", "SIGSTOP"])
def test_it_exits_0_when_python_crashes_or_freezes(shop, tmp_path, monkeypatch, fault):
    # A sanitizer's handler would report the staged crash as a real one.
    crash = f"signal.signal(signal.SIGSEGV, signal.SIG_DFL); os.kill(os.getpid(), signal.{fault})"
    inject(tmp_path / "site", monkeypatch, crash)
    assert call("hook", input=event(shop), env={"_QC_HOOK_SECONDS": "0.5"})[:2] == (0, b"")


def test_a_program_with_no_python_beside_it_says_so_but_not_as_a_hook(shop, tmp_path):
    alone = shutil.copy(QC, tmp_path)
    assert call("hook", input=event(shop), program=alone) == SILENT
    code, _, errors = call("status", program=alone)
    assert (code, b"reinstall qc" in errors) == (2, True)
