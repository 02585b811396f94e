"""Runs programs on real terminals: a bare pty for their bytes, and tmux for keys and the screen."""

import os
import pty
import shutil
import subprocess
import tempfile
import termios
import time
from contextlib import suppress

import pytest

from tests.serving import QC

SECONDS_ALLOWED = 60


def on_terminal(*arguments, cwd, env=None, size=(24, 80), stderr=None):
    """Gives qc's exit code and all that it sent to a terminal of so many rows and columns."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, size)
    env = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | (env or {})
    streams = {"stdin": subprocess.DEVNULL, "stdout": theirs, "stderr": stderr or theirs}
    with subprocess.Popen([QC, *arguments], cwd=cwd, env=env, **streams) as process:
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return process.returncode, shown.decode().replace("\r\n", "\n")


class Tmux:
    """Runs one command in a tmux of its own. The screen ends with "exit CODE" once it is over."""

    def __init__(self, *command, cwd, env=None, size=(30, 110)):
        if not shutil.which("tmux"):
            pytest.skip("tmux is not installed")
        self._folder = tempfile.mkdtemp(dir="/tmp")  # A socket's path must be short.
        self._env = dict(os.environ if env is None else env)
        script = 'trap : INT; SHELL=$0 "$@"; echo "exit $?"; exec sleep 600'
        shell = self._env.get("SHELL", "/bin/sh")
        window = ("-y", size[0], "-x", size[1], "-c", cwd)
        self._run("new-session", "-d", *window, "sh", "-c", script, shell, *command)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._run("kill-server")
        shutil.rmtree(self._folder)

    def _run(self, *words):
        command = ["tmux", "-u", "-f", os.devnull, "-S", f"{self._folder}/s", *map(str, words)]
        return subprocess.check_output(command, env=self._env, text=True)

    def type(self, text):
        self._run("send-keys", "-H", *(f"{byte:x}" for byte in text.encode()))

    def paste(self, text):
        """Unlike quick typing, this leaves no doubt that a later Enter is not part of the text."""
        self._run("set-buffer", text, ";", "paste-buffer", "-p")

    def press(self, *keys):
        self._run("send-keys", *keys)

    def screen(self):
        return self._run("capture-pane", "-p", "-J")

    def title(self):
        return self._run("display-message", "-p", "#{pane_title}")

    def wait_for(self, *texts):
        deadline = time.monotonic() + SECONDS_ALLOWED
        while not all(map((screen := self.screen()).__contains__, texts)):
            assert time.monotonic() < deadline, f"{texts} never came:\n{screen}"
            time.sleep(0.05)
        return screen
