"""As a process, the hook exits 0 by its deadline, whatever happens to it."""

import shutil
import subprocess
import sys

import pytest

from qc.briefs.hook import process
from tests.serving import (
    QC,
    call,
    event,
    eventually,
    hurried_hook,
    inject,
    is_gone,
    missed_deadlines,
)

SILENT = (0, b"", b"")


def test_it_exits_0_with_no_output_and_no_home(shop, tmp_path):
    (tmp_path / "file").touch()
    assert call("-c", '"$0" hook >&-', QC, program="sh", input=event(shop)) == SILENT
    assert call("hook", input=b"{", env={"QC_HOME": str(tmp_path / "file")}) == SILENT


def test_it_gives_up_on_input_that_never_ends(shop, monkeypatch):
    monkeypatch.delenv("_QC_HOOK_SECONDS")
    with subprocess.Popen([QC, "hook"], stdin=subprocess.PIPE, cwd=shop) as waiting:
        assert waiting.wait(timeout=60) == 0
    assert eventually(missed_deadlines) == 1


@pytest.mark.parametrize("padding", [0, 1 << 20], ids=["small", "more-than-a-pipe-holds"])
def test_the_deadline_holds_and_a_miss_is_shown_though_python_never_starts(
    shop, await_refreshes, tmp_path, monkeypatch, padding
):
    never = "os.environ['_QC_HOOK_DEADLINE'] == 'missed' or time.sleep(600)"
    inject(tmp_path / "site", monkeypatch, never, only_in="qc-python hook")
    given = event(shop, padding="x" * padding)
    assert hurried_hook(given, 0.3) == SILENT
    await_refreshes()
    assert missed_deadlines() == 1
    shown = call("status", "--repo", shop)[1]
    assert b"failed 1 since" in shown
    assert b"gave up after 2 s" in shown


def test_misses_in_a_row_are_each_counted_and_start_one_refresh(shop, monkeypatch):
    refreshes, text = [], event(shop)
    monkeypatch.setattr(process, "_start_refresh", lambda *job: refreshes.append(job))
    monkeypatch.setattr(process, "_read_input", lambda: text)
    for _ in range(3):
        monkeypatch.setenv("_QC_HOOK_DEADLINE", "missed")
        process.respond()
    assert (missed_deadlines(), len(refreshes)) == (3, 1)


def test_python_alone_gives_up_on_a_search_that_hangs_and_lets_the_index_catch_up(
    shop, await_refreshes, tmp_path, monkeypatch
):
    stuck = """
        import threading
        from qc.briefs.hook import process
        hanging, never = threading.Event(), threading.Event()
        process.handle = lambda *_: hanging.set() or never.wait()
        deadline = float(os.environ["_QC_HOOK_SECONDS"])
        time.sleep = lambda seconds: (hanging if seconds <= deadline else never).wait()"""
    inject(tmp_path / "site", monkeypatch, stuck, only_in="qc hook")
    assert call("-m", "qc", "hook", program=sys.executable, input=event(shop)) == SILENT
    assert missed_deadlines() == 1
    await_refreshes()


@pytest.fixture
def stage(tmp_path, monkeypatch):
    """Has the hook's Python send itself a signal. Gives the file in which it first puts its id."""

    def staged(fault):
        reached = tmp_path / "reached"
        code = f"""
            if os.environ["_QC_HOOK_DEADLINE"] == "missed":
                os._exit(0)
            # A sanitizer's handler would report the staged crash as a real one.
            signal.signal(signal.SIGSEGV, signal.SIG_DFL)
            os.symlink(str(os.getpid()), {str(reached)!r})
            os.kill(os.getpid(), signal.{fault})"""
        inject(tmp_path / "site", monkeypatch, code, only_in="qc-python")
        return reached

    return staged


@pytest.mark.parametrize("fault", ["SIGSEGV", "SIGKILL"])
def test_it_exits_0_as_soon_as_python_crashes(shop, stage, fault):
    reached = stage(fault)
    # `call` gives up long before this deadline, so only the crash can end the hook.
    assert call("hook", input=event(shop), env={"_QC_HOOK_SECONDS": "3000"}) == SILENT
    assert reached.is_symlink()


def test_it_exits_0_at_its_deadline_and_kills_a_python_that_froze(shop, stage):
    reached = stage("SIGSTOP")

    def froze():  # On a busy machine the deadline can come before Python has started.
        assert hurried_hook(event(shop), 0.1) == SILENT
        return reached.is_symlink()

    eventually(froze)
    eventually(lambda: is_gone(int(reached.readlink().name)))


def test_a_program_with_no_python_beside_it_says_so_but_not_as_a_hook(shop, tmp_path):
    alone = shutil.copy(QC, tmp_path)
    assert call("hook", input=event(shop), program=alone) == SILENT
    code, _, errors = call("status", program=alone)
    assert (code, b"reinstall qc" in errors) == (2, True)
