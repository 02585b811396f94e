import os
import shutil
import subprocess

import pytest

from qc.briefs.git import show_views
from qc.history.predict.looks import VIEWS


class Checkout:
    def __init__(self, path, git):
        self.path, self._git = path, git

    def git(self, *args):
        return self._git(self.path, *args)

    def write(self, files):
        for name, text in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return self

    def commit(self, subject, files=None):
        self.write(files or {}).git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", subject)
        return self

    def try_git(self, *args):
        """Runs a command that is meant to stop half-way, as at a conflict."""
        with pytest.raises(subprocess.CalledProcessError):
            self.git(*args)

    def at(self, path):
        return Checkout(path, self._git)

    def show(self, views=VIEWS, **options):
        defaults = {"budget": 10_000, "allowed": lambda path: True, "seconds": 60}
        return show_views(str(self.path), views, **defaults | options)


@pytest.fixture
def wrap_git(make_tree, monkeypatch):
    """Puts a `git` first on the PATH that runs a line of shell, and then the real git."""

    def wrap(line):
        script = f'#!/bin/sh\n{line}\nexec "{shutil.which("git")}" "$@"\n'
        folder = make_tree({"git": script}, "wrapper")
        (folder / "git").chmod(0o755)
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)

    return wrap


@pytest.fixture
def unborn(make_tree, git):
    checkout = Checkout(make_tree({}), git)
    checkout.git("init", "--quiet", "--initial-branch=main")
    return checkout


@pytest.fixture
def repo(unborn):
    """A checkout on the branch `topic`, which is one commit ahead of `main`."""
    unborn.commit("Start the shop", {"cart.py": "total = 1\n", "tax.py": "rate = 7\n"})
    unborn.git("checkout", "--quiet", "-b", "topic")
    return unborn.commit("Add discounts", {"discount.py": "off = 5\n"})
