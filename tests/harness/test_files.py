import json
import os
import subprocess

import pytest

import qc
from qc.answers.leads.memories import Memories
from qc.harness.snapshots import Snapshot, Timeline
from tests.logs import START, ClaudeLog

DAY = 86400
VAGUE = "the quarterly numbers look wrong again, please fix them"


@pytest.fixture
def commit(git):
    def make(repo, time):
        date = f"{time} +0000"
        git(repo, "add", "-A")
        git(
            repo, "commit", "-qm", "Work", env={"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        )
        return git(repo, "rev-parse", "HEAD")

    return make


@pytest.fixture
def repo(make_tree, git, commit):
    files = {"tax.py": "def sales_tax(): ...\n", "zz/ledger.py": "BOOK = []\n"}
    root = make_tree(files | {f"part{n}.py": f"x = {n}\n" for n in range(110)})
    git(root, "init", "-q")
    commit(root, START - DAY)
    return root


def mine(repo, folder, *sessions):
    for day, (prompt, path) in enumerate(sessions):
        log = ClaudeLog(repo, f"session-{day}", START + day * DAY)
        log.prompt(prompt).read(path).say("Done.").write(folder / "logs")
    qc.mine(folder / "logs")


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_each_prompt_meets_its_own_tree_and_only_earlier_sessions(repo, tmp_path, commit, run_qc):
    taxed = "change the sales tax to round down"
    mine(repo, tmp_path, (VAGUE, "zz/ledger.py"), (VAGUE, "zz/ledger.py"), (taxed, "tax.py"))
    (repo / "tax.py").unlink()
    commit(repo, START + 9 * DAY)
    (repo / "zz/ledger.py").write_text("uncommitted: the quarterly numbers\n")
    before = contents(repo)
    board = json.loads(run_qc("eval", "files", "--json").stdout)
    hits = {row["name"]: round(3 * row["hit@1"]) for row in board["settings"]}
    assert board["prompts"] == 3
    assert hits == {"content": 1, "commits": 1, "history": 2, "session": 2}
    assert contents(repo) == before
    assert "content alone" in run_qc("eval", "files").stdout


def test_a_project_without_git_or_without_prompts_gets_a_clear_error(make_tree, tmp_path, run_qc):
    mine(make_tree({"a.py": "x = 1\n"}), tmp_path, (VAGUE, "a.py"))
    result = run_qc("eval", "files")
    assert result.returncode == 2 and "git cannot read" in result.stderr


def test_a_snapshot_follows_odd_names_and_leaves_links_out(repo, commit):
    first = Timeline(str(repo)).commit_at(START)
    (repo / "tax.py").unlink()
    (repo / "tax.py").mkdir()
    (repo / "tax.py/-a [b]\n.txt").write_bytes(b"\xff\0")
    (repo / "link").symlink_to("zz")
    second = commit(repo, START + DAY)
    assert Timeline(str(repo)).commit_at(START - 2 * DAY) is None
    with Snapshot.open(str(repo)) as snapshot:
        for revision, is_folder in ((first, False), (second, True), (first, False)):
            snapshot.move_to(revision)
            assert os.path.isdir(f"{snapshot.root}/tax.py") == is_folder
            assert os.path.isfile(f"{snapshot.root}/tax.py/-a [b]\n.txt") == is_folder
            assert not os.path.lexists(f"{snapshot.root}/link")
    assert not os.path.exists(snapshot.root)


def test_git_runs_nothing_that_the_repository_configures(repo, tmp_path, git, commit, run_qc):
    marker, script = tmp_path / "ran", tmp_path / "script"
    script.write_text(f"#!/bin/sh\ntouch '{marker}'\nexit 1\n")
    script.chmod(0o755)
    (repo / ".gitattributes").write_text("* diff=own filter=own\n")
    (repo / "lost.py").write_text("lost = 1\n")
    text = git(repo, "cat-file", "commit", commit(repo, START - DAY + 1))
    signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----"
    (tmp_path / "signed").write_text(text.replace("\n\n", f"\n{signature}\n\n", 1))
    signed = git(repo, "hash-object", "-t", "commit", "-w", tmp_path / "signed")
    git(repo, "update-ref", "HEAD", signed)
    blob = git(repo, "rev-parse", "HEAD:lost.py")
    (repo / ".git/objects" / blob[:2] / blob[2:]).unlink()
    programs = (
        "core.fsmonitor core.pager pager.log pager.show core.sshCommand gpg.program diff.external "
        "diff.own.textconv diff.own.command filter.own.smudge filter.own.clean "
        "remote.origin.uploadpack"
    )
    settings = dict.fromkeys(programs.split(), script) | {
        "log.showSignature": "true",
        "remote.origin.url": tmp_path,
        "remote.origin.promisor": "true",
        "protocol.allow": "always",
    }
    for name, value in settings.items():
        git(repo, "config", name, value)

    mine(repo, tmp_path, ("change the sales tax to round down", "tax.py"))
    assert Memories.load(str(repo)).commits.episodes == 1
    assert json.loads(run_qc("eval", "files", "--json").stdout)["prompts"] == 1
    assert not marker.exists()
    # The traps are live: plain git walks into them.
    for command in (["log", "-1"], ["status"]):
        subprocess.run(["git", "-C", repo, *command], capture_output=True, check=False)
        marker.unlink()
