"""Describes OpenCode.

`OPENCODE` is its record. It keeps all sessions in one SQLite file: `database` presents each as a
log of its own, which `reader.OpenCodeReader` reads.
"""

from qc.agents.client import Client

OPENCODE = Client(
    name="opencode",
    title="OpenCode",
    folder="~/.local/share",
    folder_variable="XDG_DATA_HOME",
    log_folders=("opencode/opencode.db",),
    reader="qc.agents.opencode.reader:OpenCodeReader",
    resume="opencode --session {session}",
)
