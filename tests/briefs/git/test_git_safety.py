"""Git's views run nothing that a repository names, write nothing, and show nothing private."""

import os
import shutil
import subprocess

import pytest

from qc.agents.read_rules import ReadRules
from qc.history.predict.looks import VIEWS
from tests.gits import needs_git

PRIVATE = "".join(f"private line {n}\n" for n in range(9))


@pytest.fixture
def trap(tmp_path):
    """A program for a repository to name. It leaves the file `trap.ran` if it is ever run."""
    path = tmp_path / "trap"
    path.write_text(f"#!/bin/sh\necho ran >> {path}.ran\nexit 1\n")
    path.chmod(0o755)
    return path


def has_run(trap):
    return trap.with_suffix(".ran").exists()


def assert_armed(repo, trap, *command):
    """Checks that plain git does run the trap, so that the test could have failed."""
    subprocess.run(["git", "-C", repo.path, *command], capture_output=True, timeout=60)
    assert has_run(trap)


def state(folder):
    """Every file's bytes and time. A folder's time shows a lock that came and went."""
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in [folder, *folder.rglob("*")]
    }


def deny(repo, *patterns):
    rules = ", ".join(f'"Read({pattern})"' for pattern in patterns)
    repo.write({".claude/settings.json": f'{{"permissions": {{"deny": [{rules}]}}}}'})
    return ReadRules(str(repo.path)).allow


@pytest.mark.parametrize(
    "key",
    ["core.fsmonitor", "diff.external", "diff.own.command", "diff.own.textconv"],
)
def test_no_configured_program_is_run(repo, trap, key):
    repo.write({".git/info/attributes": "* diff=own\n", "cart.py": "total = 2\n"})
    for name in (key, "core.pager", "pager.status", "pager.diff", "pager.log"):
        repo.git("config", name, trap)
    shown = repo.show()
    assert shown.views == VIEWS and "+total = 2" in shown.text and not has_run(trap)
    assert_armed(repo, trap, "diff")


def test_no_hook_is_run(repo, trap):
    (repo.path / ".git/hooks").mkdir(exist_ok=True)
    shutil.copy(trap, repo.path / ".git/hooks/post-index-change")
    os.utime(repo.path / "cart.py", (1, 1))
    assert repo.show().views == VIEWS and not has_run(trap)
    assert_armed(repo, trap, "status")


def test_no_hook_that_the_configuration_defines_is_run(repo, trap):
    needs_git(2, 54)
    repo.git("config", "hook.own.event", "post-index-change")
    repo.git("config", "hook.own.command", trap)
    os.utime(repo.path / "cart.py", (1, 1))
    assert repo.show().views == VIEWS and not has_run(trap)
    assert_armed(repo, trap, "status")


def test_no_signature_is_checked(repo, trap):
    signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----"
    head, _, subject = repo.git("cat-file", "commit", "HEAD").partition("\n\n")
    repo.write({".git/signed": f"{head}\n{signature}\n\n{subject}\n"})
    repo.git("update-ref", "HEAD", repo.git("hash-object", "-wt", "commit", ".git/signed"))
    repo.git("config", "log.showSignature", "true")
    repo.git("config", "gpg.program", trap)
    assert "Add discounts" in repo.show().text and not has_run(trap)
    assert_armed(repo, trap, "log")


@pytest.mark.parametrize("key", ["clean", "process"])
@pytest.mark.parametrize("name", ["crypt", "a.B-c"])
@pytest.mark.parametrize("place", ["local", "included", "worktree", "global"])
def test_a_filter_is_switched_off_wherever_and_whenever_it_is_set(
    repo, trap, tmp_path, key, name, place
):
    repo.git("config", "includeIf.onbranch:topic.path", "../../included")
    repo.git("config", "extensions.worktreeConfig", "true")
    repo.write({".git/info/attributes": f"tax.py filter={name}\n"})
    repo.write({"cart.py": "total = 2\n", "tax.py": "clear 42\n"}).show()
    where = f"--file={tmp_path / place}" if place == "included" else f"--{place}"
    repo.git("config", where, f"filter.{name}.{key}", trap)
    repo.git("config", where, f"filter.{name}.required", "true")
    text = repo.show().text
    assert "+total = 2" in text and "clear 42" not in text and not has_run(trap)
    assert " M tax.py (perhaps unchanged: its filter was not run)" in text
    assert_armed(repo, trap, "diff")


def test_settings_in_the_environment_do_not_outrank_the_safeguards(repo, trap, monkeypatch):
    needs_git(2, 31)
    monkeypatch.setenv("GIT_CONFIG_COUNT", "2")
    for number, key in enumerate(["core.fsmonitor", "filter.own.clean"]):
        monkeypatch.setenv(f"GIT_CONFIG_KEY_{number}", key)
        monkeypatch.setenv(f"GIT_CONFIG_VALUE_{number}", str(trap))
    repo.write({".git/info/attributes": "tax.py filter=own\n", "tax.py": "rate = 8\n"})
    assert " M tax.py" in repo.show().text and not has_run(trap)
    assert_armed(repo, trap, "diff")


def test_a_filter_that_cannot_be_switched_off_leaves_the_trees_views_out(repo, trap):
    repo.git("config", "filter.a=b.clean", trap)
    shown = repo.write({".git/info/attributes": "* filter=a=b\n", "tax.py": "rate = 8\n"}).show()
    assert shown.views == ("log",) and not has_run(trap)
    assert shown.text.startswith("(This is not complete. It lacks git status, git diff")
    assert "Add discounts" in shown.text
    assert_armed(repo, trap, "diff")


def test_a_submodules_configuration_is_not_used(repo, trap):
    inner = repo.write({"lib/a.py": "a = 1\n"}).at(repo.path / "lib")
    inner.git("init", "--quiet")
    inner.commit("Start")
    repo.commit("Add lib", {".gitmodules": '[submodule "lib"]\npath = lib\nignore = none\n'})
    inner.commit("Go on", {"a.py": "a = 2\n"})
    inner.write({".git/info/attributes": "* filter=own\n", "a.py": "a = 3\n"})
    inner.git("config", "filter.own.clean", trap)
    repo.git("config", "diff.submodule", "diff")
    repo.git("config", "status.submoduleSummary", "true")
    text = repo.show().text
    assert " M lib" in text and "inside submodules is not shown" in text and not has_run(trap)
    assert_armed(repo, trap, "status")


def test_a_missing_object_is_not_fetched(repo, trap, monkeypatch):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    blob = repo.git("rev-parse", "HEAD:cart.py")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    repo.git("config", "remote.origin.url", repo.path)
    repo.git("config", "remote.origin.promisor", "true")
    repo.git("config", "remote.origin.uploadpack", trap)
    repo.git("config", "protocol.file.allow", "always")
    before = state(repo.write({"cart.py": "total = 22\n"}).path)
    shown = repo.show()
    assert "diff" not in shown.views and "status" in shown.views and not has_run(trap)
    assert state(repo.path) == before
    assert_armed(repo, trap, "diff")


def test_another_working_tree_in_the_configuration_is_not_listed(repo, make_tree):
    repo.git("config", "core.worktree", make_tree({"diary.txt": "", "cart.py": PRIVATE}, "other"))
    text = repo.show().text
    assert "working tree is not this folder" in text and "Nothing to commit" not in text
    assert "diary" not in text and "private" not in text


@pytest.mark.parametrize(
    "setup",
    [
        "config core.untrackedCache true",
        "sparse-checkout set --sparse-index web",
    ],
)
def test_nothing_is_written_or_locked(repo, setup):
    if "sparse" in setup:
        needs_git(2, 34)
    repo.commit("Add folders", {"web/a.js": "", "docs/a.md": ""}).git(*setup.split())
    repo.write({"tax.py": "rate = 8\n"}).git("add", "tax.py")
    os.utime(repo.path / "cart.py", (1, 1))  # Plain git would now refresh the index.
    before = state(repo.path)
    assert "Add folders" in repo.show().text
    assert state(repo.path) == before
    repo.git("diff")
    assert state(repo.path) != before


def test_a_split_index_is_read_and_only_its_shared_files_date_is_renewed(repo):
    repo.git("update-index", "--split-index")
    before = state(repo.write({"tax.py": "rate = 8\n"}).path)
    assert "+rate = 8" in repo.show().text
    after = state(repo.path)
    assert {it: after[it][1] for it in after} == {it: before[it][1] for it in before}
    assert all(it.name.startswith("sharedindex.") for it in after if after[it] != before[it])


def test_a_lock_held_by_another_git_is_no_obstacle(repo):
    assert repo.write({".git/index.lock": "", "cart.py": "total = 2\n"}).show().views == VIEWS


def test_a_view_that_hangs_is_left_out_at_the_deadline(repo, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    repo.git("config", "core.excludesFile", tmp_path / "pipe")
    shown = repo.show(["status", "log"], seconds=2)
    assert shown.views in (("log",), ("status", "branch", "log"))  # Newer gits do not wait.
    assert "status" in shown.views or "It lacks git status: git took too long" in shown.text


def test_a_denied_path_is_never_named_and_no_list_past_it_is_complete(repo):
    allowed = deny(repo, "vault/**", "drafts/**", "plan.md")
    repo.commit("Edit vault/keys.txt and tax.py", {"vault/keys.txt": PRIVATE, "plan.md": "a\n"})
    repo.write({"vault/keys.txt": "changed\n", "drafts/new.md": "", "plan.md": "b\n"})
    repo.git("add", "plan.md")
    text = repo.show(["status", "log", "diff", "branch-stat"], allowed=allowed).text
    assert not any(word in text for word in ("vault", "drafts", "plan.md", "private", "changed"))
    assert "Edit [path] and tax.py" in text and text.count("(This list is not complete.)") == 4
    assert "Nothing to commit" not in text and "No changes" not in text


def test_a_denied_path_in_a_subject_is_hidden_however_it_is_spelled(repo):
    allowed = deny(repo, "my notes/**", "LEDGER", "*.plan", "web/old.txt")
    repo.commit("Add my notes/may.md and LEDGER", {"my notes/may.md": "", "LEDGER": ""})
    repo.commit("Renew the `big.plan`, then ./web/old.txt", {"web/a.js": ""})
    text = repo.show(["log"], allowed=allowed).text
    assert "Add [path] and [path]\n" in text and "Renew the `[path]`, then [path]\n" in text


def test_a_link_does_not_give_away_a_denied_path(repo):
    allowed = deny(repo, "vault/**")
    (repo.path / "closed").symlink_to("vault/keys.txt")
    (repo.path / "open").symlink_to("cart.py")
    repo.git("add", "closed", "open")
    text = repo.show(allowed=allowed).text
    assert "vault" not in text and "+cart.py" in text


def test_an_ignored_file_stays_hidden_when_the_branch_renamed_it(repo):
    repo.commit("Add settings", {"local.conf": PRIVATE}).git("branch", "--force", "main")
    repo.git("mv", "local.conf", "notes.txt")
    repo.write({".git/info/exclude": "local.conf\n"})
    text = repo.commit("Move them", {"notes.txt": PRIVATE + "more\n"}).show().text
    assert "local.conf -> notes.txt | +1 -0 (lines not shown: ignored)" in text


def test_a_repository_at_home_shows_only_tracked_files_and_is_not_climbed_to(repo, monkeypatch):
    monkeypatch.setenv("HOME", str(repo.path))
    text = repo.write({"Documents/bank.txt": PRIVATE, "diary.txt": PRIVATE}).show().text
    assert "Untracked files in the home folder are not listed" in text
    assert not any(it in text for it in ("Documents", "diary", "Nothing to commit"))
    assert "+total = 2" in repo.write({"cart.py": "total = 2\n"}).show().text
    assert repo.at(repo.path / "Documents").show().text == ""


@pytest.mark.parametrize("names", [("closed.txt", "open.txt"), ("open.txt", "closed.txt")])
def test_a_rename_lets_nothing_denied_through(repo, names):
    old, new = names
    repo.commit("Add notes", {old: PRIVATE}).git("mv", old, new)
    text = repo.write({new: PRIVATE + "more\n"}).show(allowed=lambda it: it != "closed.txt").text
    assert ".txt" not in text and "private" not in text and "not complete" in text


@pytest.mark.parametrize("name", [".env", "deploy/ID_RSA", ".aws/settings", "local.conf"])
def test_a_secret_or_ignored_file_is_named_but_never_shown(repo, name):
    repo.write({".git/info/exclude": "local.conf\n", name: PRIVATE}).git("add", "--force", name)
    text = repo.commit("Add settings").write({name: PRIVATE + "private too\n"}).show().text
    assert f" M {name}" in text and "private" not in text and "+off = 5" in text
    repo.git("mv", name, "notes.txt")
    text = repo.show().text
    assert f"{name} -> notes.txt" in text and "private" not in text


def test_secrets_are_masked_in_lines_and_subjects(repo):
    token = "ghp_" + "a1B2c3D4e5" * 4
    body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7x9Zk2mQp4TfL\n" * 9
    key = "-----BEGIN PRIVATE" + f" KEY-----\n{body}-----END PRIVATE KEY-----\n"
    repo.commit(f"Use {token}", {"cart.py": 'DB_PW = "hunter2x91"\n', "tax.py": key})
    repo.write({"cart.py": 'DB_PW = "swordfish77"\n', "tax.py": key + "rate = 8\n"})
    text = repo.show().text
    assert '+DB_PW = "[REDACTED]"' in text and "+rate = 8" in text
    assert not any(secret in text for secret in (token, "hunter2", "swordfish", "MIIEvQ"))
