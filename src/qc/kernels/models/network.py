"""Runs small neural scorers over named features: one ReLU hidden layer plus a linear term.

A file holds several networks, in two sections each. The first has the network's name and then its
features' names, one to a line. The second has its weights, as `qc._ext.python.network` describes.
"""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence
from math import exp
from typing import TypeAlias

from qc._ext import backends
from qc.base.errors import DamagedCacheError, InputError
from qc.base.formats import mapped
from qc.kernels.models.cache import shipped

Floats: TypeAlias = "array[float] | memoryview | memoryview[float] | bytes | bytearray"

_KIND = "net"
_VERSION = 1
_MAX_UNITS = 512  # as in network.h


def _as_floats(buffer: Floats) -> memoryview:
    view = memoryview(buffer)
    if view.format not in ("f", "B") or view.nbytes % 4 or not view.c_contiguous:
        raise InputError("a network takes contiguous float32 numbers")
    return view.cast("B").cast("f") if view.nbytes else memoryview(b"").cast("f")  # type: ignore[return-value]


class Network:
    """Scores rows of features.

    It is immutable, and the standardisation of its inputs is folded into the weights.
    """

    __slots__ = ("features", "units", "weights")

    def __init__(self, features: Sequence[str], weights: Floats) -> None:
        self.features = tuple(features)
        self.weights = _as_floats(weights)
        self.units, rest = divmod(len(self.weights), len(self.features) + 2)
        if rest or not self.features or not 0 < self.units <= _MAX_UNITS:
            raise InputError(f"{len(self.weights)} weights do not fit {len(features)} features")

    def score(self, rows: Floats) -> list[float]:
        """Gives one score a row. `rows` is flat, with each row in the order of `features`."""
        values, width = _as_floats(rows), len(self.features)
        if len(values) % width:
            raise InputError(f"{len(values)} numbers are not rows of {width} features")
        return backends.network.score(self.weights, width, values)

    def over(self, features: Sequence[str]) -> Network:
        """Adapts the scorer to rows laid out as `features`, some of which it may ignore."""
        if tuple(features) == self.features:
            return self
        if missing := set(self.features).difference(features):
            raise InputError(f"the weights need the features {sorted(missing)}; fit them again")
        raw, size = self.weights.tobytes(), 4 * self.units
        known = {name: raw[i * size : (i + 1) * size] for i, name in enumerate(self.features)}
        rows = [known.get(name) or bytes(size) for name in features]
        return Network(features, b"".join([*rows, raw[-2 * size :]]))


def sigmoid(score: float) -> float:
    """Returns the probability that a score fitted by logistic loss stands for."""
    return 1 / (1 + exp(-score)) if score > -700 else 0.0


def save_networks(path: str, networks: Mapping[str, Network]) -> None:
    sections: list[bytes] = []
    for name, network in networks.items():
        sections += ["\n".join((name, *network.features)).encode(), network.weights.tobytes()]
    mapped.write(path, _KIND, _VERSION, sections, sealed=False)


def load_networks(path: str) -> dict[str, Network]:
    sections = mapped.read(path, _KIND, _VERSION)
    networks = {}
    try:
        for names, weights in zip(sections[::2], sections[1::2], strict=True):
            name, *features = str(names, "utf-8").split("\n")
            networks[name] = Network(features, weights)
    except ValueError as error:
        raise DamagedCacheError(f"{path} holds a malformed network: {error}") from None
    return networks


def shipped_networks(file_name: str) -> dict[str, Network]:
    """Returns the networks of a file in `models/weights`, read once."""
    return shipped(file_name, load_networks)
