from contextlib import suppress

import psutil
import pytest

from qc.cli.server import control
from tests.serving import Servers, eventually


@pytest.fixture
def servers(shop, monkeypatch, tmp_path):
    """Turns the server on. Afterwards it stops it, and fails the test if any process is left."""
    monkeypatch.delenv("QC_SERVER")
    monkeypatch.setenv("STARTED_BY_TEST", mark := str(tmp_path))

    def left():
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                words = process.cmdline()
                is_qc = any(it.startswith("qc.") or it.endswith("/qc-python") for it in words)
                if is_qc and process.environ().get("STARTED_BY_TEST") == mark:
                    yield process.pid

    made = Servers(shop)
    made.processes = lambda: list(left())
    yield made

    def is_all_over():  # What counts a hook's miss may still be about to start one.
        control.stop_servers()
        return not made.processes()

    eventually(is_all_over)
