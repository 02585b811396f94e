"""Weighs how likely a file is to hold the definition that someone means, from its path alone."""

from __future__ import annotations

from functools import lru_cache

from qc.base.conventions import ADD_ONS, DECLARATION_FILES, OLD, OTHER_SYSTEMS, VENDORED
from qc.base.english.lexicon import word_set
from qc.base.formats.segment import FILE_KINDS

_BY_KIND = {
    "source": 1.0, "header": 1.0, "script": 0.4, "config": 0.2, "markup": 0.2, "example": 0.08,
    "test": 0.06, "translation": 0.03, "doc": 0.02, "data": 0.01, "changelog": 0.005,
}  # fmt: skip
# The weight of each kind of file when the index picks the files to parse.
PRIORS = [_BY_KIND[kind] ** 0.5 for kind in FILE_KINDS]
_BY_FOLDER = {
    **dict.fromkeys(word_set("dist generated gen _build esm cjs umd amalgamation"), 0.05),
    **dict.fromkeys(VENDORED, 0.1),
    **dict.fromkeys(OLD | {"build", "out"}, 0.2),
    **dict.fromkeys(OTHER_SYSTEMS | ADD_ONS | {"tools", "mock", "mocks"}, 0.3),
}
_DECLARED = 0.1
_PER_FOLDER = 0.93
SATELLITE = 0.25


@lru_cache(maxsize=1 << 14)
def prior(path: str, kind: int) -> float:
    """Puts source above its declaration files, built copies, tests, examples and docs."""
    folders = path.lower().split("/")[:-1]
    weight = _BY_KIND[FILE_KINDS[kind]] * min(
        (_BY_FOLDER.get(it, 1.0) for it in folders), default=1
    )
    declared = _DECLARED if path.endswith(DECLARATION_FILES) else 1
    return weight * declared * _PER_FOLDER ** len(folders)
