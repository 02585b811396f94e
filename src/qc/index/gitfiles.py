"""Reads the files of git's that say what is ignored and what is tracked, without running git."""

from __future__ import annotations

import os
import stat
import struct

from qc.base.files import read_regular
from qc.formats.tree import MAX_IGNORE_BYTES

_MAX_INCLUDES = 16
_MAX_PATH_BYTES = 4096
_MAX_INDEX_BYTES = 1 << 28
_STAT_BYTES, _MODE_OFFSET = 40, 24
_EXTENDED_FLAG = 0x40


def user_folder() -> str:
    return os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")


def read_config(git_folder: str) -> tuple[dict[str, str], list[str]]:
    """Returns the user's and the repository's settings as `section.name`, and the files read."""
    settings: dict[str, str] = {}
    files: list[str] = []

    def read(path: str) -> None:
        files.append(path)
        section = ""
        for line in (
            os.fsdecode(read_regular(path, MAX_IGNORE_BYTES)).removeprefix("\ufeff").splitlines()
        ):
            if line.lstrip().startswith("["):
                section, _, line = line.lstrip()[1:].partition("]")
            name, _, value = line.partition("=")
            key = f"{section.strip()}.{name.strip()}".lower()
            settings[key] = _config_value(value)
            if key == "include.path" and len(files) < _MAX_INCLUDES:
                read(os.path.join(os.path.dirname(path), os.path.expanduser(settings[key])))

    read(os.path.join(user_folder(), "config"))
    read(os.path.expanduser("~/.gitconfig"))
    read(os.path.join(git_folder, "config"))
    return settings, files


def _config_value(text: str) -> str:
    value = ""
    for number, part in enumerate(text.replace("\0", "").split('"')):
        bare = part if number % 2 else part.partition("#")[0].partition(";")[0]
        value += bare
        if bare != part:
            break
    return value.strip()


def tracked_files(index_path: str, hash_bytes: int) -> list[bytes]:
    """Lists the regular files in git's index, of versions 2 to 4.

    A damaged one gives what it can.
    """
    data = read_regular(index_path, _MAX_INDEX_BYTES)
    paths: list[bytes] = []
    try:
        magic, version, count = struct.unpack_from(">4sII", data)
        at, path = 12, b""
        for _ in range(count if magic == b"DIRC" else 0):
            flags = at + _STAT_BYTES + hash_bytes
            start = flags + (4 if data[flags] & _EXTENDED_FLAG else 2)
            kept = b""
            if version == 4:
                dropped, start = _varint(data, start)
                kept = path[: len(path) - dropped]
            end = data.index(0, start)
            path = kept + data[start:end]
            if len(path) > _MAX_PATH_BYTES:
                break
            if stat.S_ISREG(data[at + _MODE_OFFSET + 2] << 8):
                paths.append(path)
            at = end + 1 if version == 4 else at + ((end - at + 8) & ~7)
    except (struct.error, IndexError, ValueError):
        pass
    return paths


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Reads a number of two bytes at most, which is enough for the length of any path."""
    if data[at] < 0x80:
        return data[at], at + 1
    return ((data[at] & 0x7F) + 1) << 7 | data[at + 1], at + 2
