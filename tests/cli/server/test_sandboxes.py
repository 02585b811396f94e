"""A caller in a sandbox is never answered by a server that sees other files than it does."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.serving import ANSWER, LOOKUP, QC, call

# Enters a Landlock sandbox that forbids only making block devices, then runs its arguments.
LANDLOCK = """
import ctypes, os, struct, sys
libc = ctypes.CDLL(None)
rules = libc.syscall(444, struct.pack("Q", 1 << 11), ctypes.c_size_t(8), 0)
if libc.prctl(38, *map(ctypes.c_ulong, (1, 0, 0, 0))) or rules < 0 or libc.syscall(446, rules, 0):
    sys.exit(77)
os.execvp(sys.argv[1], sys.argv[1:])
"""
CONFINED = [sys.executable, "-S", "-c", LANDLOCK]
# Starts a server, and asks until it has answered.
UNTIL_SERVED = """for try in $(seq 20); do
    "$0" ask "$1"; "$0" server status --json | grep -q '"served": [1-9]' && break
done"""


@pytest.mark.skipif(sys.platform != "darwin", reason="the sandbox is macOS's")
def test_on_macos_a_sandboxed_caller_neither_starts_nor_uses_a_server(servers, shop):
    def ask():
        words = "-p", "(version 1)(allow default)", QC, "ask", LOOKUP
        assert ANSWER.encode() in call(*words, program="sandbox-exec", cwd=shop)[1]

    ask()
    assert not Path(os.environ["QC_HOME"], "server").exists()
    servers.start()
    before = servers.served()
    ask()
    assert servers.served() == before


@pytest.mark.skipif(sys.platform != "linux", reason="Landlock is Linux's")
@pytest.mark.parametrize("stricter", ["caller", "server"])
def test_a_server_answers_only_its_own_landlock_sandbox(servers, shop, stricter):
    if subprocess.call([*CONFINED, "true"]) == 77:
        pytest.skip("this kernel has no Landlock")
    around = {side: '"$2" -S -c "$3" ' * (side == stricter) for side in ("caller", "server")}
    script = f"""{around["server"]}sh -c "$4" "$0" "$1" >/dev/null
        "$0" server status --json
        {around["caller"]}"$0" ask "$1" >&2
        "$0" server status --json"""
    words = *CONFINED[1:], "sh", "-c", script, QC, LOOKUP, sys.executable, LANDLOCK, UNTIL_SERVED
    _, statuses, answer = call(*words, program=sys.executable, cwd=shop)
    before, after = (json.loads(line)["servers"][0]["served"] for line in statuses.splitlines())
    assert before > 0
    assert (after, ANSWER.encode() in answer) == (before, True)
