"""Sends real prompts and real questions through the hook, with the shipped weights."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import qc
from evaluation import DATA
from evaluation.hook import Brief, brief_for
from evaluation.tables import table_of
from qc.answers.repository import open_repository
from qc.harness.metrics import share
from qc.harness.tables import Table
from training.sources import read_rows
from training.sources.git import git
from training.sources.prompts import REPLAYED, Prompt, session_named, sessions
from training.workspace import Workspace, say, throw_away_home

# What each of git's views shows of the planted work. A diff serves as its own summary.
_MARKS = {
    "status": "zz-untracked",
    "branch": "zz-branch",
    "log": "ZZSUBJECT",
    "diff": "ZZUNSTAGED",
    "stat": r"ZZUNSTAGED|zz-tracked\W+\d|\d\s+zz-tracked",
    "branch-stat": "zz-committed",
    "branch-diff": "ZZCOMMITTED",
}


class Result(NamedTuple):
    """Holds a prompt, and the `size` and git `views` of its brief.

    `new_files` were opened for the first time in the log. `points` says that the brief led to one.
    The prompt `is_first` if the log had opened none before.
    """

    prompt: Prompt
    size: int
    views: Set[str]
    new_files: Set[str]
    points: bool
    is_first: bool

    @property
    def is_code(self) -> bool:
        return bool(self.size) and not self.views

    @property
    def has_a_wanted_view(self) -> bool:
        return not self.views.isdisjoint(self.prompt.git)

    @property
    def replaces_the_turn(self) -> bool:
        return self.views >= set(self.prompt.git) and self.prompt.fits


def plant_work(tree: Path) -> None:
    """Adds a branch one commit ahead of main, an unstaged edit and an untracked file."""
    git(tree, "update-ref", "refs/heads/main", "HEAD")
    (tree / "zz-tracked").write_text("old\n")
    (tree / "zz-committed").write_text("ZZCOMMITTED\n")
    git(tree, "update-index", "--add", "zz-tracked", "zz-committed")
    files = git(tree, "write-tree", "--missing-ok")
    author = ("-c", "user.name=dev", "-c", "user.email=dev@example.com")
    commit = git(tree, *author, "commit-tree", files, "-p", "HEAD", "-m", "ZZSUBJECT")
    git(tree, "update-ref", "refs/heads/zz-branch", commit)
    git(tree, "symbolic-ref", "HEAD", "refs/heads/zz-branch")
    (tree / "zz-tracked").write_text("ZZUNSTAGED\n")
    (tree / "zz-untracked").write_text("new\n")


def judge(prompt: Prompt, brief: Brief, opened_before: Set[str]) -> Result:
    views = {view for view, mark in _MARKS.items() if re.search(mark, brief.text)}
    new = set(prompt.opened) - opened_before
    points = any(brief.points_to(it, prompt.text) for it in new)
    return Result(prompt, len(brief.text), views, new, points, not opened_before)


def _replay(workspace: Workspace, repository: str) -> Iterator[Result]:
    """Sends each log's prompts with the log so far, and then mines it."""
    say(f"replaying {repository}")
    with throw_away_home() as scratch:
        tree = scratch / repository
        for recorded in filter(lambda it: it.prompts, sessions(workspace, repository)):
            workspace.repositories.check_out(repository, recorded.commit, tree)
            plant_work(tree)
            open_repository(str(tree)).save()
            log, opened = scratch / recorded.name, set[str]()
            for prompt in recorded.moved_to(tree).play(log):
                # The hook does not repeat a diff that has not changed.
                (tree / "zz-tracked").write_text(f"ZZUNSTAGED {prompt.line}\n")
                yield judge(prompt, brief_for(prompt.text, tree, log.stem, log), opened)
                opened.update(prompt.opened)
            qc.mine(log)


def real_prompts(workspace: Workspace) -> Iterator[Table]:
    results = [result for name in REPLAYED for result in _replay(workspace, name)]
    # What a subagent opened is not in the logs.
    visible = [it for it in results if not it.prompt.delegated]
    only_views = [it for it in results if it.prompt.git and "other" not in it.prompt.git]
    in_vain = (it.size * (not it.has_a_wanted_view and not it.points) for it in visible)
    figures = {
        "git briefs of which the agent's first turn asked for a view": share(
            it.has_a_wanted_view for it in results if it.views
        ),
        "first turns of git's views alone that were wholly replaced": share(
            it.replaces_the_turn for it in only_views
        ),
        'the same, for prompts without the word "commit"': share(
            it.replaces_the_turn for it in only_views if "commit" not in it.prompt.text.lower()
        ),
        "prompts that got a map or an answer": share(it.is_code for it in results),
        "of those, it named a file that was then first opened": share(
            it.points for it in visible if it.is_code
        ),
        "prompts that led to a new file, where one was named": share(
            it.points for it in visible if it.new_files
        ),
        "the same, before the log had opened any file": share(
            it.points for it in visible if it.new_files and it.is_first
        ),
        "mean characters of a map or an answer": round(
            fmean(it.size for it in results if it.is_code)
        ),
        "characters sent in vain, for each prompt": round(fmean(in_vain)),
    }
    rows = {name: {"shipped weights": figure} for name, figure in figures.items()}
    yield table_of("Briefs for real prompts", f"{len(results):,} prompts", rows)


def real_questions(workspace: Workspace) -> Iterator[Table]:
    """A row of `data/questions.jsonl` lists facts, and each fact the lines that would show it."""
    named, shown, sizes = [], [], []
    with throw_away_home() as scratch:
        for number, row in enumerate(read_rows(DATA / "questions.jsonl")):
            recorded, tree = (
                session_named(workspace, row["repo"], row["log"]),
                scratch / row["repo"],
            )
            workspace.repositories.check_out(row["repo"], recorded.commit, tree)
            open_repository(str(tree)).save()
            question = next(it for it in recorded.moved_to(tree).prompts if it.line == row["line"])
            brief, facts = brief_for(question.text, tree, f"question-{number}"), row["evidence"]
            named.append(fmean(any(brief.names(it["path"]) for it in fact) for fact in facts))
            shown.append(fmean(any(brief.shows_line(**it) for it in fact) for fact in facts))
            sizes.append(len(brief.text))
    figures = {
        "file named": fmean(named),
        "evidence": fmean(shown),
        "all facts shown": share(it == 1 for it in shown),
        "mean characters": round(fmean(sizes)),
    }
    yield table_of(
        "Briefs for real questions", f"{len(sizes)} questions", {"shipped weights": figures}
    )
