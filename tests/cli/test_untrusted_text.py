"""No command lets a repository, a commit, a log or a question drive the terminal or a shell."""

import json
import re

import pytest

from qc.cli.eval_boards import BOARDS
from qc.cli.main import COMMANDS
from tests.harness.spending import BilledLog
from tests.logs import START, ClaudeLog
from tests.mining import log_folder
from tests.serving import call, event
from tests.terminals import on_terminal

EVIL = "\x1b]0;owned\x07\x1b[8m\x9b8m\u202e$(>pwned)`>pwned`"
BRANCH = "tea\x9b8m\u202e$(>pwned)"  # Git allows no more than this.
OWN_ESCAPES = re.compile(r"\x1b\[(?:0|2|1;31|3\d)m|\x1b\]8;;[!-~]*\x1b\\|\r\x1b\[K")
SOURCE = f"tea{EVIL}/brew{EVIL}.py"
FILES = {
    SOURCE: f"STEEP = '{EVIL}'\n\n\ndef brew():  # oolong {EVIL}\n    return STEEP\n",
    f"tea{EVIL}/test_brew.py": f"def test_brew():\n    brew()  # {EVIL}\n",
    f"tea{EVIL}/leaf{EVIL}.png": b"\0",
    "README.md": f"# Tea {EVIL}\n\nWe brew oolong {EVIL} daily.\n",
    "package.json": json.dumps({"version": EVIL, "scripts": {"build": f"make {EVIL}"}}),
}
QUESTIONS = [
    "where is brew defined",
    "who calls brew",
    "what is STEEP set to",
    "where did I mention oolong",
    "commits about oolong",
    "who last changed README.md",
    "how do I build this project",
    f'where did I mention "rooibos {EVIL}"',
]
PROMPTS = [*QUESTIONS[:5], "commit this", "review this branch", f"make brew() faster {EVIL}"]
OPTIONS_OF_BOARDS = {"trace": [f"run the tests {EVIL}"]}
CALLS = {
    "ask": [[it, "--code", "--explain"] for it in QUESTIONS]
    + [[it] for it in QUESTIONS]
    + [[QUESTIONS[0], it] for it in ("--vimgrep", "--json", "--engine=unix", f"--path={EVIL}")]
    + [[QUESTIONS[3], "--engine=unix", "--explain"], [f"why {EVIL}", "--fallback=cat"]],
    "brief": [[it, "--always", "--explain"] for it in PROMPTS],
    "do": [[it, "--dry-run"] for it in ("run the tests", "build", EVIL)],
    "mine": [[], [EVIL]],
    "index": [["--skipped"], ["--repo", f"tea{EVIL}"], ["--repo", EVIL]],
    "audit": [["--calls", "--all"], ["--search", "oolong"], ["--search", f"oolong x{EVIL}"]],
    "eval": [[], ["--all"], *([it, *OPTIONS_OF_BOARDS.get(it, ())] for it in BOARDS)],
    "install": [["claude", "--project", "--yes"]],
    "uninstall": [["claude", "--project", "--yes"]],
    "status": [[], ["--last"]],
    "config": [["exclude", f"tea{EVIL}"], [], [EVIL]],
    "forget": [["--project", "."], ["--project", ".", "--yes"]],
}


@pytest.fixture
def project(make_tree, git):
    root = make_tree(FILES, name=f"shop{EVIL}")
    git(root, "init", "-qb", "main")
    git(root, "add", "-A")
    author = f"--author=A{EVIL.replace('>', '')} <a@example.invalid>"
    commit = ("commit", "-qam", f"Brew oolong {EVIL}\n\n{EVIL}", author)
    git(root, *commit, f"--date={START}", env={"GIT_COMMITTER_DATE": str(START)})
    git(root, "switch", "-qc", BRANCH)
    (root / "README.md").write_text(f"{FILES['README.md']}{EVIL}\n")
    git(root, *commit)
    (root / SOURCE).write_text(f"{FILES[SOURCE]}# {EVIL}\n")
    (root / f"new{EVIL}.txt").write_text(EVIL)

    for number in range(4):
        log = ClaudeLog(root, f"{EVIL}{number}", START + 9000 * (number + 1))
        log.prompt(f"where is brew defined? oolong {EVIL}").grep(EVIL).read(SOURCE).call(EVIL)
        log.prompt(f"run the tests {EVIL}").bash(f"pytest -k '{EVIL}'", EVIL).edit(SOURCE)
        log.write(log_folder(), f"{number}.jsonl")
        BilledLog(f"b{number}", model=EVIL).hook(900, event=EVIL).answer().write(log_folder())
    assert call("mine", log_folder())[0] == call("index", cwd=root)[0] == 0
    return root


def is_inert(shown):
    return re.sub(r"[\n\t]", "", OWN_ESCAPES.sub("", shown)).isprintable()


def test_a_new_command_is_not_left_out():
    assert COMMANDS.keys() - CALLS.keys() == {"hook", "mcp", "server", "completion"}


@pytest.mark.parametrize("command", CALLS)
def test_untrusted_text_stays_text(project, command):
    if command == "uninstall":
        call("install", *CALLS["install"][0], cwd=project)
    elif command == "status":
        call("hook", input=event(project, QUESTIONS[0]))
    screens = [
        on_terminal(command, *words, cwd=project, env={"QC_PAGER": ""})[1]
        for words in CALLS[command]
    ]
    assert [it for it in screens if not is_inert(it) or "Traceback" in it] == []
    assert any("\\x1b]0;owned" in it for it in screens)
    assert not list(project.parent.rglob("pwned"))


def test_an_answer_that_the_hook_shows_stays_text(project):
    call("config", "hook", "answer")
    fields = {"session_id": "s", "hook_event_name": "UserPromptSubmit"}
    reply = json.loads(call("hook", input=event(project, QUESTIONS[0], **fields))[1])
    assert reply["decision"] == "block"
    assert "\\x1b]0;owned" in reply["reason"] and is_inert(reply["reason"])
