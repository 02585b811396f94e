"""Names the release or the pull request of a commit, for a question that asks for one."""

from __future__ import annotations

import re

from qc.answers.commits.checkout import Checkout
from qc.answers.commits.rounds import Search
from qc.answers.findings import Finding, unsure_of

_RELEASE = re.compile(r"\b(?:which|what) (?:release|version|tag)\b")
_PULL_REQUEST = re.compile(r"\b(?:which|what|the) (?:pr|mr|(?:pull|merge) request)\b")


def with_release(checkout: Checkout, finding: Finding) -> Search[Finding]:
    said = " ".join(checkout.inquiry.said)
    if not finding.commits or not finding.confidence:
        return finding
    commit = finding.commits[0]
    if _PULL_REQUEST.search(said) and not re.search(r"[#!]\d", commit.subject):
        return unsure_of(finding, "the commit's subject names no pull request")
    if not _RELEASE.search(said):
        return finding
    oldest = ("--count=1", "--sort=creatordate", "--format=%(refname:lstrip=2)")
    command = ("for-each-ref", *oldest, f"--contains={commit.hash}", "refs/tags")
    if not (tag := (yield from checkout.run(command)).decode(errors="replace").strip()):
        return unsure_of(finding, "no tag of this clone has the commit")
    return finding._replace(reason=f"{finding.reason}; the first tag that has it is {tag}")
