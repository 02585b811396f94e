"""Times "where did I mention X", for phrases that are drawn from the tree's own prose."""

import random
import re

import pytest

import qc
from bench.inputs import files_under
from bench.installation import run
from bench.questions import PEER, Cycle, Question, ask_each

# Words of six letters or more are seldom function words.
PHRASE = re.compile(r"(?<= )[a-z]{6,}(?: [a-z]{6,})?(?=[ .,])")
NOWHERE = ("flywheel", "bus factor", "salesforce", "thundering herd", "net promoter score")


def asking(phrases):
    return Cycle(Question(f"where did I mention {it}", max(it.split(), key=len)) for it in phrases)


@pytest.fixture(scope="module")
def mentions(tree, smoke):
    """Draws evenly from the distinct words and pairs of the documents, or else of the code."""
    paths = [it for kind in ("*.md", "*.rst", "*.txt") for it in files_under(tree, kind)]
    texts = (path.read_text(errors="replace") for path in paths or files_under(tree, "*.py"))
    phrases = sorted({phrase for text in texts for phrase in PHRASE.findall(text)})
    return asking(random.Random(0).choices(phrases, k=5 if smoke else 50))


def peer(ripgrep, tree, asked):
    return {"rg": lambda number: run([ripgrep, "-il", asked[number].word, tree])}


def test_a_mention_with_the_server(race, report, resident, indexed, ripgrep, mentions):
    def ask(number):
        return resident("ask", mentions[number].text, "--repo", indexed)

    resident.start("ask", mentions[0].text, "--repo", indexed)
    ask_each(ask, mentions)
    wall = race(ask, peer(ripgrep, indexed, mentions), len(mentions)).wall
    report.share("whole `qc ask`, server warm, a mention", wall["qc"], PEER, wall["rg"], 0.035)


def test_a_phrase_that_is_nowhere(race, report, home, indexed, ripgrep, monkeypatch):
    monkeypatch.setenv("QC_HOME", str(home))
    asked, compiler = asking(NOWHERE), qc.Compiler(indexed)
    compiler.warm()
    assert not any(compiler.ask(it.text).status == "converged" for it in asked)
    wall = race(lambda at: compiler.ask(asked[at].text), peer(ripgrep, indexed, asked), 20).wall
    report.beside('`Compiler.ask`, warm, a "never"', wall["qc"], PEER, wall["rg"])
