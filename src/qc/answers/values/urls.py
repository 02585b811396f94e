"""Splits a URL's path into segments, whatever the syntax of its parameters, and compares two."""

from __future__ import annotations

import re

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
# A parameter stands for one segment, and a wildcard for all that remain.
PARAMETER, WILDCARD = ":", "*"
Segments = tuple[str, ...]

_WILDCARD = re.compile(r"\*\w*|\{\*.*|.*\.\.\..*|<path:.*|\$|:\w+\*|\{\w+:path\}")
_GROUP = re.compile(r"\(\?P?<\w+>[^)]*\)|\{\w+:[^/]*\}(?<!:path\})|\(\[[^)]*\)")


def segments_of(path: str) -> Segments:
    path = _GROUP.sub(":p", path.removeprefix("^"))
    parts = re.sub(r"\(\.:format\)|(?<!/)\$$|/\$$|\{\$\}|/\?$|\\", "", path).split("/")
    return tuple(
        WILDCARD if _WILDCARD.fullmatch(it) else PARAMETER if it[0] in ":{<[$(#" else it.lower()
        for it in parts
        if it
    )


def fixed(segments: Segments) -> list[str]:
    return [it for it in segments if it not in (PARAMETER, WILDCARD)]


def agreement(declared: Segments, asked: Segments) -> float:
    """Is 1 if two paths are the same, less for each segment that fills a parameter, and else 0."""
    if declared[-1:] == (WILDCARD,) and asked[-1:] != (WILDCARD,):
        size = len(declared) - 1
        return 0.4 * agreement(declared[:size], asked[:size]) if len(asked) >= size else 0.0
    if len(declared) != len(asked):
        return 0.0
    score = 1.0
    for own, typed in zip(declared, asked, strict=True):
        if own != typed:
            # A word is less likely to be a parameter's value than the name of another route.
            is_word = re.fullmatch(r"[a-z_-]{2,}", typed)
            score *= 0.0 if own != PARAMETER else 0.55 if is_word else 0.95
    return score
