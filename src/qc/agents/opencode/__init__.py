"""Describes OpenCode.

It keeps all sessions in one SQLite file. `database` presents each as a log of its own, which
`reader.OpenCodeReader` reads.
"""

import os

from qc.agents.client import Client


def _other_databases() -> list[str]:
    """Lists those of other release channels, and the one that `OPENCODE_DB` names."""
    from glob import glob

    folder, chosen = OPENCODE.user_path("opencode"), os.environ.get("OPENCODE_DB", "")
    names = sorted(glob("opencode-*.db", root_dir=folder)) + [chosen] * chosen.endswith(".db")
    return [os.path.join(folder, name) for name in names]


OPENCODE = Client(
    name="opencode",
    title="OpenCode",
    folder="~/.local/share",
    folder_variable="XDG_DATA_HOME",
    log_folders=("opencode/opencode.db",),
    reader="qc.agents.opencode.reader:OpenCodeReader",
    moved_logs=_other_databases,
    revision=3,
    resume="opencode --session {session}",
)
