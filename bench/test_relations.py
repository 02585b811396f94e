"""Times the relations that resolve names, and checks that their time grows linearly."""

import pytest

import qc
from bench.installation import run
from bench.questions import PEER, callers_of_members


def test_the_callers_of_a_member(race, report, home, indexed, ripgrep, monkeypatch):
    monkeypatch.setenv("QC_HOME", str(home))
    asked, compiler = callers_of_members(indexed, 50), qc.Compiler(indexed)
    compiler.warm()
    for question in asked:
        compiler.ask(question.text)
    peer = {"rg": lambda number: run([ripgrep, "-il", asked[number].word, indexed])}
    wall = race(lambda number: compiler.ask(asked[number].text), peer, len(asked)).wall
    report.share('`Compiler.ask`, warm, "who calls Owner.name"', wall["qc"], PEER, wall["rg"], 0.15)


BODIES = {
    "functions": "def f{}(given: Dock):\n    dock = given\n    return dock.open()\n",
    "namesakes": "class C{}:\n    def open(self, dock: Dock):\n        self.open(dock.open())\n",
}


@pytest.mark.parametrize("kind", BODIES)
def test_ten_times_the_functions(race, report, home, tmp_path, monkeypatch, kind):
    monkeypatch.setenv("QC_HOME", str(home))

    def contender(functions):
        (tree := tmp_path / str(functions)).mkdir()
        text = "class Dock:\n    def open(self): ...\n" + "".join(
            map(BODIES[kind].format, range(functions))
        )
        (tree / "many.py").write_text(text)
        compiler = qc.Compiler(tree)
        assert (
            sum(hit.certain for hit in compiler.ask("who calls Dock.open", all=True).hits)
            == functions
        )
        return lambda _: compiler.ask("who calls Dock.open", all=True)

    wall = race(contender(3000), {"a tenth": contender(300)}, 5).wall
    report.share(f"callers in a file of 3,000 {kind}", wall["qc"], "of 300", wall["a tenth"], 12)
