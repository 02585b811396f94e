import itertools

import pytest

import qc
from qc.history.recipes import propose, read_book
from qc.history.recipes.checkout import Checkout
from tests.logs import START, ClaudeLog


@pytest.fixture
def repo(make_tree, git):
    folder = make_tree({"notes.txt": "seven geese\n", "web/index.html": "<p>\n"})
    git(folder, "init", "-q")
    return folder


@pytest.fixture
def teach(repo, tmp_path):
    """Mines sessions, a day apart, in each of which every phrase was followed by its command."""
    numbers = itertools.count()

    def mine(commands, sessions=5, cwd=repo, ok=True):
        for number in itertools.islice(numbers, sessions):
            log = ClaudeLog(cwd, f"session-{number}", START + number * 86_400)
            for phrase, command in commands.items():
                log.prompt(phrase).bash(command, phrase.capitalize(), ok=ok)
            log.write(tmp_path / "logs")
        qc.mine(tmp_path / "logs")

    return mine


@pytest.fixture
def proposed(repo):
    def recipes(intent, project=repo, folder=""):
        checkout = Checkout(str(project), read_book(str(project)))
        return [it.recipe for it in propose(checkout, intent, folder)]

    return recipes
