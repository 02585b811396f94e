"""Every name that the released manual shows still exists. names.toml lists them."""

import inspect
import io
import json
import os
import re
import shlex
import sys
import tomllib
from contextlib import redirect_stdout, suppress
from operator import attrgetter
from pathlib import Path

import pytest

import qc
from qc.cli.main import main
from tests.logs import ClaudeLog

NAMES = tomllib.loads(Path(__file__).with_name("names.toml").read_text())
LOOKUP = "where is the RetryPolicy class defined in this repository?"
COMMANDS_BY_PROMPT = {LOOKUP: "cat src/retry.py", "list the sources": "ls src", "test it": "pytest"}


def run(line):
    with redirect_stdout(io.StringIO()) as printed, suppress(SystemExit):
        main(shlex.split(line))
    return printed.getvalue()


def keys_in(value):
    """Gives the keys of JSON objects, at any depth."""
    if isinstance(value, dict):
        return set(value) | keys_in(list(value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


def library_names(path):
    """Gives a module's or class's attributes, and a class's or function's parameters."""
    thing = attrgetter(path)(sys.modules[__name__])
    names = {*dir(thing), *getattr(thing, "__annotations__", ())}
    return names | set(inspect.signature(thing).parameters if callable(thing) else ())


def options(command):
    return set(re.findall(r"[\w-]+", run(f"{command.removeprefix('qc')} --help")))


def json_fields(line):
    return keys_in([json.loads(row) for row in run(f"{line} --json").splitlines()])


def mcp_fields(run_qc):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test"}}
    requests = [
        {"id": 1, "method": "initialize", "params": hello},
        {"id": 2, "method": "tools/list"},
    ]
    sent = "".join(json.dumps({"jsonrpc": "2.0"} | request) + "\n" for request in requests)
    tools = json.loads(run_qc("mcp", stdin=sent).stdout.splitlines()[-1])["result"]["tools"]
    return {tool["name"]: keys_in(tool) for tool in tools}


@pytest.fixture
def used_repo(make_tree, git, hook, monkeypatch):
    """Enters a repository with so much history that every command has something to list."""
    files = {"src/retry.py": "class RetryPolicy:\n    attempts = 3\n", ".env": "COLOUR=blue\n"}
    repo = make_tree(files)
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2020-01-01T09:00:00Z")
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        git(repo, *words, env=dates)
    for number in range(6):
        log = ClaudeLog(repo, f"session-{number}")
        for prompt, command in COMMANDS_BY_PROMPT.items():
            log.prompt(prompt).bash(command, description=prompt)
        log.write(Path(os.environ["CLAUDE_CONFIG_DIR"], "projects/repo"))
    question = {"query": LOOKUP, "corpus": repo.name, "expected": [{"path": "src/retry.py"}]}
    (repo.parent / "questions.jsonl").write_text(json.dumps(question))
    qc.mine()
    monkeypatch.chdir(repo)
    run("index")
    run("install codex --yes")
    hook(repo, LOOKUP)


def missing(section, names_of):
    lost = {key: set(names.split()) - names_of(key) for key, names in NAMES[section].items()}
    return {key: names for key, names in lost.items() if names}


def test_the_library():
    assert missing("library", library_names) == {}


def test_commands_and_options():
    assert missing("options", options) == {}


def test_json_fields_and_settings(used_repo):
    assert missing("json", json_fields) == {}


def test_mcp_tools(run_qc):
    assert missing("mcp", mcp_fields(run_qc).__getitem__) == {}
