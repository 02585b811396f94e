import json
import os
import subprocess
import sys

import pytest

from qc.answers.records import Hit
from qc.base.display import printable, shell_line
from qc.base.errors import DamagedCacheError
from qc.base.formats import mapped
from qc.base.project import project_root
from qc.base.settings import Settings


def test_records_are_immutable_values():
    hit = Hit("a.py", line=3)
    assert hit == Hit("a.py", 3, "") != hit.replace(line=4)
    with pytest.raises(AttributeError):
        hit.line = 5
    for values, named in [((), {}), (("a",), {"path": "b"}), (("a",), {"lines": 1})]:
        with pytest.raises(TypeError):
            Hit(*values, **named)


@pytest.mark.parametrize("size", [10, 200_000])
def test_a_mapped_file_notices_any_later_write(tmp_path, size):
    path = tmp_path / "model"
    mapped.write(str(path), "test", 1, [b"abc", b"", b"x" * size])
    assert mapped.read(str(path), "test", 1) == [b"abc", b"", b"x" * size]
    with pytest.raises(DamagedCacheError, match="version 1, not 2"):
        mapped.read(str(path), "test", 2)
    whole = path.read_bytes()
    for damaged in (b"", whole[:-1], whole[:-15] + b"y" + whole[-14:]):
        path.write_bytes(damaged)
        with pytest.raises(DamagedCacheError):
            mapped.read(str(path), "test", 1)


def test_worktrees_and_subfolders_count_as_their_repository(make_tree, git, tmp_path):
    root = make_tree({"src/a.py": ""})
    git(root, "init", "-q")
    git(root, "add", ".")
    git(root, "commit", "-qm", "start")
    git(root, "worktree", "add", "-q", tmp_path / "side")
    assert project_root(str(root / "src")) == project_root(str(tmp_path / "side/src")) == str(root)


# Runs qc with `faccessat2` refused, as it is by the seccomp filters of older containers.
WITHOUT_FACCESSAT2 = """
import ctypes, struct, sys
from qc.base.project import checkout_root
load_number, jump_if_equal, give, eperm, allow = 0x20, 0x15, 0x06, 0x50001, 0x7FFF0000
steps = (load_number, 0, 0, 0), (jump_if_equal, 0, 1, 439), (give, 0, 0, eperm), (give, 0, 0, allow)
code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *it) for it in steps))
program, prctl = struct.pack("HP", len(steps), ctypes.addressof(code)), ctypes.CDLL(None).prctl
no_new_privileges, seccomp, zero = 38, 22, ctypes.c_ulong(0)
if prctl(no_new_privileges, ctypes.c_ulong(1), zero, zero, zero) or prctl(seccomp, 2, program):
    sys.exit(77)
print(checkout_root(sys.argv[1]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="seccomp is Linux's")
def test_a_checkout_is_found_where_faccessat2_is_refused(make_tree):
    root = make_tree({"src/a.py": "", ".git/HEAD": ""})
    command = [sys.executable, "-c", WITHOUT_FACCESSAT2, root / "src"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip("this kernel has no seccomp")
    assert done.stdout == f"{root}\n"


def test_quoted_words_reach_a_program_unchanged():
    words = ["a b", "it's", "$(id)", "\x1b[2J\n", "", "日本", os.fsdecode(b"\xff"), "~", "*"]
    line = shell_line(["printf", "%s\\0", *words])
    assert line.isprintable()
    printed = subprocess.check_output(["bash", "-c", line])
    assert [os.fsdecode(word) for word in printed.split(b"\0")[:-1]] == words


def test_terminal_escapes_are_spelled_out():
    assert printable("a\x1b[31m\u202eb\tc") == "a\\x1b[31m\\u202eb\tc"


def test_settings_are_changed_one_at_a_time(run_qc, tmp_path):
    run_qc("config", "threshold", "0.9")
    run_qc("config", "exclude", tmp_path / "a")
    run_qc("config", "exclude", tmp_path / "b")
    shown = json.loads(run_qc("config", "exclude", tmp_path / "a", "--unset", "--json").stdout)
    assert (shown["threshold"], shown["exclude"]) == (0.9, [str(tmp_path.resolve() / "b")])
    refused = run_qc("config", "threshold", "2")
    assert (refused.returncode, "from 0 to 1" in refused.stderr) == (2, True)


@pytest.mark.parametrize(("typed", "stored"), [("work", "Work"), ("priv\u00e9", "prive\u0301")])
def test_an_excluded_folder_may_be_spelled_as_the_file_system_allows(tmp_path, typed, stored):
    excludes, folder = Settings(exclude=(f"{tmp_path}/{typed}",)).excludes, tmp_path / stored
    assert excludes(f"{folder}/shop") and not excludes(f"{folder}shop")
    folder.mkdir()
    if not (tmp_path / typed).exists():  # Here they are two names, until a link makes them one.
        assert not excludes(f"{folder}/shop")
        (tmp_path / typed).symlink_to(folder)
    assert excludes(f"{folder}/shop") and excludes(str(folder))
