"""Rewrites paths that were typed in a subfolder, so that the search sees them from the root.

A path is tried from the asker's folder first, and then from the root. One that is in neither place
stays as it was typed, and may still match a file by its name.
"""

from __future__ import annotations

import os
import re

from qc.answers.question.arguments import parse_arguments
from qc.answers.question.frames import parse_frames
from qc.answers.relations.scope import TESTS, place_named
from qc.index.place import Place
from qc.planning.proposals import clipped
from qc.planning.split import OUTSIDE, WITHIN, Splitter
from qc.planning.tokens import tokens_of

_MOST_PATHS = 48


def _found(place: Place, typed: str) -> str | None:
    """Gives the path from the root of what `typed` names, if that is in the tree."""
    for start in (place.here, place.root):
        path = os.path.normpath(os.path.join(start, typed))
        if f"{path}/".startswith(f"{place.root}/") and os.path.lexists(path):
            return path[len(place.root) + 1 :]
    return None


def intent_from_root(text: str, place: Place) -> str:
    if not place.folder:
        return text
    arguments, tokens = parse_arguments(text), tokens_of(clipped(text))
    parts = Splitter.shipped().splits(tokens)[0].parts
    folders = [place_named(it.typed) for part in parts for it in part.tagged(WITHIN, OUTSIDE)]
    typed = (*arguments.paths, *(it.path for it in parse_frames(text)), arguments.scope, *folders)
    names = dict.fromkeys(it.removeprefix("./").rstrip("/") for it in typed)
    found = {it: _found(place, it) for it in list(names)[:_MOST_PATHS] if it not in ("", TESTS)}
    if not (paths := {name: path for name, path in found.items() if path}):
        return text

    def rewrite(match: re.Match[str]) -> str:
        name = match[1]
        if name.isalpha() and re.search(rf"\b{name}\b", text[match.end() :]):
            return match[0]  # A plain word is a folder only the last time that it is said.
        return paths[name] if "/" in paths[name] else f"./{paths[name]}"

    either = "|".join(map(re.escape, paths))
    return re.sub(rf"(?<![\w./~-])(?:\./)?({either})(?![./]?[\w-])", rewrite, text)


def glob_from_root(glob: str, place: Place) -> str:
    """Ties a glob to the folder that it starts with. One such as `*.go` matches at any depth."""
    negation, pattern = ("!", glob[1:]) if glob.startswith("!") else ("", glob)
    if not place.root or (not place.folder and not pattern.startswith(f"{place.root}/")):
        return glob
    # `app/[id]` is a folder's name more often than it is a pattern.
    names = pattern.split("/")
    plain = next((at for at, name in enumerate(names) if re.search(r"[*?]", name)), len(names))
    start, rest = "/".join(names[:plain]), names[plain:]
    is_anchored = "/" in pattern.rstrip("/") or start in (".", "..")
    if not start or not (is_anchored or os.path.lexists(os.path.join(place.here, start))):
        return glob
    if (path := _found(place, start)) is None:
        return glob
    literal = re.sub(r"[*?[\\]", r"\\\g<0>", path)
    return f"{negation}/{'/'.join(filter(None, (literal, *rest))) or '*'}"
