"""Scores a user's file of labelled rows, of whichever of the two forms its first row has."""

from __future__ import annotations

from functools import cache, partial
from pathlib import Path

from qc.base.errors import InputError
from qc.compiler import Compiler
from qc.harness.boards.lookups import lookups_board, read_lookups, read_rows
from qc.harness.boards.questions import questions_board, read_question
from qc.harness.tables import Board


def labelled_board(
    file: Path, repo: Path | str, corpora: Path | None, threshold: float | None, engine: str
) -> Board:
    """Asks each row of `repo`, or of the folder in `corpora` that the row names."""
    compiler = partial(Compiler, threshold=threshold, engine=engine)

    def roots(names: set[str]) -> dict[str, Path]:
        if not corpora and len(names) > 1:
            raise InputError(f"{file} is about several corpora; name their folder with --corpora")
        return {name: corpora / name if corpora else Path(repo) for name in names}

    if not read_rows(file, lambda row: isinstance(row, dict) and "ask" in row)[0]:
        lookups = read_lookups(file)
        trees = roots({it.corpus for it in lookups})
        return lookups_board(lookups, {name: compiler(root) for name, root in trees.items()})
    questions = read_rows(file, read_question)
    trees = roots({it.corpus for it in questions})

    @cache
    def compiler_in(corpus: str, folder: str) -> Compiler:
        return compiler(trees[corpus] / folder, whole_repository=bool(folder))

    return questions_board(questions, compiler_in)
