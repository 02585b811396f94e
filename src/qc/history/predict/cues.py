"""Spots phrases about version control, such as "open a PR", anywhere in a prompt.

The patterns are model-written. They are only features: the first-look model learns their weights.
"""

from __future__ import annotations

import re

# What a request may follow: the start of a clause, or a word that leads into one.
_REQUEST = (
    r"(?:^|[.,;:!?\n+&-] ?"
    r"|\b(?:and|then|please|now|just|yes|ok|okay|lets|let's|you|we|ahead|also|first|good|run) )"
)
_PR = r"(?:pr|pull request)\b"

# For each cue: substrings, one of which any match must contain, and its pattern. Most prompts have
# none of the substrings, so no pattern is compiled.
_CUES: dict[str, tuple[tuple[str, ...], str]] = {
    "commit": (
        ("commit", "comit"),
        rf"{_REQUEST}/?(?:git )?comm?itt?\b(?! (?:message|sha|hash|hook|id)s?\b)"
        r"|\b(?:make|do|create|into|in) (?:\w+ ){0,2}commits?\b",
    ),
    "pull request": (
        (" pr", "pr ", "pr?", "/pr", "pull request"),
        rf"\b(?:open|create|make|raise|launch|draft|submit|put up|send)\b(?: \S+){{0,4}} {_PR}"
        r"|(?:^/?|(?:and|\+|then) )pr\b",
    ),
    "push": (("push",), rf"{_REQUEST}push\b"),
    "review work": (
        ("change", "diff", "branch", "commit"),
        r"\b(?:review\w*|look at|show|check|go over|revisit|summari[sz]e|explain|analy[sz]e"
        r"|simplify)\b(?: \S+){0,5} (?:changes?|diff|branch|commits?)\b",
    ),
    "conflict": (("confli", "merge "), r"\bconfli|merge (?:issue|problem)"),
    "describe work": (
        ("commit m", " pr", "pr ", "pull request", "changelog", "release notes"),
        rf"\bcommit (?:message|msg)|\b{_PR} (?:title|desc|summary|body)|\bchangelog|release notes"
        rf"|(?:summary|description) (?:for|of) (?:the|this) {_PR}",
    ),
    "what changed": (
        ("change",),
        r"\b(?:what|which files)(?:'s|s| is| has| have| did| was| were)?(?: i| we| you)? changed?"
        r"(?: so far| here| today| recently| locally| since| [io]n (?:this|my|the) branch|\W*$)",
    ),
    "commit named": (("commit", "comit"), r"\bcomm?it"),
    "own work": (
        ("branch", "changes"),
        r"\b(?:this|the|our|my|local|current) (?:local |current )?branch\b"
        r"|\b(?:the|our|my|these|local|all) changes\b",
    ),
    "working tree": (
        ("stage", "uncommitted", "untracked", "working ", "git "),
        r"\b(?:un)?staged?\b|\buncommitted|\buntracked|working (?:copy|tree|dir)"
        r"|git (?:status|diff|log)",
    ),
    "progress": (
        ("left", "remain", "progress", "where ", "status"),
        r"what(?:'s|s| is)?(?: \w+)? (?:left|remain\w*)\b|\bprogress\b|where (?:are|were) we"
        r"|\bstatus\b|left off",
    ),
    "last commit": (("commit",), r"\b(?:last|latest|recent|previous) (?:\w+ )?commits?\b"),
    "new branch": (("branch",), r"\b(?:new|feature|create a|make a|separate) (?:\w+ )?branch"),
    "rewrite": (
        ("rebase", "merge", "ff", "pull", "cherry", "squash", "amend", "stash", "revert", "reset"),
        r"\b(?:rebased?|merged?|ff|pull|cherry|squash|amend|stash|revert|reset)\b",
    ),
    "comments": (("comment", "feedback"), r"\bcomments?\b|\bfeedback"),
    "release": (("release", "ship", "bump"), r"\b(?:release|ship|bump)\b"),
    "done by hand": (
        ("i ", "i've "),
        r"\bi(?:'ve| have)? (?:just |now )?"
        r"(?:merged|rebased|reset|checked out|committed|pushed|switched|did|fixed|changed|renamed)",
    ),
    "review named": (("review", "simplify"), r"\breview|simplify"),
}
# The cues that say what is to be done, in the order in which an agent would do it.
REQUESTS = ("commit", "pull request", "push", "review work", "conflict", "describe work")

_ASSENT = r"(?i)\W*(?:y|yes|yeah|yep|yup|sure|ok|okay|please|do it|go ahead|go for it)\b"
_OFFER = r"(?i)\b(?:(?:shall|should|can) (?:i|we)|(?:want|like) me to|ready to) ([^?\n]*)\?\W*$"


def accepted_offer(prompt: str, reply: str) -> str:
    """Gives what a reply's closing question offered to do, if the prompt agrees to it."""
    offer = "?" in reply and re.match(_ASSENT, prompt) and re.search(_OFFER, reply)
    return offer[1] if offer else ""


def cues_of(text: str) -> list[str]:
    text = text.lower().replace("\u2019", "'")
    return [
        name
        for name, (needles, pattern) in _CUES.items()
        if any(map(text.__contains__, needles)) and re.search(pattern, text)
    ]
