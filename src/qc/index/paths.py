"""Helps with the index's paths, in which a folder ends in a slash and the root is empty."""

from __future__ import annotations


def is_folder(path: bytes) -> bool:
    return path[-1:] in (b"", b"/")


def parent(path: bytes) -> bytes:
    return path[: path.rfind(b"/", 0, -1) + 1]


def ancestors(path: bytes) -> list[bytes]:
    """Lists the folders above `path`, from the root down."""
    names = path.removesuffix(b"/").split(b"/")
    return [b"/".join([*names[:depth], b""]) for depth in range(len(names))] if path else []


def path_after(path: bytes) -> bytes:
    """Gives the first path that sorts after `path` and its contents. `path` is not the root."""
    return path[:-1] + b"0" if is_folder(path) else path + b"\0"
