"""Reads what a clause is about: a name, a path, a text, some words or a description."""

from __future__ import annotations

from typing import NamedTuple

from qc.answers.question.names import Name


class Topic(NamedTuple):
    """Is a clause's argument, in each way that it can be read. The operator checks which holds.

    `text` is its words as typed, without quotation marks or the words that frame it. `names` is
    set if it could be one or more symbols, and `path` if it is written as a file or a folder.
    `kind` is "function", "type", "file", "folder" or "package" if the question says so.
    `is_either`: the names are joined by "or". An earlier step that resolves a description or "it"
    gives one name with its `path` and `line`, or a path alone.
    """

    text: str = ""
    names: tuple[Name, ...] = ()
    path: str = ""
    line: int = 0
    kind: str = ""
    is_quoted: bool = False
    is_either: bool = False
