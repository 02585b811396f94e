"""Completion in the real shells, as far as they are installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

BASH = """eval "$(qc completion bash)"
COMP_LINE=$1 COMP_POINT=${#1} COMP_TYPE=9
_python_argcomplete qc
printf '%s\\n' "${COMPREPLY[@]}"
"""
FISH = "qc completion fish | source; complete --do-complete=$argv[1]"
COMMANDS = {"bash": ["bash", "-c", BASH, "bash"], "fish": ["fish", "--no-config", "-c", FISH]}


@pytest.mark.parametrize("shell", COMMANDS)
@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("qc in", {"index", "install"}),
        ("qc ask cookies --thr", {"--threshold"}),
        ("qc 'who calls main' --col", {"--color"}),
        ("qc ask --color a", {"auto", "always"}),
        ("qc ask --f", {"--fallback"}),
        ("qc eval tr", {"trace", "trial"}),
        ("qc eval waste --si", {"--since"}),
        ("qc config thr", {"threshold"}),
        ("qc forget --all --j", {"--json"}),
    ],
)
def test_commands_boards_and_options_are_completed(shell, line, offered):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    done = subprocess.run(
        [*COMMANDS[shell], line], capture_output=True, text=True, env=os.environ | {"PATH": path}
    )
    assert {row.split()[0] for row in done.stdout.splitlines()} == offered
    assert not list(Path(os.environ["QC_HOME"]).glob("history*"))
