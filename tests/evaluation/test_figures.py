import re
import subprocess
import sys

from evaluation import time_limits
from evaluation.__main__ import STUDIES, TABLES
from evaluation.briefs import judge, plant_work
from evaluation.hook import Brief, brief_for
from evaluation.tables import markdown, table_of
from qc.answers.repository import Repository
from training.sources.prompts import Prompt
from training.workspace import ROOT

CODE = "".join(f"def price_of_item_number_{n}(cart):\n    return {n}\n" for n in range(3))


def evaluate(*args):
    command = [sys.executable, "-m", "evaluation", *args]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_a_table_is_markdown_with_counts_shares_and_gaps():
    table = table_of("Title", "set", {"a|b": {"rows": 1200, "hit": 0.5, "line": None}})
    grid = "| set | rows | hit | line |\n|---|--:|--:|--:|\n| a\\|b | 1,200 | 0.500 |  |\n"
    assert markdown(table) == f"### Title\n\n{grid}"


def test_the_command_prints_the_table_that_the_docs_show(tmp_path):
    heading, table = evaluate("shell", "--build", tmp_path).stdout.strip().split("\n\n")
    assert heading == "### Shell commands" and table in (ROOT / "docs/figures.md").read_text()
    assert "there is no table 'shel'" in evaluate("shel").stderr


def test_the_docs_name_every_table_and_no_other():
    named = re.findall(r"figures-([a-z-]+)", (ROOT / "docs/figures.md").read_text())
    assert set(named) == {*TABLES, *STUDIES}


def test_a_brief_names_only_whole_paths_among_its_first_files(make_tree):
    paths = [f"src/{number}.py" for number in range(13)]
    tree = make_tree(dict.fromkeys([*paths, "0.py"], ""))
    brief = Brief("\n".join(f"`{path}`:1" for path in paths), tree)
    assert [brief.names(it) for it in (paths[11], paths[12], "0.py")] == [True, False, False]


def test_a_file_that_the_prompt_names_must_be_shown_and_be_new(make_tree):
    tree, prompt = make_tree({"cart.py": CODE}), Prompt(0, "fix cart.py", opened=["cart.py"])
    assert not judge(prompt, Brief("cart.py", tree), set()).points
    assert judge(prompt, Brief(f"cart.py\n{CODE}", tree), set()).points
    assert not judge(prompt, Brief(f"cart.py\n{CODE}", tree), {"cart.py"}).points


def test_the_planted_work_shows_which_views_the_hook_sent(make_tree, git):
    tree = make_tree({"cart.py": CODE})
    git(tree, "init", "--quiet")
    git(tree, "add", ".")
    git(tree, "commit", "--quiet", "--message", "start")
    plant_work(tree)
    Repository(tree).save()
    prompt = Prompt(0, "commit this", git=["status", "diff"])
    with time_limits.lifted():
        result = judge(prompt, brief_for(prompt.text, tree, "session"), set())
    assert result.replaces_the_turn and "branch-diff" not in result.views
