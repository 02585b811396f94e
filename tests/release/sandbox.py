"""A made-up project with throw-away homes, in which the `qc` program runs as a user runs it."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

QC = str(Path(sys.executable).with_name("qc"))
EXAMPLE_LOGS = Path(__file__).resolve().parents[2] / "examples/logs"
RECORDED_IN = "/home/dev/qc"

LOOKUP = "where is RetryPolicy defined?"
TASK = "make the miner redact more kinds of secrets"
ANSWER_FILE = "src/retry.py"

# Most are files that the example logs open, so that a replay has something to score.
FILES = {
    ANSWER_FILE: "class RetryPolicy:\n    attempts = 3\n",
    "src/client.py": "from retry import RetryPolicy\n\npolicy = RetryPolicy()\n",
    "src/qc/fanout.py": "def reap(child):\n    '''Ends a child process after a time-out.'''\n",
    "src/qc/history/store/schema.py": "HISTORY_TABLES = 'CREATE TABLE pairs (id)'\n",
    "src/qc/index/walk.py": "def walk():\n    '''Keeps ignored files out of the index.'''\n",
    "src/qc/miner/calls.py": "def read_calls(log):\n    return []\n",
    "src/qc/miner/redaction.py": "def redact(secrets):\n    '''Hides an API key.'''\n",
    "src/qc/safety/shell/classifier.py": "def classify(command):\n    '''If it reads.'''\n",
    "src/qc/safety/shell/readers.py": "READERS = ['cat', 'sort']\n",
    "tests/safety/shell/test_effect.py": "def test_sort():\n    assert 'sort'\n",
    ".env": "COLOUR=blue\n",
}
# The example logs hold four sessions, and the boards need five.
FIFTH_SESSION = {
    LOOKUP: f"cat {ANSWER_FILE}",
    "list the sources": "ls src",
    "show the release notes": "cat NOTES.txt",
}
HOMES = ("HOME", "QC_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "QC_CLAUDE_POLICY_DIR")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def json_lines(records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def at_once(function, items):
    """Maps each item to its result. Most of a command's time is start-up, so several overlap."""
    with ThreadPoolExecutor(4) as pool:
        return dict(zip(items, pool.map(function, items), strict=True))


def make_repository(folder):
    """Its one commit is older than every log."""
    for path, text in FILES.items():
        write(folder / path, text)
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-02-01T09:00:00Z")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *words], cwd=folder, env=os.environ | dates, check=True)
    return folder


def claude_log(folder, session="fifth"):
    """`FIFTH_SESSION`, as Claude Code logs it."""
    messages = []
    for number, (prompt, command) in enumerate(FIFTH_SESSION.items()):
        given = {"command": command, "description": prompt}
        call = {"type": "tool_use", "id": f"{session}-call{number}", "name": "Bash", "input": given}
        result = {"type": "tool_result", "tool_use_id": call["id"], "content": "ok"}
        reply = {"type": "text", "text": "Done."}
        messages += [
            {"role": "user", "content": prompt},
            {"role": "assistant", "id": f"{session}-ask{number}", "content": [call]},
            {"role": "user", "content": [result]},
            {"role": "assistant", "id": f"{session}-end{number}", "content": [reply]},
        ]
    return json_lines(
        {
            "type": message["role"],
            "uuid": f"{session}{number}",
            "parentUuid": f"{session}{number - 1}" if number else None,
            "sessionId": session,
            "cwd": str(folder),
            "timestamp": f"2026-03-05T09:00:{number:02}.000Z",
            "message": message,
        }
        for number, message in enumerate(messages)
    )


class Sandbox:
    """One user's homes. Commands run in `repo`."""

    def __init__(self, folder, repo):
        self.folder, self.repo = folder.resolve(), repo
        self.homes = {name: self.folder / name.lower() for name in HOMES}
        for home in self.homes.values():
            home.mkdir()
        self.env = os.environ | {name: str(home) for name, home in self.homes.items()}
        # With a folder named, nothing is downloaded.
        self.env |= {"QC_SERVER": "0", "QC_EMBED_MODEL": str(self.folder / "no-model")}
        self.env |= {"HF_HUB_OFFLINE": "1", "NO_COLOR": "1", "OPENBLAS_NUM_THREADS": "1"}
        for name in ("QC_BACKEND", "QC_SIMD"):
            self.env.pop(name, None)

    def start(self, argv, stdin="", **variables):
        """Runs a program to its end. A variable given as None is unset."""
        env = {name: str(value) for name, value in (self.env | variables).items() if value}
        return subprocess.run(
            argv, input=stdin, cwd=self.repo, env=env, capture_output=True, text=True, timeout=120
        )

    def run(self, *words, **options):
        return self.start([QC, *words], **options)

    def succeed(self, *words, **options):
        """Runs qc, which must exit with 0, and returns what it printed."""
        done = self.run(*words, **options)
        assert done.returncode == 0, f"{words}: {done.stderr}"
        return done.stdout

    def json(self, *words, **options):
        return json.loads(self.succeed(*words, "--json", **options))

    def event(self, session, name="UserPromptSubmit", prompt=LOOKUP):
        """What an agent sends to its hook."""
        fields = {"hook_event_name": name, "session_id": session, "cwd": str(self.repo)}
        return json.dumps(fields | ({"prompt": prompt} if name == "UserPromptSubmit" else {}))

    def hook(self, session, **variables):
        """The hook's reply to `LOOKUP`, or None if it says nothing."""
        return json.loads(self.succeed("hook", stdin=self.event(session), **variables) or "null")
