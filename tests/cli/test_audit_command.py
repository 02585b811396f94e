import json

import pytest

from qc.cli.main import main
from tests.logs import START, ClaudeLog
from tests.mining import mine

DAY = 86400


@pytest.fixture
def audit(capsys):
    shop = ClaudeLog().prompt("look").read("src/cart.py").grep("total").grep("tax").prompt("hello")
    shop.time += 3 * DAY
    shop.prompt("fix").edit("src/tax.py").prompt("<bash-input>ls").bash("ls")
    blog = ClaudeLog("/work/blog", "other", START + 6 * DAY).prompt("ask").call("Agent")
    mine(shop, blog, ClaudeLog(blog.cwd, "other", blog.time, sidechain=True).edit("post.md"))

    def run(*arguments):
        assert main(["audit", "--json", *arguments]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


def test_a_line_describes_a_pair(audit):
    expected = {
        "id": ClaudeLog().new_id(),
        "session": "session-1",
        "project": "/work/shop",
        "time": "2026-03-01T09:00:01.000+00:00",
        "intent": "look",
        "op": "search-text",
        "ops": ["read-file", "search-text", "search-text"],
        "files": ["src/cart.py"],
    }
    assert {name: audit()[0][name] for name in expected} == expected


FILTERS = {
    "": ["look", "fix", "ask"],
    "--all": ["look", "hello", "fix", "", "ask"],
    "--project /work/shop": ["look", "fix"],
    "--project blog": ["ask"],
    "--project /work/none": [],
    "--session oth": ["ask"],
    "--op read-file": ["look"],
    "--effect read": ["look"],
    "--effect write --project shop": ["fix"],
    "--file cart.py": ["look"],
    "--file art.py": [],
    "--file src/": ["look", "fix"],
    "--file /work/shop/src/tax.py": ["fix"],
    "--file *.md": ["ask"],
    "--since 2026-03-03": ["fix", "ask"],
    "--since last-week": [],
    "--until yesterday": ["look", "fix", "ask"],
    "--until 2026-03-04": ["look", "fix"],
    "--since 2026-03-01T09:00:02Z --until 2026-03-05": ["fix"],
}


def test_filters(audit):
    found = {flags: [row["intent"] for row in audit(*flags.split())] for flags in FILTERS}
    assert found == FILTERS


@pytest.mark.parametrize("date", ["soon", "01/03/2026", "9999-12-31", ""])
def test_a_bad_date_is_refused(date, capsys):
    assert main(["audit", "--until", date]) == 2
    assert "like 2026-03-31" in capsys.readouterr().err


def test_a_name_that_two_projects_share_is_refused(capsys):
    mine(ClaudeLog("/a/shop", "a").prompt("go"), ClaudeLog("/b/shop", "b").prompt("go"))
    assert main(["audit", "--project", "shop"]) == 2
    assert "/a/shop or /b/shop" in capsys.readouterr().err


def test_text_from_a_log_stays_text(capsys):
    hostile = "\x1b]0;x\x07\u202e'); DROP TABLE pairs; --"
    mine(ClaudeLog(f"/work/{hostile}", "\x1b[2J").prompt(hostile).bash(f"echo {hostile}\nls"))
    main(["audit", "--calls"])
    lines = capsys.readouterr().out.splitlines()
    assert [line.isprintable() and "DROP TABLE" in line for line in lines] == [True, True]


def test_an_empty_history_says_what_to_do(capsys):
    assert main(["audit"]) == 0
    assert "qc mine" in capsys.readouterr().err
