"""The Python twins of `qc._ext.index`, under the same names."""

from __future__ import annotations

from qc.kernels.indexing.builder import build
from qc.kernels.indexing.search import Searcher
from qc.kernels.indexing.terms import tokenise

__all__ = ["Searcher", "build", "tokenise"]
