"""Describes the turn before an intent.

A quarter of real prompts, such as "yes", mean nothing without it.
"""

from __future__ import annotations

from qc.base.frozen import Frozen


class Context(Frozen):
    """Holds the person's last prompt, the end of the agent's reply, and the ops in between."""

    prompt: str = ""
    reply: str = ""
    ops: tuple[str, ...] = ()
