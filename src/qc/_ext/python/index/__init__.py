"""Builds and searches segments in plain Python, under the names of `qc._ext.index`.

`tokenise` splits text into terms, `build` makes a segment of some files, and a `Searcher` answers a
`Request` from several segments.
"""

from __future__ import annotations

from qc._ext.python.index.builder import build, digest_files
from qc._ext.python.index.search import Searcher
from qc._ext.python.index.terms import tokenise

__all__ = ["Searcher", "build", "digest_files", "tokenise"]
