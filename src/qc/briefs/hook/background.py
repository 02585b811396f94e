"""The hook's background process: `python -m qc.briefs.hook.background JOB ROOT [FOLDER]`.

The job `index` updates the tree's index, `rebuild` builds it anew, and `all` also mines. If the
tree is too large, the agent's folder in it is indexed instead.
"""

from __future__ import annotations

import os
import signal
import sys
import time
from functools import partial

from qc.answers.repository import Repository
from qc.base.errors import InputError, QcError
from qc.base.home import home_path
from qc.base.locks import Lock
from qc.base.project import project_root
from qc.base.settings import load_settings
from qc.briefs.hook import backoff, journal
from qc.briefs.hook.journal import HookRun
from qc.index.folders import storage_problem
from qc.index.place import Place
from qc.index.walk import check_root

MAX_SECONDS = 1800
# A tree that could not be indexed is not tried again at every prompt.
RETRY_SECONDS = 600
_NICENESS = 10


def is_project(root: str) -> bool:
    """Says whether a folder can be indexed. A session in the home folder is no fault."""
    try:
        check_root(root)
    except InputError:
        return False
    return True


def _index(place: Place, *, rebuild: bool) -> None:
    if not is_project(root := place.root):
        return
    repository = Repository(root)
    if rebuild:
        repository.rebuild()
    repository.warm()
    if problem := storage_problem(root):
        raise QcError(problem)


def _mine(root: str) -> None:
    """Mines the logs, unless another refresh is at it, and judges the briefs by what it learned."""
    with Lock(home_path("refresh.lock"), 0) as lock:
        if lock.held:
            from qc.history.mine import mine

            mine()
            backoff.review(project_root(root))


def refresh(job: str, root: str, folder: str = "") -> None:
    """Runs a job, the index first since a prompt may be waiting. A failure stops nothing else."""
    failed = journal.entries(project_root(root), journal.REFRESH_FAILED)
    if job != "all" and failed and abs(time.time() - failed[-1].time) < RETRY_SECONDS:
        return
    index = partial(Place(root, folder).or_narrowed, partial(_index, rebuild=job == "rebuild"))
    failures = []
    for step in (index, partial(_mine, root)) if job == "all" else (index,):
        try:
            step()
        except Exception as error:
            failures.append(journal.describe(error))
    outcome = journal.REFRESH_FAILED if failures else journal.REFRESHED
    journal.note(root, HookRun(outcome, "; ".join(failures)), load_settings())


if __name__ == "__main__":
    os.nice(_NICENESS)
    signal.alarm(MAX_SECONDS)
    refresh(*sys.argv[1:])
