"""Colours, links and the pager, each with the server and without."""

import os
import re
import shutil
import subprocess
from urllib.parse import unquote

import pytest

from tests.habits import habit_logs
from tests.mining import mine
from tests.serving import ANSWER, LOOKUP, QC, call
from tests.terminals import Tmux, on_terminal

LINK = re.compile(r"\x1b\]8;;([!-~]*)\x1b\\")
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
LONG = ("ask", "--all", "TEA_LEAF")
MARKING_PAGER = {"QC_PAGER": "sed 's/^/paged /'"}


@pytest.fixture(params=["served", "alone"])
def way(request, shop, monkeypatch):
    """Gives a function that runs a call in that way."""
    for name in ("QC_PAGER", "PAGER", "LESS", "NO_COLOR", "QC_HYPERLINK_FORMAT"):
        monkeypatch.delenv(name, raising=False)
    (shop / "leaves.py").write_text("".join(f"TEA_LEAF = {n}\n" for n in range(60)))
    if request.param == "alone":
        return lambda run: run()
    servers = request.getfixturevalue("servers")
    servers.start()
    return servers.through


@pytest.fixture
def shown(way, shop):
    return lambda *words, **options: way(lambda: on_terminal(*words, cwd=shop, **options))


def test_a_first_argument_with_a_space_is_a_question(way, shop):
    short = way(lambda: call(LOOKUP, "--limit", "1", cwd=shop))
    assert short == (0, f"{ANSWER}\n".encode(), b"")
    assert b"no command 'RetryPolicy'" in call("RetryPolicy", cwd=shop)[2]


def test_a_terminal_gets_a_link_and_a_highlighted_match(shown, shop):
    link = f"\x1b]8;;file://{os.uname().nodename}{shop}/shop/retry.py\x1b\\"
    path = f"{link}\x1b[35mshop/retry.py\x1b[0m\x1b]8;;\x1b\\"
    assert shown(LOOKUP) == (0, f"{path}:\x1b[32m1\x1b[0m: class \x1b[1;31mRetryPolicy\x1b[0m:\n")

    _, text = shown(LOOKUP, env={"QC_HYPERLINK_FORMAT": "vscode"})
    assert LINK.findall(text) == [f"vscode://file{shop}/shop/retry.py:1:7", ""]
    _, text = shown(LOOKUP, "--hyperlink-format", "none", env={"QC_HYPERLINK_FORMAT": "vscode"})
    assert COLOUR.search(text) and not LINK.search(text)


def test_a_bad_link_format_is_an_error(shop):
    code, text = on_terminal(LOOKUP, cwd=shop, env={"QC_HYPERLINK_FORMAT": "vscod"})
    assert code == 2 and "'vscod' is no hyperlink format" in text
    assert call(LOOKUP, "--hyperlink-format=vscod", cwd=shop)[:2] == (2, b"")


def test_colour_is_turned_off_and_on_as_in_ripgrep(shown, way, shop):
    plain = (0, f"{ANSWER}\n")
    assert shown(LOOKUP, env={"NO_COLOR": "1"}) == shown(LOOKUP, env={"TERM": "dumb"}) == plain
    assert shown(LOOKUP, "--color", "never") == plain
    assert "\x1b" not in shown(LOOKUP, "--vimgrep")[1] + shown(LOOKUP, "--json")[1]

    forced = way(lambda: call(LOOKUP, "--color=always", cwd=shop, env={"NO_COLOR": "1"}))[1]
    assert b"\x1b[1;31m" in forced and COLOUR.sub("", forced.decode()) == plain[1]


def test_no_text_of_a_repository_or_a_question_is_an_escape(shown, shop, git):
    evil = "\x1b]0;owned\x07\x1b[2J\x9b2J\u202e\x1b\\"
    name = f"{evil} {{line}}#?%41\n.md"
    (shop / name).write_text(f"# Heading {evil}\n\nWe brew oolong {evil} daily.\n")
    git(shop, "init", "-q")
    git(shop, "add", "-A")
    git(shop, "commit", "-qm", f"Brew oolong {evil}", f"--author=A{evil}B <a@example.invalid>")
    mention = "where did I mention oolong"
    for words in [
        [mention],
        [mention, "--code", "--explain"],
        [mention, "--vimgrep", "--color=always"],
        ["commits about oolong"],
        [f'where did I mention "{evil} rooibos"', "--explain"],
        ["brief", mention, "--explain", "--always"],
    ]:
        _, text = shown(*words, env={"QC_PAGER": ""})
        assert "\\x1b]0;owned" in text, words
        assert COLOUR.sub("", LINK.sub("", text)).replace("\n", "").isprintable(), words
    url = LINK.findall(shown(mention)[1])[0]
    assert unquote(url).endswith(f"{shop}/{name}") and not set("#? ") & set(url)


def test_only_output_that_is_longer_than_the_terminal_is_paged(shown, way, shop):
    def is_paged(*words, size=(24, 80), **env):
        code, text = shown(*words, size=size, env=MARKING_PAGER | env)
        assert code == 0 and "TEA_LEAF" in text
        return text.startswith("paged ")

    assert is_paged(*LONG) and is_paged(*LONG, size=(60, 80))
    assert not is_paged(*LONG, size=(70, 80))
    assert is_paged(*LONG, size=(70, 20))  # Its lines wrap.
    assert not is_paged(*LONG, size=(0, 0))
    assert not is_paged(*LONG, "--json") and not is_paged(*LONG, "--vimgrep")
    assert not is_paged(*LONG, TERM="dumb")
    assert not is_paged(*LONG, QC_PAGER="", PAGER=MARKING_PAGER["QC_PAGER"])
    assert is_paged("brief", "where is TEA_LEAF defined", size=(2, 80))
    assert b"paged" not in way(lambda: call(*LONG, cwd=shop, env=MARKING_PAGER))[1]


@pytest.mark.parametrize("words", ["audit", "audit --search tests", "index --skipped", "eval ops"])
def test_other_long_listings_are_paged_but_not_as_json(shop, words):
    mine(*habit_logs(2))
    (shop / "leaf.png").write_bytes(b"\0")
    options = {"cwd": shop, "size": (2, 80), "env": MARKING_PAGER}
    assert on_terminal(*words.split(), **options)[1].startswith("paged ")
    assert on_terminal(*words.split(), "--json", **options)[1].startswith("{")


def test_remarks_are_paged_with_the_hits_unless_they_are_redirected(shown):
    task, options = "make the cart faster", {"size": (2, 80), "env": MARKING_PAGER}
    code, text = shown(task, **options)
    assert code == 1 and COLOUR.sub("", text).startswith("paged no answer")
    code, text = shown(task, stderr=subprocess.DEVNULL, **options)
    assert code == 1 and text.startswith("paged ") and "no answer" not in text


def test_a_pager_may_quit_early_or_be_missing(shown, shop):
    (shop / "more.py").write_text(f"TEA_LEAF = '{'x' * 150}'\n" * 900)  # More than a pipe holds.
    assert shown(*LONG, env={"PAGER": "true"}) == (0, "")
    code, text = shown(*LONG, env={"PAGER": "no-such-pager"})
    assert code == 0 and "no-such-pager" in text and text.count("TEA_LEAF") >= 960


@pytest.mark.skipif(not shutil.which("less"), reason="less is not installed")
def test_less_shows_colours_and_outlives_ctrl_c(way, shop):
    def read():
        with Tmux(QC, *LONG, cwd=shop) as terminal:
            screen = terminal.wait_for("leaves.py:1: TEA_LEAF = 0", "\n:")
            assert "TEA_LEAF = 59" not in screen and "ESC" not in screen
            terminal.press("C-c")
            while "TEA_LEAF = 59" not in terminal.wait_for("TEA_LEAF"):
                assert "exit" not in terminal.screen()
                terminal.press("G")
            terminal.press("q")
            terminal.wait_for("exit 0")

    way(read)
