"""Learns which words go with which files from the messages of git's commits."""

from __future__ import annotations

from qc.history.memory.builder import TermKeys, build_memory, fading, fading_by_day, use_of
from qc.history.memory.episodes import Memory
from qc.safety.running.git import run_git

MAX_COMMITS = 300
# A question waits at most this long for `git log`, and makes do with what it has printed by then.
TIMEOUT_SECONDS = 1.0
# A larger commit is a move or a reformatting, and says nothing about any one file.
_MAX_FILES = 100
_MAX_MESSAGE_BYTES = 600
_TIME_DIGITS = 12


def _parse(listing: bytes) -> list[tuple[int, bytes, list[bytes]]]:
    """Reads each commit's time, message and files, oldest first. No path starts with a slash."""
    commits = []
    for record in (b"\0" + listing).split(b"\0/")[1:]:
        head, *names = record.split(b"\0")
        time, _, message = head.partition(b" ")
        # A timeout may cut the last name short. That is harmless, since it then matches no file.
        files = [name.removeprefix(b"\n") for name in names if name]
        if time.isdigit() and len(time) <= _TIME_DIGITS and 0 < len(files) <= _MAX_FILES:
            commits.append((int(time), message[:_MAX_MESSAGE_BYTES], files))
    return commits[::-1]


def learn_commits(
    checkout: str,
    revision: str = "HEAD",
    source: bytes = b"",
    timeout: float = TIMEOUT_SECONDS,
    keys: TermKeys | None = None,
) -> Memory:
    """Builds a memory of a checkout's commits. It is empty if git is absent or refuses."""
    options = ["-z", "--no-merges", "--name-only", f"--max-count={MAX_COMMITS}", "--format=/%ct %B"]
    (listed,) = run_git(checkout, [["log", *options, revision, "--"]], timeout)
    commits, keys = _parse(listed.stdout), TermKeys() if keys is None else keys
    changed, count = [files for _, _, files in commits], len(commits)
    priors = {
        "latest": use_of(changed, fading(count, 2)),
        "recent": use_of(changed, fading(count, 10)),
        "often": use_of(changed, fading(count, 60)),
        "last_day": use_of(changed, fading_by_day([time for time, _, _ in commits])),
    }
    return build_memory(source, [(keys.of(text), files) for _, text, files in commits], priors)
