"""Describes GitHub Copilot CLI. `COPILOT` is its record, and `reader.CopilotReader` reads it."""

from qc.agents.client import Client

COPILOT = Client(
    name="copilot",
    title="Copilot CLI",
    folder="~/.copilot",
    folder_variable="COPILOT_HOME",
    log_folders=("session-state",),
    reader="qc.agents.copilot.reader:CopilotReader",
    resume="copilot --resume={session}",
)
