"""Reads the frames of a pasted stack trace, as the common runtimes print them."""

from __future__ import annotations

import re
from typing import NamedTuple

_FRAMES_KEPT = 8
_PATH_PARTS_KEPT = 4
_INSTALLED = re.compile(r"/(?:site-packages|dist-packages|node_modules|gems/[^/]+-[\d.]+)/")
_RUNTIME = re.compile(r"/lib/(?:python[\d.]+|ruby)/|^node:|^<|/rustc/|/go/src/runtime/")
_RUNTIME_NAMES = ("java.", "jdk.", "sun.", "System.")
# Python, IPython and pytest print the frame nearest to the fault last.
_INWARDS = (
    re.compile(r'\s*File "(?P<path>[^"]+)", line \d+(?:, in (?P<name>\S+))?'),
    re.compile(r"(?:File )?(?P<path>\S+\.py)(?::\d+[,:])? in (?P<name>[\w.<>]+)"),
)
_OUTWARDS = (
    # JavaScript, the JVM, .NET and Rust.
    re.compile(r"\s*at (?P<name>[^\s(]+) ?\((?P<path>[^()]+?\.\w+):\d+"),
    re.compile(r"\s*at (?P<name>[^\s(]+)\(.*\) in (?P<path>.+\.\w+):line \d+"),
    re.compile(r"\s*at (?P<name>)(?P<path>\S+?\.\w+):\d+"),
    # Ruby, PHP and Go.
    re.compile(r"\s*(?:from )?(?P<path>\S+?\.\w+):\d+:in [`'](?P<name>[^']*)"),
    re.compile(r"\s*#\d+ (?P<path>\S+?\.\w+)\(\d+\): (?P<name>[^\s(]*)"),
    re.compile(r"\s+(?P<name>)(?P<path>\S+?\.go):\d+(?: \+0x|$)"),
)


class Frame(NamedTuple):
    path: str
    function: str


def match_frame(line: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.match(line) for pattern in (*_INWARDS, *_OUTWARDS))), None)


def _own_frame(match: re.Match[str]) -> Frame | None:
    """Cuts off where the code was installed. A frame of the runtime's own library gives None."""
    path, name = match["path"].replace("\\", "/"), match["name"] or ""
    *before, inside = _INSTALLED.split(path)
    if before:
        return Frame(inside, name)
    if _RUNTIME.search(path) or name.startswith(_RUNTIME_NAMES):
        return None
    return Frame("/".join(path.split("/")[-_PATH_PARTS_KEPT:]), name)


def innermost(matches: list[re.Match[str]]) -> tuple[Frame, ...]:
    """Lists the frames nearest to the fault, nearest first."""
    ordered = reversed(matches) if matches and matches[0].re in _INWARDS else matches
    return tuple(dict.fromkeys(filter(None, map(_own_frame, ordered))))[:_FRAMES_KEPT]
