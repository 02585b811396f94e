"""A brief claims nothing about the checkout's state that git would not."""

import pytest

from qc.history.predict.looks import VIEWS
from tests.gits import needs_git

NOTHING = "Nothing to commit"


def diverge(repo):
    """Gives `main` two commits, the first of which conflicts with `topic`."""
    repo.commit("Ours", {"tax.py": "rate = 8\n"}).git("checkout", "--quiet", "main")
    repo.commit("Theirs", {"tax.py": "rate = 9\n"}).commit("More", {"more.py": "a = 1\n"})
    repo.git("checkout", "--quiet", "topic")
    return repo


@pytest.fixture(params=["files", "reftable"])
def any_repo(request, repo):
    if request.param == "reftable":
        needs_git(2, 48)
        repo.git("refs", "migrate", "--ref-format=reftable")
    return repo


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("merge", "merge main"),
        ("rebase", "rebase --merge main"),
        ("rebase", "rebase --apply main"),
        ("cherry-pick", "cherry-pick main~1"),
        ("revert", "revert --no-edit main~1"),
        ("git am", "am --3way .git/patch"),
    ],
)
def test_an_operation_is_named_until_it_is_finished(any_repo, name, command):
    repo = diverge(any_repo)
    repo.write({".git/patch": repo.git("format-patch", "-1", "--stdout", "main~1") + "\n"})
    repo.try_git(*command.split())
    assert f"UU tax.py\n(A {name} is in progress.)\n\n" in repo.show().text
    repo.git("checkout", "--quiet", "HEAD", "--", "tax.py")
    repo.git("rm", "--quiet", "--force", "--ignore-unmatch", "more.py")
    text = repo.show().text
    assert f"(A {name} is in progress.)" in text and NOTHING not in text


@pytest.mark.parametrize("name", ["cherry-pick", "revert"])
def test_a_sequence_is_named_between_its_commits(any_repo, name):
    repo = diverge(any_repo)
    repo.try_git(name, "--no-edit", "main~1", "main")
    text = repo.commit("Settle it", {"tax.py": "rate = 4\n"}).show().text
    assert f"(A {name} is in progress.)" in text and NOTHING not in text


def test_two_operations_at_once(repo):
    diverge(repo).git("bisect", "start")
    repo.try_git("merge", "main")
    assert "(A merge is in progress.)\n(A bisect is in progress.)" in repo.show().text


def test_a_rebase_that_stopped_for_an_edit(repo):
    repo.git("-c", "sequence.editor=sed -i.old s/^pick/edit/", "rebase", "--interactive", "main")
    text = repo.show().text
    assert "(A rebase is in progress.)" in text and NOTHING not in text


def test_a_conflict_shows_its_markers(repo):
    diverge(repo).try_git("merge", "main")
    text = repo.show(["status", "diff"]).text
    assert text.count("tax.py |") == 1 and "+<<<<<<< HEAD" in text and "+rate = 9" in text


def test_every_view_in_either_format_of_refs(any_repo):
    any_repo.git("branch", "MERGE_HEAD")
    shown = any_repo.show()
    assert shown.views == VIEWS and "main...HEAD" in shown.text and NOTHING in shown.text


def test_a_shared_index_that_was_left_behind_changes_nothing(repo):
    before = repo.write({"cart.py": "total = 2\n"}).show().text
    repo.git("update-index", "--split-index"), repo.git("update-index", "--no-split-index")
    assert any((repo.path / ".git").glob("sharedindex.*")) and repo.show().text == before


def test_a_repository_inside_may_hold_something_to_commit(repo):
    inner = repo.write({"lib/a.py": "a = 1\n"}).at(repo.path / "lib")
    inner.git("init", "--quiet"), inner.commit("Start")
    repo.commit("Add lib, with no .gitmodules"), inner.write({"a.py": "a = 2\n"})
    assert repo.git("status", "--short")
    text = repo.show().text
    assert "inside submodules is not shown" in text and NOTHING not in text


def test_a_filter_that_was_not_run_may_hold_something_to_commit(repo):
    repo.git("config", "filter.upper.clean", "tr a-z A-Z")
    assert NOTHING in repo.show().text
    repo.write({".git/info/attributes": "tax.py filter=upper\n"})
    (repo.path / "tax.py").touch()
    text = repo.show().text
    assert "content filters were not run" in text and NOTHING not in text


@pytest.mark.parametrize("budget", [60, 120, 10_000])
def test_a_brief_without_the_status_says_so_first(repo, budget):
    text = repo.write({".git/index": "damaged"}).show(budget=budget).text
    assert text.startswith("(This is not complete. It lacks git status, git diff") or not text
    assert budget < 10_000 or "Add discounts" in text


def test_a_safe_directory_from_the_environment(repo, wrap_git, monkeypatch):
    needs_git(2, 39)
    wrap_git("export GIT_TEST_ASSUME_DIFFERENT_OWNER=1")
    assert repo.show().text == ""
    for name, value in {"COUNT": "1", "KEY_0": "safe.directory", "VALUE_0": repo.path}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", str(value))
    assert repo.show().views == VIEWS


def test_a_status_that_skipped_a_folder_is_not_given_as_whole(repo, wrap_git):
    wrap_git("echo \"warning: could not open directory 'vault/': Permission denied\" >&2")
    text = repo.show().text
    assert "git could not read some" in text and NOTHING not in text and "vault" not in text


def test_a_git_that_is_too_old_is_named_as_the_cause(repo, wrap_git):
    wrap_git(
        'case "$*" in version) echo git version 2.25.1; exit;; *--no-mailmap*) exit 128;; esac'
    )
    assert repo.show().text.startswith(
        "(This is not complete. It lacks git log: git 2.25 is too old for qc; install git 2.28 or"
    )
