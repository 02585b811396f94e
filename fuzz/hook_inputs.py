"""No event, live log, journal or settings file breaks the hook or the installer.

pip install atheris && python -m fuzz.hook_inputs -max_total_time=300
"""

import json
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

from fuzz.log_readers import instrument
from qc.agents import hook_file as install
from qc.agents import live_log
from qc.agents import read_rules as permissions
from qc.agents.registry import HOOKS
from qc.base.errors import InputError
from qc.briefs.hook import events as protocol
from qc.briefs.hook import journal, triage

# Bytes that stand for phrases which mutation alone would not find.
PHRASES = (
    '{"hooks":{"UserPromptSubmit":[', '{"hooks":[', '{"command":"qc hook"}', "]}", '"args":',
    '"SessionStart":', '{"type":"assistant","message":{"content":[', '"type":"user"',
    '{"type":"tool_use","name":"Bash","input":{"command":', '"file_path":', '"cwd":', '"prompt":',
    '{"payload":{"type":"custom_tool_call","input":"', '{"payload":{"type":"function_call",',
    '"arguments":', "*** Add File: ", "cmd:", "cat ", "\\udcff", "\\ud800", "\\u0000",
    '{"outcome":"led","time":', "**/", "../",
)  # fmt: skip


def check_installer(path: Path) -> None:
    hook = HOOKS["claude"]
    before = install.SettingsFile.load(str(path), hook)
    after = install.SettingsFile("", before.installed(), hook)
    assert tuple(after.entries()) == hook.events
    assert after.installed() == after.text
    assert not install.SettingsFile("", after.uninstalled(), hook).entries()


def check(folder: str, data: bytes) -> None:
    data = b"".join(
        PHRASES[b - 128].encode() if 0 <= b - 128 < len(PHRASES) else bytes([b]) for b in data
    )
    text, path = data.decode(errors="surrogateescape"), Path(journal.journal_path(folder))
    path.write_bytes(data)
    journal.entries(folder)
    triage.triage(text)
    live_log.read_session(str(path), folder, folder, "next")
    with suppress(InputError):
        protocol.decode(data, os.environ).place()
    with suppress(InputError):
        check_installer(path)
    rules = {"permissions": {"deny": [text, f"Read({text})", "Read(secret)"]}}
    Path(folder, "settings.json").write_text(json.dumps(rules))
    assert not permissions.ReadRules(folder).allow("a/secret/b")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("HOME", "QC_HOME", "CLAUDE_CONFIG_DIR", "QC_CLAUDE_POLICY_DIR"):
            os.environ[name] = scratch
        Path(scratch, "journal").mkdir()
        instrument(
            (
                "qc.briefs.hook",
                "qc.agents",
            )
        )
        atheris.Setup(sys.argv, lambda data: check(os.path.realpath(scratch), data))
        atheris.Fuzz()
