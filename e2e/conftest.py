"""Tests qc with the real coding agents. `make test-clients` runs these, through `e2e/run`.

`model.Model` plays a script on loopback, `workspace.Workspace` is a throw-away home with a project
in it, and `agents` knows how to run each client there.
"""

import fcntl
import os
import socket
import struct
from pathlib import Path

import pytest

from e2e.model import Model
from e2e.workspace import Workspace

SET_INTERFACE_FLAGS, UP = 0x8914, 1


@pytest.fixture(scope="session")
def loopback():
    """Refuses to go on outside the namespaces, and inside them switches loopback on."""
    routes = Path("/proc/net/route")
    if "QC_E2E_TOOLS" not in os.environ or len(routes.read_text().splitlines()) > 1:
        pytest.exit("the agents may run only without a network: use `make test-clients`", 2)
    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))


@pytest.fixture
def model(loopback):
    with Model() as served:
        yield served


@pytest.fixture
def workspace(tmp_path_factory, model):
    made = Workspace(tmp_path_factory.mktemp("w").resolve(), model)
    yield made
    made.qc("server", "stop")
