import pytest

from qc._ext import backends


@pytest.mark.parametrize("module", backends.__all__)
def test_every_compiled_routine_has_a_twin_of_the_same_name(module):
    compiled, twin = (backends.load(module, name) for name in ("native", "python"))
    routines = {
        name
        for name, value in vars(compiled).items()
        if getattr(value, "__module__", None) == compiled.__name__ and name[0] != "_"
    }
    # The walk's chain of ignore files is a class only so that it can own memory.
    assert routines and routines - {"IgnoreFile"} <= set(vars(twin))


def test_the_choice_follows_the_environment_at_each_use(monkeypatch):
    for name, package in ("python", "_ext.python"), ("native", "_ext"), ("numba", "_ext"):
        monkeypatch.setenv("QC_BACKEND", name)
        assert backends.tree.__name__ == f"qc.{package}.tree"


def test_a_held_choice_lasts_to_the_end_of_its_block(monkeypatch):
    monkeypatch.setenv("QC_BACKEND", "python")
    with backends.held():
        monkeypatch.setenv("QC_BACKEND", "native")
        assert backends.chosen() == "python"
    assert backends.chosen() == "native"
