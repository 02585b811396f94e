import pytest

import qc
from qc.base.errors import InputError
from qc.history.recipes import propose, read_book
from qc.history.store.database import connect
from qc.history.store.forgetting import SESSION, forget
from tests.logs import ClaudeLog, CodexLog

HABITS = {
    "run the test suite": "make check 2>&1 | tail -5",
    "lint the code": "ruff check",
    "build the site": "cd web && npm run build",
    "show the working tree status": "git status --short",
    "重新生成文档": "make docs",
}


@pytest.fixture
def proposed(repo):
    def recipes(intent, project=repo):
        return [p.entry.recipe for p in propose(read_book(str(project)), intent, str(project))]

    return recipes


@pytest.mark.parametrize("sessions", [1, 5])
def test_other_words_find_the_command(teach, proposed, backend, sessions):
    teach(HABITS, sessions)
    assert proposed("run the tests")[0] == ("make check", "")
    assert proposed("please run the linter")[0] == ("ruff check", "")
    assert proposed("build")[0] == ("npm run build", "web")
    assert proposed("生成文档")[0] == ("make docs", "")
    assert proposed("drop the production database") == proposed("yes, proceed") == []


def test_prompts_and_commands_serve_where_there_is_no_description(repo, tmp_path, proposed):
    log = CodexLog(repo).prompt("ship it").bash("git status").bash("./tools/release.sh")
    log.prompt("the cart is off by one").edit("notes.txt").bash("uv run pytest -q")
    qc.mine(log.write(tmp_path / "logs"))
    assert proposed("ship it") == [("./tools/release.sh", "")]
    assert proposed("run the tests")[0] == ("uv run pytest -q", "")
    assert proposed("the cart is off by one") == []


def test_a_new_habit_replaces_an_old_one(teach, proposed):
    teach({"run the tests": "npm test"}, sessions=12)
    teach({"run the tests": "pnpm test"}, sessions=10)
    assert proposed("run the tests")[0].command == "pnpm test"


def test_failures_secrets_and_messages_are_not_learned(teach, repo):
    teach({"run the tests": "make tset"}, ok=False)
    teach({"commit": "git commit -m 'Fix it'", "deploy": "API_TOKEN=" + "a1B2" * 6 + " make ship"})
    assert not read_book(str(repo)).entries


def test_an_edit_counts_once_it_recurs(teach, proposed):
    for expected in (0, 1):
        teach({"reset the counter": "echo 0 > counter"}, sessions=1)
        assert len(proposed("reset the counter")) == expected


def test_recipes_belong_to_their_project(teach, proposed, make_tree):
    other = make_tree({".git/HEAD": ""}, "other")
    teach({"run the tests": "make check"})
    teach({"run the tests": "cargo test"}, cwd=other)
    assert proposed("run the tests") == [("make check", "")]
    assert proposed("run the tests", other) == [("cargo test", "")]


def test_recipes_follow_a_moved_project(repo, tmp_path, proposed):
    log = ClaudeLog("/old/shop").prompt("build").bash("cd /old/shop/web && make", "Build")
    qc.mine(log.write(tmp_path / "logs"), remap={"/old/shop": repo})
    assert proposed("build") == [("make", "web")]


def test_what_is_forgotten_is_not_proposed(teach, proposed, tmp_path):
    teach({"run the tests": "make check"}, sessions=1)
    assert proposed("run the tests")
    with connect(create=True) as database:
        forget(database, SESSION, "session-0")
    qc.mine(tmp_path / "logs")
    assert proposed("run the tests") == []


def test_a_folder_that_is_gone_or_leads_outside_is_not_used(teach, proposed, repo, tmp_path):
    teach({"build": "cd site && make"})
    assert proposed("build") == []
    (repo / "site").symlink_to(tmp_path)
    assert proposed("build") == []
    (repo / "site").unlink()
    (repo / "site").mkdir()
    assert proposed("build") == [("make", "site")]


def test_any_text_is_an_intent_but_none(teach, proposed):
    teach(HABITS, sessions=1)
    assert proposed("\udcb2 $(x) \0 ???") == proposed("zebra " * 100_000) == []
    with pytest.raises(InputError, match="empty"):
        proposed(" ")
