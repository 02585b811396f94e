"""Makes a throw-away home with a small project in it, and runs programs there."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

QC = Path(sys.executable).with_name("qc")
CHECKOUT = Path(__file__).resolve().parents[1]

LOOKUP = "where is TideTable defined?"
DEFINITION = "class TideTable:"
FILES = {
    "port/tides.py": f"{DEFINITION}\n    def height(self, hour):\n        return hour % 12\n",
    "port/berths.py": "from port.tides import TideTable\n\n\ndef is_open(hour):\n"
    "    return TideTable().height(hour) > 4\n",
    "port/fees.py": "def mooring_fee(metres):\n    return 4 * metres\n",
    "README.md": "# Port\n",
    ".gitignore": ".claude/worktrees/\n",
}
SECONDS_ALLOWED = 180


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
    return path


class Workspace:
    def __init__(self, top, model):
        self.top, self.model = top, model
        self.home, self.project, self.bin = top / "home", top / "port", top / "bin"
        self.tools = Path(os.environ["QC_E2E_TOOLS"])
        for folder in (self.home, self.bin, top / "tmp"):
            folder.mkdir()
        # Nothing else of the caller's reaches a client.
        self.env = {
            "PATH": f"{self.bin}:{self.tools}/node/bin:/usr/bin:/bin",
            "HOME": str(self.home),
            "TMPDIR": str(top / "tmp"),
            "PWD": str(self.project),
            "QC_HOME": str(top / "qc"),
            "QC_CLAUDE_POLICY_DIR": str(top / "policy"),
            "_QC_HOOK_SECONDS": "9",  # So that no test races with the hook's deadline.
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "TERM": "dumb",
            "DO_NOT_TRACK": "1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "METADATA_SERVER_DETECTION": "none",
        }
        for name, text in FILES.items():
            write(self.project / name, text)
        write(self.home / ".gitconfig", "[user]\nname = Dev\nemail = dev@example.invalid\n")
        self.run("sh", "-c", "git init -q -b main && git add . && git commit -qm 'Open the port'")

    def run(self, *command, **variables):
        """Runs a program in the project, and returns its output. It must succeed."""
        done = subprocess.run(
            [*map(str, command)],
            cwd=self.project,
            env=self.env | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=SECONDS_ALLOWED,
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
        return done.stdout

    def qc(self, *words, **variables):
        return self.run(QC, *words, **variables)

    def status(self):
        return json.loads(self.qc("status", "--json"))

    def put_on_path(self, name, *command):
        script = f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n'
        write(self.bin / name, script).chmod(0o755)

    def mined(self):
        """Mines the agents' usual folders afresh. Returns what was skipped, and the pairs."""
        apart = {"QC_HOME": str(self.top / "mined")}  # The hook mines too, in the background.
        skipped = json.loads(self.qc("mine", "--json", **apart))["skipped"]
        lines = self.qc("audit", "--json", "--all", "--calls", **apart).splitlines()
        return skipped, [*map(json.loads, lines)]
