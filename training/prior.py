"""Fits the built-in op model: `python -m training.prior [FOLDER]`.

FOLDER holds public Claude Code logs, in one subfolder for each repository that published them.
A feature is kept only if several of those use it, so the prior knows no one project's names.
"""

from __future__ import annotations

import argparse
import os
import re
import tarfile
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from qc.agents.records import Outline
from qc.history.mine import mine
from qc.history.predict.fit import examples_of, fit
from qc.history.predict.model import PRIOR_PATH
from qc.history.store.reading import History
from qc.kernels.models.matrix import Matrix

MIN_SOURCES = 3
# The file is checksummed at every start, and more features gain little on an unseen repository.
MAX_FEATURES = 1500

_ARCHIVE = Path(__file__).resolve().parents[2] / "shared/transcripts/transcripts.tar.xz"
# What the publishers' scrubbing left in place of names, secrets and long text.
PLACEHOLDER = re.compile(r"…\[cut \d+\]|\[?REDACTED\w*\]?|\b(?:dev|person|mail|host)\d+\b")


def mine_source(folder: Path, home: Path) -> list[Outline]:
    os.environ["QC_HOME"] = str(home)
    mine(folder)
    with History.open() as history:
        return [
            replace(
                pair,
                intent=PLACEHOLDER.sub("", pair.intent),
                previous_intent=PLACEHOLDER.sub("", pair.previous_intent),
                previous_reply=PLACEHOLDER.sub("", pair.previous_reply),
            )
            for pair in history.outlines()
        ]


def fit_prior(sources: Sequence[Sequence[Outline]]) -> Matrix:
    used = np.concatenate([np.unique(examples_of(pairs).keys) for pairs in sources])
    keys, counts = np.unique(used, return_counts=True)
    pairs = [pair for source in sources for pair in source]
    whole = fit(pairs, vocabulary=keys[counts >= MIN_SOURCES]).matrix
    strongest = np.argsort(-np.linalg.norm(np.asarray(whole.weights), axis=1), kind="stable")
    return fit(pairs, vocabulary=np.asarray(whole.keys)[strongest[:MAX_FEATURES]]).matrix


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.prior", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help=f"default: unpack {_ARCHIVE}")
    folder = parser.parse_args().folder
    if not (folder.is_dir() if folder else _ARCHIVE.is_file()):
        parser.error(f"{folder or _ARCHIVE} is not there; give the folder of the logs")
    with tempfile.TemporaryDirectory() as scratch:
        if folder is None:
            with tarfile.open(_ARCHIVE) as archive:
                archive.extractall(scratch, filter="data")
            folder = Path(scratch, "transcripts/claude")
        sources = [
            mine_source(source, Path(scratch, "homes", source.name))
            for source in sorted(folder.iterdir())
            if source.is_dir()
        ]
    if sum(map(bool, sources)) < MIN_SOURCES:
        parser.error(f"{folder} must hold logs in at least {MIN_SOURCES} subfolders")
    matrix, pairs = fit_prior(sources), sum(map(len, sources))
    matrix.write(PRIOR_PATH, sealed=False)
    os.chmod(PRIOR_PATH, 0o644)
    print(f"{len(matrix.keys):,} features from {pairs:,} pairs of {len(sources)} sources")


if __name__ == "__main__":
    main()
