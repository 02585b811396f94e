"""Reads a feature × column matrix of weights from a mapped file, without NumPy.

A feature is any string, and is known by its CRC-32, so the file holds no words. Sections:

    0  column names, UTF-8, one a line
    1  keys: u32, ascending
    2  weights: float32, one row a key
    3  notes: `name=value` lines, for the owner's calibration and provenance
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from math import exp, isfinite
from zlib import crc32

from qc._ext import backends
from qc.base.errors import DamagedCacheError, InputError
from qc.base.formats import mapped

_KIND = "matrix"
_VERSION = 1

# A group of features: their hashes in ascending order, and a factor that scales their weights.
Bag = tuple[list[int], float]
# The keys of a bag that every example has. Its row is the intercept.
ALWAYS = [crc32(b"always")]


def feature_keys(features: Iterable[str]) -> list[int]:
    """Hashes features to their keys.

    Each feature counts once. The order is fixed, since float sums depend on it.
    """
    return backends.features.keys(features)


def prefixed_keys(prefix: bytes, words: Iterable[bytes]) -> list[int]:
    """Returns the keys of the features `prefix + word`, without building them."""
    return backends.features.keys(words, prefix)


def softmax(scores: Sequence[float], sharpness: float = 1.0) -> list[float]:
    top = max(scores)
    odds = [exp((score - top) * sharpness) for score in scores]
    total = sum(odds)
    return [odd / total for odd in odds]


class Matrix:
    """Holds an immutable linear model.

    `keys` and `weights` are buffers that NumPy and the kernels take as they are.
    """

    def __init__(
        self,
        columns: Sequence[str],
        keys: bytes | memoryview,
        weights: bytes | memoryview,
        notes: Mapping[str, str] | None = None,
    ) -> None:
        self.columns = tuple(columns)
        self.notes = dict(notes or {})
        self.keys = memoryview(keys).cast("I")
        self._cells = memoryview(weights).cast("f")
        self.weights = memoryview(weights).cast("f", (len(self.keys), len(self.columns)))

    @classmethod
    def load(cls, path: str) -> Matrix:
        """Maps a file. It raises `OSError` if that cannot be opened, else `DamagedCacheError`."""
        try:
            columns, keys, weights, notes = mapped.read(path, _KIND, _VERSION)
            named = dict(line.split("=", 1) for line in str(notes, "utf-8").splitlines())
            return cls(str(columns, "utf-8").splitlines(), keys, weights, named)
        except (TypeError, ValueError) as error:
            raise DamagedCacheError(f"the sections of {path} do not fit together") from error

    def write(self, path: str, *, sealed: bool = True) -> None:
        notes = "".join(f"{name}={value}\n" for name, value in sorted(self.notes.items()))
        columns = "\n".join(self.columns)
        sections = (columns.encode(), self.keys.tobytes(), self.weights.tobytes(), notes.encode())
        mapped.write(path, _KIND, _VERSION, sections, sealed=sealed)

    def with_notes(self, **notes: str) -> Matrix:
        return Matrix(self.columns, self.keys.tobytes(), self.weights.tobytes(), self.notes | notes)

    def scores(self, features: Iterable[str]) -> list[float]:
        """Sums the rows of the features that the matrix knows."""
        return self.bag_scores([(feature_keys(features), 1.0)])

    def bag_scores(self, bags: Iterable[Bag]) -> list[float]:
        scores = backends.features.bag_scores(self.keys, self._cells, len(self.columns), bags)
        if not isfinite(sum(scores)):
            raise InputError("the weights of these features, and their sums, must be finite")
        return scores

    def probabilities(self, features: Iterable[str]) -> list[float]:
        return softmax(self.scores(features))
