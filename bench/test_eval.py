"""Times `qc eval` beside the release that replayed every prompt."""

import os
import shutil
import subprocess

import pytest

from bench import inputs
from bench.installation import CHECKOUT, Installation
from tests.logs import START

pytestmark = pytest.mark.scale

RELEASE = "31989de"
PROMPTS = 600


def git(folder, *arguments, **variables):
    identity = ("-c", "user.name=qc", "-c", "user.email=qc@example.com")
    command = ["git", *identity, "-C", folder, *arguments]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, check=False)


@pytest.fixture(scope="module")
def released(workspace):
    source = workspace / "release"
    git(workspace, "clone", "--no-checkout", CHECKOUT, source)
    if git(source, "checkout", RELEASE).returncode:
        pytest.skip(f"this checkout's history lacks {RELEASE}")
    return Installation(workspace / "released", source)


def test_eval_beside_the_release(race, report, installed, released, tree, tmp_path, smoke):
    """Each round has a history of its own, so that nothing is cached from the one before."""
    project = inputs.copy_tree(tree, tmp_path / "project", also_without=[".git"])
    for command in ("init",), ("add", "."), ("commit", "-m", "Start"):
        assert not git(project, *command, GIT_COMMITTER_DATE=f"{START - 60} +0000").returncode
    sessions = 6 if smoke else PROMPTS // inputs.PROMPTS_PER_SESSION
    logs = inputs.make_up_logs(tmp_path / "logs", project, sessions)

    def evaluating(installation, name):
        homes = [tmp_path / f"{name}-{number}" for number in range(1 if smoke else 3)]
        installation.run(homes[0], "mine", logs)
        for home in homes[1:]:
            inputs.copy_tree(homes[0], home)

        def evaluate(number):
            assert b"would have replaced" in b" ".join(
                installation.run(homes[number], "eval").split()
            )

        return evaluate

    peers = {RELEASE: evaluating(released, "then")}
    wall = race(evaluating(installed, "now"), peers, 3, warm_up=False).wall
    report.share(f"`qc eval`, {PROMPTS} prompts", wall["qc"], f"at {RELEASE}", wall[RELEASE], 1 / 3)
    shutil.rmtree(tmp_path)
