import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from qc import fanout
from qc.base.errors import InputError

pytestmark = pytest.mark.usefixtures("backend", "nothing_left_behind")


def sh(script, *arguments):
    return ["sh", "-c", script, "sh", *arguments]


def run_one(command, **options):
    (result,) = fanout.run([command], **options)
    return result


def run_python(code):
    command = [sys.executable, "-c", f"from qc import fanout\n{code}"]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout


def has_children():
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


@pytest.fixture
def nothing_left_behind():
    descriptors, had_children = set(os.listdir("/dev/fd")), has_children()
    yield
    assert set(os.listdir("/dev/fd")) <= descriptors
    assert had_children or not has_children()


@pytest.fixture
def lifeline(tmp_path):
    """A FIFO for children to inherit. Its end of file shows that the last of them has died."""
    path = tmp_path / "lifeline"
    os.mkfifo(path)
    received = []
    reader = threading.Thread(target=lambda: received.append(path.read_bytes()), daemon=True)
    reader.start()
    yield path
    reader.join(20)
    assert received == [b""]


def test_results_come_in_order_with_both_streams():
    commands = [sh(f"sleep 0.0{9 - i}; echo out{i}; echo err{i} >&2; exit {i}") for i in range(10)]
    assert fanout.run(iter(commands), workers=4) == [
        fanout.Result("exited", i, b"out%d\n" % i, b"err%d\n" % i) for i in range(10)
    ]
    assert fanout.run([]) == []


def test_words_reach_the_program_untouched(tmp_path):
    words = ["$(touch x)", "*", "a b", "", "-n", "é\n", os.fsdecode(b"\xff"), tmp_path]
    expected = b"".join(os.fsencode(word) + b"|" for word in words)
    assert run_one(["printf", "%s|", *words], cwd=tmp_path).stdout == expected


def test_a_signal_is_not_an_exit():
    assert run_one(sh("kill -TERM $$")) == fanout.Result("signalled", -15, b"", b"")
    assert run_one(sh("exit 127")).outcome == "exited"


def test_failed_spawns_say_why_and_spoil_nothing_else(tmp_path):
    (tmp_path / "plain").write_text("")
    results = fanout.run([["no-such-program"], [tmp_path / "plain"], [""], ["true"]] * 30)
    assert [result.outcome for result in results] == (["spawn-failed"] * 3 + ["exited"]) * 30
    assert results[0].returncode == 127
    assert results[0].stderr == b"no-such-program: No such file or directory\n"
    assert results[1].stderr.endswith(b"Permission denied\n")


def test_a_time_out_kills_the_whole_group_and_keeps_the_output(lifeline):
    slow = sh('exec 3>"$1"; trap "" TERM; echo begun; sleep 90 & sleep 90', lifeline)
    assert run_one(slow, timeout=1) == fanout.Result("timed-out", -9, b"begun\n", b"")


def test_what_a_command_leaves_running_is_killed(lifeline):
    assert run_one(sh('exec 3>"$1"; sleep 90 >&- 2>&- &', lifeline)).outcome == "exited"


def test_closed_pipes_are_not_the_end():
    assert run_one(sh("exec >&- 2>&-; sleep 0.1; exit 3")).returncode == 3
    assert run_one(sh("exec >&- 2>&-; sleep 90"), timeout=0.1).outcome == "timed-out"


def test_the_deadline_ends_those_that_run_and_starts_no_more():
    results = fanout.run([["sleep", "90"]] * 3, workers=2, deadline=0.4)
    assert [result.outcome for result in results] == ["timed-out", "timed-out", "not-started"]
    assert run_one(["true"], deadline=0) == fanout.Result("not-started", 125, b"", b"")


def test_a_flood_on_either_stream_is_cut_off():
    out, err = fanout.run([["yes"], sh("yes >&2")], max_output=100_000)
    assert out == fanout.Result("truncated", -9, b"y\n" * 50_000, b"")
    assert err == fanout.Result("truncated", -9, b"", b"y\n" * 50_000)


@pytest.mark.parametrize("limit", [0, 1, 4095, 4096, 8192])
def test_only_output_past_the_cap_is_truncation(limit):
    fits, over = fanout.run(
        [["printf", "x" * (limit + extra)] for extra in (0, 1)], max_output=limit
    )
    assert (fits.outcome, over.outcome) == ("exited", "truncated")
    assert fits.stdout == over.stdout == b"x" * limit


def test_both_pipes_are_drained_together():
    result = run_one(sh("head -c 300000 /dev/zero >&2; head -c 300000 /dev/zero"))
    assert result.stdout == result.stderr == bytes(300_000)


def test_workers_run_together_and_no_more_than_allowed(tmp_path):
    meet = 'touch "$1"; until [ -e "$2" ]; do sleep 0.01; done'
    met = fanout.run([sh(meet, "a", "b"), sh(meet, "b", "a")], workers=2, cwd=tmp_path)
    alone = fanout.run([sh("mkdir lock && sleep 0.02 && rmdir lock")] * 4, workers=1, cwd=tmp_path)
    assert {result.returncode for result in met + alone} == {0}


@pytest.mark.parametrize("interrupted", ["main thread", "another thread"])
def test_ctrl_c_kills_everything(lifeline, tmp_path, interrupted):
    def interrupt():
        while not (tmp_path / "begun").exists():
            time.sleep(0.01)
        thread = threading.main_thread() if interrupted == "main thread" else sender
        signal.pthread_kill(thread.ident, signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    sender = threading.Thread(target=interrupt)
    sender.start()
    commands = [sh('exec 3>"$1"; touch begun; sleep 90', lifeline), *[["sleep", "90"]] * 9]
    with pytest.raises(KeyboardInterrupt):
        fanout.run(commands, workers=3, timeout=60, cwd=tmp_path)
    sender.join()
    signal.signal(signal.SIGINT, previous)


def test_other_signals_do_not_disturb_it():
    previous = signal.signal(signal.SIGALRM, lambda *_: None)
    signal.setitimer(signal.ITIMER_REAL, 0.002, 0.002)
    try:
        assert run_one(sh("sleep 0.1; echo done")).stdout == b"done\n"
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_children_do_not_inherit_an_ignored_sigpipe():
    assert run_one(sh("kill -PIPE $$")).returncode == -signal.SIGPIPE


def test_native_children_inherit_no_blocked_signal(monkeypatch):
    monkeypatch.setenv("QC_BACKEND", "native")
    code = """import signal
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
print(fanout.run([["sh", "-c", "kill -USR1 $$"]])[0].outcome)"""
    if not pytest.importorskip("qc._ext.spawn").is_supported():
        pytest.skip("this C library is too old for the compiled fan-out")
    assert run_python(code) == "signalled\n"


def test_standard_input_is_empty_even_when_ours_is_an_open_pipe():
    code = (
        "import os; os.dup2(os.pipe()[0], 0); print(fanout.run([['cat']], timeout=20)[0].outcome)"
    )
    assert run_python(code) == "exited\n"


def test_it_works_with_our_own_standard_streams_closed():
    code = """import os
kept = os.dup(1)
os.closerange(0, 3)
(result,) = fanout.run([["sh", "-c", "cat; echo out; echo err >&2"]])
os.write(kept, result.stdout + result.stderr)"""
    assert run_python(code) == "out\nerr\n"


def test_it_works_when_the_host_ignores_sigchld():
    code = """import signal
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
print(fanout.run([["echo", "hi"]])[0].stdout)"""
    assert run_python(code) == "b'hi\\n'\n"


def test_a_shortage_of_descriptors_only_lowers_the_native_concurrency(monkeypatch):
    monkeypatch.setenv("QC_BACKEND", "native")
    if not pytest.importorskip("qc._ext.spawn").is_supported():
        pytest.skip("this C library is too old for the compiled fan-out")
    code = """import resource
resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16))
print({result.outcome for result in fanout.run([["true"]] * 40, workers=40)})"""
    assert run_python(code) == "{'exited'}\n"


def test_cwd_and_env(make_tree):
    root = make_tree({"tool": '#!/bin/sh\necho "$PWD $GREETING ${HOME-unset}"\n'})
    (root / "tool").chmod(0o755)
    assert run_one(["./tool"], cwd=root, env={"GREETING": "a=b"}).stdout.decode() == (
        f"{root} a=b unset\n"
    )
    assert run_one(["tool"], env={"PATH": str(root)}).outcome == "exited"


def test_a_relative_path_entry_never_supplies_the_program(make_tree, monkeypatch):
    root = make_tree({"tool": "#!/bin/sh\n"})
    (root / "tool").chmod(0o755)
    monkeypatch.chdir(root)
    assert run_one(["tool"], env={"PATH": ".::/usr/bin"}).outcome == "spawn-failed"


def test_threads_can_fan_out_at_once():
    def echo_all(thread):
        words = [f"{thread}-{i}" for i in range(15)]
        return [r.stdout.decode() for r in fanout.run([["printf", w] for w in words])] == words

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(echo_all, range(4)))


@pytest.mark.parametrize(
    ("commands", "options", "message"),
    [
        (["ls -l"], {}, "list of words"),
        ([[]], {}, "list of words"),
        ([["echo", "a\0b"]], {}, "NUL"),
        ([["echo", 1]], {}, "cannot be passed"),
        ([["echo", "\ud800"]], {}, "cannot be passed"),
        ([], {"workers": 0}, "workers"),
        ([], {"timeout": float("nan")}, "timeout"),
        ([], {"deadline": "soon"}, "deadline"),
        ([], {"max_output": -1}, "max_output"),
        ([], {"cwd": "/no/such/folder"}, "cwd"),
        ([], {"env": {"A=B": ""}}, "environment variable"),
    ],
)
def test_bad_arguments_are_refused_before_anything_runs(commands, options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        fanout.run([["touch", tmp_path / "ran"], *commands], **options)
    assert not (tmp_path / "ran").exists()
