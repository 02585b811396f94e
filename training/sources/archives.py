"""Unpacks pinned source archives, which pip fetches from the user's index and checks by hash."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from training.sources import DATA, SourceError
from training.workspace import Workspace

# pip finds the configured index, checks the hash and unpacks, but then always starts the archive's
# build backend. With no interpreter to start, it stops there and none of the archive's code runs.
_PIP_THAT_CANNOT_BUILD = (
    "import runpy, shutil, sys; sys.executable = shutil.which('false');"
    "runpy.run_module('pip', run_name='__main__')"
)
_PACKAGING_FILES = shutil.ignore_patterns("PKG-INFO", "*.egg-info", "__pycache__")


@dataclass(frozen=True)
class Archive:
    """Names a pinned sdist. `subdir`, unless empty, is the part of it that is asked about."""

    name: str
    project: str
    version: str
    filename: str
    sha256: str
    subdir: str
    language: str
    licence: str


@cache
def pinned_archives() -> dict[str, Archive]:
    entries = json.loads((DATA / "archives.json").read_bytes())
    return {entry["name"]: Archive(**entry) for entry in entries}


def _python_with_pip(workspace: Workspace) -> Path:
    """Makes an environment for pip, which the one that qc runs in may lack."""
    folder = workspace.folder("pip", sys.version, lambda at: venv.create(at, with_pip=True))
    return folder / "bin/python"


def _unpack(workspace: Workspace, archive: Archive, folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        scratch = Path(name)
        pin = scratch / "pin.txt"
        pin.write_text(f"{archive.project}=={archive.version} --hash=sha256:{archive.sha256}\n")
        options = ["--no-deps", "--no-binary=:all:", "--no-build-isolation", "--no-clean"]
        command = [_python_with_pip(workspace), "-c", _PIP_THAT_CANNOT_BUILD, "download"]
        pip = subprocess.run(
            [*map(str, command), *options, "-r", pin],
            cwd=scratch,
            env={**(workspace.user_environment or os.environ), "TMPDIR": name},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        metadata = next(scratch.glob("pip-download-*/*/PKG-INFO"), None)
        if metadata is None:
            raise SourceError(f"pip could not fetch {archive.filename}:\n{pip.stderr.strip()}")
        source = metadata.parent / archive.subdir
        shutil.copytree(source, folder, True, _PACKAGING_FILES, dirs_exist_ok=True)


def unpacked(workspace: Workspace, archive: Archive) -> Path:
    name, version = f"archives/{archive.name}", f"{archive.sha256} {archive.subdir}"
    return workspace.folder(name, version, lambda folder: _unpack(workspace, archive, folder))
