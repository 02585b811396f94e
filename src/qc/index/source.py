"""Reads one working file as the text that qc indexes and shows."""

from __future__ import annotations

import os

from qc.kernels.selection import wants_compiled

MAX_FILE_BYTES = 8 << 20
# By `qc_source_status`.
SKIP_REASONS = {1: "unreadable", 2: "too large", 3: "binary", 4: "generated", 5: "secret"}


def read_source(root: str, path: bytes) -> bytes | str:
    """Valid UTF-8 with no BOM, in which every line break is "\\n"; or why the file is skipped.

    `path` is relative to `root`. No symlink in it is followed, and only a regular file is read.
    """
    if b"\0" in path:
        return "unreadable"
    try:
        root_fd = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
    except OSError:
        return "unreadable"
    try:
        if not wants_compiled():
            from qc._reference.tree.source import read_text

            return read_text(root_fd, path)
        from qc._ext import tree

        text = tree.read_source(root_fd, path)
        return SKIP_REASONS[text] if isinstance(text, int) else text
    finally:
        os.close(root_fd)
