"""Puts labelled questions to `qc.ask`, with the shipped weights and no history."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby

from evaluation import DATA
from evaluation.tables import table_of
from qc.compiler import Compiler
from qc.harness.boards.lookups import Outcome, Place
from qc.harness.tables import Table
from training.lookups.examples import MIXED
from training.lookups.scoring import figures
from training.sources import lookups as sources
from training.sources import read_rows
from training.workspace import Workspace, throw_away_home

_SHIPPED = "shipped weights"


def _ask(labelled: sources.Labelled) -> list[Outcome]:
    compiler = cache(Compiler)
    return [Outcome(row, compiler(tree).ask(row.query)) for row, tree in labelled]


def lookups_table(weights: str, sets: Mapping[str, Sequence[Outcome]]) -> Table:
    rows = {f"{len(it):,} {name} lookups, {weights}": figures(it) for name, it in sets.items()}
    columns = ("hit@1", "hit@5", "precision", "coverage", "line", "false_answers")
    return table_of("Lookups", "", rows, columns)


def searches_table(weights: str, whole: Sequence[Outcome], rooted: Sequence[Outcome]) -> Table:
    """As in semble's benchmark, NDCG is of the searches that were asked in their own folders."""
    row = figures(whole) | {"NDCG@10": figures(rooted)["NDCG@10"]}
    columns = ("NDCG@10", "precision", "stated", "coverage")
    return table_of("Searches", f"{len(whole)} searches", {weights: row}, columns)


def mixed(workspace: Workspace) -> Iterator[Table]:
    labelled = sources.in_archives(workspace, sources.MIXED_LOOKUPS)
    yield lookups_table(_SHIPPED, {MIXED: _ask(labelled)})


def searches(workspace: Workspace) -> Iterator[Table]:
    whole, rooted = sources.searches(workspace)
    if whole:
        yield searches_table(_SHIPPED, _ask(whole), _ask(rooted))


def bug_reports(workspace: Workspace) -> Iterator[Table]:
    outcomes = []
    with throw_away_home() as scratch:
        for row in sources.Quotes(workspace).filled(read_rows(DATA / "bug_reports.jsonl")):
            tree = scratch / row["repo"]
            workspace.repositories.check_out(row["repo"], row["commit"], tree)
            outcomes += _ask([(sources.lookup_of(row, tree), tree)])
    rows = {f"{len(outcomes)} bug reports": figures(outcomes)}
    yield table_of("Bug reports", "", rows, ("hit@1", "hit@5"))


def _on_its_lines(outcome: Outcome) -> Outcome:
    """Makes a first hit wrong if it is in the right file but outside the symbol's lines."""
    if outcome.on_line is not False:
        return outcome
    others = tuple(it for it in outcome.lookup.expected if it.path != outcome.files[0])
    return Outcome(replace(outcome.lookup, expected=others or (Place(""),)), outcome.answer)


def symbols(workspace: Workspace) -> Iterator[Table]:
    labelled = []
    for (name, commit), rows in groupby(
        read_rows(DATA / "symbols.jsonl"), lambda row: (row["repo"], row["commit"])
    ):
        tree = workspace.tree(name, commit)
        labelled += [(sources.lookup_of(row, tree), tree) for row in rows]
    by_kind: dict[str, list[Outcome]] = {}
    for outcome in _ask(labelled):
        by_kind.setdefault(outcome.lookup.kind, []).append(_on_its_lines(outcome))
    scored = {kind: {"rows": len(it), **figures(it)} for kind, it in by_kind.items()}
    columns = ("rows", "hit@1", "precision", "stated", "coverage", "false_answers")
    yield table_of("Symbols", "question", scored, columns)
