"""Asks real prompts in time order, and scores the files that `qc.ask` ranks first.

Each log's prompts are asked of the commit that it began at, and then it is mined, so qc knows only
earlier logs. A row of `data/leads.jsonl` points to a prompt. It lists the files that the agent then
opened for the first time, and those that it had opened since the log's previous row.
"""

from __future__ import annotations

from collections.abc import Iterator
from statistics import fmean

import qc
from evaluation import DATA
from evaluation.tables import table_of
from qc.harness.tables import Table
from training.sources import read_rows
from training.sources.prompts import REPLAYED, sessions
from training.workspace import Workspace, say, throw_away_home

_LISTED = 10


def _replay(workspace: Workspace, repository: str) -> Iterator[dict[str, float]]:
    say(f"replaying {repository}")
    rows = read_rows(DATA / "leads.jsonl")
    with throw_away_home() as scratch:
        tree = scratch / repository
        for recorded in sessions(workspace, repository):
            labels = {row["line"]: row for row in rows if row["log"] == recorded.name}
            if labels or not tree.exists():
                workspace.repositories.check_out(repository, recorded.commit, tree)
            compiler, log, seen = qc.Compiler(tree), scratch / recorded.name, set[str]()
            for prompt in recorded.moved_to(tree).play(log):
                if row := labels.get(prompt.line):
                    seen.update(row["newly_seen"])
                    hits = compiler.ask(prompt.text, limit=_LISTED + len(seen)).hits
                    files = dict.fromkeys(hit.path for hit in hits if hit.path not in seen)
                    right = [path in row["expected"] for path in files][:_LISTED]
                    yield {
                        "hit@1": any(right[:1]),
                        "hit@5": any(right[:5]),
                        f"recall@{_LISTED}": sum(right) / min(_LISTED, len(row["expected"])),
                    }
            qc.mine(log)


def real_prompts(workspace: Workspace) -> Iterator[Table]:
    results = [result for name in REPLAYED for result in _replay(workspace, name)]
    means = {figure: fmean(result[figure] for result in results) for figure in results[0]}
    yield table_of("Leads", f"{len(results):,} prompts", {"shipped weights": means})
