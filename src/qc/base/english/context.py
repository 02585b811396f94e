"""Describes the conversation just before a prompt.

A quarter of real prompts, such as "yes", mean nothing without it.
"""

from __future__ import annotations

from dataclasses import dataclass

from qc.base.records import Record


@dataclass(frozen=True)
class Context(Record):
    """Holds the person's last prompt, the end of the agent's reply, and the ops in between."""

    prompt: str = ""
    reply: str = ""
    ops: tuple[str, ...] = ()
