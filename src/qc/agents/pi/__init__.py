"""Describes pi. `PI` is its record, and `reader.PiReader` reads its sessions."""

from qc.agents.client import Client

PI = Client(
    name="pi",
    title="pi",
    folder="~/.pi/agent",
    folder_variable="PI_CODING_AGENT_DIR",
    log_folders=("sessions",),
    reader="qc.agents.pi.reader:PiReader",
    resume="pi --session {session}",
)
