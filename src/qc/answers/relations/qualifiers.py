"""Judges whether a definition lies in the owner, module or path that was typed before its name."""

from __future__ import annotations

import re
from collections.abc import Sequence

from qc.answers.question.names import fold
from qc.answers.relations.sources import SourceFile
from qc.index.symbols import TYPE_KINDS, Symbol

# `settings.debug` for a field of some type in `settings`, and `Pool.size` for one in `Pool.Stats`.
_THROUGH_A_MODULE = 0.3
# These files stand for their folder.
_FOLDER_FILES = frozenset(("__init__", "index", "mod", "init", "lib", "main"))


def split_path(text: str) -> list[str]:
    """Splits an owner, a module or a path into its names."""
    return [part for part in re.split(r"[./:\\]+", text) if part]


def module_of(path: str) -> list[str]:
    """Lists the names by which a file is imported: `a/b/__init__.py` gives a and b."""
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return folders if stem in _FOLDER_FILES and folders else [*folders, stem]


def enclosing_names(symbol: Symbol | None, file: SourceFile) -> list[str]:
    """Lists the names that may stand just before a symbol's: its owner, or else its module's."""
    if symbol and symbol.owner:
        return split_path(symbol.owner)[-1:]
    return [*split_path(file.outline.package)[-1:], module_of(file.path)[-1]]


def _in_order(wanted: Sequence[str], names: Sequence[str]) -> bool:
    rest = map(fold, names)
    return all(fold(part) in rest for part in wanted)


def _is_type(file: SourceFile, name: str) -> bool:
    outline = file.outline
    is_extended = any(block.type == name for block in outline.extensions)
    return is_extended or any(it.kind in TYPE_KINDS for it in outline.definitions(name))


def fit(qualifier: Sequence[str], symbol: Symbol | None, file: SourceFile) -> float:
    """Gives 1 if the qualifier names the symbol's owner or module, 0 if not, or else a share."""
    if not qualifier:
        return 1.0
    owners, last = split_path(symbol.owner if symbol else ""), qualifier[-1]
    if owners[-1:] in (["Companion"], ["ClassMethods"]) and last != owners[-1]:
        owners.pop()
    *folders, name = file.path.split("/")
    # A package may re-export what its files define, and need not be named after its folder.
    modules = [*folders, name.partition(".")[0], *split_path(file.outline.package)]
    if not _in_order(qualifier, [*modules, *owners]):
        return 0.0
    if owners and (owners[-1] == last or (last.islower() and fold(owners[-1]) == fold(last))):
        return 1.0
    if _is_type(file, last):
        return 0.0
    if owners and (_is_type(file, owners[-1]) or (symbol and symbol.kind == "method")):
        return _THROUGH_A_MODULE if last[:1].islower() else 0.0
    return 1.0 if fold(last) in map(fold, enclosing_names(None, file)) else _THROUGH_A_MODULE
