"""Checks what the history operators cannot know, must not run and must not tell."""

import time

import pytest

from qc.answers.commits import find_commits
from qc.answers.question.topic import Topic
from qc.answers.relations.claims import WITHHELD
from qc.planning.actions import ADDED, CHANGED, COMMITS, REMOVED
from tests.answers.commits.pasts import Past, is_unsure, subject
from tests.answers.commits.test_commits import QUESTIONS


def files_of(folder):
    return {it: it.stat().st_mtime_ns for it in folder.rglob("*") if it.is_file()}


def test_a_shallow_clone_never_passes_its_first_commit_off_as_the_answer(shop, tmp_path):
    clone = shop.clone(tmp_path / "clone", "--depth=3")
    for action in (ADDED, CHANGED):
        for topic in ("wrap.py", "order_total", '"Wrapped with love"'):
            assert is_unsure(clone.ask(action, topic), "shallow"), (action, topic)
    for topic in ("", "redis", "refund_order", "coupons.py"):
        assert is_unsure(clone.ask(ADDED, topic), "shallow"), topic
    assert subject(clone.ask(CHANGED)) == subject(clone.ask(CHANGED, "main.py")) == "Take --dry-run"


def test_a_partial_clone_fetches_nothing_and_claims_no_absence(shop, tmp_path):
    clone = shop.clone(tmp_path / "clone", "--filter=blob:none")
    before = files_of(clone.root / ".git")
    assert subject(clone.ask(CHANGED, "store.py")) == "Tidy a comment"
    for topic in ("apply_coupon", "order_total", "refund_order", '"Wrapped with love"'):
        assert is_unsure(clone.ask(ADDED, topic), "lacks"), topic
    assert files_of(clone.root / ".git") == before


@pytest.mark.parametrize(("path", "is_absent"), [("logo.png", True), ("data.csv", False)])
def test_a_missing_blob_is_passed_over(past, path, is_absent):
    past.commit("Start", {path: "large", "a.py": "1"})
    past.commit("Greet", {path: None, "a.py": "'Good day'"}).check_out()
    blob = past.git("rev-parse", f"HEAD~:{path}").strip()
    (past.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert subject(past.ask(ADDED, '"Good day"')) == "Greet"
    assert past.ask(ADDED, '"Good night"').absent == is_absent


def test_each_lack_of_a_history_is_named(past, shop, monkeypatch):
    (past.root / "a.py").write_text("def moor_ship(): pass\n")
    assert is_unsure(past.ask(CHANGED, "a.py"), "no git repository")
    past.git("init", "-q")
    for topic in ("", "a.py", "moor_ship", '"a text"'):
        assert is_unsure(past.ask(CHANGED, topic), "no commits yet"), topic
    assert is_unsure(shop.ask(ADDED, "refund_order", deadline=time.monotonic()), "too long")
    inquiry = shop.inquiry(CHANGED, "wrap.py")
    monkeypatch.setenv("PATH", "")
    assert is_unsure(find_commits([inquiry])[0], "not installed")


def test_a_repository_within_the_tree_has_its_own_history(past):
    past.commit("Start", {"a.py": "1", ".gitmodules": ""}).check_out()
    Past(past.root / "lib").commit("Inner", {"b.py": "def moor_ship(): pass\n"}).check_out()
    assert is_unsure(past.ask(CHANGED, "lib/b.py"), "history of its own")
    assert is_unsure(past.ask(ADDED, "refund_order"), "submodules")


def test_a_tree_below_the_top_sees_only_its_own_files(shop):
    finding = shop.ask(ADDED, "basket.py", folder="app")
    assert subject(finding) == "Start the shop" and finding.hits[0].path == "basket.py"
    assert "cart.py" not in finding.reason
    assert subject(shop.ask(CHANGED, folder="app")) == "Move things"
    assert subject(shop.ask(CHANGED, "order_total", folder="app")).startswith("Fix the crash")
    assert not shop.ask(REMOVED, "coupons.py", folder="app").commits


def test_no_setting_runs_a_program_or_changes_an_answer(shop, tmp_path):
    clone, ran = shop.clone(tmp_path / "clone"), tmp_path / "ran"
    (program := tmp_path / "program").write_text(f"#!/bin/sh\ntouch {ran}\n")
    program.chmod(0o755)
    inquiries = [clone.inquiry(*row[:3]) for row in QUESTIONS]
    (clone.root / ".git/info/attributes").write_text("* diff=mine filter=mine\n")
    (clone.root / ".mailmap").write_text("Other <ada@example.invalid>\n")
    with (clone.root / ".git/config").open("a") as config:
        config.write(
            f"[core]\nfsmonitor={program}\npager={program}\nabbrev=5\nquotePath=true\n"
            f'[diff "mine"]\ntextconv={program}\ncommand={program}\n[gpg]\nprogram={program}\n'
            f'[filter "mine"]\nclean={program}\nsmudge={program}\n[color]\nui=always\n'
            f"[diff]\nexternal={program}\nrenames=copies\nnoprefix=true\ninterHunkContext=9\n"
            "[log]\nshowSignature=true\nfollow=true\nmailmap=true\nshowRoot=false\ndecorate=full\n"
            "[grep]\npatternType=perl\nlineNumber=true\n[format]\npretty=oneline\n"
        )
    findings = find_commits(inquiries)
    assert list(map(subject, findings)) == [row[3] for row in QUESTIONS]
    assert {it.commits[0].author for it in findings} == {"Ada", "Bo"} and not ran.exists()


@pytest.mark.parametrize("text", ["--output=made", "a.*[b", "(x|y)+ \\d", "naïve 東京", "a\nb"])
def test_a_text_is_never_an_option_or_a_pattern(past, text):
    past.commit("Other", {"a.txt": "a--b xy\n"}).commit("Text", {"b.txt": f"{text}\n"}).check_out()
    for action in (ADDED, CHANGED):
        assert subject(past.ask(action, Topic(text, is_quoted=True))) == "Text"
    past.ask(COMMITS, Topic(text))
    assert not (past.root / "made").exists()


@pytest.mark.parametrize("path", ["[ab].py", "-p.py", ":(top)a.py", "é *.py", "HEAD"])
def test_a_path_is_never_an_option_or_a_pattern(past, path):
    past.commit("Odd", {path: "def moor_ship(): pass\n"})
    past.commit("Plain", {"a.py": "1\n", "é x.py": "2\n"}).check_out()
    for action in (ADDED, CHANGED):
        assert subject(past.ask(action, Topic(path, path=path))) == "Odd"


def test_a_message_cannot_pass_for_another_commit(past):
    forged = f"Real\n\n\x01{'1' * 40}\nMallory\n2020-01-01\nForged\n:1 1 1 1 A"
    past.commit(forged, {"a.txt": f"Good day\n\x01{'2' * 40}\ndiff --git a/x b/x\n"}).check_out()
    assert [it.subject for it in past.ask(ADDED, '"Good day"').commits] == ["Real"]


def test_a_denied_path_is_never_named_nor_its_text_confirmed(past):
    text = "def open_vault(code, door):\n    return door.unlock(code)\n"
    past.commit("Add private/vault.py", {"private/vault.py": text, "private/old.txt": "Good day"})
    past.commit("Publish private/vault.py", {"private": None, "open.py": text}).check_out()

    def ask(*question):
        finding = past.ask(*question, allow=lambda path: not path.startswith("private"))
        assert "private" not in str(finding) and not (finding and finding.absent), finding
        return finding

    assert subject(ask(ADDED, "open.py")) == subject(ask(ADDED, "open_vault")) == "Add [path]"
    assert [hit.path for hit in ask(CHANGED).hits] == ["open.py"]
    for question in ((ADDED, '"Good day"'), (REMOVED, "old.txt"), (ADDED, "")):
        finding = ask(*question)
        assert not any(hit.path != "." for hit in finding.hits)
        assert not question[1] or is_unsure(finding, WITHHELD)
