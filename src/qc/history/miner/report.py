"""Reports what a run of the miner did."""

from __future__ import annotations

from dataclasses import dataclass, field

UNREADABLE = "unreadable files or folders"
NEEDS_ZSTD = "zstd files (install zstandard, or use Python 3.14)"
RECORDING_OFF = "runs while recording is off (qc config record on)"


@dataclass(frozen=True, slots=True)
class MiningReport:
    """Says what one call of `mine` did.

    `files` were read and `unchanged` ones were not. `pairs` are new, and `updated` ones grew.

    `total_pairs` is what the history now holds, and `searched` where logs were looked for.
    """

    files: int = 0
    unchanged: int = 0
    pairs: int = 0
    updated: int = 0
    total_pairs: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    searched: tuple[str, ...] = ()
