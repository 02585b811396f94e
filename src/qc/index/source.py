"""Reads one working file as the text that qc indexes and shows."""

from __future__ import annotations

import os
from functools import lru_cache

from qc._ext import backends
from qc.base.formats.tree import MAX_FILE_BYTES, SKIP_REASONS

__all__ = ["MAX_FILE_BYTES", "may_be_password_page", "read_source"]

# Linux can hold a folder without preparing to list it.
_FOR_LOOKUP = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY


def may_be_password_page(path: bytes) -> bool:
    return path[-13:].lower().endswith((b"password.txt", b"passwords.txt"))


@lru_cache(maxsize=8)
def _lists_passwords(text: bytes, path: bytes) -> bool:
    from qc.safety.secrets.pages import is_password_list

    return is_password_list(text.decode(), os.fsdecode(path))


def read_source(root: str, path: bytes, *, included: bool = False) -> bytes | str:
    """Returns the file's text as valid UTF-8, or the reason why it is skipped.

    A BOM is dropped and "\\r\\n" becomes "\\n". Only "\\n" ends a line, as in grep and git, so
    split the text with `split`, never with `splitlines`.

    `path` is relative to `root`. No symlink in it is followed, and only a regular file is read.
    A generated file is read only if it is `included`. A notebook gives its cells' source, each line
    of it on the line of the file that holds it.
    """
    if b"\0" in path:
        return "unreadable"
    try:
        root_fd = os.open(root, _FOR_LOOKUP)
    except OSError:
        return "unreadable"
    try:
        text = backends.tree.read_source(root_fd, path, included)
    finally:
        os.close(root_fd)
    if isinstance(text, int):
        return SKIP_REASONS[text]
    return "secret" if may_be_password_page(path) and _lists_passwords(text, path) else text
