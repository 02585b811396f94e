"""Any task file is read in bounded time, and gives only commands of plain words.

fuzz/run fuzz/declared_tasks.py -max_total_time=300 -timeout=5
"""

import shlex
import sys
import tempfile
from pathlib import Path

import atheris

from qc.history.recipes.tasks import declared_tasks

PIECES = """define endef .PHONY: ## := test: build [private] *flags target="x" {"scripts":{ "a":"b"
    }} "packageManager": [tasks] [tasks.a] description= hide=true""".split()  # noqa: SIM905


def check(data: bytes, folder: str) -> None:
    text = "".join(chr(b) if b < 128 else PIECES[b % 128 % len(PIECES)] for b in data)
    for name in ("Makefile", "justfile", "package.json", "mise.toml"):
        Path(folder, name).write_text(text)
    for task in declared_tasks(folder):
        assert shlex.quote(task.name) == task.name and not task.name.startswith("-")


if __name__ == "__main__":
    atheris.instrument_all()  # its import hook misses an editable install
    with tempfile.TemporaryDirectory() as scratch:
        atheris.Setup(sys.argv, lambda data: check(data, scratch))
        atheris.Fuzz()
