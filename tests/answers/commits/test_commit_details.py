"""Lines, authors, releases and several paths, and what must not pass for "never"."""

import pytest

from qc.answers.question.topic import Topic
from qc.planning.actions import ADDED, CHANGED, COMMITS, REMOVED, RENAMED
from tests.answers.commits.pasts import is_unsure, subject


def lines(typed):
    return Topic(typed, path=typed)


def test_lines_get_their_own_last_commit(shop):
    assert subject(shop.ask(CHANGED, lines("basket.py:2"))) == "Start the shop"
    assert subject(shop.ask(ADDED, lines("app/basket.py:2-3"), "who wrote")).startswith("Fix the")
    assert is_unsure(shop.ask(CHANGED, lines("basket.py:99")), "no such lines")
    assert is_unsure(shop.ask(CHANGED, "basket.py", "who changed line of"), "PATH:FROM-TO")


def test_lines_that_an_edit_has_shifted_are_not_guessed_at(past):
    past.commit("One", {"a.py": "a = 1\n"}).commit("Two", {"a.py": "a = 1\nb = 2\n"}).check_out()
    (past.root / "a.py").write_text("a = 1\nc = 3\nb = 2\n")
    assert subject(past.ask(CHANGED, lines("a.py:1"))) == "One"
    assert is_unsure(past.ask(CHANGED, lines("a.py:2")), "not committed")


def test_an_author_is_not_searched_for_as_a_text(shop):
    assert subject(shop.ask(CHANGED, "Bo", "last commit by")).startswith("Fix the crash")
    assert subject(shop.ask(COMMITS, "Ada", "first commit by")) == "Start the shop"
    assert is_unsure(shop.ask(CHANGED, "Zed", "last commit by"), "no author")


def test_the_first_change_is_the_one_that_added_it(shop):
    assert subject(shop.ask(CHANGED, "store.py", "who changed first")) == "Add MySQL support"


def test_each_of_several_paths_is_answered(shop):
    finding = shop.ask(CHANGED, Topic("store.py main.py"))
    assert [it.subject for it in finding.commits] == ["Tidy a comment", "Take --dry-run"]
    assert is_unsure(shop.ask(CHANGED, Topic("store.py nowhere.py")))


def test_a_release_is_the_oldest_tag_that_has_the_commit(past):
    for name in "abc":
        past.commit(f"Add {name}{' (#7)' * (name == 'a')}", {f"{name}.py": f"{name} = 1\n"})
    past.check_out().git("tag", "v9", "HEAD~2")
    past.git("tag", "v10", "HEAD~1")
    assert past.ask(ADDED, "a.py", "which release added").reason.endswith("has it is v9")
    assert is_unsure(past.ask(ADDED, "c.py", "which release added"), "no tag")
    assert subject(past.ask(ADDED, "a.py", "which pr added")) == "Add a (#7)"
    assert is_unsure(past.ask(ADDED, "b.py", "which pr added"), "no pull request")


def test_a_file_that_came_back_was_once_removed(past):
    past.commit("Add", {"a.py": "a = 1\n", "b.py": ""}).commit("Revert", {"a.py": None})
    past.commit("Reapply", {"a.py": "a = 1\n"}).check_out()
    assert is_unsure(past.ask(REMOVED, "a.py"), "once deleted")
    assert past.ask(REMOVED, "b.py").absent


def test_a_deleted_file_keeps_its_earlier_name(past):
    past.commit("Add", {"a.py": "total = 1\n"})
    past.commit("Rename", {"a.py": None, "b.py": "total = 1\n"})
    past.commit("Delete", {"b.py": None, "c.md": "Gone.\n"}).check_out()
    assert subject(past.ask(RENAMED, "b.py")) == "Rename"


def test_a_word_that_only_the_files_have_is_in_the_history(past):
    past.commit("Start", {"a.md": "Hello.\n"}).commit("Write", {"a.md": "No kafka.\n"}).check_out()
    assert subject(past.ask(ADDED, "kafka", "when did i first mention")) == "Write"
    assert is_unsure(past.ask(ADDED, "kafka"), "first appears")


def test_a_subject_does_not_give_the_bare_name_of_a_denied_file(past):
    past.commit("Start", {"hr/pay.py": "x = 1\n", "hr/old.py": "y = 1\n", "a.py": ""})
    past.commit("Tie a.py to pay.py, not old.py", {"a.py": "z = 1\n", "hr/old.py": None})
    finding = past.check_out().ask(CHANGED, "", allow=lambda path: not path.startswith("hr/"))
    assert subject(finding) == "Tie a.py to [path], not [path]"


@pytest.mark.parametrize("later", [0, 5, 250])
def test_the_latest_commit_about_a_word_has_its_own_files_however_old(past, later):
    past.commit("Tune the parser", {"old.py": "a\n"})
    past.commit("Speed up the parser", {"lexer.py": "a\n", "parse.py": "a\n"})
    for number in range(later):
        body = "\n\nThe parser is as it was." * (number < 4)
        past.commit(f"Note {number}{body}", {"notes.txt": f"{number}\n"})
    finding = past.check_out().ask(COMMITS, "parser", "last commit about")
    assert subject(finding) == "Speed up the parser"
    assert sorted(hit.path for hit in finding.hits) == ["lexer.py", "parse.py"]
