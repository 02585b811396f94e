"""Tells, before anything heavy is loaded, which prompts no model will act on or no person wrote."""

from __future__ import annotations

from qc.agents.envelopes import human_text

MAX_PROMPT_CHARACTERS = 1_000_000


def triage(prompt: str) -> tuple[str, str]:
    """Returns the person's own words, a slash command included; or none, and why not."""
    if len(prompt) > MAX_PROMPT_CHARACTERS:
        return "", "too long a prompt"
    if (text := human_text(prompt)) is None:
        return "", "a machine's turn"
    if text.startswith("!"):
        return "", "a command to the client"
    return text, ""
