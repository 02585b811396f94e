"""Times the whole `qc hook`, with the server warm and without it."""

import json
import os
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from bench import inputs
from bench.installation import Resident, run
from bench.questions import PEER, Cycle
from bench.timing import busy_loops, pinned
from tests.logs import ClaudeLog

LIVE_LOG_BYTES = 2e6
AT_ONCE, BUSY_LOOPS = 8, 3
SILENCE = "a hook that says nothing is quick, but is no brief; is the machine busy?"
CODE_FORMS = Cycle(["how does {} work?", "explain what {} does and who uses it", "fix a bug in {}"])
GIT_PROMPTS = Cycle(
    [
        "commit my changes",
        "review the uncommitted changes",
        "what did I change?",
        "write a commit message for this",
        "what changed in the last commit?",
    ]
)


def submit(command, folder, prompt, session, **fields):
    event = {"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": str(folder)}
    return command("hook", stdin=json.dumps(event | {"prompt": prompt} | fields).encode())


@pytest.fixture(scope="module")
def checkout(tree, workspace):
    """Gives a copy of the tree in git, with two commits and three edited files."""
    folder = inputs.copy_tree(tree, workspace / "checkout", also_without=[".git"])
    git = ["git", "-C", folder, "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    subprocess.run([*git, "init", "-q", "-b", "main"], check=True)
    for number in range(2):
        subprocess.run([*git, "-c", "core.compression=0", "add", "-A"], check=True)
        subprocess.run([*git, "-c", "gc.auto=0", "commit", "-qm", f"Step {number}"], check=True)
        for path in inputs.files_under(folder, "*.py")[:3]:
            path.write_bytes(path.read_bytes() + b"\nedited = %d\n" % number)
    yield folder
    shutil.rmtree(folder)


@pytest.mark.parametrize("server", ["server warm", "no server"])
def test_a_code_brief(
    race, report, resident, qc_command, indexed, questions, search, tmp_path, smoke, server
):
    """Each prompt finds the log a turn longer. Only prompts that get a brief are timed."""
    command = resident if server == "server warm" else qc_command
    log = inputs.live_log(indexed, LIVE_LOG_BYTES).write(tmp_path)
    resident.start("ask", questions[0].text, "--repo", indexed)

    def send(command, prompt, session):
        return submit(command, indexed, prompt, session, transcript_path=str(log))

    def take_turn(number):
        turn = ClaudeLog(indexed, f"turn-{number}").prompt("go on").bash("ls").say("Done.")
        with log.open("ab") as file:
            file.write(turn.bytes())

    take_turn("first")  # Whether a prompt is briefed depends on the turn before it.
    prompts = (CODE_FORMS[number].format(it.word) for number, it in enumerate(questions))
    briefed = Cycle(
        it for number, it in enumerate(prompts) if send(resident, it, f"{server}?{number}")
    )
    assert briefed, "no prompt gets a brief on this tree"

    replies = []

    def hook(number):
        replies.append(send(command, briefed[number], f"{server}-{number}"))

    rounds = len(questions) if command is resident else len(questions) // 3
    wall = race(hook, {"rg": search}, rounds, prepare=take_turn).wall
    assert smoke or sum(map(bool, replies)) >= 0.9 * len(replies), SILENCE
    work = f"whole `qc hook`, a code brief and a 2 MB live log, {server}"
    if command is resident:
        report.share(work, wall["qc"], PEER, wall["rg"], 0.15)
    else:
        report.beside(work, wall["qc"], PEER, wall["rg"])


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="no process can be pinned here")
def test_eight_hooks_at_once(race, report, resident, indexed, questions):
    """Launches eight subagents, each with a task that gets a brief when the machine is idle."""

    def launch(prompt):
        task = {"description": "Look", "subagent_type": "Explore", "prompt": prompt}
        event = {"hook_event_name": "PreToolUse", "tool_name": "Agent", "tool_input": task}
        fields = {"session_id": next(sessions), "cwd": str(indexed)}
        return resident("hook", stdin=json.dumps(event | fields).encode())

    def of_round(number):
        return [briefed[AT_ONCE * number + it] for it in range(AT_ONCE)]

    def in_turn(number):
        for prompt in of_round(number):
            launch(prompt)

    def at_once(number):
        replies.extend(pool.map(launch, of_round(number)))

    sessions, replies = map("launch-{}".format, count()), []
    prompts = (CODE_FORMS[number].format(it.word) for number, it in enumerate(questions))
    with pinned(1), ThreadPoolExecutor(AT_ONCE) as pool:
        resident.start("ask", questions[0].text, "--repo", indexed)
        briefed = Cycle(filter(launch, prompts))
        assert briefed, "no task gets a brief on this tree"
        with busy_loops(BUSY_LOOPS):
            wall = race(at_once, {"turn": in_turn}, 5).wall
    work = "eight hooks at once, on one core beside three busy loops"
    report.share(work, wall["qc"], "in turn", wall["turn"], 1.2)
    report.none_of(f"{work}, briefs lost", replies.count(b""), len(replies))


@pytest.fixture
def newcomer(installed, tmp_path):
    """Runs qc in a home that has learned nothing: made-up logs would teach it to avoid git."""
    with Resident(installed, tmp_path / "home") as command:
        yield command


def test_a_git_brief(race, report, newcomer, checkout, smoke):
    newcomer.start("ask", "where is main defined", "--repo", checkout)
    commands, replies = {}, []
    for prompt in GIT_PROMPTS:
        brief = json.loads(newcomer("brief", prompt, "--repo", checkout, "--json"))
        commands[prompt] = [shlex.split(command) for command in brief["commands"]]
    prompts = Cycle(filter(commands.get, commands))
    assert prompts, "no prompt gets a git brief"

    def by_hand(number):
        with ThreadPoolExecutor() as pool:
            assert any(list(pool.map(run, commands[prompts[number]])))

    def hook(number):
        replies.append(submit(newcomer, checkout, prompts[number], f"git-{number}"))

    wall = race(hook, {"pool": by_hand}, 8 * len(prompts)).wall
    assert smoke or all(replies), SILENCE
    peer = "its git commands in a thread pool"
    report.share("whole `qc hook`, a git brief", wall["qc"], peer, wall["pool"], 1.2)
