"""Lists matching past conversations beside the answer to "where did I mention X"."""

from __future__ import annotations

import re
import sys
import time

from qc.base.display import printable, shell_word
from qc.base.english.lexicon import FUNCTION_WORDS
from qc.base.errors import QcError

_ASKS_FOR_A_MENTION = (
    r"(?i)\b(?:where|when) (?:did|have|had) (?:i|we) (?:\w+ )?"
    r"(?:mention|discuss|talk|ask|say|said|bring|brought)\w*(?: about| up| for)? (.+)"
)
_SHOWN = 3


def note_mentions(intent: str, repo: str) -> None:
    """Prints this project's best matches on standard error, if the intent asks for a mention."""
    # Most intents lack these words, and so compile no pattern.
    has_verb = not {"did", "have", "had"}.isdisjoint(intent[:1000].lower().split())
    if not (asked := has_verb and re.search(_ASKS_FOR_A_MENTION, intent[:1000])):
        return
    from qc.history.search import search_history  # Other asks do without SQLite.

    subject = asked[1].rstrip("?. ")
    if '"' not in subject:
        subject = " ".join(word for word in subject.split() if word.lower() not in FUNCTION_WORDS)
    try:
        found = search_history(subject, repo, limit=_SHOWN)
    except QcError:
        return  # The answer stands without the history, whose faults `qc audit` reports.
    if found:
        lines = [f"also in your conversations (qc audit --search {shell_word(subject)}):"]
        for mention in found:
            day = time.strftime("%Y-%m-%d", time.localtime(mention.pair.time))
            lines.append(f"  {day}  {mention.text}")
        sys.stdout.flush()
        print("\n".join(map(printable, lines)), file=sys.stderr)
