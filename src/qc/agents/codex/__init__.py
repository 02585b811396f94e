"""Describes Codex.

`reader.CodexReader` reads its logs, which it calls rollouts, with `tools` for what each call does,
`javascript` for the calls within a script, and `outcomes` for how they ended. `config` tells
whether it will run a hook.
"""

from __future__ import annotations

import os
import re
from collections.abc import Mapping

from qc.agents.client import Client, Compaction, Envelopes, Environment, HookSetup
from qc.base.files import open_regular

_HEAD_BYTES, _TAIL_BYTES = 8 << 10, 1 << 20


def _can_show(fields: Mapping[str, object], environ: Environment) -> bool:
    """Recognises a turn in Codex's terminal. Only the rollout tells it from `codex exec`."""
    try:
        with open_regular(str(fields.get("transcript_path"))) as file:
            if not re.search(rb'"originator":"(?:codex-tui|codex_cli_rs)"', file.read(_HEAD_BYTES)):
                return False
            # A session that began in the terminal can be resumed by `codex exec`.
            file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
            return not file.read().rpartition(b'"turn_trigger":')[2].startswith(b'"exec"')
    except (OSError, ValueError):
        return False


CODEX = Client(
    name="codex",
    title="Codex",
    folder="~/.codex",
    folder_variable="CODEX_HOME",
    log_folders=("sessions", "archived_sessions"),
    reader="qc.agents.codex.reader:CodexReader",
    revision=4,
    resume="codex resume {session}",
    compaction=Compaction(
        lambda cap: f"Set `model_auto_compact_token_limit = {cap}` atop Codex's config.toml."
    ),
    hook=HookSetup(
        user_file="hooks.json",
        project_file=".codex/hooks.json",
        prompt_event="UserPromptSubmit",
        start_event="SessionStart",
        timeout=10,  # It would otherwise wait ten minutes.
        mcp_add="codex mcp add qc{env} --",
        mcp_remove="codex mcp remove qc",
        note="Codex runs a hook only once you trust it: type /hooks in its next session.",
        cap_in_bytes=True,
        sent=lambda fields, _: "turn_id" in fields,
        setup="qc.agents.codex.config:CodexSetup",
        can_show=_can_show,
    ),
    envelopes=Envelopes(
        wrappers=(
            "environment_context", "user_instructions", "in-app-browser-context",
            "recommended_plugins", "codex_internal_context", "goal_context",
        ),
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
            "# AGENTS.md instructions", "Another language model started to solve this problem",
        ),
    ),
)  # fmt: skip
