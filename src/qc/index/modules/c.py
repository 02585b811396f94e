"""Resolves the includes of C, C++ and Objective-C, and protobuf's imports, which work alike."""

from __future__ import annotations

from collections.abc import Iterator

from qc.index.modules.files import name_of
from qc.index.modules.records import Clue, Targets
from qc.index.modules.search_paths import SearchPaths, one_of

_SYSTEM = frozenset(
    """assert complex ctype dirent dlfcn endian err errno error fcntl features fenv float getopt
    glob inttypes io limits link locale malloc math memory netdb poll process pthread regex sched
    search semaphore signal stdarg stdatomic stdbool stddef stdint stdio stdlib string strings
    syslog termios threads time unistd wchar windows""".split()  # noqa: SIM905
)
# The build often writes these, so a lone one elsewhere in the tree may be another's.
_GENERATED = ("config.h", "version.h")


class C(SearchPaths):
    roots = ("include", "inc", "proto", "protos")
    before = rb"(?:include|import)[^\n]{0,999}?"

    def find(self, importer: str, written: str) -> Targets:
        is_angled = f'"{written}"'.encode(errors="replace") not in self.tree.text(importer)
        written = written.replace("\\", "/")
        if not is_angled and (beside := self.beside(importer, [written])):
            return beside
        found = self.search(importer, [written])
        is_system = written.removesuffix(".h") in _SYSTEM or written.startswith("sys/")
        if is_angled and (is_system or "." not in written):
            # A project may stand in for a system's header, but more often it has a namesake.
            return {path: False for path in found if f"/{path}".endswith(f"/include/{written}")}
        return found if written in _GENERATED else one_of(list(found))

    def clues(self, path: str) -> Iterator[Clue]:
        yield self.clue(name_of(path))
