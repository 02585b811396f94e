"""Finds the files that a prompt names at one remove, through a document such as a plan."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping

from qc.index.kinds import DOC
from qc.index.view import Index

_DOCUMENTS_READ = 3
_PATH = re.compile(rb"(?<![\w@./()\[\]-])[\w@./()\[\]-]{3,200}")


def cited_files(
    index: Index, named: Mapping[int, float], allowed: Callable[[str], bool]
) -> Counter[int]:
    """Counts the paths that are written in the documents which are surely `named`."""
    sure = (file for file, sureness in named.items() if sureness == 1)
    documents = [file for file in sure if index.kind(file) == DOC and allowed(index.path(file))]
    cited = Counter[int]()
    for document in documents[:_DOCUMENTS_READ]:
        for word, count in Counter(_PATH.findall(index.text(document) or b"")).items():
            file = index.find(word.strip(b"().")) if b"/" in word else None
            if file is not None and file not in named:
                cited[file] += count
    return cited
