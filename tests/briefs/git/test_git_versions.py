"""qc names a git that is too old, and works with each build that is not."""

import pytest

from qc.safety.running.git import OLDEST_GIT, why_too_old
from qc.safety.running.policy import obstacle_to_running_unasked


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


def test_qc_do_takes_the_settings_that_come_with_apples_git_for_gits_own(repo, wrap_git):
    def obstacle():
        return obstacle_to_running_unasked("git status", "", str(repo.path))

    wrap_git(r"""case "$*" in *--show-scope*) printf 'unknown\0credential.helper\0';; esac""")
    assert obstacle() is None
    repo.git("config", "credential.helper", "own")
    assert "this repository sets 'credential.helper'" in obstacle()


def test_qc_do_and_qc_status_name_a_git_that_is_too_old(repo, wrap_git, run_qc):
    wrap_git(
        'case "$*" in version) echo git version 2.25.1; exit;; *--show-scope*) exit 129;; esac'
    )
    message = "git 2.25 is too old for qc; install git 2.28 or later"
    assert obstacle_to_running_unasked("git status", "", str(repo.path)) == message
    assert message in run_qc("status", cwd=repo.path).stdout


def test_the_manual_states_the_oldest_git(request):
    manual = (request.config.rootpath / "docs/git-briefs.md").read_text()
    assert "git {}.{} or later".format(*OLDEST_GIT) in manual
