"""These tests hold the public surface of release 0.1.0, which may grow but never shrink or change.

They use only what a user has: `import qc`, the `qc` program and an MCP client. They pin names and
shapes, and neither wording nor rankings. The tables and data files are a record of that release:
when a test here fails, mend qc and leave the record as it is.
"""

import shutil

import pytest

from tests.release.sandbox import Sandbox, make_repository


@pytest.fixture(scope="module")
def new_sandbox(tmp_path_factory):
    """Makes empty homes. A module's sandboxes share one repository."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    repo = make_repository(tmp_path_factory.mktemp("repo").resolve())
    return lambda: Sandbox(tmp_path_factory.mktemp("sandbox"), repo)


@pytest.fixture
def sandbox(new_sandbox):
    return new_sandbox()
