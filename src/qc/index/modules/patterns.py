"""Matches module names against patterns with one `*`, as tsconfig and package.json write them."""

from __future__ import annotations

# Maps a name or a pattern to the places that it may stand for.
Aliases = dict[str, list[str]]


def expand(aliases: Aliases, written: str) -> list[str] | None:
    """Gives the places of the exact key, else of the pattern with the longest prefix, else None."""
    if written in aliases:
        return aliases[written]
    for key in sorted(
        (it for it in aliases if "*" in it), key=lambda it: (-it.find("*"), -len(it))
    ):
        prefix, _, suffix = key.partition("*")
        if written.startswith(prefix) and written[len(prefix) :].endswith(suffix):
            star = written[len(prefix) : len(written) - len(suffix)]
            return [target.replace("*", star) for target in aliases[key]]
    return None
