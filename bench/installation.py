"""Installs qc as a user has it: a wheel in an environment of its own, with bytecode cached.

An editable install would add its import hook to the start-up of every timed process.
"""

import json
import os
import shutil
import subprocess
import sys
import time
import venv
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import psutil

CHECKOUT = Path(__file__).resolve().parents[1]
SAMPLE_SECONDS = 0.02

# A child's peak starts at its parent's size, so the parent has to be a bare interpreter.
PEAK_OF_CHILD = """import os, sys
silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=silence)
_, status, usage = os.wait4(pid, 0)
unit = 1 if sys.platform == "darwin" else 1024
print(os.waitstatus_to_exitcode(status), usage.ru_maxrss * unit)
"""


class Installation:
    def __init__(self, folder, checkout=CHECKOUT):
        self.python, self.qc = folder / "bin/python", folder / "bin/qc"
        venv.create(folder, symlinks=True)
        uv = shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv")
        if uv:
            wheels = folder / "wheels"
            reuse = ["--no-build-isolation"] if find_spec("scikit_build_core") else []
            build = [uv, "build", "-q", "--wheel", "-p", sys.executable, *reuse, "-o", wheels]
            subprocess.run([*build, "-Cbuild-dir=build/bench/{wheel_tag}", checkout], check=True)
            install = [uv, "pip", "install", "-q", "-p", self.python, "--compile-bytecode"]
            # Another install would touch a linked file, and the server take that for an upgrade.
            subprocess.run([*install, "--link-mode=copy", *wheels.glob("*.whl")], check=True)
        else:
            pip = [sys.executable, "-m", "pip", "--python", self.python]
            subprocess.run([*pip, "install", "-q", checkout], check=True)

    def run(self, home, *arguments, stdin=b"", server=False, **settings):
        """Gives what `qc ARGUMENTS` printed, with `home` as QC_HOME."""
        settings |= {"QC_HOME": str(home), "QC_SERVER": str(int(server))}
        return run([self.qc, *arguments], stdin, **settings)

    def json(self, home, *arguments):
        return json.loads(self.run(home, *arguments, "--json"))

    def peak_memory(self, home, *arguments):
        """Measures resident bytes: the peak of one process, or the sampled sum with its workers."""
        command = [self.python, "-IS", "-c", PEAK_OF_CHILD, self.qc, *arguments]
        together, env = 0, environment(QC_HOME=str(home))
        with psutil.Popen(command, stdout=subprocess.PIPE, env=env) as parent:
            while parent.poll() is None:
                with suppress(psutil.Error):
                    family = parent.children(recursive=True)
                    together = max(together, sum(each.memory_info().rss for each in family))
                time.sleep(SAMPLE_SECONDS)
            code, alone = map(int, parent.stdout.read().split())
        assert code in (0, 1)
        return max(alone, together)


class Resident:
    """Runs qc with its server, which it starts as a user does and stops at the end of a `with`."""

    def __init__(self, installed, home, **settings):
        self._installed, self._home, self._settings = installed, home, settings

    def __call__(self, *arguments, stdin=b""):
        return self._installed.run(
            self._home, *arguments, stdin=stdin, server=True, **self._settings
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self("server", "stop")

    def status(self):
        servers = self._installed.json(self._home, "server", "status")["servers"]
        return servers[0] if servers and servers[0]["responding"] else {"served": 0}

    def start(self, *arguments):
        """Repeats a call until the server has answered it."""
        before = self.status()["served"]
        for _ in range(20):
            self(*arguments)
            if self.status()["served"] > before:
                return
        raise AssertionError("the server does not answer")


def environment(**settings):
    tuning = ("PYTHON", "QC_BACKEND", "QC_SIMD", "RIPGREP_")
    return {k: v for k, v in os.environ.items() if not k.startswith(tuning)} | settings


def run(command, stdin=b"", **settings):
    """Runs a command.

    Exit code 1 is fine: from qc and from the searchers it means "nothing found".
    """
    done = subprocess.run(command, input=stdin, capture_output=True, env=environment(**settings))
    assert done.returncode in (0, 1), done.stderr
    assert b"Traceback" not in done.stderr, done.stderr
    return done.stdout
