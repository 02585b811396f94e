"""Describes Gemini CLI.

`reader.GeminiReader` reads its chats, and `projects` tells which folder a chat belongs to. `setup`
reads whether its settings switch the hook off.
"""

from __future__ import annotations

from collections.abc import Iterable

from qc.agents.client import Client, Compaction, Envelopes, Environment, HookSetup

WINDOW_TOKENS = 1 << 20


def _rule_files(folders: Iterable[str], environ: Environment) -> list[str]:
    return [f"{folder}/.geminiignore" for folder in folders]


GEMINI = Client(
    name="gemini",
    title="Gemini CLI",
    folder="~",
    folder_variable="GEMINI_CLI_HOME",
    log_folders=(".gemini/tmp",),
    reader="qc.agents.gemini.reader:GeminiReader",
    revision=2,
    resume="gemini --resume {session}",
    rule_files=_rule_files,
    compaction=Compaction(
        lambda cap: (
            f'Set "model": {{"compressionThreshold": {cap * 100 // WINDOW_TOKENS / 100}}} in '
            "Gemini CLI's settings.json. That is a share of a window of a million tokens."
        )
    ),
    instruction_files=(("GEMINI.md",),),
    hook=HookSetup(
        user_file=".gemini/settings.json",
        project_file=".gemini/settings.json",
        prompt_event="BeforeAgent",
        start_event="SessionStart",
        timeout=10_000,  # Milliseconds.
        mcp_add="gemini mcp add --scope {scope} qc",
        mcp_remove="gemini mcp remove qc",
        project_scope="project",
        allows_comments=True,
        setup="qc.agents.gemini.setup:GeminiSetup",
        sent=lambda fields, _: fields.get("hook_event_name") == "BeforeAgent",
        # Nothing tells its hooks whether a person is watching.
        can_show=lambda fields, environ: False,
    ),
    envelopes=Envelopes(
        wrappers=("hook_context", "session_context"),
        new_work=("I ran the following shell command:",),
        notices=("<state_snapshot>", "This is the Gemini CLI. We are setting up the context"),
        whole_notices=("System: Please continue.",),
    ),
)
