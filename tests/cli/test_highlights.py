import re
import subprocess

import pytest

import qc
from qc.cli.main import main
from tests.serving import call

FILES = {
    "pay/cards.py": "def charge_card(card):\n    return settle(card)\n\n\n"
    "def settle(card):\n    return card\n\n\nclass Till:\n    def ring(self):\n        pass\n",
    "pay/views.py": "from pay.cards import Till, charge_card as bill\n\n\n"
    "def buy(card, thing):\n    é = 'é', bill(card), card\n    Till().ring()\n    thing.ring()\n"
    "\n\nclass Bell:\n    def ring(self):\n        pass\n",
    "NOTES.md": "# Notes\n\nThé: Refund Windows are short.\n\nOne refund-window is enough.\n",
}


@pytest.fixture
def repo(make_tree, git):
    root = make_tree(FILES)
    git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Allow refunds", "--date=2020-02-03T12:00:00")
    return root


@pytest.fixture
def painted(repo, capsys):
    def ask(colour, *words):
        main(["ask", *words, "--repo", str(repo), "--color", "always"])
        return re.findall(rf"\x1b\[{colour}m(.*?)\x1b\[0m", capsys.readouterr().out)

    return ask


@pytest.mark.parametrize(
    ("words", "matches"),
    [
        (["where is charge_card defined"], ["charge_card"]),
        (["where is charge_card defined", "--code"], ["charge_card"]),
        (["who calls charge_card"], ["bill"]),
        (["what does charge_card call"], ["settle"]),
        (["who imports pay.cards"], ["pay.cards"]),
        (["where did I mention refund windows"], ["Refund Windows", "refund", "window"]),
        (['where does "are short" come from'], ["are short"]),
        (["commits about refunds"], ["refunds"]),
    ],
)
def test_what_was_asked_for_is_highlighted(painted, words, matches):
    assert painted("1;31", *words) == matches


def test_an_uncertain_site_does_not_look_like_a_sure_one(painted):
    assert painted("1;31", "who calls Till.ring") == ["ring"]
    name, mark = painted("33", "who calls Till.ring")
    assert name == "ring" and mark.startswith("  [uncertain")


def test_a_commits_date_and_author_stand_apart(painted):
    question = "who last changed NOTES.md"
    assert (painted("34", question), painted("36", question)) == (["2020-02-03"], ["test"])


@pytest.mark.parametrize(
    "question",
    ["who calls Till.ring", "who last changed NOTES.md", "make it faster", "who calls buy"],
)
def test_an_answer_prints_as_the_cli_shows_it_and_colour_changes_no_text(repo, question):
    plain, coloured = (
        call("ask", question, f"--color={when}", cwd=repo, stderr=subprocess.STDOUT)[1].decode()
        for when in ("auto", "always")
    )
    assert f"{qc.ask(question, repo)}\n" == plain == re.sub(r"\x1b\[[0-9;]*m", "", coloured)


def test_a_piped_ask_imports_nothing_of_the_terminals(repo):
    _, _, errors = call("who calls settle", cwd=repo, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert set(re.findall(r"qc\.cli\.(\w+)", errors.decode())) == {"main", "ask", "options"}
