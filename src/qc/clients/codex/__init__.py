"""Describes Codex.

`CODEX` is its record. `reader.CodexReader` reads its logs, which it calls rollouts, with `tools`
for what each call does and `javascript` for the calls within a script.
"""

from qc.clients.client import Client, Envelopes, HookSetup

CODEX = Client(
    name="codex",
    title="Codex",
    folder="~/.codex",
    folder_variable="CODEX_HOME",
    log_folders=("sessions", "archived_sessions"),
    reader="qc.clients.codex.reader:CodexReader",
    resume="codex resume {session}",
    hook=HookSetup(
        user_file="hooks.json",
        project_file=".codex/hooks.json",
        prompt_event="UserPromptSubmit",
        start_event="SessionStart",
        timeout=10,  # It would otherwise wait ten minutes.
        mcp_add="codex mcp add qc --",
        mcp_remove="codex mcp remove qc",
        note="Codex runs a hook only once you trust it: type /hooks in its next session.",
        cap_in_bytes=True,
        sent=lambda fields, _: "turn_id" in fields,
    ),
    envelopes=Envelopes(
        wrappers=("environment_context", "user_instructions"),
        preambles=(
            "# Context from my IDE setup:", "# Files mentioned by the user:", "# In app browser:",
        ),
        request_headings=("## My request for Codex:", "## My request:"),
        new_work=(
            "<codex_delegation>", "<user_shell_command>", "<user_action>", "<heartbeat>",
            "PLEASE IMPLEMENT THIS PLAN:", "## Code review guidelines:",
            "The following is the Codex agent history",
        ),
        notices=(
            "<subagent_notification>", "<turn_aborted>", "<hook_prompt", "<skill>",
            "# AGENTS.md instructions",
        ),
    ),
)  # fmt: skip
