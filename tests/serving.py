"""Helps the tests that run the native `qc`, with a server or with faults put into its Python."""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path

import psutil
import pytest

from qc.briefs.hook import journal
from qc.cli.server import control

QC = Path(sys.executable).with_name("qc")
LOOKUP = "where is RetryPolicy defined?"
ANSWER = "shop/retry.py:1: class RetryPolicy:"
ALONE = {"QC_SERVER": "0"}
# With this a caller does not leave a server that a busy machine has kept silent.
PATIENT = {"_QC_PATIENCE_SECONDS": "100"}


def event(folder, prompt=LOOKUP, **fields):
    return json.dumps({"cwd": str(folder), "prompt": prompt} | fields).encode()


def call(*arguments, env=None, program=QC, **options):
    """Gives the exit code and both outputs, as bytes."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "input": b""} | options
    env = os.environ | (env or {})
    done = subprocess.run([program, *arguments], env=env, timeout=120, **options)
    return done.returncode, done.stdout, done.stderr


def hurried_hook(given, seconds, env=None):
    """Runs the hook with a short deadline. Its input is a file, which unlike a pipe is not late."""
    with tempfile.TemporaryFile() as file:
        file.write(given)
        file.seek(0)
        env = {"_QC_HOOK_SECONDS": str(seconds)} | (env or {})
        return call("hook", input=None, stdin=file, env=env)


def eventually(condition):
    for _ in range(3000):
        if result := condition():
            return result
        time.sleep(0.02)
    pytest.fail("it never happened")


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def missed_deadlines():
    return sum("gave up" in entry.reason for entry in journal.entries(outcome="failed"))


def inject(folder, monkeypatch, code, only_in=""):
    """Has each Python that starts from now on run `code`, if its command line holds `only_in`."""
    folder.mkdir(exist_ok=True)
    guard = f"import os, signal, sys, time\nif {only_in!r} in ' '.join(sys.orig_argv):\n"
    (folder / "sitecustomize.py").write_text(guard + textwrap.indent(textwrap.dedent(code), " "))
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)


class Servers:
    """Starts servers for `folder` as a user does, by asking."""

    def __init__(self, folder):
        self.folder = folder

    def ask(self, *arguments, **options):
        return call("ask", *(arguments or [LOOKUP]), **{"cwd": self.folder} | options)

    def running(self):
        return [it for it in control.describe_servers() if it["responding"]]

    def start(self, **options):
        """Gives the process id of a server that has answered."""
        before = self.served()
        eventually(lambda: self.ask(**options)[0] == 0 and self.served() > before)
        return self.running()[-1]["pid"]

    def served(self):
        return sum(server["served"] for server in self.running())

    def through(self, run):
        """Gives the result of `run`, once the server has not been too slow to take it."""
        for _ in range(20):
            before, result = self.served(), run()
            if self.served() > before:
                return result
        pytest.fail("the server did not answer it")

    def name(self):
        (socket,) = Path(os.environ["QC_HOME"], "server").glob("*.sock")
        return socket.stem
