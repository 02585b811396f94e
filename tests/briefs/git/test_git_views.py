"""What git's views show, in each state of a checkout, and how they are cut."""

import os
import re

import pytest

from qc.briefs.git import GitBrief, brief_git
from qc.history.predict.first_look import FirstLook, FirstLookModel
from qc.history.predict.looks import VIEWS
from qc.safety.running import git_runner

SUMMARY = "This is a summary"


def lines(count, word="line"):
    return "".join(f"{word} number {n}\n" for n in range(count))


def brief(repo, look):
    look = FirstLookModel.load().predict(look) if isinstance(look, str) else look
    return brief_git(str(repo.path), look, budget=10_000, allowed=lambda path: True, seconds=60)


def test_every_view_of_ordinary_work(repo, backend):
    repo.write({"tax.py": "rate = 8\n"}).git("add", "tax.py")
    shown = repo.write({"cart.py": "total = 2\n", "notes.txt": "later\n"}).show()
    assert shown.views == VIEWS
    assert re.sub(r"(?m)^[0-9a-f]{7} ", "HASH ", shown.text) == (
        "$ git status --short --branch\n## topic\n M cart.py\nM  tax.py\n?? notes.txt\n\n"
        "$ git log --oneline main..HEAD\nHASH Add discounts\n\n"
        "$ git log --oneline -1 --skip=1\nHASH Start the shop\n\n"
        "$ git diff --cached\ntax.py | +1 -1\n@@ -1 +1 @@\n-rate = 7\n+rate = 8\n\n"
        "$ git diff\ncart.py | +1 -1\n@@ -1 +1 @@\n-total = 1\n+total = 2\n\n"
        "$ git diff main...HEAD\ndiscount.py | +1 -0 (new)\n@@ -0,0 +1 @@\n+off = 5"
    )


def test_the_prompt_picks_the_views(repo):
    repo.write({"cart.py": lines(150)})
    assert brief(repo, "where is the cart's total computed?") == GitBrief()
    changed, pull_request = brief(repo, "what changed?").text, brief(repo, "open a PR").text
    assert "+line number 149" in changed
    assert "discount.py" in pull_request and "+line number" not in pull_request
    assert "+off = 5" in brief(repo, "review the changes in this branch").text


def test_the_likelier_a_diff_is_asked_for_the_longer_it_may_be(repo):
    def views(chance):
        return brief(repo, FirstLook(0.9, 0, dict.fromkeys(VIEWS, 0.0) | {"diff": chance})).views

    repo.write({"cart.py": lines(5)})
    assert views(0.01) == ("status", "branch", "log", "stat", "diff")
    repo.write({"cart.py": lines(200)})
    assert "diff" in views(0.5) and "diff" not in views(0.1)


def test_a_diff_that_does_not_fit_becomes_a_summary_and_says_so(repo):
    shown = repo.write({"cart.py": lines(2000), "tax.py": "rate = 8\n"}).show()
    assert f"$ git diff\ncart.py | +2000 -1\ntax.py | +1 -1\n({SUMMARY}" in shown.text
    assert set(VIEWS) - set(shown.views) == {"diff"} and shown.text.count(SUMMARY) == 1


def test_output_past_the_cap_still_gives_the_summary(repo, monkeypatch):
    monkeypatch.setattr(git_runner, "MAX_OUTPUT_BYTES", 1000)
    shown = repo.write({"cart.py": lines(200)}).show()
    assert "cart.py | +200 -1" in shown.text and SUMMARY in shown.text


@pytest.mark.parametrize("budget", [0, 20, 150, 400, 1000, 2500, 10_000])
def test_the_budget_holds_and_a_cut_list_counts_the_rest(repo, budget):
    names = [f"module_{n:03}.py" for n in range(80)]
    repo.commit("Add modules", dict.fromkeys(names, "a = 1\n"))
    shown = repo.write(dict.fromkeys(names, "a = 2\n")).show(budget=budget)
    assert len(shown.text) <= budget and "diff" not in shown.views
    assert "status" in shown.views or (budget < 1000 and not shown.text)
    if "status" in shown.views:
        status = shown.text.partition("\n\n")[0]
        assert status.endswith(f"({80 - status.count(' M ')} more are not listed.)")


def test_a_clean_tree_says_so_though_a_file_was_touched(repo):
    os.utime(repo.path / "cart.py", (1, 1))
    text = repo.show().text
    assert "(Nothing to commit.)" in text and "$ git diff\n(No changes.)" in text


def test_an_unborn_branch(unborn):
    unborn.write({"a.py": "first = 1\n"}).git("add", "a.py")
    shown = unborn.show()
    assert "No commits yet on main" in shown.text and "+first = 1" in shown.text
    assert shown.views == ("status", "branch", "stat", "diff")


def test_a_detached_head(repo):
    repo.git("checkout", "--quiet", "--detach")
    shown = repo.show()
    assert "## HEAD (no branch)" in shown.text and shown.views == VIEWS


def test_a_worktree_shows_its_own_state(repo, tmp_path):
    repo.write({"cart.py": "elsewhere = 1\n"}).git("worktree", "add", "-qb", "fix", tmp_path / "w")
    text = repo.at(tmp_path / "w").write({"tax.py": "rate = 9\n"}).show().text
    assert "## fix" in text and "+rate = 9" in text and "+off = 5" in text
    assert "elsewhere" not in text


def test_a_subfolder_names_all_changes_and_shows_its_own(repo):
    repo.commit("Add the site", {"web/app.js": "let a = 1\n"})
    repo.write({"web/app.js": "let a = 2\n", "cart.py": "total = 2\n"})
    asked = set()
    text = repo.at(repo.path / "web").show(allowed=lambda path: not asked.add(path)).text
    assert "this folder is web/" in text and "+let a = 2" in text
    assert " M cart.py" in text and "total = 2" not in text
    assert {"app.js", f"{repo.path}/cart.py"} <= asked


@pytest.mark.parametrize(
    ("name", "spelled"),
    [
        ("a b.py", "a b.py"),
        ("-n", "-n"),
        ("größe.py", "größe.py"),
        ('q"\\\t.py', 'q"\\\t.py'),
        ("a\ndiff --git tax.py tax.py", r"a\ndiff --git tax.py tax.py"),
        ("\x1b[2J", r"\x1b[2J"),
        ("HEAD", "HEAD"),
    ],
)
def test_odd_names_keep_their_own_lines(repo, name, spelled):
    repo.commit("Add it", {name: lines(9)})
    assert f"{spelled} | +1 -0\n@@" in repo.write({name: lines(10)}).show().text
    repo.git("mv", "--", name, f"{name}2")
    text = repo.write({f"{name}2": lines(11)}).commit("Move it").show().text
    assert f"{spelled}2 | +11 -0 (new)\n@@" in text
    repo.git("mv", "--", f"{name}2", name)
    repo.write({name: lines(12)}).git("add", "--all")
    assert f"{spelled}2 -> {spelled} | +1 -0\n@@" in repo.show().text


def test_changes_that_have_no_lines_to_show(repo):
    repo.commit("Add more", {"logo.bin": b"\0\1", "uv.lock": "old\n"})
    repo.write({"logo.bin": b"\0\2", "uv.lock": "pinned\n"})
    (repo.path / "cart.py").unlink()
    (repo.path / "tax.py").chmod(0o755)
    assert repo.show(["diff"]).text.splitlines()[1:] == [
        "cart.py | +0 -1 (deleted)",
        "logo.bin | binary",
        "tax.py | +0 -0 (mode 100644 -> 100755)",
        "uv.lock | +1 -1 (lines not shown: generated)",
    ]


def test_text_in_any_encoding_stays_printable(repo):
    text = repo.write({"cart.py": b"caf\xe9 = 1\r\nbell = '\x07'\r\n"}).show(["diff"]).text
    assert text.endswith("+caf\ufffd = 1\n+bell = '\\x07'")


def test_settings_for_display_change_nothing(repo):
    before = repo.write({"cart.py": "total = 2\n", "new.py": ""}).show().text
    settings = """color.ui=always diff.mnemonicPrefix=true diff.context=0 format.pretty=raw
        status.showUntrackedFiles=no status.branch=false log.decorate=full diff.renames=copies
        status.short=true status.displayCommentPrefix=true diff.interHunkContext=9"""
    for setting in settings.split():
        repo.git("config", *setting.split("="))
    assert repo.show().text == before


def test_silence_without_a_repository_git_or_time(repo, tmp_path, monkeypatch):
    assert repo.at(tmp_path).show() == GitBrief()
    assert repo.show(seconds=0).text == ""
    assert repo.write({"inner/.git/HEAD": "broken"}).at(repo.path / "inner").show().text == ""
    monkeypatch.setenv("PATH", str(tmp_path))
    assert repo.show().text == ""
