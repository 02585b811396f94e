"""The names and arguments of the release's library."""

import inspect
import subprocess
import sys
from operator import attrgetter

import pytest

import qc

NAMES = "Answer Compiler Hit QcError ask classify dispatch fanout harness kernels mine"
CALLS = {
    "Compiler": "repo='.', *, threshold=None, engine='index'",
    "Compiler.ask": "self, intent, limit=10, context=None, fallback=None",
    "ask": "intent, repo='.', *, limit=10, context=None, fallback=None",
    "mine": "paths=None, *, remap=None, progress=None",
    "classify": "command",
    "dispatch": (
        "intent, repo='.', *, discriminating=True, k=5, context=None, workers=None, timeout=10"
    ),
    "fanout.run": (
        "commands, *, workers=None, timeout=60, deadline=None, max_output=16 << 20, "
        "cwd=None, env=None"
    ),
    "harness.score_router": "router, pairs=None, *, label='dominant'",
    "harness.cross_validate": "train, pairs=None, *, label='dominant', folds=5, seed=0",
    "harness.load_pairs": "project=None",
    "kernels.get": "name=None",
}
KERNELS = {
    "score_one": "weights, columns, terms",
    "score_batch": "weights, terms, offsets",
    "top_k": "scores, k",
    "top_k_batch": "scores, k",
    "rank": "weights, terms, offsets, k",
    "distance": "precision, scores",
    "distance_batch": "precisions, scores, offsets",
    "scan": "haystack, needle, start=0",
}
IMPORTS = [
    "import qc.fanout; qc.fanout.run",
    "from qc.fanout import run, Result",
    "import qc.harness; from qc.harness import Score, cross_validate, load_pairs, score_router",
    "import qc.kernels; from qc.kernels import get",
    "import qc; qc.fanout.run, qc.harness.score_router, qc.kernels.get, qc.__version__.split",
    f"from qc import *; {', '.join(NAMES.split())}",
]


def assert_extends(function, released):
    """Each parameter keeps its kind, default and position, and a new one is optional."""
    now = inspect.signature(function).parameters
    then = inspect.signature(eval(f"lambda {released}: None")).parameters
    for position, (name, old) in enumerate(then.items()):
        assert name in now
        assert (name, now[name].kind, now[name].default) == (name, old.kind, old.default)
        assert old.kind is old.KEYWORD_ONLY or list(now).index(name) == position
    for new in (now[name] for name in now.keys() - then.keys()):
        assert new.default is not new.empty or new.kind in (new.VAR_POSITIONAL, new.VAR_KEYWORD)


@pytest.mark.parametrize("name", CALLS)
def test_a_call_keeps_its_arguments(name):
    assert_extends(attrgetter(name)(qc), CALLS[name])


@pytest.mark.parametrize("name", KERNELS)
def test_a_kernel_keeps_its_arguments(name):
    assert_extends(getattr(qc.kernels.get(), name), KERNELS[name])


@pytest.mark.parametrize("statement", IMPORTS)
def test_an_import_works_in_a_new_process(statement):
    done = subprocess.run([sys.executable, "-P", "-c", statement], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
