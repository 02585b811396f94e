"""qc names a git that is too old, and works with each build that is not."""

import pytest

from qc.safety.running.git import OLDEST_GIT, why_too_old


@pytest.mark.parametrize(
    ("version", "is_too_old"),
    [
        ("1.8.3.1", True),
        ("2.9.5", True),
        ("2.27.0", True),
        ("2.28.0", False),
        ("2.39.5 (Apple Git-154)", False),
        ("2.100.0.rc1", False),
        ("3.0.0", False),
    ],
)
def test_which_versions_are_too_old(git, wrap_git, version, is_too_old):
    wrap_git(f"echo 'git version {version}'; exit")
    assert bool(why_too_old()) == is_too_old


def test_a_missing_git_is_not_called_old(tmp_path):
    assert why_too_old({"PATH": str(tmp_path)}) is None


def test_the_manual_states_the_oldest_git(request):
    manual = (request.config.rootpath / "docs/git-briefs.md").read_text()
    assert "git {}.{} or later".format(*OLDEST_GIT) in manual
