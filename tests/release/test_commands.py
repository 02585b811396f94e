"""The release's commands, flags, exit codes and JSON: see commands.toml and json_fields.json."""

import json
import re
import shlex
import tomllib
from itertools import pairwise
from pathlib import Path

import pytest

from tests.release import sandbox as made_up
from tests.release.sandbox import LOOKUP, TASK, at_once, claude_log, json_lines, write
from tests.release.shapes import faults, recorded

RECORD = tomllib.loads(Path(__file__).with_name("commands.toml").read_text())
SHAPES = recorded("json_fields.json")
ROUTERS = (
    "majority-class,keyword-vote,action-shape,facia-declared,imperative-shape,verb-arity,"
    "nearest-jaccard,nearest-embedding,learned"
)
ROW_NAMES = [
    ("eval routers", "routers", ROUTERS),
    ("eval trace", "routers", ROUTERS),
    ("eval recall", "recall", "call graph,co-occurrence,intent-blind"),
    ("eval verify", "verify", "verb-arity,plain dispatcher,discriminating dispatcher,kernel"),
    ("eval files", "settings", "content,commits,history,session"),
]


def flags_of(command):
    """Maps each flag to its choices."""
    words = (word.partition("=") for word in RECORD["flags"][command].split())
    return {flag: choices.split(",") if choices else [] for flag, _, choices in words}


@pytest.fixture(scope="module")
def used(new_sandbox):
    """A sandbox in which every list that a command prints has something in it, and its `mine`."""
    box = new_sandbox()
    logs = box.folder / "logs"
    write(logs / "fifth.jsonl", claude_log(box.repo))
    write(logs / "gone.jsonl", claude_log(box.folder / "gone", "gone"))
    write(logs / "not-a-log.jsonl", "{}\n")
    moved = f"{made_up.RECORDED_IN}={box.repo}"
    mined = box.json("mine", made_up.EXAMPLE_LOGS, logs, "--map", moved)
    box.succeed("index", "--rebuild")
    box.succeed("install", "codex", "--yes")
    for event in (box.event("asks"), box.event("steers", prompt="yes"), "not JSON"):
        box.succeed("hook", stdin=event)
    return box, mined


@pytest.fixture(scope="module")
def runs(used):
    """Maps each recorded command line to its finished process."""
    box, _ = used

    def recipe(intent):
        return json.loads(box.run("do", intent, "--dry-run", "--json").stdout)["proposals"][0]["id"]

    question = {"query": LOOKUP, "kind": "definition", "corpus": box.repo.name}
    right, wrong = {"path": made_up.ANSWER_FILE, "lines": [1, 2]}, {"path": "src/qc/fanout.py"}
    questions = json_lines(question | {"expected": places} for places in ([right], [wrong], []))
    ls_recipe, failing_recipe = at_once(recipe, list(made_up.FIFTH_SESSION)[1:]).values()
    slots = {
        "lookup": LOOKUP,
        "task": TASK,
        "questions": shlex.quote(str(write(box.folder / "questions.jsonl", questions))),
        "split": "--label first --label dominant --folds 2 --seed 1",
        "engines": "--engine unix --engine index",
        "every_op": " ".join(f"--op {op}" for op in flags_of("audit")["--op"]),
        "ls_recipe": ls_recipe,
        "failing_recipe": failing_recipe,
    }

    def run(line):
        return box.run(*shlex.split(line.rpartition(": ")[2].format(**slots)))

    return at_once(run, RECORD["exit_codes"])


@pytest.fixture(scope="module")
def printed(used, runs):
    """Maps each shape's name to the JSON values that were printed, one to a line."""
    found = {"mine": [used[1]]}
    for line, done in runs.items():
        if name := line.rpartition(": ")[0]:
            found.setdefault(name, []).extend(map(json.loads, done.stdout.splitlines()))
    return found


@pytest.fixture(scope="module")
def helps(new_sandbox):
    box = new_sandbox()
    return at_once(lambda command: box.run(*command.split(), "--help"), RECORD["flags"])


@pytest.mark.parametrize("command", RECORD["flags"])
def test_help_lists_every_flag(helps, command):
    assert helps[command].returncode == 0
    listed = re.findall(r"(?<![\w-])--?[a-z][\w-]*", helps[command].stdout)
    assert {"-h", "--help", *flags_of(command)} <= set(listed)


def test_every_choice_is_accepted(runs):
    accepted = [done.args[1:] for done in runs.values() if done.returncode == 0]
    for command in RECORD["flags"]:
        words = command.split()
        given = {pair for it in accepted if it[: len(words)] == words for pair in pairwise(it)}
        for flag, choices in flags_of(command).items():
            assert {(flag, choice) for choice in choices} <= given, command


@pytest.mark.parametrize(("line", "code"), RECORD["exit_codes"].items())
def test_exit_code(runs, line, code):
    assert runs[line].returncode == code, runs[line].stderr
    assert "Traceback" not in runs[line].stderr


@pytest.mark.parametrize("name", [name for name in SHAPES if name != "forget"])
def test_json_fields(printed, name):
    assert faults(SHAPES[name], *printed[name]) == []


@pytest.mark.parametrize("board", ["routers", "recall", "ops"])
def test_the_summary_holds_the_main_boards(printed, board):
    assert faults(SHAPES[f"eval {board}"], printed["eval"][0][board]) == []


@pytest.mark.parametrize(("board", "field", "names"), ROW_NAMES)
def test_a_board_keeps_its_rows(printed, board, field, names):
    assert set(names.split(",")) <= {row["name"] for row in printed[board][0][field]}


def test_ask_reads_standard_input_and_prints_hits_as_grep_does(used):
    first = used[0].succeed("ask", "-", stdin=LOOKUP).splitlines()[0]
    assert first == f"{made_up.ANSWER_FILE}:1: class RetryPolicy:"


def test_eval_writes_a_page(used):
    matplotlib = pytest.importorskip("matplotlib")
    box, page = used[0], used[0].folder / "report.html"
    # A new cache would have it scan the system's fonts again.
    box.succeed("eval", "--project", ".", "--html", page, MPLCONFIGDIR=matplotlib.get_cachedir())
    assert "<table" in page.read_text()


def test_status_last_exits_with_1_before_the_hook_has_spoken(sandbox):
    done = sandbox.run("status", "--last", "--json")
    assert (done.returncode, json.loads(done.stdout)) == (1, None)


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("--session fifth", "session"),
        ("--project .", "project"),
        ("--repo .", "project"),
        ("--all", "everything"),
    ],
)
def test_forget(sandbox, words, kind):
    sandbox.succeed("mine", write(sandbox.folder / "fifth.jsonl", claude_log(sandbox.repo)))
    forgotten = sandbox.json("forget", *words.split(), "--yes")
    assert faults(SHAPES["forget"], forgotten) == []
    assert (forgotten["kind"], forgotten["prompts"]) == (kind, len(made_up.FIFTH_SESSION))
