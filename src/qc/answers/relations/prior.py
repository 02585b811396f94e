"""Weighs how likely a file is to hold the definition that someone means, from its path alone."""

from __future__ import annotations

from collections.abc import Collection
from functools import lru_cache

from qc.base.english.lexicon import word_set
from qc.base.formats.segment import FILE_KINDS

_BY_KIND = {
    "source": 1.0, "header": 1.0, "script": 0.4, "config": 0.2, "markup": 0.2, "example": 0.08,
    "test": 0.06, "translation": 0.03, "doc": 0.02, "data": 0.01, "changelog": 0.005,
}  # fmt: skip
# For the index's coarse score, by kind of file.
PRIORS = [_BY_KIND[kind] ** 0.5 for kind in FILE_KINDS]
_DECLARATION_FILES = (".d.ts", ".d.cts", ".d.mts", ".pyi", ".pxd", ".rbi", ".rbs")
_BY_FOLDER = {
    **dict.fromkeys(word_set("dist generated gen _build esm cjs umd amalgamation"), 0.05),
    **dict.fromkeys(word_set("vendor vendored _vendor third_party third-party deps"), 0.1),
    **dict.fromkeys(word_set("build out v1 old legacy deprecated compat archive"), 0.2),
    **dict.fromkeys(
        word_set("win win32 windows contrib extras addons playground sandbox tools mock mocks"), 0.3
    ),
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
    return weight * _PER_FOLDER ** len(folders) * (_DECLARED if is_declarations(path) else 1)


def is_declarations(path: str) -> bool:
    return path.endswith(_DECLARATION_FILES)


def is_satellite(path: str, rivals: Collection[str]) -> bool:
    """Says whether a package is named after a rival's, as `web-extra` is after `web`.

    An older version beside a newer one, as `v3` is beside `v4`, counts as one too.
    """
    own = path.split("/")[:-1]
    for rival in rivals:
        pairs = zip(own, rival.split("/")[:-1], strict=False)
        mine, theirs = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
        if mine[:1] == theirs[:1] == "v" and (mine[1:] + theirs[1:]).isdecimal():
            if (len(mine), mine) < (len(theirs), theirs):
                return True
            continue
        main = theirs.removesuffix("-core").removesuffix("_core")
        if mine.startswith((f"{main}-", f"{main}_", f"{main}.")) and not mine.endswith("core"):
            return bool(main)
    return False
