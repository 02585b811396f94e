"""Applies the rules by which a user hides files from agents.

An agent does not enforce them on a hook or an MCP server, so qc must. They are Claude Code's
(`claude.permissions`) and `.geminiignore`. A file that is hidden from one agent is hidden from all,
and case is ignored.
"""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from qc.agents.claude.permissions import WILDCARDS, denials, literal, unreadable
from qc.agents.client import Environment
from qc.agents.registry import CLIENTS
from qc.agents.settings_json import MAX_SETTINGS_BYTES
from qc.base.files import open_regular
from qc.base.project import checkout_root, project_root
from qc.index.tree import compile_patterns

if TYPE_CHECKING:
    from qc._ext.python.tree import Patterns

# A changed file counts at once. This bounds how long a link in a rule may have led elsewhere.
LINK_SECONDS = 30


def _raw(text: str) -> bytes:
    if not text.isascii():
        text = normalize("NFC", text)  # macOS may store an accent apart from its letter.
    return text.lower().encode("utf-8", "surrogatepass")


def _prefix(folder: str) -> bytes:
    return _raw(f"{folder.rstrip('/')}/")


class _Matcher(NamedTuple):
    """Holds the lines of a .gitignore in `folder`. Paths in `reopened` are not subject to it."""

    folder: bytes
    lines: list[bytes]
    patterns: Patterns
    reopened: tuple[bytes, ...]

    @classmethod
    def of(cls, folder: str, text: str, reopened: Iterable[str] = ()) -> _Matcher:
        raw = _raw(text)
        patterns = compile_patterns(raw)
        return cls(_prefix(folder), raw.split(b"\n"), patterns, tuple(map(_prefix, reopened)))

    def hides(self, path: bytes) -> bool:
        if not path.startswith(self.folder) or (path + b"/").startswith(self.reopened):
            return False
        below, end = path[len(self.folder) :], 0
        while end < len(below):
            end = below.find(b"/", end) + 1 or len(below)
            if (at := self.patterns.match(below[:end])) >= 0 and self.lines[at][:1] != b"!":
                return True
        return False


def _through_links(folder: str, line: str) -> Iterator[tuple[str, str]]:
    """Yields a rule with its folders resolved.

    A rule may name a folder by a link to it, as `/tmp` is on macOS. qc's paths are real.
    """
    names, plain = line[1:].split("/"), 0
    while plain < len(names) and WILDCARDS.isdisjoint(names[plain]):
        plain += 1
    yield os.path.realpath(folder), line
    above, name = os.path.split(os.path.realpath(os.path.join(folder, *names[:plain])))
    yield above, "/".join(("", literal(name), *names[plain:]))


def _read(path: str) -> str:
    try:
        with open_regular(path) as file:
            size = min(os.fstat(file.fileno()).st_size, MAX_SETTINGS_BYTES)
            return file.read(size).decode("utf-8-sig", "replace")
    except OSError as error:
        raise unreadable(path, error) from None


@lru_cache(maxsize=64)
def _matchers(
    files: tuple[tuple[str, str], ...], folders: frozenset[str], period: float
) -> list[_Matcher]:
    """Compiles the files, each given with its text. A new `period` expires the cached result."""
    settings = {path: text for path, text in files if path.endswith(".json")}
    lines: dict[tuple[str, tuple[str, ...]], set[str]] = {}
    for denial in denials(settings, folders):
        for folder, line in _through_links(denial.folder, denial.line):
            lines.setdefault((folder, denial.reopened), set()).add(line)
    return [
        *(_Matcher.of(folder, "\n".join(it), opened) for (folder, opened), it in lines.items()),
        *(_Matcher.of(os.path.dirname(it), text) for it, text in files if it not in settings),
    ]


class ReadRules:
    """Holds the rules for the tree at `root`, in a session that has worked in `folders`.

    It is cheap to make: the files are read each time, but compiled only when they have changed.
    `environ` is the agent's, which says where its settings are.
    """

    def __init__(
        self, root: str, folders: Iterable[str] = (), environ: Environment = os.environ
    ) -> None:
        self._root = root
        near = frozenset({root, *folders, checkout_root(root) or root, project_root(root)})
        sources = (it.rule_files(sorted(near), environ) for it in CLIENTS.values() if it.rule_files)
        files = tuple((it, _read(it)) for paths in sources for it in paths if os.path.isfile(it))
        self._matchers = _matchers(files, near, time.monotonic() // LINK_SECONDS)

    def allow(self, path: str) -> bool:
        """Says whether a file may be shown.

        `path` is relative to the root. A rule for a folder covers all that is in it.
        """
        if not self._matchers:
            return True
        whole = _raw(os.path.join(self._root, path))
        return not any(matcher.hides(whole) for matcher in self._matchers)
