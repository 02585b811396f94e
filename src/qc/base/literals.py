"""The closed sets of strings in the public API, typed so that mypy catches a misspelt one."""

from typing import Literal

Status = Literal["converged", "stalled", "deferred"]
Op = Literal[
    "search-text", "find-file", "list-dir", "read-file", "inspect", "edit", "file-op", "run-script",
    "test", "build", "install", "git", "web", "delegate", "external", "other",
]  # fmt: skip
Effect = Literal["read", "write"]
Outcome = Literal["exited", "signalled", "spawn-failed", "timed-out", "truncated", "not-started"]
