"""The branch is compared with the base that a person would pick."""

import re

import pytest


def base(repo, prompt=""):
    found = re.search(r"\$ git diff (\S+)\.\.\.HEAD", repo.show(prompt=prompt).text)
    return found and found[1]


def publish(repo, name, revision="HEAD"):
    """Makes a remote-tracking branch, as a fetch would."""
    remote = name.partition("/")[0]
    repo.git("config", f"remote.{remote}.url", "../nowhere")
    repo.git("config", f"remote.{remote}.fetch", f"+refs/heads/*:refs/remotes/{remote}/*")
    repo.git("update-ref", f"refs/remotes/{name}", revision)


@pytest.fixture
def fork(repo):
    """`origin/main` is stale. HEAD~1 is someone else's commit, and HEAD is the branch's own."""
    publish(repo, "origin/main", "main")
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
    return repo.commit("Add coupons", {"coupon.py": "code = 1\n"})


@pytest.mark.parametrize(
    "line", ["upstream/main", "origin/develop", "company/trunk", "origin/release/2.1"]
)
def test_the_nearest_main_line_is_the_base(fork, line):
    publish(fork, line, "HEAD~1")
    fork.git("pack-refs", "--all")
    text = fork.show(["branch-diff"]).text
    assert f"git diff {line}...HEAD" in text and "+code = 1" in text and "discount" not in text


def test_a_remotes_default_branch_may_have_any_name_and_wins_a_tie(fork):
    publish(fork, "origin/stable", "HEAD~1"), publish(fork, "origin/develop", "HEAD~1")
    fork.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/stable")
    assert base(fork) == "origin/stable"


@pytest.mark.parametrize("upstream", ["origin/discounts", "discounts"])
def test_the_upstream_is_the_base_of_a_stacked_branch(fork, upstream):
    fork.git("branch", "discounts", "HEAD~1"), publish(fork, "origin/discounts", "HEAD~1")
    fork.git("branch", "--set-upstream-to", upstream)
    assert base(fork) == upstream


def test_a_branch_that_was_rebased_on_a_newer_copy_of_its_upstream(fork):
    publish(fork, "upstream/main", "HEAD~1")
    fork.git("branch", "--set-upstream-to", "origin/main")
    assert base(fork) == "upstream/main"


@pytest.mark.parametrize("refspec", ["topic", "topic:ann/coupons"])
def test_the_branchs_own_pushed_copy_is_not_its_base(fork, tmp_path, refspec):
    fork.git("init", "--quiet", "--bare", tmp_path / "remote")
    fork.git("config", "remote.origin.url", tmp_path / "remote")
    fork.git("push", "--quiet", "--set-upstream", "origin", refspec)
    assert base(fork) == base(fork, "open a PR and push to origin/topic") == "origin/main"


@pytest.mark.parametrize("name", ["merged", "master"])
def test_an_upstream_that_is_gone_is_passed_over(fork, name):
    fork.git("config", "branch.topic.remote", "origin")
    fork.git("config", "branch.topic.merge", f"refs/heads/{name}")
    assert base(fork) == "origin/main"


def test_on_a_main_line(fork):
    publish(fork, "origin/develop", "HEAD~1")
    fork.git("checkout", "--quiet", "-B", "main")
    assert base(fork) == "origin/main"
    fork.git("checkout", "--quiet", "-b", "develop")
    assert base(fork) == "origin/main"
    publish(fork, "upstream/develop", "HEAD~1")
    assert base(fork) == "upstream/develop"


def test_the_prompt_names_the_base(fork):
    for name in ("test", "fix-1"):
        fork.git("branch", name, "HEAD~1")
    publish(fork, "origin/qa/next", "HEAD~1"), publish(fork, "upstream/main", "main")
    fork.git("tag", "--annotate", "--message=One", "v1.0", "HEAD~1")
    commit = fork.git("rev-parse", "--short", "HEAD~1")
    expected = {
        "open a PR against test and tell me": "test",
        "open a PR to the test branch please": "test",
        "Open a PR from topic to `test` now": "test",
        "open a PR to merge this into qa/next.": "origin/qa/next",
        "gh pr create --base=fix-1": "fix-1",
        "compare this branch with fix-1 first": "fix-1",
        "review git diff origin/qa/next...HEAD": "origin/qa/next",
        "what changed since v1.0?": "v1.0",
        f"review the changes since {commit}": commit,
        "review this against HEAD~1": "HEAD~1",
        "open a PR against upstream": "upstream/main",
        "open a PR to test the build": "origin/main",
        "commit, then switch to fix-1": "origin/main",
        "open a PR against nothing-known": "origin/main",
        "review this against deadbeef00 --output=x *": "origin/main",
    }
    assert {prompt: base(fork, prompt) for prompt in expected} == expected


def test_a_brief_passes_its_prompt_on(fork, run_qc):
    publish(fork, "origin/qa", "HEAD~1")
    assert "origin/qa...HEAD" in run_qc("brief", "open a PR against qa", cwd=fork.path).stdout


def test_a_named_branch_is_its_freshest_copy(fork):
    publish(fork, "upstream/main", "HEAD~1"), publish(fork, "origin/develop", "HEAD")
    assert base(fork, "open a PR against main") == "upstream/main"


def test_without_a_base_the_branch_views_are_left_out(repo):
    repo.git("branch", "--delete", "main")
    assert repo.show().views == ("status", "branch", "log", "stat", "diff")


def test_a_branch_with_no_commit_in_common_is_not_compared(repo):
    repo.git("checkout", "--quiet", "--orphan", "pages")
    assert "main.." not in repo.commit("Start the site").show().text
