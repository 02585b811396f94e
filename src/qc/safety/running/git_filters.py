"""Switches off a checkout's content filters, which git runs whenever it reads a working file.

A filter can be switched off only by name, and only git knows all of its configuration, so git is
asked first. A process that lives on asks again only when a file of that configuration has changed.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from qc import fanout
from qc.base.files import read_regular
from qc.base.project import git_folders
from qc.safety.running.git import git_argv

_MAX_FILE_BYTES = 1 << 20
_MAX_KEPT = 64
_SWITCHES = ("clean=", "smudge=", "process=", "required=false")


class _Listing(NamedTuple):
    """Holds the filters that git listed, and the contents of the files that decide them."""

    names: tuple[str, ...]
    environment: Mapping[str, str]
    files: dict[str, bytes]
    may_keep: bool


_kept: dict[str, _Listing] = {}


def _contents(paths: Iterable[str]) -> dict[str, bytes]:
    return {path: read_regular(path, _MAX_FILE_BYTES) for path in paths}


def _usual_files(checkout: str, environment: Mapping[str, str]) -> list[str]:
    """Lists the files that may come to hold settings. An include may depend on `HEAD`."""
    own, shared = git_folders(checkout)
    user = environment.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return [
        *(f"{checkout}/.git", f"{own}/commondir", f"{own}/HEAD"),
        *(f"{shared}/config", f"{own}/config.worktree", f"{user}/git/config"),
        environment.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig"),
        environment.get("GIT_CONFIG_SYSTEM") or "/etc/gitconfig",
    ]


def _ask_git(checkout: str, environment: Mapping[str, str], seconds: float) -> _Listing | None:
    files = _contents(_usual_files(checkout, environment))
    argv = git_argv(checkout, ["config", "--list", "-z", "--show-origin"])
    (result,) = fanout.run([argv], timeout=seconds, max_output=_MAX_FILE_BYTES, env=environment)
    if result.returncode:
        return None
    fields, names, sources = os.fsdecode(result.stdout).split("\0"), set(), set()
    for origin, setting in zip(fields[::2], fields[1::2], strict=False):
        key, _, value = setting.partition("\n")
        section, _, rest = key.partition(".")
        if section == "filter" and "." in rest:
            names.add(rest.rpartition(".")[0])
        if origin.startswith("file:"):
            sources.add(source := os.path.join(checkout, origin.removeprefix("file:")))
            if section in ("include", "includeif"):
                sources.add(os.path.join(os.path.dirname(source), os.path.expanduser(value)))
    files = _contents(sources - set(files)) | files
    # Git passes over the settings of a repository that it does not trust, but may come to trust it.
    own_settings = os.path.realpath(f"{git_folders(checkout)[1]}/config")
    may_keep = own_settings in map(os.path.realpath, sources) and all(
        len(text) < _MAX_FILE_BYTES for text in files.values()
    )
    return _Listing(tuple(sorted(names)), environment, files, may_keep)


def filters_off(checkout: str, environment: Mapping[str, str], seconds: float) -> list[str] | None:
    """Gives the options of git's that switch off every filter, or None if that cannot be done."""
    listing = _kept.get(checkout)
    if (
        not listing
        or environment != listing.environment
        or _contents(listing.files) != listing.files
    ):
        if not (listing := _ask_git(checkout, environment, seconds)):
            return None
        if len(_kept) >= _MAX_KEPT:
            _kept.clear()
        if listing.may_keep:
            _kept[checkout] = listing
    if any("=" in name for name in listing.names):  # `-c` ends a key at its first "=".
        return None
    return [
        word
        for name in listing.names
        for switch in _SWITCHES
        for word in ("-c", f"filter.{name}.{switch}")
    ]
