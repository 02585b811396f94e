"""Keeps an operator from being sure when the question has a condition that it did not check.

The split tags a condition of several words, but may leave a short one among the action's words:
"yesterday", "not", "the most", "the old".
"""

from __future__ import annotations

import re

from qc.answers.findings import Finding, Inquiry
from qc.planning import actions as a

_A_PERIOD = (
    r"yesterday|tonight|week|weekend|month|year|sprint|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|january|february|march|april|june|july|august|september|october|november|december"
)
# A negation after "which", "who" or "where" turns the question round. "I don't recall" does not.
_NEGATED = (
    r"(?:which|who|where|what)\b(?: \w+){0,4}? (?<!\bi )(?<!\bor )(?<!\bim )(?<!\bif )"
    r"(?:not|never|dont|doesnt|didnt|isnt|arent|hasnt|havent)(?! (?:sure|remember|recall|know))"
)
_FORMER = r"old|older|previous|previously|former|formerly|original|originally|used to|before$"
_ONCE_USED = r"did (?:i|we) (?:\w+ )?use|(?:have|had) (?:i|we) (?:\w+ )?used"
# The actions that each pattern is a condition of, as it stands in the clause's other words.
_CONDITIONS = (
    ((a.MENTIONS, *a.HISTORY), _A_PERIOD),
    ((a.MENTIONS, a.VARIABLE, a.ROUTE, *a.HISTORY, *a.PROJECT), _NEGATED),
    ((a.MENTIONS,), r"^who|commits?|git"),
    ((*a.VALUES, *a.PROJECT), _FORMER),
    ((a.VERSION,), r"the next|upcoming|future|planned"),
    (a.HISTORY, r"today|else|most(?! recent)|how (?:many|often)|second|penultimate"),
    ((a.CHANGED, a.COMMITS), r"before|after|until|since(?! when)|previous|changed to"),
    ((a.CHANGED, a.ADDED), r"(?:first|last) called"),
)
# These only rule out a claim that there is none.
_AGAINST_ABSENCE = (
    # In "where did Bo mention kafka", the one who spoke may have been taken for the subject.
    ((a.MENTIONS,), r"did(?:$| (?:mention|say|write) (?!about|any)\w+)"),
    # The files as they are now cannot show that something never was.
    ((a.MENTIONS, a.VERSION, a.USES, a.IMPORTERS), _ONCE_USED),
)


def _first(inquiry: Inquiry, conditions: tuple[tuple[tuple[str, ...], str], ...]) -> str:
    patterns = "|".join(pattern for actions, pattern in conditions if inquiry.action in actions)
    found = patterns and re.search(rf"\b(?:{patterns})\b", " ".join(inquiry.said))
    return found[0] if found else ""


def unsure_of(finding: Finding, doubt: str) -> Finding:
    """Keeps a finding's hits and commits as leads."""
    return finding._replace(confidence=0.0, absent=False, reason=f"{doubt}; {finding.reason}")


def with_conditions(inquiry: Inquiry, finding: Finding | None) -> Finding | None:
    """Gives the finding as it is, unless the question has a condition."""
    if not finding or not finding.confidence:
        return finding
    if condition := _first(inquiry, _CONDITIONS + _AGAINST_ABSENCE * finding.absent):
        return unsure_of(finding, f"qc cannot check {condition!r}")
    return finding
