"""Keeps repository text from passing for a client's own framing."""

from __future__ import annotations

import re

# Clients wrap a hook's text in some of these, and tell their models to trust others.
_FRAMING = (
    r"(?i:system[-_]\w|hook[-_]|[\w-]{1,40}[-_](?:hook|instructions?|context)\b|antml|function_[cr]"
    r"|tool_(?:use|result|call|response)|(?:local-)?command-|bash-(?:input|std)|ide_"
    r"|(?:task|agent|bash|teammate|cross-session)-(?:notification|message)|state_snapshot"
    r"|task_id|scheduled-task|pasted_content|persisted-output|recommended_plugins"
    r"|user[-_](?:prompt|shell|action|query)|(?:turn|subagent|codex)_|\|\w+\|>)"
)
# As a type or a component, as in `Promise<User>`, one of these has a capital.
_ROLES = (
    r"(?:system|developer|user|assistant|human|invoke|instructions|heartbeat|skill"
    r"|INSTRUCTIONS|SYSTEM)[\s>]"
)
_GAP = r"[\s\u200c\u200d]{0,20}"
_TAG = re.compile(
    rf"<(?=(?:{_GAP}/{_GAP})?(?:{_FRAMING}|{_ROLES})|{_GAP}(?i:system-|hook_context))"
)


def defuse(text: str) -> str:
    """Escapes the `<` that opens a framing tag. Other markup stays exact, to be edited from."""
    return _TAG.sub("&lt;", text) if "<" in text else text
