"""What the release's library returns and raises, and what a program can do with it."""

import json
import pickle
import sys
from array import array

import numpy as np
import pytest

import qc
from tests.release.sandbox import ANSWER_FILE, EXAMPLE_LOGS, LOOKUP, RECORDED_IN, TASK
from tests.release.shapes import faults, recorded

NONE = type(None)
FIELDS = {
    "answer": {
        "status reason": str,
        "confidence": float,
        "hits trace": tuple,
        "op fallback": str | NONE,
        "total": int,
    },
    "hit": {"path text": str, "line": int, "probability": float},
    "step": {
        "operator op command precision": str,
        "delta": float,
        "candidates": int,
        "passed_over": tuple,
    },
    "mining": {
        "files unchanged pairs updated total_pairs": int,
        "skipped": dict,
        "searched": tuple,
    },
    "classification": {"op effect": str, "patterns reads edits programs": tuple, "piped": bool},
    "fan-out": {"outcome": str, "returncode": int, "stdout stderr": bytes},
    "dispatch": {"paths attempts": tuple},
    "attempt": {"op command outcome": str, "paths": tuple, "total": int},
    "winner": {"op command outcome": str, "paths": tuple, "total": int},
    "score": {"accuracy coverage": float, "model_calls honest_turns": int},
    "held-out score": {"accuracy coverage": float, "model_calls honest_turns": int},
    "pair": {"intent op": str},
    "previous turn": {"prompt reply": str, "ops": tuple},
}
# Every field in order, with a value. Those that may be left out have their defaults beside them.
HIT = {"path": "a.py", "line": 3, "text": "x = 1", "probability": 0.5}
HIT_DEFAULTS = {"line": None, "text": "", "probability": 0.0}
ANSWER = {
    "status": "stalled",
    "reason": "why",
    "confidence": 0.25,
    "hits": (qc.Hit("a.py"),),
    "trace": (),
    "op": "git",
    "total": 7,
    "fallback": "reply",
}
ANSWER_DEFAULTS = {"hits": (), "trace": (), "op": None, "total": 0, "fallback": None}
each_record = pytest.mark.parametrize(("kind", "fields"), [(qc.Hit, HIT), (qc.Answer, ANSWER)])


@pytest.fixture(scope="module")
def repo(new_sandbox):
    return new_sandbox().repo


@pytest.fixture(scope="module")
def results(repo, tmp_path_factory):
    """One result of each kind in `FIELDS`."""
    turns, counts = [], []
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QC_HOME", str(tmp_path_factory.mktemp("qc-home")))
        mining = qc.mine(
            [EXAMPLE_LOGS], remap={RECORDED_IN: repo}, progress=lambda *it: counts.append(it)
        )
        answer, dispatch = qc.Compiler(repo).ask(LOOKUP), qc.dispatch(LOOKUP, repo)
        qc.harness.score_router(lambda intent, context: turns.append(context))
        return {
            "answer": answer,
            "hit": answer.hits[0],
            "step": answer.trace[0],
            "mining": mining,
            "progress": counts,
            "classification": qc.classify("rg -n Old src | head"),
            "fan-out": qc.fanout.run([["echo", "a"]])[0],
            "dispatch": dispatch,
            "attempt": dispatch.attempts[0],
            "winner": dispatch.winner,
            "score": qc.harness.score_router(lambda intent: "git"),
            "held-out score": qc.harness.cross_validate(lambda pairs: lambda _: "git", folds=2),
            "pair": qc.harness.load_pairs()[0],
            "previous turn": next(filter(None, turns)),
        }


@pytest.mark.parametrize("result", FIELDS)
def test_fields(results, result):
    for names, kind in FIELDS[result].items():
        for name in names.split():
            assert isinstance(getattr(results[result], name), kind), name


def test_results_are_of_the_public_classes(results):
    assert isinstance(results["answer"], qc.Answer)
    assert isinstance(results["hit"], qc.Hit)
    assert isinstance(results["fan-out"], qc.fanout.Result)
    assert isinstance(results["score"], qc.harness.Score)


def test_progress_counts_logs(results):
    assert results["progress"][-1] == (results["mining"].files,) * 2


def test_as_dict_has_the_shape_of_ask_s_json(results):
    printed = json.loads(json.dumps(results["answer"].as_dict()))
    assert faults(recorded("json_fields.json")["ask"], printed) == []
    assert results["answer"].as_dict()["hits"][0] == results["hit"].as_dict()
    assert results["hit"].as_dict()["path"] == ANSWER_FILE


@each_record
def test_a_record_is_built_by_position_or_by_name(kind, fields):
    record = kind(*fields.values())
    assert {name: getattr(record, name) for name in fields} == fields
    assert record == kind(**fields)


def test_a_record_s_defaults():
    for record, defaults in (
        (qc.Hit("a.py"), HIT_DEFAULTS),
        (qc.Answer("stalled", "why", 0.25), ANSWER_DEFAULTS),
    ):
        assert {name: getattr(record, name) for name in defaults} == defaults


@each_record
def test_replace_makes_a_changed_copy_that_is_unequal(kind, fields):
    record, first = kind(**fields), next(iter(fields))
    changed = record.replace(**{first: "deferred"})
    assert changed == kind(**fields | {first: "deferred"})
    assert changed != record == kind(**fields)
    assert record != tuple(fields.values())


@each_record
def test_a_record_is_immutable(kind, fields):
    record = kind(**fields)
    for name in fields:
        with pytest.raises(AttributeError):
            setattr(record, name, None)
        with pytest.raises(AttributeError):
            delattr(record, name)


@pytest.mark.parametrize(
    "result", ["answer", "hit", "step", "classification", "fan-out", "dispatch"]
)
def test_a_result_can_be_pickled_and_compared(results, result):
    assert pickle.loads(pickle.dumps(results[result])) == results[result]


def test_equal_hits_hash_alike():
    assert len({qc.Hit(**HIT), qc.Hit(**HIT), qc.Hit("b.py")}) == 2


@pytest.mark.parametrize("engine", ["index", "unix"])
def test_statuses_equal_plain_strings(repo, engine):
    ask = qc.Compiler(repo, engine=engine).ask
    found = [ask(it).status for it in (LOOKUP, "where is FrobnicatorGizmo defined?", TASK)]
    assert found == ["converged", "stalled", "deferred"]


def test_a_fallback_gets_one_text_and_only_on_a_miss(repo):
    assert TASK in qc.ask(TASK, repo, fallback=lambda text: text).fallback
    assert qc.ask(LOOKUP, repo, fallback=lambda text: text).fallback is None


def test_ops_and_effects_equal_plain_strings():
    found = map(qc.classify, ("git log -1", "rm a.py"))
    assert [(it.op, it.effect) for it in found] == [("git", "read"), ("file-op", "write")]


@pytest.mark.parametrize(
    ("outcome", "command", "limits"),
    [
        ("exited", ["true"], {}),
        ("signalled", ["sh", "-c", "kill $$"], {}),
        ("timed-out", ["sleep", "60"], {"timeout": 0.01}),
        ("truncated", [sys.executable, "-S", "-c", "print('a' * 99)"], {"max_output": 1}),
        ("spawn-failed", ["/made-up/program"], {}),
        ("not-started", ["true"], {"deadline": 0}),
    ],
)
def test_outcomes_equal_plain_strings(outcome, command, limits):
    assert [result.outcome for result in qc.fanout.run([command], **limits)] == [outcome]


@pytest.mark.parametrize(
    "call",
    [
        lambda repo: qc.ask(" ", repo),
        lambda repo: qc.ask(LOOKUP, repo / "no-such-folder"),
        lambda repo: qc.Compiler(repo, threshold=2),
        lambda repo: qc.fanout.run(["not a list"]),
        lambda repo: qc.kernels.get("no-such-back-end"),
    ],
)
def test_bad_input_is_a_qc_error_and_a_value_error(repo, call):
    with pytest.raises(qc.QcError) as raised:
        call(repo)
    assert isinstance(raised.value, ValueError)


@pytest.mark.parametrize("name", ["native", "python"])
def test_kernels(name):
    kernels = qc.kernels.get(name)
    weights = np.array([[1, 2, 2], [0, 0, 1]], np.float32)
    terms, offsets = np.array([0, 1], np.int32), np.array([0, 2], np.int32)
    assert kernels.name == name
    assert isinstance(kernels.instruction_set, str)
    assert kernels.score_one(array("f", weights.flat), 3, [0, 1]) == [1, 2, 3]
    assert kernels.score_batch(weights, terms, offsets).tolist() == [[1, 2, 3]]
    assert kernels.top_k([1, 2, 2], 2) == [1, 2]
    assert [it.tolist() for it in kernels.top_k_batch(weights, 1)] == [[[1], [2]], [[2], [1]]]
    assert [it.tolist() for it in kernels.rank(weights, terms, offsets, 2)] == [[[2, 1]], [[3, 2]]]
    assert kernels.distance(1, [1, 1]) == pytest.approx(2.5)
    distances = kernels.distance_batch(np.ones(1, np.int32), np.ones(2, np.float32), offsets)
    assert distances.tolist() == pytest.approx([2.5])
    assert kernels.scan(b"a Needle", b"needle") == 2


def test_qc_backend_can_choose_numba(monkeypatch):
    pytest.importorskip("numba")
    monkeypatch.setenv("QC_BACKEND", "numba")
    assert qc.kernels.get().name == "numba"
