"""Defines options and fixtures.

All writing is under pytest's temporary folder, never to an input.
"""

import os
import shutil
import sysconfig
from functools import partial
from pathlib import Path

import pytest

from bench import inputs, timing
from bench.installation import Installation, Resident, run
from bench.questions import questions_about
from bench.report import Report

REPORT = pytest.StashKey[Report]()
MADE_UP_SESSIONS = 400
SMOKE_SESSIONS = 30
QUESTIONS_OF_EACH_KIND = 10
# Enough that a search is real work, and little enough that the slow contenders take seconds.
SMALL_TREE_BYTES = 3e6


def pytest_addoption(parser):
    group = parser.getgroup("qc benchmarks")
    group.addoption("--tree", metavar="DIR", help="the tree to search (default: Python's library)")
    group.addoption("--logs", metavar="DIR", help="agents' logs to mine (default: made-up ones)")
    group.addoption("--smoke", action="store_true", help="one round on small inputs, as a check")


def pytest_configure(config):
    for option in "--tree", "--logs":
        if (folder := config.getoption(option)) and not os.path.isdir(folder):
            raise pytest.UsageError(f"{option} takes a folder, and {folder} is not one")
    config.addinivalue_line("markers", "scale: takes minutes; leave out with -k 'not scale'")
    config.stash[REPORT] = Report(config.getoption("--smoke"))
    config.option.benchmark_columns = config.option.benchmark_columns or ["median", "iqr", "rounds"]
    # The installer's cache is under the real home, which is about to be swapped out.
    os.environ.setdefault("UV_CACHE_DIR", os.path.expanduser("~/.cache/uv"))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter, config):
    yield
    for line in config.stash[REPORT].lines():
        terminalreporter.write_line(line)


@pytest.fixture(scope="session")
def report(pytestconfig):
    return pytestconfig.stash[REPORT]


@pytest.fixture(scope="session")
def smoke(pytestconfig):
    return pytestconfig.getoption("--smoke")


@pytest.fixture
def race(benchmark, smoke):
    def run(subject, peers, rounds, **options):
        return timing.race(benchmark, subject, peers, 1 if smoke else rounds, **options)

    return run


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    """Gives a folder that is removed after the run, since pytest would keep its gigabytes."""
    folder = tmp_path_factory.mktemp("workspace")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def tree(pytestconfig, workspace, report, smoke):
    library = Path(sysconfig.get_path("stdlib"), "urllib" if smoke else "")
    source = Path(pytestconfig.getoption("--tree") or library).resolve()
    copy = inputs.copy_tree(source, workspace / "tree")
    report.inputs.append(f"Tree: {source.name}, {inputs.describe(copy)}.")
    return copy


@pytest.fixture(scope="session")
def small_tree(tree, report):
    chosen = inputs.subfolder_of_about(tree, SMALL_TREE_BYTES)
    report.inputs.append(f"The fan-out searches {chosen.name}, {inputs.describe(chosen)}.")
    return chosen


@pytest.fixture(scope="session")
def logs(request, workspace, report, smoke):
    if given := request.config.getoption("--logs"):
        folder = Path(given).resolve()
    else:
        sessions = SMOKE_SESSIONS if smoke else MADE_UP_SESSIONS
        tree = request.getfixturevalue("tree")
        folder = inputs.make_up_logs(workspace / "made-up", tree, sessions)
    report.inputs.append(f"Logs: {folder.name}, {inputs.describe(folder, '*.jsonl')}.")
    return folder


@pytest.fixture(scope="session")
def installed(workspace):
    return Installation(workspace / "environment")


@pytest.fixture(scope="session")
def home(installed, logs, workspace):
    """Gives a QC_HOME that has learned from the logs."""
    folder = workspace / "home"
    assert installed.json(folder, "mine", logs)["pairs"]
    return folder


@pytest.fixture(scope="session")
def qc_command(installed, home):
    """Runs the installed `qc` in that home."""
    return partial(installed.run, home)


@pytest.fixture
def resident(installed, home):
    """Runs the installed `qc` in that home, with the server that a user would have."""
    with Resident(installed, home) as command:
        yield command


@pytest.fixture
def unwatched(installed, home, tmp_path):
    """Does the same with a server that cannot watch, as on macOS, and so sweeps at every call."""
    (site := tmp_path / "site").mkdir()
    (site / "sitecustomize.py").write_text("import sys; sys.modules['qc.index.watcher'] = None")
    with Resident(installed, home, PYTHONPATH=str(site)) as command:
        yield command
        descriptors = Path(f"/proc/{command.status()['pid']}/fd").glob("*")
        assert not any("inotify" in os.path.realpath(it) for it in descriptors)


@pytest.fixture(scope="session")
def questions(tree, smoke):
    return questions_about(tree, 1 if smoke else QUESTIONS_OF_EACH_KIND)


@pytest.fixture
def search(ripgrep, tree, questions):
    """Gives the peer: one `rg` for the main word of the round's question."""
    return lambda number: run([ripgrep, "-il", questions[number].word, tree])


@pytest.fixture
def indexed(qc_command, tree):
    """Gives the tree, with an index that no earlier edit has left a delta on."""
    qc_command("index", "--rebuild", "--repo", tree)
    return tree


@pytest.fixture(scope="session")
def ripgrep():
    return shutil.which("rg") or pytest.skip("the peer, ripgrep, is not on PATH")
