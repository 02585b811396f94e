"""Says when a server should exit."""

from __future__ import annotations

import os
import resource
import sys
import time
from contextlib import suppress

from qc.base.errors import QcError
from qc.base.home import file_identity
from qc.base.settings import load_settings
from qc.kernels.models.cache import WEIGHTS

IDLE_SECONDS = 1800
MAX_MEMORY_BYTES = 1 << 30
# Every call checks one source file, which is enough to notice a reinstall. In a checkout an edit
# may touch any file, so there all of them are checked too, but at most this often.
_RECHECK_SECONDS = 0.25


def memory_in_use() -> int:
    """Returns this process's resident bytes, or on macOS their peak."""
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # On Linux the peak would be that of the call which started the server.
    with suppress(OSError), open("/proc/self/statm", "rb") as file:
        return int(file.read().split()[1]) * resource.getpagesize()
    return 0


class Code:
    """Tells whether qc's files have changed since this process was started."""

    def __init__(self, started_ns: int) -> None:
        self._started_ns, self._checked_at, self._modules = started_ns, 0.0, 0
        self._marker = str(sys.modules["qc.base.version"].__file__)
        self._is_installed = self._marker.endswith("-packages/qc/base/version.py")
        self._files = {path: file_identity(path) for path in (self._marker, WEIGHTS)}
        self._files |= {it.path: file_identity(it.path) for it in os.scandir(WEIGHTS)}

    def _note_new_modules(self) -> None:
        """Records the files of late imports. One written since the start counts as changed."""
        self._modules = len(sys.modules)
        for name, module in list(sys.modules.items()):
            path = name.partition(".")[0] == "qc" and getattr(module, "__file__", None)
            if path and path not in self._files:
                identity = file_identity(path)
                is_new = identity and self._started_ns < identity[2] <= time.time_ns()
                self._files[path] = None if is_new else identity

    def has_changed(self) -> bool:
        if self._is_installed or (now := time.monotonic()) - self._checked_at < _RECHECK_SECONDS:
            return file_identity(self._marker) != self._files[self._marker]
        self._checked_at = now
        if len(sys.modules) != self._modules:
            self._note_new_modules()
        return any(file_identity(path) != known for path, known in self._files.items())


class Lifetime:
    """Watches the socket's file, the code, the settings, memory and the time since the last use."""

    def __init__(self, socket_path: str) -> None:
        status = os.stat(socket_path)
        self._path, self._socket = socket_path, (status.st_ino, status.st_mtime_ns)
        self._code = Code(status.st_mtime_ns)
        self.began = self.last_used = time.monotonic()

    def has_socket(self) -> bool:
        """Says whether callers can still find this server: not after `QC_HOME` has gone."""
        try:
            status = os.stat(self._path)
        except OSError:
            return False
        return (status.st_ino, status.st_mtime_ns) == self._socket

    def may_serve(self) -> bool:
        try:
            return load_settings().server and not self._code.has_changed()
        except (QcError, OSError):
            return False

    def is_spent(self) -> bool:
        is_idle = time.monotonic() - self.last_used > IDLE_SECONDS
        return is_idle or memory_in_use() > MAX_MEMORY_BYTES
