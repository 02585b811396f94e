"""Reads a topic as the name of an author, as in "the last commit by Bo"."""

from __future__ import annotations

from qc.answers.commits import files
from qc.answers.commits.checkout import Checkout
from qc.answers.commits.log import regex_escaped
from qc.answers.commits.rounds import Search
from qc.answers.findings import Finding
from qc.planning import actions as a

_OTHER_SUBJECTS = frozenset(("i", "we", "you", "someone", "anyone", "who", "which"))


def may_be_author(checkout: Checkout) -> bool:
    """Says whether the topic stands where the one who acts would: after "by", or "when did"."""
    inquiry, said = checkout.inquiry, checkout.said
    is_subject = not said.isdisjoint(("did", "has")) and said.isdisjoint(_OTHER_SUBJECTS)
    return inquiry.topic.is_plain and not inquiry.topic.kind and (is_subject or "by" in said)


def of_author(checkout: Checkout) -> Search[Finding | None]:
    """Gives an author's latest commits or first one, or None if no author has that name."""
    name = regex_escaped(checkout.inquiry.topic.text)
    options = ("--extended-regexp", "--regexp-ignore-case", f"--author=(^| ){name} [^<]*<")
    if not (yield from checkout.log("-1", *options, "HEAD")):
        return None
    action = a.ADDED if "first" in checkout.said else a.CHANGED
    return (yield from files.of_whole_tree(checkout, action, options))
