"""Each class is counted on a made-up log whose answer is known."""

import json

import pytest

from qc.cli.main import main
from tests.logs import START, ClaudeLog
from tests.mining import mine

DAY = 86_400


@pytest.fixture
def waste(capsys):
    def run(*logs, options=()):
        mine(*logs)
        capsys.readouterr()
        assert main(["eval", "waste", "--json", *options]) == 0
        board = json.loads(capsys.readouterr().out)
        board["found"] = {it["name"]: it["turns"] for it in board["classes"] if it["turns"]}
        return board

    return run


def session(number=0, cwd="/work/shop"):
    return ClaudeLog(cwd, f"{cwd}-{number}".replace("/", ""), START + number * DAY).prompt(
        "mend it"
    )


def test_a_first_look_is_only_the_first_turn(waste):
    log = session().grep("total", tokens=(700, 30)).read("cart.py").say("Here.")
    board = waste(log.prompt("now test it").bash("pytest").say("Green."))
    assert board["found"] == {"first-look": 1}
    first = board["classes"][0]
    assert (first["share"], first["tokens"], first["seconds"]) == (1 / 5, 730, 1)
    assert (first["examples"][0]["prompt"], first["examples"][0]["did"]) == (
        "mend it",
        "Grep total",
    )


def test_an_edit_after_an_edit_needs_the_first_to_have_worked(waste):
    log = session().edit("a.py").edit("b.py").edit("c.py", ok=False).edit("c.py")
    assert waste(log.bash("pytest").edit("d.py"))["found"] == {"edit-after-edit": 2}


def test_bookkeeping_is_a_turn_with_nothing_else_in_it(waste):
    log = session().call("TodoWrite").call("TodoWrite", reply_id="both")
    assert waste(log.edit("a.py", reply_id="both").call("TaskUpdate"))["found"] == {
        "bookkeeping": 2
    }


def test_a_check_after_an_edit_is_not_wasted(waste):
    log = session().bash("ruff check .").bash("mypy src").bash("pytest").edit("a.py").bash("pytest")
    assert waste(log)["found"] == {"check-after-check": 2}


def test_polling_is_waiting_by_tool_or_by_command(waste):
    log = session().bash("./deploy.sh &").bash("sleep 30; cat deploy.log").call("TaskOutput")
    assert waste(log.bash("./notify.sh && sleep 1"))["found"] == {"polling": 2}


def test_the_same_files_count_from_the_fourth_session_of_one_project(waste):
    logs = [session(n).bash("make").read("setup.md").read("setup.md") for n in range(5)]
    logs.append(session(9, "/work/other").bash("make").read("setup.md"))
    assert waste(*logs)["found"] == {"same-files": 2}


def test_a_refused_edit_counts_with_the_read_that_follows(waste):
    log = session().edit("a.py", ok=False)
    refusal = "<tool_use_error>File has not been read yet. Read it first before writing to it."
    log.records[-1]["message"]["content"][0]["content"] = refusal
    log.read("a.py").edit("a.py").read("b.py").edit("b.py", ok=False).read("b.py")
    assert waste(log)["found"] == {"refused-edit": 2}


def test_a_command_is_wrong_only_if_no_edit_came_before_the_one_that_worked(waste):
    log = session().bash("python tool.py", ok=False).bash("python3 tool.py")
    log.bash("./go.sh -a -b", ok=False).edit("go.sh").bash("./go.sh -a -b -c")
    assert waste(log.bash("./x.sh", ok=False).bash("./x.sh 2>&1"))["found"] == {"wrong-command": 1}


def test_remedies_are_exact_and_need_evidence(waste):
    def log(number):
        tried = session(number).bash(f"pytest tests/t{number}.py", ok=False)
        tried.bash(f"uv run pytest tests/t{number}.py").edit("a.py")
        return tried.bash("ruff check .").bash("mypy src 2>&1 | tail -5")

    assert waste(log(0), log(1))["remedies"] == []
    assert {it["line"] for it in waste(log(2))["remedies"]} == {
        "Run `uv run pytest`; `pytest` failed 3 times.",
        "Run the checks as one command: `ruff check . && mypy src`.",
    }
    usually_works = session(3)
    for _ in range(3):
        usually_works.bash("pytest -q").edit("a.py")
    assert [it["name"] for it in waste(usually_works)["remedies"]] == ["check-after-check"]


def test_a_span_of_time_is_counted_alone_but_knows_what_came_before(waste):
    logs = [session(7 * n).bash("make").read("setup.md") for n in range(6)]
    board = waste(*logs, options=["--since", "2026-03-20", "--until", "2026-04-01"])
    assert (board["turns"], board["found"]) == (4, {"same-files": 2})
    assert [week["name"] for week in board["weeks"]] == ["2026-03-16", "2026-03-23"]


def test_projects_are_counted_apart(waste):
    board = waste(session().edit("a").edit("b").say("Done."), session(1, "/work/other").grep("x"))
    largest = [(it["name"], it["turns"], it["classes"][0]["name"]) for it in board["projects"]]
    assert largest == [("/work/shop", 3, "edit-after-edit"), ("/work/other", 1, "first-look")]


def test_a_span_with_no_turn_is_an_error(run_qc):
    mine(session().grep("x"))
    result = run_qc("eval", "waste", "--since", "2030-01-01")
    assert (result.returncode, "no model turn" in result.stderr) == (2, True)
