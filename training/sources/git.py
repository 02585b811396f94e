"""Reads pinned commits of public git repositories, from the network or from a folder of clones.

From the network it takes commits and trees first, and then only the files that are asked for. A
folder of clones is only read.
"""

from __future__ import annotations

import io
import os
import re
import subprocess
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from training.sources import SourceError

# A clone may lack files of this size and more. No checkout has them, so that all give one result.
LARGE_FILE_BYTES = 4 << 20

_ALL_ANCESTORS = 2**31 - 1  # As git-fetch(1) defines it.
_PATTERN_SYNTAX = re.compile(r"[\\*?\[ ]")


def _run(
    command: Sequence[str | Path], given: str = "", environment: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        ["git", *command], input=os.fsencode(given), capture_output=True, env=environment
    )


def _output(git_dir: Path, *command: str, lines: Iterable[str] = ()) -> bytes:
    # Naming the folder keeps git from going up to qc's own repository when it is no repository.
    done = _run(["--git-dir", git_dir, *command], "".join(f"{line}\n" for line in lines))
    if done.returncode:
        raise SourceError(f"git cannot read {git_dir}: {os.fsdecode(done.stderr).strip()}")
    return done.stdout


def git(folder: Path, *command: str | Path, given: str = "") -> str:
    """Runs git in a folder, and returns what it printed."""
    done = _run(["-C", folder, *command], given)
    if done.returncode:
        raise SourceError(f"git failed in {folder}: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout).strip()


def _absent(git_dir: Path, objects: Iterable[str]) -> list[str]:
    found = _output(git_dir, "cat-file", "--batch-check", lines=objects).decode().splitlines()
    return [line.split()[0] for line in found if line.endswith(" missing")]


def _files(git_dir: Path, commit: str) -> dict[str, str]:
    """Maps the path of each of a commit's files to the id of its content."""
    listing = os.fsdecode(_output(git_dir, "ls-tree", "-r", "-z", commit))
    entries = (re.split(r"[ \t]", entry, maxsplit=3) for entry in listing.split("\0")[:-1])
    return {path: blob for _, kind, blob, path in entries if kind == "blob"}


@dataclass(frozen=True)
class Repositories:
    """Gives access to repositories by their names, `OWNER/NAME`.

    What is fetched from `host` is kept under `store`. If `clones` is given, nothing is fetched, and
    each repository must be at `clones/OWNER+NAME/repo`. `environment` is that of a fetch.
    """

    store: Path
    clones: Path | None = None
    host: str = "https://github.com"
    environment: Mapping[str, str] | None = field(default=None, repr=False)

    def paths(self, name: str, commit: str) -> list[str]:
        return list(_files(self._with_commit(name, commit), commit))

    def read(self, name: str, commit: str, paths: Sequence[str]) -> list[bytes]:
        git_dir = self._with_commit(name, commit)
        files = _files(git_dir, commit)
        if unknown := [path for path in paths if path not in files]:
            raise SourceError(f"{name} has no {unknown[0]} at {commit}")
        blobs = [files[path] for path in paths]
        self._fetch_blobs(name, blobs)
        if absent := _absent(git_dir, blobs):
            raise SourceError(f"{git_dir} lacks the content of {paths[blobs.index(absent[0])]}")
        stream, contents = io.BytesIO(_output(git_dir, "cat-file", "--batch", lines=blobs)), []
        while header := stream.readline():
            contents.append(stream.read(int(header.split()[2])))
            stream.readline()
        return contents

    def link(self, name: str, commit: str, folder: Path) -> None:
        """Makes `folder` a repository whose HEAD is `commit`, with its history but with no files.

        It borrows the objects and none of the branches, so a newer clone gives the same result.
        """
        git_dir = self._with_commit(name, commit, history=True)
        folder.mkdir(parents=True, exist_ok=True)
        git(folder, "init", "--quiet", "--template=")
        (folder / ".git/objects/info/alternates").write_bytes(bytes(git_dir / "objects"))
        git(folder, "update-ref", "--no-deref", "HEAD", commit)

    def fetch_files(self, name: str, commits: Iterable[str]) -> None:
        """Fetches the files of commits whose history has been linked."""
        if not self.clones:
            git_dir = self._git_dir(name)
            self._fetch_blobs(name, {b for it in commits for b in _files(git_dir, it).values()})

    def check_out(self, name: str, commit: str, folder: Path) -> None:
        """Makes `folder` a checkout of `commit`. In an earlier one, only changes are written."""
        self.link(name, commit, folder)
        self.fetch_files(name, [commit])
        files = _files(folder / ".git", commit)
        sizes = _output(folder / ".git", "cat-file", "--batch-check", lines=files.values())
        left_out = [
            "!/" + _PATTERN_SYNTAX.sub(r"\\\g<0>", path)
            for path, (*_, size) in zip(files, map(bytes.split, sizes.splitlines()), strict=True)
            if not size.isdigit() or int(size) >= LARGE_FILE_BYTES
        ]
        patterns = folder / ".git/info/sparse-checkout"
        patterns.parent.mkdir(exist_ok=True)
        patterns.write_bytes(os.fsencode("\n".join(["/*", *left_out, ""])))
        git(folder, "-c", "core.sparseCheckout=true", "read-tree", "--reset", "-u", commit)

    def _git_dir(self, name: str) -> Path:
        folder = (self.clones or self.store).absolute() / name.replace("/", "+") / "repo"
        if self.clones and not folder.is_dir():
            raise SourceError(f"{name} is missing: clone {self.host}/{name} to {folder}")
        if not self.clones and not (folder / "HEAD").exists():
            folder.mkdir(parents=True, exist_ok=True)
            git(folder, "init", "--quiet", "--bare", "--template=")
        return folder / ".git" if (folder / ".git").is_dir() else folder

    def _with_commit(self, name: str, commit: str, history: bool = False) -> Path:
        """Returns a git folder that holds a commit and its trees, and its ancestors if asked."""
        git_dir = self._git_dir(name)
        is_absent = bool(_absent(git_dir, [commit]))
        if is_absent or (history and self._is_cut_short(git_dir, commit)):
            if self.clones:
                lack = "the commit" if is_absent else "the history of"
                raise SourceError(f"the clone of {name} in {git_dir} lacks {lack} {commit}")
            depth = _ALL_ANCESTORS if history else 1
            self._fetch(name, [f"{commit}:refs/pinned/{commit}"], f"--depth={depth}")
        return git_dir

    @staticmethod
    def _is_cut_short(git_dir: Path, commit: str) -> bool:
        if not (shallow := git_dir / "shallow").exists():
            return False
        oldest = _output(git_dir, "rev-list", "--max-parents=0", commit).split()
        return not set(oldest).isdisjoint(shallow.read_bytes().split())

    def _fetch_blobs(self, name: str, blobs: Collection[str]) -> None:
        if not self.clones and (absent := _absent(self._git_dir(name), set(blobs))):
            self._fetch(name, absent)

    def _fetch(self, name: str, wanted: Sequence[str], *options: str) -> None:
        # The remote is never saved, so that no other command can fetch a missing file by itself.
        settings = {
            "remote.pinned.url": f"{self.host}/{name}",
            "remote.pinned.promisor": "true",
            "remote.pinned.partialCloneFilter": "blob:none",
            "fetch.negotiationAlgorithm": "default" if options else "noop",
            "maintenance.auto": "false",
        }
        command = ["--git-dir", str(self._git_dir(name))]
        command += [word for setting in settings.items() for word in ("-c", "=".join(setting))]
        command += ["fetch", "--quiet", "--no-tags", "--filter=blob:none", "--stdin", *options]
        environment = {**(self.environment or os.environ), "GIT_TERMINAL_PROMPT": "0"}
        done = _run([*command, "pinned"], "".join(f"{it}\n" for it in wanted), environment)
        if done.returncode:
            raise SourceError(
                f"cannot fetch {name}; without a network, give a folder of clones as CLONES=DIR\n"
                + os.fsdecode(done.stderr).strip()
            )
