import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qc.agents.records import Call, Pair
from qc.history.recipes.form import MAX_RECIPE_CHARS, MAX_RECIPE_LINES, Recipe, as_recipe
from qc.safety.shell import classify

PAIR = Pair("id", "session", "family", "/new/shop", 0, "", checkout="/new/shop", root="/work/shop")


def recipe_of(command, folder=""):
    found = classify(command)
    return as_recipe(Call(found.op, found.effect, command=command, folder=folder), PAIR)


@pytest.mark.parametrize(
    ("command", "ran_in", "expected", "folder"),
    [
        ("make test 2>&1 | tail -20", "", "make test", ""),
        ("mise run lint 2>&1", "web", "mise run lint", "web"),
        ("cd web && npm test", "", "npm test", "web"),
        ("cd /work/shop; make", "web", "make", ""),
        ('cd "/work/shop/my web"\nmake', "", "make", "my web"),
        ("cd /work/shop/.claude/worktrees/fix/web && make", "", "make", "web"),
        ("git -C /work/shop status", "", "git status", ""),
        ("ls /work/shop/web /work/shop /work/shopping", "", "ls web . /work/shopping", ""),
    ],
)
def test_is_freed_from_its_checkout_and_its_trimming(command, ran_in, expected, folder):
    assert recipe_of(command, ran_in) == Recipe(expected, folder)


@pytest.mark.parametrize(
    "command",
    [
        "git log --oneline | head -5",
        "cat /work/shop/-n",
        "rm -r /work/shop/build",
        "ssh box 'make | tail -1 && make 2>&1 && ls'",
        "make || tail -5",
        "git add -A && git commit --amend --no-edit",
        "git push -u origin HEAD",
        "pytest -m slow --tag x",
    ],
)
def test_is_otherwise_kept_as_it_ran(command):
    assert recipe_of(command) == Recipe(command, "")


@pytest.mark.parametrize(
    "command",
    [
        'git commit -m "Fix the cart"',
        "git add . && git -c x=y commit -qam wip && git push",
        "git commit --message=x",
        "git commit -F - <<'END'\nFix\nEND",
        "gh pr create --title Cart --body Fixed",
        "gh pr merge 412",
        "git checkout -b cart",
        "git add .github/ci.yml",
        "git add -f -- cart.py",
        "make KEY=REDACTED",
        "git show 3fa91c0",
        "kill -9 4312",
        "curl -H 'Authorization: Bearer [REDACTED]' localhost",
        "cd ../other && make",
        "cd ~/other && make",
        "make && cd /srv && make",
        "git -C /work/other push",
        "cd web",
        "make " + "a" * MAX_RECIPE_CHARS,
        "make\n" * MAX_RECIPE_LINES + "make",
        *(f"make a{hidden}b" for hidden in "\x1b\r\b\x7f\x9b\u202e\u200b\u2028\xa0\udcb2"),
    ],
)
def test_one_offs_and_what_cannot_be_shown_are_not_recipes(command):
    assert recipe_of(command) is None


@pytest.mark.parametrize("folder", ["/srv", "a\x1b[2J", "a\nb", "[REDACTED]"])
def test_nor_is_a_command_from_such_a_folder(folder):
    assert recipe_of("make", folder) is None


def test_the_id_names_the_command_and_its_folder():
    recipes = [("make", ""), ("make ", ""), ("make", "web"), ("ake", "webm")]
    assert len({Recipe(*recipe).id for recipe in recipes}) == len(recipes)


PIECES = [
    "cd ",
    "git -C ",
    "/work/shop",
    "/..",
    " && ",
    " | tail",
    " 2>&1",
    "ls ",
    *"'\"\n;\x1b\0~",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_recipe_is_printable_and_within_the_checkout(command):
    if recipe := recipe_of(command):
        assert (recipe.command.replace("\n", "") + recipe.folder).isprintable()
        assert not recipe.folder.startswith("/")
        assert ".." not in recipe.folder.split("/")
