"""Unpacks the source archives that the labelled lookups are about, each into DEST/NAME.

Example: python -m training.corpora build/corpora
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from dataclasses import dataclass
from pathlib import Path

from qc.base.errors import QcError

MANIFEST = Path(__file__).parent / "data" / "corpora.json"

# pip finds the configured index, checks the hash and unpacks, but then always starts the archive's
# build backend. With no interpreter to start, it stops there and none of the archive's code runs.
PIP_THAT_CANNOT_BUILD = (
    "import runpy, shutil, sys; sys.executable = shutil.which('false');"
    "runpy.run_module('pip', run_name='__main__')"
)
PACKAGING_FILES = shutil.ignore_patterns("PKG-INFO", "*.egg-info", "__pycache__")


@dataclass(frozen=True)
class Corpus:
    """Names a pinned sdist. `subdir`, unless empty, is the part of it that is asked about."""

    name: str
    project: str
    version: str
    filename: str
    sha256: str
    subdir: str
    language: str
    licence: str


def read_manifest(path: Path = MANIFEST) -> list[Corpus]:
    return [Corpus(**entry) for entry in json.loads(path.read_text(encoding="utf-8"))]


def unpack(corpus: Corpus, target: Path, python_with_pip: Path) -> None:
    """Creates `target` whole or not at all."""
    with tempfile.TemporaryDirectory(dir=target.parent) as name:
        scratch = Path(name).absolute()
        pin = scratch / "pin.txt"
        pin.write_text(f"{corpus.project}=={corpus.version} --hash=sha256:{corpus.sha256}\n")
        options = ["--no-deps", "--no-binary=:all:", "--no-build-isolation", "--no-clean"]
        pip = subprocess.run(
            [python_with_pip, "-c", PIP_THAT_CANNOT_BUILD, "download", *options, "-r", pin],
            cwd=scratch,
            env={**os.environ, "TMPDIR": str(scratch)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        metadata = next(scratch.glob("pip-download-*/*/PKG-INFO"), None)
        if metadata is None:
            raise QcError(f"pip could not fetch {corpus.filename}:\n{pip.stderr.strip()}")
        tree = scratch / "tree"
        source = metadata.parent / corpus.subdir
        shutil.copytree(source, tree, symlinks=True, ignore=PACKAGING_FILES)
        tree.rename(target)


def fetch(corpora: list[Corpus], destination: Path) -> None:
    """Unpacks those of `corpora` that `destination` does not hold yet."""
    missing = [corpus for corpus in corpora if not (destination / corpus.name).exists()]
    if not missing:
        return
    destination.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as environment:
        venv.create(environment, with_pip=True)
        for corpus in missing:
            print(f"{corpus.name}: {corpus.filename}", flush=True)
            unpack(corpus, destination / corpus.name, Path(environment, "bin", "python"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("destination", metavar="DEST", type=Path)
    try:
        fetch(read_manifest(), parser.parse_args().destination)
    except (QcError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
