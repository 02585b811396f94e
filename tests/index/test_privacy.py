"""What is deleted, ignored or forgotten does not stay in a stored index."""

import os
import time
from pathlib import Path

import pytest

from qc.index import folders, refresh
from qc.index.store import IndexStore

FILES = {"a.py": "alpha\n", "notes.txt": "zqxjk\n"}


def stored_bytes():
    files = Path(os.environ["QC_HOME"]).glob("indexes/*/*")
    return b"".join(file.read_bytes() for file in files)


@pytest.mark.parametrize("was_in_delta", [False, True])
@pytest.mark.parametrize("fate", ["deleted", "ignored", "edited"])
def test_qc_index_drops_words_that_no_longer_count(make_tree, run_qc, fate, was_in_delta):
    store = IndexStore(root := make_tree({"a.py": "alpha"} if was_in_delta else FILES))
    store.current()
    make_tree({"notes.txt": "zqxjk\n" * 20_000} if was_in_delta else {})
    store.current()
    assert b"zqxjk" in stored_bytes()
    if fate == "deleted":
        (root / "notes.txt").unlink()
    else:
        make_tree({".gitignore": "*.txt"} if fate == "ignored" else {"notes.txt": "clean"})
    assert run_qc("index", cwd=root).returncode == 0
    assert b"alpha" in stored_bytes() and b"zqxjk" not in stored_bytes()


def test_a_new_base_leaves_no_old_delta(make_tree):
    store = IndexStore(root := make_tree({"a.py": "alpha"}))
    store.current()
    make_tree(FILES)
    store.current()
    (root / "notes.txt").unlink()
    store.rebuild()
    assert b"zqxjk" not in stored_bytes()


@pytest.mark.parametrize("by", ["qc index", "an ask after a pause"])
def test_the_index_of_a_removed_worktree_goes(make_tree, git, run_qc, by):
    git(root := make_tree({"a.py": "alpha"}), "init", "-q")
    git(root, "commit", "-qm", "first", "--allow-empty")
    git(root, "worktree", "add", "-q", "../other")
    for tree in (root, make_tree(FILES, "other")):
        IndexStore(tree).current()
    git(root, "worktree", "remove", "--force", "../other")
    if by == "qc index":
        run_qc("index", cwd=root)
    else:
        os.utime(IndexStore(root).folder, (time.time() - 4000,) * 2)
        IndexStore(root).current()
    assert [index.root for index in folders.list_indexes()] == [str(root)]


@pytest.mark.parametrize("is_delta", [False, True])
def test_a_build_that_is_overtaken_by_forget_stores_nothing(
    make_tree, run_qc, monkeypatch, is_delta
):
    store, build = IndexStore(root := make_tree(FILES)), refresh.build_segment
    if is_delta:
        store.current()
        make_tree({"notes.txt": "zqxjk again"})

    def forget_then_build(*given):
        assert run_qc("forget", "--project", root, "--yes").returncode == 0
        return build(*given)

    monkeypatch.setattr(refresh, "build_segment", forget_then_build)
    assert store.current().paths() == sorted(FILES)
    assert os.listdir(Path(store.folder).parent) == []


def test_a_folder_is_removed_though_a_draft_appears_meanwhile(make_tree, monkeypatch):
    folder, unlink = make_tree({"base": ""}), os.unlink

    def unlink_and_write(name, **where):
        unlink(name, **where)
        if name == "base":
            (folder / "base.1.tmp").touch()

    monkeypatch.setattr(os, "unlink", unlink_and_write)
    folders.remove_folder(str(folder))
    assert not folder.exists()


def test_a_home_that_cannot_be_written_is_foreseen(make_tree, bound_by_permissions):
    root = str(make_tree(FILES))
    os.chmod(os.environ["QC_HOME"], 0o500)
    assert folders.storage_problem(root) == "Permission denied"
    os.chmod(os.environ["QC_HOME"], 0o700)
    assert folders.storage_problem(root) is None
    assert folders.list_indexes() == []
