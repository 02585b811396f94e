"""Reads files that someone else put in place, and which may be a FIFO, a device or a link."""

from __future__ import annotations

import errno
import os
import stat
from io import BufferedReader


def open_regular(path: str, *, follow: bool = True) -> BufferedReader:
    """Opens a file for reading without ever blocking. Raises `OSError` unless it is regular."""
    extra = os.O_NONBLOCK | os.O_NOCTTY | (0 if follow else os.O_NOFOLLOW)
    file = open(path, "rb", opener=lambda name, flags: os.open(name, flags | extra))  # noqa: SIM115
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        file.close()
        raise OSError(errno.EINVAL, "not a regular file", path)
    return file


def read_regular(path: str, limit: int, *, follow: bool = True) -> bytes:
    """Reads up to `limit` bytes of a regular file, and gives none if it cannot be read."""
    try:
        with open_regular(path, follow=follow) as file:
            return file.read(min(os.fstat(file.fileno()).st_size, limit))
    except (OSError, ValueError):
        return b""
