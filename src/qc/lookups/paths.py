"""Measures what the candidates' paths say beside each other, and beside the intent."""

from __future__ import annotations

from qc.intent.lexicon import word_set
from qc.retrieve.evidence import Evidence
from qc.retrieve.query import Query

FEATURES = ("kin", "shadowed", "sidelined", "private", "exact_name")

# Code that is kept for old callers, or for systems that qc's user is not on.
_SIDELINES = word_set(
    "v1 old legacy deprecated compat obsolete archive archived backport backports lab experimental "
    "win win32 windows aix sunos solaris os390 zos hurd haiku qnx cygwin"
)
_WINDOWS = frozenset(("win", "win32", "windows"))
_MAX_REMEMBERED = 20_000
_TEST_AFFIXES = frozenset(("test", "tests", "spec", "unittest"))
_TO_BLANKS = str.maketrans("/_-.", "    ")


class _Path:
    """A parsed path. `core` is the same for a module, its header, its tests and its docs."""

    __slots__ = ("core", "depth", "is_private", "name", "sidelines")

    def __init__(self, path: str) -> None:
        path = path.lower()
        self.name, self.depth = path.rpartition("/")[2], path.count("/")
        words = self.name.translate(_TO_BLANKS).split()
        self.core = "".join([word for word in words[:-1] or words if word not in _TEST_AFFIXES])
        self.sidelines = _SIDELINES.intersection(path.translate(_TO_BLANKS).split())
        self.is_private = "/_" in path.replace("/__", "")


class _Paths(dict[str, _Path]):
    def __missing__(self, path: str) -> _Path:
        if len(self) >= _MAX_REMEMBERED:
            self.clear()
        return self.setdefault(path, _Path(path))


_known = _Paths()


def _kin(paths: list[_Path], shares: list[float]) -> list[float]:
    """Gives each path the best share of another with its core. `shares` come best first."""
    by_core: dict[str, list[float]] = {}
    for path, share in zip(paths, shares, strict=True):
        by_core.setdefault(path.core, []).append(share)
    groups = zip([by_core[path.core] for path in paths], shares, strict=True)
    return [group[group[0] == share] if len(group) > 1 else 0 for group, share in groups]


def describe_paths(evidence: Evidence, query: Query, texts: list[str]) -> None:
    paths, asked = [_known[text] for text in texts], [term.word.lower() for term in query.terms]
    evidence.fill("kin", _kin(paths, evidence.column("coarse_share")))
    shallowest = {path.name: path.depth for path in sorted(paths, key=lambda path: -path.depth)}
    evidence.fill("shadowed", [path.depth > shallowest[path.name] for path in paths])
    wanted = set(asked) if _WINDOWS.isdisjoint(asked) else _WINDOWS.union(asked)
    evidence.fill("sidelined", [not path.sidelines <= wanted for path in paths])
    evidence.fill("private", [path.is_private for path in paths])

    spelled = "".join(asked)
    # With the small words too, which a long name may have: test-write-after-close.
    typed = query.arguments.text.lower().translate(_TO_BLANKS).replace(" ", "")
    cores = [path.core for path in paths]
    lengths = [len(core) * (core in spelled or (len(core) > 8 and core in typed)) for core in cores]
    evidence.fill("exact_name", [min(length / (len(spelled) or 1), 1) for length in lengths])
