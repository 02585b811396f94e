"""Past prompts that hold a phrase."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.logs import START, ClaudeLog
from tests.mining import kept_bytes, mine

FILES = {"a.md": "The ferry leaves at noon.\n"}
SAID = "where did i mention"


def talk(folder, *prompts):
    logs = (ClaudeLog(folder, f"{Path(folder).name}-{at}", START + at * 86400) for at in range(9))
    mine(*(log.prompt(prompt) for log, prompt in zip(logs, prompts, strict=False)))


def test_this_projects_conversations_are_listed_newest_first(asker):
    ask = asker(FILES)
    talk(ask.root, "book the ferry", "paint the shed", "two Ferries are late", "a ferryman")
    talk("/work/elsewhere", "sink the ferry")
    finding = ask("ferry", SAID)
    assert [it.text for it in finding.conversations] == ["two Ferries are late", "book the ferry"]
    assert finding.conversations[0].resume == "claude --resume repo-2" and finding.hits


def test_a_conversation_alone_prevents_never(asker):
    ask = asker(FILES)
    talk(ask.root, "should we try event-sourcing here?")
    finding = ask("event sourcing", SAID)
    assert not finding.absent and "it came up in 1 past conversation" in finding.reason


def test_what_is_mined_or_forgotten_counts_at_once(asker, run_qc):
    ask = asker(FILES)
    talk(ask.root, "paint the shed")
    assert ask("kafka").absent
    talk(ask.root, "paint the shed", "try kafka")
    assert ask("kafka").conversations
    assert run_qc("forget", "--all", "--yes").returncode == 0
    assert ask("kafka").absent


def test_the_question_itself_is_no_mention(asker):
    ask = asker(FILES)
    talk(ask.root, "did we ever discuss kafka?", "Thanks. My notes on kafka")
    finding = ask("kafka", "my notes on")
    assert finding.absent and not finding.conversations


def test_a_prompt_that_names_a_hidden_file_is_not_quoted(asker):
    ask = asker(FILES, allow=lambda path: not path.startswith("private/"))
    talk(ask.root, "add kafka to private/deal.md", "put the kafka host in .env.production")
    assert [it.text for it in ask("kafka", SAID).conversations] == ["", ""]


def test_asking_neither_creates_nor_migrates_a_history(asker):
    ask, path = asker(FILES), Path(os.environ["QC_HOME"], "history.sqlite")
    assert ask("kafka").absent and not path.exists()
    talk(ask.root, "try kafka")
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")
    before = kept_bytes()
    assert not ask("kafka").conversations and kept_bytes() == before
    path.write_bytes(b"not a database" * 100)
    assert ask("ferry").hits
