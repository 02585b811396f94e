import pytest

import qc
from qc.base.errors import InputError
from qc.history.recipes import read_book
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
    assert not read_book(str(repo)).habits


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


@pytest.fixture
def never_alike(repo, tmp_path):
    """Mines commands of which no two are the same, under prompts that name none of them."""
    (repo / "tests").mkdir()
    for number, name in enumerate(("cart", "tax", "stock", "gone")):
        if name != "gone":
            (repo / f"tests/test_{name}.py").touch()
        log = CodexLog(repo, f"session-{number}").prompt(f"the {name} is off by one")
        log.bash(f"uv run pytest tests/test_{name}.py -k case{number} -q 2>&1 | tail -{number + 5}")
        log.bash(f"gh pr checks {number + 400} | grep fail").bash(f"ruff check src/{name}.py")
        log.bash(f"git branch -D {name}").bash("git push --force-with-lease").bash("git stash")
        log.write(tmp_path / "logs")
    qc.mine(tmp_path / "logs")


def test_the_core_of_commands_that_never_repeat_is_proposed(never_alike, proposed):
    expected = {
        "run pytest": "uv run pytest",
        "do the tests pass?": "uv run pytest",
        "run the tests before I push": "uv run pytest",
        "test the cart": "uv run pytest tests/test_cart.py",
        "check CI": "gh pr checks",
        "lint, then test": "ruff check . && uv run pytest",
        "force push": "git push --force-with-lease",
        "delete the tax branch": "git branch -D tax",
    }
    assert {it: proposed(it)[0].command for it in expected} == expected


def test_nothing_is_proposed_rather_than_a_guess(never_alike, proposed):
    guesses = [
        *("run jest", "test the payroll", "test gone", "fix the tests", "don't run the tests"),
        *("check PR 77", "delete the branch", "push", "what is stashed", "get my stash back"),
    ]
    assert not {it: proposed(it) for it in guesses if proposed(it)}


def test_a_named_flag_chooses_among_spellings(teach, proposed):
    teach({"go on": "git log --oneline -5"})
    teach({"go on": "git log --oneline -20"}, sessions=1)
    assert proposed("recent commits")[0].command == "git log --oneline -5"
    assert proposed("the last 20 commits")[0].command == "git log --oneline -20"
