"""Keeps repository text from passing for a client's own framing."""

from __future__ import annotations

import re

# Clients wrap a hook's text in some of these, and tell their models to trust others.
_FRAMING = (
    r"system\b|system[-_]\w|developer\b|[\w-]*hook[\w-]*|[\w-]*instructions?\b|antml|function_"
    r"|invoke\b|tool_|(?:local-)?command-|bash-(?:input|std)|task-notification|teammate-message"
    r"|scheduled-task|pasted_content|persisted-output|ide_|(?:user|turn|subagent|codex)_"
    r"|\w+_context\b|(?:user|assistant|human)>|\|\w+\|>"
)
_TAG = re.compile(rf"<(?=[\s\u200c\u200d]*(?:/\s*(?:{_FRAMING})))|<(?=(?:{_FRAMING}))", re.I)


def defuse(text: str) -> str:
    """Escapes the `<` that opens a framing tag. Other markup stays exact, to be edited from."""
    return _TAG.sub("&lt;", text) if "<" in text else text
