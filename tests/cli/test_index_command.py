import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from qc.index.folders import storage_problem
from qc.index.source import MAX_FILE_BYTES
from qc.index.walk import FOLDER_LIMITS

FILES = {"a.py": "alpha\n", "b.py": "beta\n", ".env": "A=1", "blob": b"\0\0", "\x1b[2J.png": ""}


def run_capped(root, limit, value):
    command = [Path(sys.executable).with_name("qc"), "index", "--json", "--repo", root]

    def cap():
        resource.setrlimit(limit, (value, value))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    return subprocess.run(command, preexec_fn=cap, capture_output=True, text=True)


def sparse_file(path, size):
    path.touch()
    os.truncate(path, size)


def test_it_counts_files_bytes_and_skips(run_qc, make_tree):
    root = make_tree(FILES)
    report = json.loads(run_qc("index", "--json", cwd=root).stdout)
    assert report == {"files": 2, "bytes": 11, "skipped": {"binary": 2, "secret": 1}}
    assert sorted(os.listdir(root)) == sorted(FILES)


def test_it_lists_what_it_skipped_without_terminal_escapes(run_qc, make_tree):
    output = run_qc("index", "--repo", make_tree(FILES), "--skipped").stdout
    assert [".env", "secret"] in map(str.split, output.splitlines())
    assert "[2J.png" in output
    assert "\x1b" not in output


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no such names")
def test_a_name_that_is_not_utf8(run_qc, make_tree):
    root = make_tree({"caf\udce9/a.py": "alpha", "caf\udce9/b.png": ""}, "r\udcff")
    report = json.loads(run_qc("index", "--repo", root, "--skipped", "--json").stdout)
    assert (report["files"], report["skipped_paths"]) == (1, {"caf\udce9/b.png": "binary"})


def test_the_home_folder_is_refused(run_qc):
    result = run_qc("index", cwd=os.environ["HOME"])
    assert (result.returncode, result.stdout) == (2, "")
    assert "is your home folder" in result.stderr


def test_a_full_disk_is_reported_and_remembered(make_tree, run_qc):
    result = run_capped(root := make_tree(FILES), resource.RLIMIT_FSIZE, 200)
    assert result.returncode == 2
    assert "cannot be stored" in result.stderr + result.stdout
    stored = Path(os.environ["QC_HOME"]).glob("indexes/*/*")
    assert {file.name for file in stored} == {"root", "failed"}
    assert storage_problem(str(root))
    assert run_qc("index", cwd=root).returncode == 0
    assert not storage_problem(str(root))


def test_a_home_that_cannot_be_made_is_reported(make_tree, run_qc):
    root = make_tree(FILES)
    result = run_qc("index", cwd=root, env={"QC_HOME": str(root / "a.py/qc")})
    assert (result.returncode, result.stdout) == (2, "")
    assert "cannot be stored in" in result.stderr and "QC_HOME" in result.stderr


@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="ASan reserves terabytes")
@pytest.mark.skipif(sys.platform == "darwin", reason="macOS does not enforce the cap")
def test_the_size_limits_hold_under_a_memory_cap(make_tree):
    root = make_tree({"a.py": "alpha"})
    sparse_file(root / "huge.sql", 50 << 30)
    result = run_capped(root, resource.RLIMIT_AS, 400 << 20)
    assert json.loads(result.stdout)["skipped"] == {"too large": 1}
    for number in range(FOLDER_LIMITS[1] // MAX_FILE_BYTES + 1):
        sparse_file(root / f"{number}.csv", MAX_FILE_BYTES)
    result = run_capped(root, resource.RLIMIT_AS, 400 << 20)
    assert result.returncode == 2
    assert "holds more than 1,024 MiB" in result.stderr
