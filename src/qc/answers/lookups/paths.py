"""Computes the features that compare a candidate's path with the question and the other paths."""

from __future__ import annotations

from collections.abc import Hashable, Sequence, Set

from qc.answers.lookups.layout import Layout, layout_of, path_words
from qc.answers.question.arguments import last_name
from qc.answers.retrieve.evidence import Evidence
from qc.answers.retrieve.query import Query
from qc.base.conventions import ADD_ONS, WINDOWS, is_satellite

NAME_FEATURES = ("exact_name", "exact_name_typed", "exact_name_first", "exact_name_early")
LOCATION_FEATURES = (
    "kin", "shadowed", "sidelined", "private", "declaration", "vendored", "satellite",
    "cpp_header", "package_share", "language_share", "folder_share",
)  # fmt: skip
FEATURES = (*NAME_FEATURES, *LOCATION_FEATURES)

_DECLARING = frozenset(("declaration", "declarations", "typings", "stub", "stubs"))
# A package has satellites only if it matches at least this well, beside the best package. The one
# that the others are named after may be a thin wrapper, while they do the work.
_MIN_RIVAL_SHARE = 0.5
_NO_SEPARATORS = str.maketrans("", "", "/_-. ")


def _kin(files: list[Layout], shares: list[float]) -> list[float]:
    """Gives each file the best score among its module's other files. `shares` come best first."""
    by_module: dict[str, list[float]] = {}
    for file, share in zip(files, shares, strict=True):
        by_module.setdefault(file.module, []).append(share)
    groups = zip([by_module[file.module] for file in files], shares, strict=True)
    return [group[group[0] == share] if len(group) > 1 else 0 for group, share in groups]


def _group_shares(groups: Sequence[Hashable], votes: list[float]) -> list[float]:
    """Gives each file its group's votes, as a share of the leading group's."""
    totals = dict.fromkeys(groups, 0.0)
    for group, vote in zip(groups, votes, strict=True):
        totals[group] += vote
    most = max(totals.values()) or 1.0
    return [totals[group] / most for group in groups]


def _describe_names(evidence: Evidence, query: Query, modules: list[str]) -> None:
    given, spelled = query.arguments, "".join([term.word for term in query.terms]).lower()
    # Stop words are kept here, since a long file name may have them: test-write-after-close.
    typed = given.text.lower().translate(_NO_SEPARATORS)
    lengths = [len(it) * (it in spelled or (len(it) > 8 and it in typed)) for it in modules]
    evidence.fill("exact_name", [min(length / (len(spelled) or 1), 1) for length in lengths])
    if names := [last_name(name).lower().replace("_", "") for name in query.names]:
        evidence.fill("exact_name_typed", [module in names for module in modules])
        evidence.fill("exact_name_first", [module == names[0] for module in modules])
    # A question tends to name its subject first, and then to describe it.
    words = [
        t.word.lower().replace("_", "").removesuffix("s") for t in query.terms if t.weight >= 1
    ]
    earliness = {word: 1 / (1 + words.index(word)) for word in words}
    evidence.fill("exact_name_early", [earliness.get(it.removesuffix("s"), 0) for it in modules])


def _is_add_on(package: str, rivals: Set[str], asked: Set[str]) -> bool:
    """Says whether a package only adds to a rival. One that the question names does not count."""
    words = path_words(package)
    if not words or words[-1] in ("core", *asked):
        return False
    return is_satellite(package, rivals) if ADD_ONS.isdisjoint(words) else bool(rivals - {package})


def _describe_location(evidence: Evidence, query: Query, files: list[Layout]) -> None:
    """Marks old, vendored and other secondary files, unless the question asks for such a file."""
    asked = {term.word.lower() for term in query.terms}
    wanted = asked if WINDOWS.isdisjoint(asked) else WINDOWS | asked
    evidence.fill("sidelined", [not file.peripheral_words <= wanted for file in files])
    evidence.fill("private", [file.is_private for file in files])
    evidence.fill("vendored", [not file.vendor_folders <= asked for file in files])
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
    rivals = {p for p, share in zip(packages, held, strict=True) if share >= _MIN_RIVAL_SHARE}
    satellites = {package for package in set(packages) if _is_add_on(package, rivals, asked)}
    evidence.fill("satellite", [package in satellites for package in packages])


def describe_paths(evidence: Evidence, query: Query, paths: list[str]) -> None:
    files = list(map(layout_of, paths))
    _describe_names(evidence, query, [file.module for file in files])
    _describe_location(evidence, query, files)
