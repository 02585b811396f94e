"""Reads which files Claude Code's settings hide: by `Read` rules, and by its sandbox's lists.

A rule that asks first counts as one that denies. Wherever a rule can be read in two ways, the one
that hides more is taken: a relative rule holds for each likely folder, a pattern also as a plain
path, and the sandbox's lists whether or not it is switched on.
"""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from qc.base.errors import InputError
from qc.index.tree import compile_patterns

WILDCARDS = frozenset("*?[\\")


class Denial(NamedTuple):
    """Hides what the .gitignore pattern `line` matches below `folder`, except under `reopened`."""

    folder: str
    line: str
    reopened: tuple[str, ...] = ()


class _Lists(NamedTuple):
    rules: list[str]
    denied: list[str]
    allowed: list[str]
    credentials: list[str]
    allows_alone: bool  # Whether other files' `allowRead` is void.


def literal(name: str) -> str:
    return "".join(f"\\{c}" if c in WILDCARDS else c for c in name)


def _strings(*lists: Any) -> list[str]:
    # A path cannot hold a NUL, nor a pattern a newline.
    joined = [it for given in lists for it in [] + (given or []) if isinstance(it, str)]
    return [it.replace("\n", "?") for it in joined if it and "\0" not in it]


def _parse(path: str, text: str) -> _Lists:
    try:
        settings = json.loads(text.strip() or "{}")
        permissions, sandbox = settings.get("permissions") or {}, settings.get("sandbox") or {}
        files = sandbox.get("filesystem") or {}
        secrets = (sandbox.get("credentials") or {}).get("files") or []
        return _Lists(
            _strings(permissions.get("deny"), permissions.get("ask")),
            _strings(files.get("denyRead")),
            _strings(files.get("allowRead")),
            _strings([entry.get("path") for entry in secrets]),
            bool(files.get("allowManagedReadPathsOnly")),
        )
    except (ValueError, AttributeError, TypeError, RecursionError) as error:
        raise unreadable(path, error) from None


def unreadable(path: str, error: Exception) -> InputError:
    return InputError(
        f"cannot tell which files {path} denies ({error}), so none is shown; mend that file"
    )


def _path_pattern(rule: str) -> str | None:
    """Returns a rule's pattern, or None for a rule about another tool."""
    tool, _, rest = rule.strip().partition("(")
    named = tool.lower().encode("utf-8", "replace")
    if tool != "Read" and ("*" not in tool or compile_patterns(named).match(b"read") < 0):
        return None
    pattern = rest.removesuffix(")").strip().replace("\\(", "(").replace("\\)", ")")
    return "//**" if pattern in ("", "*") else pattern


def _anchored(pattern: str, source: str, folders: Collection[str]) -> list[Denial]:
    if pattern.startswith("//"):
        return [Denial("/", pattern[1:])]
    if pattern.startswith("~/"):
        return [Denial(os.path.expanduser("~"), pattern[1:])]
    if pattern.startswith("/"):
        return [Denial(folder, pattern) for folder in (os.path.dirname(source), *folders)]
    pattern, up = pattern.removeprefix("./"), ""
    while pattern.startswith("../"):
        pattern, up = pattern[3:], f"{up}/.."
    if "/" not in pattern.removesuffix("/**").removesuffix("/"):
        pattern = f"**/{pattern}"
    return [Denial(folder + up, f"/{pattern}") for folder in folders]


def _readings(denial: Denial) -> Iterator[Denial]:
    """Yields a denial, and again with its brackets taken literally, as in `app/[id]/**`."""
    yield denial
    if "[" in denial.line or "\\" in denial.line:
        yield denial._replace(line=denial.line.replace("\\", "\\\\").replace("[", "\\["))


def _sandbox_base(source: str, folders: Collection[str]) -> str:
    """Returns the base of relative paths in a settings file: its project, or else its folder."""
    above = os.path.dirname(source)
    project = os.path.dirname(above)
    return project if project in folders and os.path.basename(above) == ".claude" else above


def _sandbox_path(path: str, base: str) -> tuple[str, str]:
    """Splits an entry into the real path before its first wildcard, and the pattern from there."""
    names = path.removesuffix("/**").rstrip("/").split("/")
    wild = next((at for at, name in enumerate(names) if WILDCARDS.intersection(name)), len(names))
    plain = "/".join(names[:wild]) or "/" * path.startswith("/")
    real = os.path.realpath(os.path.join(base, os.path.expanduser(plain)))
    return real, "/".join(names[wild:])


def _sandbox_denial(path: str, base: str, allowed: list[str]) -> Denial:
    """Converts a `denyRead` entry. An `allowRead` below it is exempt, unless it has a wildcard."""
    real, pattern = _sandbox_path(path, base)
    if pattern:
        return Denial(real, f"/{pattern}")
    above, name = os.path.split(real)
    reopened = tuple(it for it in allowed if it.startswith(f"{real.rstrip('/')}/"))
    return Denial(above, f"/{literal(name) or '*'}", reopened)


def denials(texts: Mapping[str, str], folders: Collection[str]) -> Iterator[Denial]:
    """Yields what settings hide, given each file's text and the folders of the session."""
    files = {path: _parse(path, text) for path, text in texts.items()}
    allowing = {path: it for path, it in files.items() if it.allows_alone} or files
    allows = (
        _sandbox_path(entry, _sandbox_base(path, folders))
        for path, lists in allowing.items()
        for entry in lists.allowed
    )
    allowed = [real for real, pattern in allows if not pattern]
    for path, lists in files.items():
        for pattern in filter(None, map(_path_pattern, lists.rules)):
            for denial in _anchored(pattern, path, folders):
                yield from _readings(denial)
        # A project's relative entry holds in each of its checkouts.
        base = _sandbox_base(path, folders)
        for each in folders if base in folders else [base]:
            for entry in lists.denied:
                yield from _readings(_sandbox_denial(entry, each, allowed))
            for entry in lists.credentials:
                yield from _readings(_sandbox_denial(entry, each, []))
