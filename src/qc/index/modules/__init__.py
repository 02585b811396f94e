"""Resolves imports to files, from the tree's paths and the project's own configuration.

A `Resolver` answers for one `Tree`, and hands each question to the `Rules` of the importing file's
language, which have a file each. No toolchain is run. What resolves to no file is a library's.
"""

from __future__ import annotations

from qc.index.modules.records import Clue, Module, Targets, Tree
from qc.index.modules.resolver import Resolver

__all__ = ["Clue", "Module", "Resolver", "Targets", "Tree"]
