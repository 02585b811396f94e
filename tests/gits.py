"""Lets tests run alike on the oldest and the newest git that qc supports."""

import subprocess

import pytest

# Maintenance goes on in the background, and would change `.git` while a test looks at it.
GIT = ("git", "-c", "maintenance.auto=false", "-c", "gc.auto=0")


def needs_git(major, minor):
    found = subprocess.check_output(["git", "version"], text=True).split()[2].split(".")[:2]
    if tuple(map(int, found)) < (major, minor):
        pytest.skip(f"needs git {major}.{minor}")
