"""Explains why a ranker put one file above another, for `--explain`."""

from __future__ import annotations

from array import array
from collections.abc import Sequence

from qc.kernels.models.network import Network

PATH_SIGNAL = "its path"
# Groups of features, by the name that the user sees. A feature joins the first group that lists a
# substring of its name.
_SIGNALS = {
    "earlier sessions": ("history.",),
    "recent commits": ("commits.",),
    "this session": ("context.", "seen"),
    "its calls and imports": ("links.",),
    "a stack trace or a document": ("traced", "cited"),
    "what the prompt spells out": ("verbatim.",),
    "its kind of file": ("is_", "wanted", "hinted", "hidden", "sidelined", "private"),
    "where it stands in the repository": (
        "declaration", "vendored", "satellite", "cpp_header", "package_", "language_", "folder_",
    ),
    PATH_SIGNAL: ("path", "file_name", "parent", "exact_name", "named", "attached", "scope", "kin"),
    "what it defines": ("defin", "symbol_", "_name", "member"),
    "terms close together": (
        "window", "neighbours", "block_", "string_line", "joined", "head", "pairs.",
    ),
    "its size and depth": ("lines", "depth", "shadowed", "name_parts"),
    "how often it has the terms": ("",),
}  # fmt: skip
_LEAST_SHOWN = 0.05


def _signal_of(feature: str) -> str:
    if feature == "path_is_all":
        return PATH_SIGNAL
    return next(name for name, parts in _SIGNALS.items() if any(p in feature for p in parts))


def contrast(
    network: Network, first: Sequence[float], second: Sequence[float]
) -> tuple[tuple[str, float], ...]:
    """Measures how much each group of features adds to `first`'s lead, the largest first.

    That is the score which `first` loses when the group's values are replaced by `second`'s. Both
    rows are in the order of the network's features.
    """
    signals = list(map(_signal_of, network.features))
    rows = array("f", first)
    for swapped in _SIGNALS:
        rows.extend(
            b if s == swapped else a for s, a, b in zip(signals, first, second, strict=True)
        )
    whole, *without = network.score(rows)
    gains = [(name, whole - score) for name, score in zip(_SIGNALS, without, strict=True)]
    return tuple(sorted((g for g in gains if abs(g[1]) >= _LEAST_SHOWN), key=lambda g: -g[1]))
