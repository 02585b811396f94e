"""The Python twins of `qc._ext.index`, under the same names."""

from __future__ import annotations

from qc._reference.index.builder import build
from qc._reference.index.search import Searcher
from qc._reference.index.terms import tokenise

__all__ = ["Searcher", "build", "tokenise"]
