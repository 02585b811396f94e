"""Asks git for a checkout's ignore settings, and for the files that it tracks.

Git is asked once, and again only when a config file or its index has changed.
"""

import os
import re
import stat
import zlib
from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

from qc.base.formats.tree import FILE, UNSETTLED, Entry, composed, status_of
from qc.base.project import git_folders
from qc.index.tree import stamp_file, unsettled_times

_GIT_SECONDS = 10.0
_VARIABLES = (
    "HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"
)  # fmt: skip
_FALSE = ("", "0", "false", "no", "off")
_MOST_REMEMBERED = 256
_OPTIONAL = b":(optional)"
# The settings that can change which files are listed.
_RELEVANT = r"(?i)core\.(excludesfile|ignorecase)|include|safe\."


class GitConfig(NamedTuple):
    """Holds a checkout's settings. Its paths are absolute."""

    ignore_files: tuple[bytes, ...]  # the user's, then the repository's
    fold_case: bool
    sources: dict[bytes, Entry]  # the files that the settings come from or could come from


_remembered: dict[tuple[str, bytes], GitConfig] = {}


def user_files() -> tuple[bytes, ...]:
    """Names the default ignore file, then the user's and the system's files of settings."""
    return _user_files(*map(os.environ.get, _VARIABLES))


def environment_mark() -> bytes:
    """Identifies the part of the environment that configures git, in the form of an absolute path.

    A manifest stores it among git's files, so a caller with other settings lists the tree anew.
    """
    return b":".join(user_files()) + _settings_digest()


def _settings_digest() -> bytes:
    """Hashes the settings given by `git -c` or `GIT_CONFIG_COUNT`, which may hold credentials."""
    get = os.environ.get
    settings, count = [get("GIT_CONFIG_PARAMETERS", "")], get("GIT_CONFIG_COUNT", "").strip()
    for number in range(int(count) if count.isdecimal() else 0):
        if (name := get(f"GIT_CONFIG_KEY_{number}")) is None:
            break
        settings.append(f"{name}={get(f'GIT_CONFIG_VALUE_{number}')}")
    relevant = [setting for setting in settings if setting and re.search(_RELEVANT, setting)]
    return b":%x" % zlib.crc32(ascii(relevant).encode()) if relevant else b""


@lru_cache(maxsize=4)
def _user_files(
    _home: str | None, xdg: str | None, user: str | None, system: str | None, no_system: str | None
) -> tuple[bytes, ...]:
    folder = os.path.join(xdg or os.path.expanduser("~/.config"), "git")
    users = [f"{folder}/config", os.path.expanduser("~/.gitconfig")] if user is None else [user]
    system = (system or "/etc/gitconfig") if (no_system or "").lower() in _FALSE else os.devnull
    paths = f"{folder}/ignore", *users, system
    return tuple(os.fsencode(os.path.abspath(path or os.devnull)) for path in paths)


def _ask(checkout: str, *command: str) -> bytes:
    """Gives what git prints, or nothing if it is missing, fails, or would wait on a FIFO."""
    from qc.safety.running.git import run_git

    own, shared = git_folders(checkout)
    found = (status_of("", os.fsencode(path)) for path in (f"{shared}/config", f"{own}/index"))
    if any(status and not stat.S_ISREG(status.st_mode) for status in found):
        return b""
    (result,) = run_git(checkout, [command], _GIT_SECONDS)
    return result.stdout if result.returncode == 0 else b""


def git_config(checkout: str) -> GitConfig:
    key = checkout, environment_mark()
    known = _remembered.get(key)
    if known and all(
        UNSETTLED != entry[1] == stamp_file(checkout, path)[1]
        for path, entry in known.sources.items()
    ):
        return known
    if len(_remembered) >= _MOST_REMEMBERED:
        _remembered.clear()
    _remembered[key] = config = _read_config(checkout)
    return config


def _read_config(checkout: str) -> GitConfig:
    top, (own, shared) = os.fsencode(checkout), map(os.fsencode, git_folders(checkout))
    user_ignores, *sources = user_files()
    sources += [user_ignores, shared + b"/config", own + b"/config.worktree"]
    if os.path.isfile(pointer := os.path.join(top, b".git")):
        sources.append(pointer)
    fold_case, since = False, unsettled_times()
    fields = _ask(checkout, "config", "-z", "--list", "--show-origin").split(b"\0")
    for origin, setting in zip(fields[::2], fields[1::2], strict=False):
        file = top + b"/"  # A setting from the environment has none.
        if origin.startswith(b"file:"):
            sources.append(file := os.path.join(top, origin.removeprefix(b"file:")))
        name, has_value, value = setting.partition(b"\n")
        if name == b"core.excludesfile":
            path = value and os.path.join(top, os.path.expanduser(value.removeprefix(_OPTIONAL)))
            if value.startswith(_OPTIONAL) and not os.path.exists(path):
                sources.append(path)  # Git acts as if the line were absent, until the file is made.
            else:
                user_ignores = path
        elif name == b"core.ignorecase":
            fold_case = not has_value or os.fsdecode(value).lower() not in _FALSE
        elif name.startswith((b"include.", b"includeif.")) and name.endswith(b".path"):
            sources.append(os.path.join(os.path.dirname(file), os.path.expanduser(value)))
            sources += [own + b"/HEAD"] * name.startswith(b"includeif.onbranch:")
    ignore_files = tuple(filter(None, (user_ignores, shared + b"/info/exclude")))
    return GitConfig(ignore_files, fold_case, {p: stamp_file(checkout, p, since) for p in sources})


@lru_cache(maxsize=16)
def _list_tracked(checkout: str, _state: object) -> bytes:
    return _ask(checkout, "ls-files", "-z", "--cached")


class TrackedFiles:
    """Holds the paths in a checkout's index, as git lists them: in order, each ended by a NUL."""

    def __init__(self, checkout: str, index: Entry) -> None:
        state = index, environment_mark(), *git_config(checkout).sources.items()
        self._listed = _list_tracked(
            checkout, object() if index[:2] == (FILE, UNSETTLED) else state
        )

    def _path_at(self, offset: int) -> bytes:
        listed = self._listed
        return listed[listed.rfind(b"\0", 0, offset) + 1 : listed.find(b"\0", offset)]

    def between(self, first: bytes, after: bytes) -> list[bytes]:
        """Lists the paths from `first` up to `after`, which are all at or below `first`."""
        found = self._range(first, after)
        # On macOS git lists a name composed, whichever form it has on disk.
        if not found and (alias := composed(first)) != first:
            return [first + path[len(alias) :] for path in self._range(alias, composed(after))]
        return found

    def _range(self, first: bytes, after: bytes) -> list[bytes]:
        offsets = range(len(self._listed))
        start, stop = (bisect_left(offsets, path, key=self._path_at) for path in (first, after))
        return self._listed[start:stop].split(b"\0")[:-1]
