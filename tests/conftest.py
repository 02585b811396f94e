import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.gits import GIT

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(params=["native", "python"])
def backend(request, monkeypatch):
    monkeypatch.setenv("QC_BACKEND", request.param)
    return request.param


@pytest.fixture
def run_qc():
    """Runs the installed `qc` script as a real process."""

    def run(*args, stdin="", cwd=None, env=None):
        return subprocess.run(
            [Path(sys.executable).with_name("qc"), *args],
            input=stdin,
            cwd=cwd,
            env=os.environ | (env or {}),
            capture_output=True,
            text=True,
            timeout=120,
        )

    return run


@pytest.fixture
def make_tree(tmp_path):
    """Writes `{relative path: text or bytes}` under a new folder and returns the folder."""

    def make(files, name="repo"):
        root = tmp_path.resolve() / name
        root.mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content.encode() if isinstance(content, str) else content)
        return root

    return make


@pytest.fixture
def git():
    if not shutil.which("git"):
        pytest.skip("git is not installed")

    def run(folder, *args, env=None):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        command = [*GIT, *identity, "-C", folder, *args]
        return subprocess.check_output(command, text=True, env=os.environ | (env or {})).strip()

    return run
