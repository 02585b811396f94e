"""Reads a working tree in plain Python, under the names of `qc._ext.tree`.

`walk` lists the tree under ignore `Patterns`, a `Sweep` checks that listing later, and
`read_source` reads one of its files.
"""

from qc._ext.python.tree.patterns import Patterns
from qc._ext.python.tree.source import read_source
from qc._ext.python.tree.sweep import Sweep
from qc._ext.python.tree.walker import walk

__all__ = ["Patterns", "Sweep", "read_source", "walk"]
