"""What the candidates' paths say beside each other, and beside the intent."""

from __future__ import annotations

from qc.intent.lexicon import word_set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from qc.index.evidence import Evidence
    from qc.index.query import Query

FEATURES = ("kin", "shadowed", "sidelined", "private", "exact_name")

# Code that is kept for old callers, or for systems that qc's user is not on.
_SIDELINES = word_set(
    "v1 old legacy deprecated compat obsolete archive archived backport backports lab experimental "
    "win win32 windows aix sunos solaris os390 zos hurd haiku qnx cygwin"
)
_TEST_AFFIXES = frozenset(("test", "tests", "spec", "unittest"))
_TO_BLANKS = str.maketrans("/_-.", "    ")


def _core(name: str) -> str:
    """The same for a module, its header, its tests and its page in the docs."""
    words = name.translate(_TO_BLANKS).split()
    return "".join(word for word in words[:-1] or words if word not in _TEST_AFFIXES)


def describe_paths(evidence: Evidence, query: Query, paths: list[str]) -> None:
    lowered = [path.lower() for path in paths]
    names = [path.rpartition("/")[2] for path in lowered]
    cores = list(map(_core, names))
    asked = [term.word.lower() for term in query.terms]

    kin: dict[str, list[float]] = {}
    shallowest: dict[str, int] = {}
    shares = evidence.column("coarse_share")
    for path, name, core, share in zip(lowered, names, cores, shares, strict=True):
        kin.setdefault(core, []).append(share)
        shallowest[name] = min(shallowest.get(name, len(path)), path.count("/"))
    evidence.fill(
        "kin",
        [
            kin[c][kin[c][0] == s] if len(kin[c]) > 1 else 0
            for c, s in zip(cores, shares, strict=True)
        ],
    )
    evidence.fill(
        "shadowed", [p.count("/") > shallowest[n] for p, n in zip(lowered, names, strict=True)]
    )

    sidelines = _SIDELINES.difference(asked)
    if not {"win", "win32", "windows"}.isdisjoint(asked):
        sidelines -= {"win", "win32", "windows"}
    evidence.fill(
        "sidelined", [not sidelines.isdisjoint(p.translate(_TO_BLANKS).split()) for p in lowered]
    )
    evidence.fill("private", ["/_" in path.replace("/__", "") for path in lowered])
    # With the small words too, which a long name may have: test-write-after-close.
    spelled, typed = (
        "".join(asked),
        query.arguments.text.lower().translate(_TO_BLANKS).replace(" ", ""),
    )
    lengths = [len(core) * (core in spelled or (len(core) > 8 and core in typed)) for core in cores]
    evidence.fill("exact_name", [min(length / (len(spelled) or 1), 1) for length in lengths])
