"""Describes pi. `reader.PiReader` reads its sessions."""

import os

from qc.agents.client import Client, Compaction


def _moved_sessions() -> list[str]:
    """Leaves out a relative path, which names another folder wherever pi is started."""
    from qc.agents.settings_json import read_settings

    setting = read_settings(PI.user_path("settings.json")).get("sessionDir")
    given = (os.environ.get("PI_CODING_AGENT_SESSION_DIR"), setting)
    return [*filter(os.path.isabs, (os.path.expanduser(it) for it in given if type(it) is str))]


PI = Client(
    name="pi",
    title="pi",
    folder="~/.pi/agent",
    folder_variable="PI_CODING_AGENT_DIR",
    log_folders=("sessions",),
    reader="qc.agents.pi.reader:PiReader",
    moved_logs=_moved_sessions,
    revision=3,
    compaction=Compaction(
        lambda cap: (
            f"In pi's settings.json, set compaction.reserveTokens to the window less {cap:,}."
        )
    ),
    instruction_files=(("AGENTS.md",), ("CLAUDE.md",)),
    resume="pi --session {session}",
)
