"""Speeds up reading by matching some lines of Claude Code's logs, half their bytes, unparsed.

They are progress reports and the results of successful calls. The patterns expect the client's
exact JSON layout. A line in any other layout is parsed, with the same outcome.
"""

from __future__ import annotations

import re

from qc.agents.conversation import Conversation

_FIRST_NESTED = re.compile(
    rb'\{(?:(?P<noise>"type":"(?:hook|bash|mcp)_progress"|"type":"hook_success"|"messageId":)'
    rb'|"role":"user","content":\[\{"tool_use_id":"(?P<result>[\w-]{1,200})","type":"tool_result")'
).match
_BEFORE_NOISE = (b'"data":', b'"attachment":', b'"snapshot":')
_STAMPS = re.compile(rb',"timestamp":"([-:.TZ\d]{1,40})"').findall


def skim(line: bytes, log: Conversation) -> bool:
    """Passes over noise, or takes one call's success. Returns False if the line must be parsed."""
    nested = line.find(b"{", 1)
    match = _FIRST_NESTED(line, nested) if nested > 0 else None
    if not match or not line.endswith(b"}\n") or line.find(b'{"parentUuid"', nested) >= 0:
        return False
    if match["noise"]:
        is_success = match["noise"].endswith(b'success"')
        if is_success and (b'"content":""' not in line or b"additionalContext" in line):
            return False  # The hook may have added to the context.
        return line.endswith(_BEFORE_NOISE, 0, nested)
    if b'"is_error":true' in line or line.find(b'"tool_use_id"', match.end()) >= 0:
        return False
    if len(stamps := _STAMPS(line, match.end())) != 1:
        return False
    log.finish(match["result"].decode(), True, stamps[0].decode())
    return True
