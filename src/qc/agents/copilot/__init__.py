"""Describes GitHub Copilot CLI. `reader.CopilotReader` reads it."""

from qc.agents.client import Client, Envelopes

COPILOT = Client(
    name="copilot",
    title="Copilot CLI",
    folder="~/.copilot",
    folder_variable="COPILOT_HOME",
    log_folders=("session-state",),
    reader="qc.agents.copilot.reader:CopilotReader",
    revision=3,
    envelopes=Envelopes(wrappers=("skill-context", "system_notification")),
    instruction_files=(("AGENTS.md", ".github/copilot-instructions.md"),),
    resume="copilot --resume={session}",
)
