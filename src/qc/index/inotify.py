"""Wraps Linux's inotify, which queues an event before the call that caused it returns."""

from __future__ import annotations

import ctypes
import errno
import os
import select
import struct
import sys
from collections.abc import Iterator
from functools import cache
from termios import FIONREAD

MODIFY, ATTRIB, CLOSE_WRITE = 0x2, 0x4, 0x8
MOVED_FROM, MOVED_TO, CREATE, DELETE = 0x40, 0x80, 0x100, 0x200
DELETE_SELF, MOVE_SELF, OVERFLOW, IS_FOLDER = 0x400, 0x800, 0x4000, 0x40000000
NAME_EVENTS = MOVED_FROM | MOVED_TO | CREATE | DELETE
_ONLY_FOLDER, _DONT_FOLLOW, _SKIP_UNLINKED = 0x1000000, 0x2000000, 0x4000000
# Closing a file is the only sign of a write through a mapping.
_WANTED = MODIFY | ATTRIB | CLOSE_WRITE | NAME_EVENTS | DELETE_SELF | MOVE_SELF

_EVENT = struct.Struct("iIII")
_READ_BYTES = 1 << 16
_STATFS_WORDS = 32
# File systems that only this machine's kernel writes to, by their numbers in statfs(2).
LOCAL_FILE_SYSTEMS = {
    0xEF53: "ext4", 0x58465342: "xfs", 0x9123683E: "btrfs", 0x2FC12FC1: "zfs", 0xF2F52010: "f2fs",
    0xCA451A4E: "bcachefs", 0x01021994: "tmpfs", 0x858458F6: "ramfs", 0x794C7630: "overlay",
}  # fmt: skip
_NOT_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.EACCES)


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _last_error() -> OSError:
    return OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def watch_limit() -> int:
    """Gives the number of watches that all of this user's programs may have together."""
    try:
        with open("/proc/sys/fs/inotify/max_user_watches", "rb") as file:
            return int(file.read())
    except OSError:
        return sys.maxsize


class Inotify:
    """Owns one queue of events. Raises `OSError` where there can be none."""

    def __init__(self) -> None:
        self._descriptor = -1
        if sys.platform != "linux":
            raise OSError(errno.ENOSYS, "this system has no inotify")
        self._descriptor = _libc().inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self._descriptor < 0:
            raise _last_error()
        self._readiness = select.poll()
        self._readiness.register(self._descriptor, select.POLLIN)
        self._file_system = (ctypes.c_uint32 * (2 * _STATFS_WORDS))()

    def add(self, folder: bytes) -> int | None:
        """Watches a folder, or gives None if it is gone or closed.

        Raises `OSError` if watches have run out, or another machine could write there unseen.
        """
        mask = _WANTED | _ONLY_FOLDER | _DONT_FOLLOW | _SKIP_UNLINKED
        watch: int = _libc().inotify_add_watch(self._descriptor, folder, mask)
        if watch < 0 or _libc().statfs(folder, self._file_system):
            if ctypes.get_errno() in _NOT_THERE:
                return None
            raise _last_error()
        if self._file_system[0] not in LOCAL_FILE_SYSTEMS:
            raise OSError(errno.ENOTSUP, "the file system is not known to be local")
        return watch

    def remove(self, watch: int) -> None:
        _libc().inotify_rm_watch(self._descriptor, watch)

    def drain(self) -> Iterator[tuple[int, int, bytes]]:
        """Yields the watch, mask and name of each event that was queued before this call."""
        if not self._readiness.poll(0):
            return
        queued = ctypes.c_int()
        _libc().ioctl(self._descriptor, ctypes.c_ulong(FIONREAD), ctypes.byref(queued))
        data, at = os.read(self._descriptor, max(queued.value, _READ_BYTES)), 0
        while at < len(data):
            watch, mask, _, length = _EVENT.unpack_from(data, at)
            at += _EVENT.size + length
            yield watch, mask, data[at - length : at].rstrip(b"\0")

    def close(self) -> None:
        descriptor, self._descriptor = self._descriptor, -1
        if descriptor >= 0:
            os.close(descriptor)

    def __del__(self) -> None:
        self.close()
