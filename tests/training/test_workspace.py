import os
import subprocess
import sys

import pytest

from training.workspace import ROOT, throw_away_home


def test_a_folder_is_filled_again_only_if_unfinished_or_of_another_version(workspace):
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    def names(version, name):
        return os.listdir(workspace.folder("a/b", version, lambda at: (at / name).touch()))

    with pytest.raises(KeyboardInterrupt):
        workspace.folder("a/b", "1", interrupted)
    assert names("1", "first") == names("1", "second") == ["first"]
    assert names("2", "third") == ["third"]


def test_a_cached_result_is_outdated_by_a_file_that_it_rests_on(workspace, tmp_path):
    weights = tmp_path / "weights"
    weights.write_text("old")
    assert workspace.cached("it", lambda: 1, [weights]) == 1
    assert workspace.cached("it", lambda: 2, [weights]) == 1
    weights.write_text("new")
    assert workspace.cached("it", lambda: 3, [weights]) == 3


def test_a_throw_away_home_hides_the_users_folders_and_is_removed():
    before = dict(os.environ)
    with throw_away_home() as scratch:
        assert os.environ["HOME"].startswith(f"{scratch}/")
        assert os.environ["QC_HOME"].startswith(f"{scratch}/")
        assert "CLAUDE_CONFIG_DIR" in before.keys() - os.environ.keys()
    assert dict(os.environ) == before and not scratch.exists()


def test_a_fit_names_the_clone_that_it_lacks(tmp_path):
    options = ["--build", tmp_path / "build", "--clones", tmp_path]
    command = [sys.executable, "-m", "training.prior", *options]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("error: ASRagab/optimize-anything is missing")
