"""Says which of the paths that an index leaves out could hold a name that it lacks."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping

from qc.index.kinds import HEADER, classify_paths
from qc.index.source import read_source

# Why a path was skipped, from the likeliest to hide the project's own code.
_REASONS = ("excluded", "too large", "too deep", "unreadable", "vendored", "ignored", "generated")
_CODE_FOLDER = "__generated__/"
_MOST_BYTES_READ = 16 << 20


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def could_hold(root: str, skipped: Mapping[str, str], name: str) -> list[tuple[str, str]]:
    """Lists skipped paths with their reasons, the likeliest first.

    First come generated files that do hold the name, and paths that spell it. Then come the folders
    and source files that were not read. A secret or binary file is never named.
    """
    paths = [path for path, why in skipped.items() if why in _REASONS]
    kinds, _ = classify_paths(list(map(os.fsencode, paths)))
    word = re.compile(rb"%s(?!\w)(?<!\w%s)" % ((re.escape(name.encode(errors="replace")),) * 2))
    letters, unread = _letters(name), _MOST_BYTES_READ
    likely, possible = [], []
    for path, kind in zip(paths, kinds, strict=True):
        is_folder, is_generated = path.endswith("/"), skipped[path] == "generated"
        if letters and letters == _letters(os.path.basename(path.rstrip("/")).partition(".")[0]):
            likely.append(path)
        elif is_folder:
            possible += [path] * (not is_generated or path.endswith(_CODE_FOLDER))
        elif kind <= HEADER and not (is_generated and unread > 0):
            possible.append(path)
        elif is_generated and unread > 0 and not path.endswith((".map", ".json", ".lock")):
            text = read_source(root, os.fsencode(path), included=True)
            unread -= len(text)
            likely += [path] * (isinstance(text, bytes) and bool(word.search(text)))
    possible.sort(key=lambda path: (_REASONS.index(skipped[path]), path.count("/")))
    return [(path, skipped[path]) for path in likely + possible]
