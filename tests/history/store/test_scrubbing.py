import json
from pathlib import Path

import pytest

from qc.briefs.hook import journal
from qc.history.store.scrubbing import scrub_calls
from tests.mining import stored


def scrubbed(command, reads):
    return json.loads(scrub_calls(json.dumps({"command": command, "reads": reads})))


def test_a_secret_that_was_taken_for_a_file_is_dropped():
    call = scrubbed("cat a.txt | mysql -p/hunter2x", ["/shop/a.txt", "/hunter2x"])
    assert call == {"command": "cat a.txt | mysql -p[REDACTED]", "reads": ["/shop/a.txt"]}


def test_a_file_that_is_named_like_the_password_is_kept():
    call = scrubbed("DB_PW=test cat bin/test", ["/shop/bin/test"])
    assert call == {"command": "DB_PW=[REDACTED] cat bin/test", "reads": ["/shop/bin/test"]}


def old_journal(old, new):
    text = (
        f"app.yaml\n   - name: DB_PASSWORD\n-    value: {old}\n+    value: {new}\n"
        f"app.py\n12 PASSWORD = env('PASSWORD') or '{new}'\n13 DEBUG = True\n"
    )
    entries = {"outcome": "led", "text": text, "time": 1.0}, {"outcome": "quiet", "time": 2.0}
    return "".join(f"{json.dumps(entry)}\n" for entry in entries)


@pytest.mark.parametrize("use", [stored, journal.entries])
def test_an_earlier_journal_loses_its_secrets_and_nothing_else(use):
    path = Path(journal.journal_path("/shop"))
    path.parent.mkdir()
    path.write_text(old_journal("marlin", "swordfish"))
    use()
    assert path.read_text() == old_journal("[REDACTED]", "[REDACTED]")


def test_a_new_journal_is_left_as_the_model_got_it():
    journal.record("/shop", journal.HookRun(journal.LED, text="12   password: typed1x"))
    assert [entry.text for entry in journal.entries()] == ["12   password: typed1x"]
