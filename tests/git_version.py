"""Lets a test of a newer git feature be skipped on the oldest git that qc supports."""

import subprocess

import pytest


def needs_git(major, minor):
    found = subprocess.check_output(["git", "version"], text=True).split()[2].split(".")[:2]
    if tuple(map(int, found)) < (major, minor):
        pytest.skip(f"needs git {major}.{minor}")
