"""Applies the `Read(...)` rules in agents' settings, which do not bind a hook or a server.

A rule that asks first counts as one that denies. Wherever a rule can be read in two ways, the one
that hides more is taken: case is ignored, and a relative rule holds for each likely folder.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING
from unicodedata import normalize

from qc.base.errors import InputError
from qc.base.files import open_regular
from qc.base.project import checkout_root, project_root
from qc.clients.registry import CLIENTS
from qc.index.tree import compile_patterns

if TYPE_CHECKING:
    from qc._reference.tree import Patterns


MAX_SETTINGS_BYTES = 8 << 20
_EVERYTHING = "//**"


def _rules(path: str) -> list[str]:
    if not os.path.isfile(path):
        return []
    try:
        with open_regular(path) as file:
            raw = file.read(MAX_SETTINGS_BYTES).removeprefix(b"\xef\xbb\xbf")
        settings = json.loads(raw.decode("utf-8", "replace").strip() or "{}")
        permissions = settings.get("permissions") or {}
        rules = (permissions.get("deny") or []) + (permissions.get("ask") or [])
    except (OSError, ValueError, AttributeError, TypeError, RecursionError) as error:
        raise InputError(
            f"cannot tell which files {path} denies ({error}), so none is shown; mend that file"
        ) from None
    return [rule for rule in rules if isinstance(rule, str)]


def _path_pattern(rule: str) -> str | None:
    """Returns a rule's pattern, or None for a rule about another tool."""
    tool, _, rest = rule.strip().partition("(")
    if tool != "Read" and ("*" not in tool or _compiled(tool).match(b"read") < 0):
        return None
    pattern = rest.removesuffix(")").strip().replace("\\(", "(").replace("\\)", ")")
    return _EVERYTHING if pattern in ("", "*") else pattern


def _anchored(pattern: str, source: str, folders: Iterable[str]) -> list[tuple[str, str]]:
    """Returns folders, each with the .gitignore line that the pattern means below it."""
    if pattern.startswith("//"):
        return [("/", pattern[1:])]
    if pattern.startswith("~/"):
        return [(os.path.expanduser("~"), pattern[1:])]
    if pattern.startswith("/"):
        return [(folder, pattern) for folder in (os.path.dirname(source), *folders)]
    pattern, up = pattern.removeprefix("./"), ""
    while pattern.startswith("../"):
        pattern, up = pattern[3:], f"{up}/.."
    if "/" not in pattern.removesuffix("/**").removesuffix("/"):
        pattern = f"**/{pattern}"
    return [(folder + up, f"/{pattern}") for folder in folders]


def _through_links(folder: str, line: str) -> Iterator[tuple[str, str]]:
    """Yields a rule with its folders resolved.

    A rule may name a folder by a link to it, as `/tmp` is on macOS. qc's paths are real.
    """
    names, plain = line[1:].split("/"), 0
    while plain < len(names) and set(names[plain]).isdisjoint("*?[\\"):
        plain += 1
    yield os.path.realpath(folder), line
    above, name = os.path.split(os.path.realpath(os.path.join(folder, *names[:plain])))
    literal = "".join(f"\\{c}" if c in "*?[\\" else c for c in name)
    yield above, "/".join(("", literal, *names[plain:]))


def _raw(text: str) -> bytes:
    if not text.isascii():
        text = normalize("NFC", text)  # macOS may store an accent apart from its letter.
    return text.lower().encode("utf-8", "surrogatepass")


def _compiled(lines: str) -> Patterns:
    return compile_patterns(_raw(lines))


class ReadRules:
    """Holds the rules for the tree at `root`, in a session that has worked in `folders`."""

    def __init__(self, root: str, folders: Iterable[str] = ()) -> None:
        self._root = root
        near = {root, *folders, checkout_root(root) or root, project_root(root)}
        lines: dict[str, set[str]] = {}
        sources = (it.rule_files(near) for it in CLIENTS.values() if it.rule_files)
        for source in (path for paths in sources for path in paths):
            for pattern in filter(None, map(_path_pattern, _rules(source))):
                if "\0" in pattern or "\n" in pattern:
                    continue
                for anchor, written in _anchored(pattern, source, near):
                    for folder, line in _through_links(anchor, written):
                        lines.setdefault(f"{folder.rstrip('/')}/", set()).add(line)
        self._patterns = [
            (_raw(folder), _compiled("\n".join(found))) for folder, found in lines.items()
        ]

    def allow(self, path: str) -> bool:
        """Says whether a file may be shown.

        `path` is relative to the root. A rule for a folder covers all that is in it.
        """
        whole = _raw(os.path.join(self._root, path))
        for folder, patterns in self._patterns:
            if whole.startswith(folder):
                below = whole[len(folder) :]
                above = (below[: at + 1] for at, byte in enumerate(below) if byte == ord("/"))
                if any(patterns.match(part) >= 0 for part in (below, *above)):
                    return False
        return True
