"""Reads the place that a question leaves out, as in "who calls save, not in tests"."""

from __future__ import annotations

import re

from qc.answers.question.wanted import MAX_CHARACTERS

# Any other bare word may be no folder at all, as in "not in production".
_EXCLUSION = (
    r"(?i)[\s,(]+(?:but\s+)?(?:not\s+(?:in|under|from)|outside(?:\s+of)?|excluding|ignoring"
    r"|(?:except|other\s+than|apart\s+from)(?:\s+(?:in|for|under))?)\s+(?:the\s+)?"
    r"(?:(tests?|specs?)(?:\s+(?:files|code|suite))?"
    r"|(docs|src|lib|examples|scripts|vendor)|`?(\S*[/.]\w*)`?"
    r"|([\w-]+)\s+(?:folder|directory))[\s).?]*$"
)


def split_exclusion(text: str) -> tuple[str, str]:
    """Takes a closing "not in tests" or "outside src/old" off a question, and gives both."""
    hints = ("not ", "outside", "exc", "ignoring", "other than", "apart")
    if len(text) > MAX_CHARACTERS or not any(hint in text.lower() for hint in hints):
        return text, ""
    if not (found := re.search(_EXCLUSION, text)) or not found.start():
        return text, ""
    place = "tests" if found[1] else found[2] or found[4] or found[3].rstrip(".")
    return (text[: found.start()], place) if place else (text, "")
