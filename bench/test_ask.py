"""Times `qc ask` and `Compiler.ask`, beside one `rg -il WORD` over the same tree.

Unless a row says otherwise, each question has been asked before, so its files' symbols are cached.
"""

import shutil
import statistics
import time

import pytest

import qc
from bench import inputs
from bench.installation import run
from bench.questions import (
    CONCEPTS,
    MESSAGES,
    NAMES,
    PEER,
    Cycle,
    ask_each,
    asking_warm,
    questions_about,
)
from bench.report import MB

KINDS = {"a name": NAMES, "a message": MESSAGES, "a concept": CONCEPTS}


@pytest.fixture
def questions(request, questions, tree, smoke):
    """Gives the mixed questions, or those of the one kind that a test is parametrised with."""
    if not (kinds := KINDS.get(getattr(request, "param", None))):
        return questions
    return questions_about(tree, 2 if smoke else 60 // len(kinds), kinds)


@pytest.fixture
def served(resident, indexed, questions):
    return asking_warm(resident, indexed, questions)


@pytest.fixture
def alone(qc_command, indexed, questions):
    return lambda number: qc_command("ask", questions[number].text, "--repo", indexed)


@pytest.fixture
def compiler_on(home, indexed, questions, monkeypatch):
    """Makes a contender that asks in this process."""
    monkeypatch.setenv("QC_HOME", str(home))

    def contender(backend):
        monkeypatch.setenv("QC_BACKEND", backend)
        compiler = qc.Compiler(indexed)
        compiler.warm()

        def ask(number):
            monkeypatch.setenv("QC_BACKEND", backend)
            return compiler.ask(questions[number].text)

        return ask

    return contender


@pytest.mark.parametrize(
    ("questions", "kind", "target"),
    [(kind, kind, target) for kind, target in zip(KINDS, (0.035, None, 0.05), strict=True)],
    indirect=["questions"],
)
def test_with_the_server(race, report, served, search, questions, kind, target):
    wall = race(served, {"rg": search}, len(questions)).wall
    row = f"whole `qc ask`, server warm, {kind}", wall["qc"], PEER, wall["rg"]
    report.share(*row, target) if target else report.beside(*row)


def test_with_no_watcher(race, report, unwatched, indexed, search, questions):
    wall = race(asking_warm(unwatched, indexed, questions), {"rg": search}, len(questions)).wall
    report.share("whole `qc ask`, server warm, no watcher", wall["qc"], PEER, wall["rg"], 0.25)


def test_a_process_that_does_nothing(race, report, search, questions):
    """Shows how much of a whole call is only starting a program and waiting for it."""
    true = shutil.which("true")
    wall = race(lambda _: run([true]), {"rg": search}, len(questions)).wall
    report.beside("`true`, timed as those are", wall["qc"], PEER, wall["rg"])


def test_with_the_server_after_edits(race, report, indexed, served, search, questions):
    files = inputs.files_under(indexed, "*.py")
    sizes = {path: path.stat().st_size for path in files}
    mean = statistics.mean(sizes.values())
    typical = sorted(files, key=lambda path: abs(sizes[path] - mean))[:3]
    originals = {path: path.read_bytes() for path in typical}

    def edit(number):
        for path, original in originals.items():
            path.write_bytes(original + b"\nedited_in_round = %d\n" % number)

    wall = race(served, {"rg": search}, len(questions), prepare=edit).wall
    report.share("the same just after editing 3 files", wall["qc"], PEER, wall["rg"], 0.15)


def test_with_the_server_before_parsing(race, report, resident, home, indexed, search, questions):
    """Asks each question once, of a server that has had no idle time."""
    shutil.rmtree(home / "symbols", ignore_errors=True)
    resident.start("ask", "where is main defined", "--repo", indexed)

    def ask(number):
        resident("ask", questions[number].text, "--repo", indexed)

    wall = race(ask, {"rg": search}, len(questions) - 1).wall
    report.beside("whole `qc ask`, server warm, files not yet parsed", wall["qc"], PEER, wall["rg"])


def test_without_the_server(race, report, alone, search, questions):
    ask_each(alone, questions)
    wall = race(alone, {"rg": search}, len(questions)).wall
    report.share("whole `qc ask`, no server", wall["qc"], PEER, wall["rg"], 1.1)


def test_without_the_server_before_parsing(race, report, home, alone, search, questions):
    def unparse(_):
        shutil.rmtree(home / "symbols", ignore_errors=True)

    wall = race(alone, {"rg": search}, len(questions) // 2, prepare=unparse).wall
    report.beside("whole `qc ask`, no server, files not yet parsed", wall["qc"], PEER, wall["rg"])


@pytest.mark.parametrize("questions", ["a concept"], indirect=True)
def test_in_a_running_process(race, report, compiler_on, search, questions):
    ask = compiler_on("native")
    ask_each(lambda number: ask(number).hits, questions)
    wall = race(ask, {"rg": search}, len(questions)).wall
    report.faster("`Compiler.ask`, warm, a concept", wall["qc"], PEER, wall["rg"], 35)


def test_a_definition_against_fff(race, report, home, indexed, questions, monkeypatch):
    fff = pytest.importorskip("fff", reason="the peer, fff-search, is not installed")
    monkeypatch.setenv("QC_HOME", str(home))
    asked = Cycle(it for it in questions if it.text.endswith(" defined"))
    compiler = qc.Compiler(indexed)
    compiler.warm()
    with fff.FileFinder(indexed) as finder:
        while finder.scan_progress.is_scanning or not finder.scan_progress.is_warmup_complete:
            time.sleep(0.05)
        ask_each(lambda number: compiler.ask(asked[number].text).hits, asked)
        ask_each(lambda number: finder.grep(asked[number].word).items, asked)
        peer = {"fff": lambda number: finder.grep(asked[number].word)}
        wall = race(lambda number: compiler.ask(asked[number].text), peer, 3 * len(asked)).wall
    report.share("`Compiler.ask`, a definition", wall["qc"], "fff's grep", wall["fff"], 1)


def test_against_the_reference(race, report, compiler_on):
    native, others = compiler_on("native"), {name: compiler_on(name) for name in inputs.BACK_ENDS}
    assert len({contender(0).status for contender in (native, *others.values())}) == 1
    report.back_ends("a whole `ask`", race(native, others, 5).wall)


def test_the_memory_of_the_server(report, resident, served):
    report.memory("the server's memory, warm", resident.status()["memory_bytes"], 120 * MB)
