"""Gives a fit or a figure its build folder, its sources, and a home that is thrown away."""

from __future__ import annotations

import argparse
import fcntl
import hashlib
import inspect
import os
import pickle
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TypeVar
from unittest.mock import patch

import qc
from qc.base.errors import QcError
from training.sources import DATA
from training.sources.git import Repositories, git

T = TypeVar("T")

ROOT = Path(__file__).parents[1]
# Any other variable might point qc or git at the user's own settings, history or logs.
_INHERITED = ("PATH", "TMPDIR", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONPATH")
_CODE_SUFFIXES = (".py", ".pyx", ".c", ".h", ".scm", ".txt", ".toml")


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


@cache
def _code_version() -> bytes:
    """Sums up all that turns sources into examples: qc itself, the preparation and the pointers."""
    code = (*Path(qc.__file__).parent.rglob("*"), *(DATA.parent / "sources").glob("*"))
    files = [*(it for it in code if it.suffix in _CODE_SUFFIXES), *DATA.rglob("*.*")]
    return digest(*map(Path.read_bytes, sorted(files))).encode()


def say(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)


@contextmanager
def throw_away_home() -> Iterator[Path]:
    """Runs its block with an empty `HOME` and `QC_HOME`, in the scratch folder that it yields."""
    with tempfile.TemporaryDirectory(prefix="qc-", ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        (scratch / "home").mkdir()
        inherited = {key: os.environ[key] for key in _INHERITED if key in os.environ}
        homes = {"HOME": str(scratch / "home"), "QC_HOME": str(scratch / "qc")}
        with patch.dict(os.environ, inherited | homes, clear=True):
            yield scratch


@dataclass(frozen=True)
class Workspace:
    """Keeps what has been fetched and prepared in `build`, so that a stopped run can go on.

    `without` names repositories whose annotations are left out. `user_environment` is for git and
    pip, which fetch with the user's own proxy, index and certificates.
    """

    build: Path
    repositories: Repositories
    without: frozenset[str] = frozenset()
    user_environment: Mapping[str, str] | None = field(default=None, repr=False)

    def folder(self, name: str, version: str, fill: Callable[[Path], object]) -> Path:
        """Returns `build/name`, which `fill` fills unless it has done so for this `version`."""
        folder = self.build / name
        folder.parent.mkdir(parents=True, exist_ok=True)
        with Path(f"{folder}.version").open("a+") as finished:
            fcntl.flock(finished, fcntl.LOCK_EX)  # `make -j` may ask twice at once.
            finished.seek(0)
            if finished.read() != version or not folder.is_dir():
                say(f"preparing {name}")
                finished.truncate(0)
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                fill(folder)
                finished.write(version)
        return folder

    def cached(self, name: str, compute: Callable[[], T], also: Iterable[str] = ()) -> T:
        """Returns `compute()`, which is kept until something that it may rest on changes.

        That is qc's code, the sources, the file that defines `compute`, and the files in `also`.
        """
        inputs = [inspect.getfile(compute), *also]
        version = digest(_code_version(), *(Path(it).read_bytes() for it in inputs))

        def fill(folder: Path) -> None:
            (folder / "pickle").write_bytes(pickle.dumps(compute()))

        kept = self.folder(f"cache/{name}", version, fill) / "pickle"
        result: T = pickle.loads(kept.read_bytes())
        return result

    def tree(self, repository: str, commit: str) -> Path:
        """Returns a checkout that stays at its commit, and must not be changed."""
        name = f"trees/{commit[:12]}/{repository.partition('/')[2]}"
        version = f"{commit} {self.repositories.clones or self.repositories.store}"
        return self.folder(
            name, version, lambda at: self.repositories.check_out(repository, commit, at)
        )


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--build", type=Path, default=ROOT / "build/data", help="where data is kept"
    )
    parser.add_argument(
        "--clones", type=Path, help="fetch no repository; read OWNER+NAME/repo here"
    )
    parser.add_argument(
        "--without", action="append", default=[], metavar="OWNER/NAME", help="skip its annotations"
    )
    return parser


def run(job: Callable[[Workspace], None], options: argparse.Namespace | None = None) -> None:
    """Runs `job` as a command, with a throw-away home. It exits if a source cannot be had."""
    options = options or argument_parser(sys.modules[job.__module__].__doc__).parse_args()
    build, clones = (
        options.build.resolve(),
        options.clones and options.clones.expanduser().resolve(),
    )
    environment, started = dict(os.environ), time.monotonic()
    repositories = Repositories(build / "git", clones, environment=environment)
    try:
        with throw_away_home():
            # qc takes a folder for part of the nearest repository, which must not be qc's own.
            build.mkdir(parents=True, exist_ok=True)
            if not (build / ".git").exists():
                git(build, "init", "--quiet", "--template=")
            job(Workspace(build, repositories, frozenset(options.without), environment))
    except (QcError, OSError) as error:
        sys.exit(f"error: {error}")
    say(f"done in {time.monotonic() - started:.0f} s")
