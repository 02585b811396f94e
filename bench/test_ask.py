"""Times `qc ask` and the prompt hook, beside one `rg -il WORD` over the same tree."""

import json
import statistics

import pytest

import qc
from bench import inputs
from bench.installation import run
from bench.report import MB

PEER = "`rg -il WORD`"
ROUNDS = 9 * len(inputs.QUESTIONS)
SKIPPED = ("yes", "<task-notification>\n<summary>find the config</summary>\n</task-notification>")
TASKS = ("fix the race in the session cache", "make the cookie parser accept quoted values")


@pytest.fixture
def indexed(qc_command, tree):
    """Gives the tree, with an index that no earlier edit has left a delta on."""
    qc_command("index", "--rebuild", "--repo", tree)
    return tree


@pytest.fixture
def ask(qc_command, indexed):
    def ask_the(number):
        return qc_command("ask", inputs.question(number), "--repo", indexed)

    assert any(map(ask_the, range(len(inputs.QUESTIONS)))), "the questions do not suit this tree"
    return ask_the


@pytest.fixture
def search(ripgrep, tree):
    return lambda number: run([ripgrep, "-il", inputs.word(number), tree])


@pytest.fixture
def hook(qc_command, indexed):
    def submit(prompt, number):
        event = {
            "hook_event_name": "UserPromptSubmit",
            "session_id": f"session-{number}",
            "cwd": str(indexed),
            "prompt": prompt,
        }
        return qc_command("hook", stdin=json.dumps(event).encode())

    return submit


@pytest.fixture
def compiler_on(home, indexed, monkeypatch):
    """Makes a contender that asks in this process."""
    monkeypatch.setenv("QC_HOME", str(home))

    def contender(backend):
        monkeypatch.setenv("QC_BACKEND", backend)
        compiler = qc.Compiler(indexed)

        def ask_the(number):
            monkeypatch.setenv("QC_BACKEND", backend)
            return compiler.ask(inputs.question(number))

        return ask_the

    return contender


def test_whole_process(race, report, installed, home, indexed, ask, search):
    wall = race(ask, {"rg": search}, ROUNDS).wall
    report.share("whole `qc ask` process", wall["qc"], PEER, wall["rg"], 0.5)
    peaks = (
        installed.peak_memory(home, "ask", question, "--repo", indexed)
        for question, _ in inputs.QUESTIONS
    )
    report.memory("whole `qc ask` process, peak memory", max(peaks), 40 * MB)


def test_whole_process_after_edits(race, report, indexed, ask, search):
    files = inputs.files_under(indexed, "*.py") or inputs.files_under(indexed)
    sizes = {path: path.stat().st_size for path in files}
    mean = statistics.mean(sizes.values())
    typical = sorted(files, key=lambda path: abs(sizes[path] - mean))[:3]
    originals = {path: path.read_bytes() for path in typical}

    def edit(number):
        for path, original in originals.items():
            path.write_bytes(original + b"\nedited_in_round = %d\n" % number)

    wall = race(ask, {"rg": search}, ROUNDS, prepare=edit).wall
    report.share("the same just after editing 3 files", wall["qc"], PEER, wall["rg"], 0.8)


def test_in_a_running_process(race, report, compiler_on, search):
    wall = race(compiler_on("native"), {"rg": search}, ROUNDS).wall
    work = "`ask` in a running process"
    report.faster(work, wall["qc"], PEER, wall["rg"], 30)


def test_against_the_reference(race, report, compiler_on):
    native, others = compiler_on("native"), {name: compiler_on(name) for name in inputs.BACK_ENDS}
    assert len({contender(0).status for contender in (native, *others.values())}) == 1
    wall = race(native, others, 2 * len(inputs.QUESTIONS)).wall
    report.back_ends("a whole `ask`", wall)


def test_hook_on_a_skipped_prompt(race, report, installed, hook):
    def skip(number):
        assert not hook(SKIPPED[number % len(SKIPPED)], number)

    wall = race(skip, {"bare": lambda _: run([installed.python, "-c", "pass"])}, ROUNDS).wall
    report.share("`qc hook`, a prompt it skips", wall["qc"], "`python -c pass`", wall["bare"], 2.5)


@pytest.mark.parametrize("kind", ["a question", "a task"])
def test_hook_beside_ask(race, report, hook, qc_command, indexed, smoke, kind):
    def prompt(number):
        return TASKS[number % len(TASKS)] if kind == "a task" else inputs.question(number)

    def ask(number):
        qc_command("ask", prompt(number), "--repo", indexed)

    # A hook that fails is silent, and quick. So is one that a busy machine holds past its deadline.
    assert smoke or any(hook(question, "trial") for question, _ in inputs.QUESTIONS)
    wall = race(lambda number: hook(prompt(number), number), {"ask": ask}, ROUNDS).wall
    report.share(f"`qc hook`, {kind}", wall["qc"], "`qc ask`", wall["ask"], 1.2)
