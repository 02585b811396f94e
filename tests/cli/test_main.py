import pytest

import qc
from qc.cli.main import main


@pytest.mark.parametrize("flag", ["-V", "--version"])
def test_the_version(flag, capsys):
    assert main([flag]) == 0
    assert capsys.readouterr().out == f"qc {qc.__version__}\n"


def test_help_explains_a_command_or_lists_them(run_qc):
    assert run_qc("help", "server").stdout.startswith("usage: qc server")
    assert run_qc("help").stdout == run_qc("--help").stdout != ""
    unknown = run_qc("help", "nothing")
    assert (unknown.returncode, "no command 'nothing'" in unknown.stderr) == (2, True)
