"""Folders to use as the whole PATH, so that qc's commands meet one family of tools at a time."""

import os
import shutil
import subprocess

import pytest

PROGRAMS = ("find", "grep", "sed", "ls", "wc", "cat")
SHELL = shutil.which("bash")


def install(folder, name, patch):
    """`system` is GNU on Linux and BSD on macOS, without rg."""
    sources = {program: shutil.which(program) for program in PROGRAMS}
    if name != "system" and not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    if name == "rg":
        sources["rg"] = shutil.which("rg")
    elif name == "busybox":
        sources = dict.fromkeys(PROGRAMS, shutil.which("busybox"))
    for program, source in sources.items():
        (folder / program).symlink_to(source)
    patch.setenv("PATH", str(folder))
    return folder


def replace_program(folder, program, script):
    """`script` is for sh, with the real program as $real."""
    real = os.readlink(folder / program)
    (folder / program).unlink()
    (folder / program).write_text(f"#!/bin/sh\nreal={real}\n{script}\n")
    (folder / program).chmod(0o755)


def paste(command, folder):
    """What a person sees who pastes the command into a shell."""
    done = subprocess.run([SHELL, "-c", command], cwd=folder, capture_output=True, timeout=60)
    assert done.stderr == b"", command
    return os.fsdecode(done.stdout)
