"""Answers questions about history from git: who changed, added, removed or renamed something.

| Module                        | Its job                                                       |
|-------------------------------|---------------------------------------------------------------|
| `readings`                    | tries the ways in which the topic can be read                 |
| `files`, `moves`              | a file or a folder, through its renames                       |
| `lines`, `authors`            | some lines of a file; the commits of one author               |
| `symbols`, `origins`          | a symbol that the tree defines, through its old `versions`    |
| `texts`, `flags`, `losses`    | a text, a flag, or a name that is gone                        |
| `diffs`, `needles`, `pickaxe` | find the commits whose diffs have a text                      |
| `dependencies`                | a line of a manifest                                          |
| `messages`, `features`        | a subject in plain words, and who added or removed it         |
| `matches`, `phrases`          | rank commits by their messages                                |
| `releases`                    | adds the tag that has the commit, if that was asked for       |
| `verdicts`                    | words the finding, with its doubts and under the read rules   |
| `checkout`, `log`, `rounds`   | ask git and parse it, with one fan-out for each round         |
"""

from __future__ import annotations

import time
from collections.abc import Sequence

from qc.answers.commits.checkout import Checkout, UnknownHistoryError
from qc.answers.commits.readings import Reading, answer
from qc.answers.commits.releases import with_release
from qc.answers.commits.rounds import drive, together
from qc.answers.commits.verdicts import unsure
from qc.answers.findings import Finding, Inquiry
from qc.base.project import checkout_root
from qc.safety.running.git_runner import GitRunner

__all__ = ["find_commits"]

MAX_SECONDS = 30.0
# Commits need no index file. Git would read it for attributes, and may write to read a sparse one.
# Only whole outputs are read, so git need not flush after each commit.
_VARIABLES = {"GIT_INDEX_FILE": "/nonexistent/index", "GIT_FLUSH": "0"}


def _answer_or_why_not(inquiry: Inquiry, top: str) -> Reading:
    checkout = Checkout(inquiry, top)
    try:
        finding = yield from answer(checkout)
        return finding and (yield from with_release(checkout, finding))
    except UnknownHistoryError as error:
        return unsure(str(error))


def find_commits(inquiries: Sequence[Inquiry]) -> list[Finding | None]:
    """Answers each inquiry. Those of one tree and one deadline share their rounds of commands."""
    groups: dict[tuple[str, float], list[int]] = {}
    for number, inquiry in enumerate(inquiries):
        groups.setdefault((inquiry.sources.index.root, inquiry.deadline), []).append(number)
    findings: list[Finding | None] = [unsure("this folder is in no git repository")] * len(
        inquiries
    )
    for (root, deadline), numbers in groups.items():
        if top := checkout_root(root):
            git = GitRunner(top, min(deadline - time.monotonic(), MAX_SECONDS), _VARIABLES)
            searches = together(_answer_or_why_not(inquiries[it], top) for it in numbers)
            for number, finding in zip(numbers, drive(searches, git), strict=True):
                findings[number] = finding
    return findings
