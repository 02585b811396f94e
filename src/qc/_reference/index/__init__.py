"""Builds and searches segments in plain Python, under the names of `qc._ext.index`.

`tokenise` splits text into terms, `build` makes a segment of some files, and a `Searcher` answers a
`Request` from a base segment and its delta.
"""

from __future__ import annotations

from qc._reference.index.builder import build
from qc._reference.index.search import Searcher
from qc._reference.index.terms import tokenise

__all__ = ["Searcher", "build", "tokenise"]
