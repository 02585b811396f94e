"""Measures what the candidates' paths say beside each other, and beside the intent."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from qc.answers.lookups.layout import Layout, is_satellite, layout_of
from qc.answers.question.arguments import last_name
from qc.answers.retrieve.evidence import Evidence
from qc.answers.retrieve.query import Query

NAME_FEATURES = ("exact_name", "exact_name_typed", "exact_name_first", "exact_name_early")
STANDING_FEATURES = (
    "kin", "shadowed", "sidelined", "private", "declaration", "vendored", "satellite",
    "cpp_header", "package_share", "language_share", "folder_share",
)  # fmt: skip
FEATURES = (*NAME_FEATURES, *STANDING_FEATURES)

_WINDOWS = frozenset(("win", "win32", "windows"))
_DECLARING = frozenset(("declaration", "declarations", "typings", "stub", "stubs"))
# A workspace's namesake may be a thin shell around the packages that do the work.
_LEAST_OF_A_RIVAL = 0.5
_NO_SEPARATORS = str.maketrans("", "", "/_-. ")


def _kin(files: list[Layout], shares: list[float]) -> list[float]:
    """Gives each file the best share of another with its core. `shares` come best first."""
    by_core: dict[str, list[float]] = {}
    for file, share in zip(files, shares, strict=True):
        by_core.setdefault(file.core, []).append(share)
    groups = zip([by_core[file.core] for file in files], shares, strict=True)
    return [group[group[0] == share] if len(group) > 1 else 0 for group, share in groups]


def _group_shares(groups: Sequence[Hashable], votes: list[float]) -> list[float]:
    """Gives each file its group's votes, as a share of the leading group's."""
    totals = dict.fromkeys(groups, 0.0)
    for group, vote in zip(groups, votes, strict=True):
        totals[group] += vote
    most = max(totals.values()) or 1.0
    return [totals[group] / most for group in groups]


def _describe_names(evidence: Evidence, query: Query, cores: list[str]) -> None:
    given, spelled = query.arguments, "".join([term.word for term in query.terms]).lower()
    # With the small words too, which a long name may have: test-write-after-close.
    typed = given.text.lower().translate(_NO_SEPARATORS)
    lengths = [len(core) * (core in spelled or (len(core) > 8 and core in typed)) for core in cores]
    evidence.fill("exact_name", [min(length / (len(spelled) or 1), 1) for length in lengths])
    if names := [last_name(name).lower().replace("_", "") for name in query.names]:
        evidence.fill("exact_name_typed", [core in names for core in cores])
        evidence.fill("exact_name_first", [core == names[0] for core in cores])
    # A question tends to name its subject first, and then to describe it.
    words = [
        t.word.lower().replace("_", "").removesuffix("s") for t in query.terms if t.weight >= 1
    ]
    earliness = {word: 1 / (1 + words.index(word)) for word in words}
    evidence.fill("exact_name_early", [earliness.get(core.removesuffix("s"), 0) for core in cores])


def _describe_standing(evidence: Evidence, query: Query, files: list[Layout]) -> None:
    """Marks the files that stand behind others, unless the intent asks for such a file."""
    asked = {term.word.lower() for term in query.terms}
    wanted = asked if _WINDOWS.isdisjoint(asked) else _WINDOWS | asked
    evidence.fill("sidelined", [not file.sidelines <= wanted for file in files])
    evidence.fill("private", [file.is_private for file in files])
    evidence.fill("vendored", [not file.vendors <= asked for file in files])
    if _DECLARING.isdisjoint(asked):
        evidence.fill("declaration", [file.is_declaration for file in files])
    shallowest = {file.name: file.depth for file in sorted(files, key=lambda file: -file.depth)}
    evidence.fill("shadowed", [file.depth > shallowest[file.name] for file in files])

    shares, is_source = evidence.column("coarse_share"), evidence.column("is_source")
    evidence.fill("kin", _kin(files, shares))
    is_code = list(map(max, is_source, evidence.column("is_header")))
    votes = [share * share * flag for share, flag in zip(shares, is_code, strict=True)]
    packages, extensions = [f.package for f in files], [f.extension for f in files]
    evidence.fill("language_share", _group_shares(extensions, votes))
    evidence.fill("folder_share", _group_shares([f.folder for f in files], [v * v for v in votes]))
    # C++ keeps its classes and their comments in headers, where C has only prototypes.
    headers = ("hh", "hpp", "hxx") if "c" in extensions else ("h", "hh", "hpp", "hxx")
    evidence.fill("cpp_header", [extension in headers for extension in extensions])
    held = _group_shares(packages, votes)
    evidence.fill("package_share", held)
    rivals = {p for p, share in zip(packages, held, strict=True) if share >= _LEAST_OF_A_RIVAL}
    satellites = {package for package in set(packages) if is_satellite(package, rivals, asked)}
    evidence.fill("satellite", [package in satellites for package in packages])


def describe_paths(evidence: Evidence, query: Query, paths: list[str]) -> None:
    files = list(map(layout_of, paths))
    _describe_names(evidence, query, [file.core for file in files])
    _describe_standing(evidence, query, files)
