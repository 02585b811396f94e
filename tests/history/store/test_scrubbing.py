import json

from qc.history.store.scrubbing import scrub_calls


def scrubbed(command, reads):
    return json.loads(scrub_calls(json.dumps({"command": command, "reads": reads})))


def test_a_secret_that_was_taken_for_a_file_is_dropped():
    call = scrubbed("cat a.txt | mysql -p/hunter2x", ["/shop/a.txt", "/hunter2x"])
    assert call == {"command": "cat a.txt | mysql -p[REDACTED]", "reads": ["/shop/a.txt"]}


def test_a_file_that_is_named_like_the_password_is_kept():
    call = scrubbed("DB_PW=test cat bin/test", ["/shop/bin/test"])
    assert call == {"command": "DB_PW=[REDACTED] cat bin/test", "reads": ["/shop/bin/test"]}
