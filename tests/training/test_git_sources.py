import shutil

import pytest

from training.sources import SourceError
from training.sources.git import LARGE_FILE_BYTES

NAME = "acme/shop"


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {str(path.relative_to(folder)): path.read_text() for path in found}


def stored(git, repositories, kind):
    folder = repositories.store / "acme+shop/repo"
    listed = git(folder, "cat-file", "--batch-all-objects", "--batch-check=%(objecttype)")
    return listed.split().count(kind)


def test_files_are_read_as_they_were_at_the_pin(publish, repositories):
    pin = publish(NAME, {"a b.txt": b"one\r\n\xff", "deep/é.txt": "", "same.txt": ""})
    publish(NAME, {"a b.txt": "two"})
    paths = ["deep/é.txt", "a b.txt", "same.txt"]
    assert repositories.read(NAME, pin, paths) == [b"", b"one\r\n\xff", b""]


def test_reading_fetches_one_commit_and_only_the_files_asked_for(publish, fetching, git):
    publish(NAME, {"old.txt": "old"})
    pin = publish(NAME, {"wanted.txt": "wanted", "other.txt": "other"})
    fetching.read(NAME, pin, ["wanted.txt"])
    assert (stored(git, fetching, "commit"), stored(git, fetching, "blob")) == (1, 1)


def test_what_was_fetched_needs_no_host_again(publish, fetching, tmp_path):
    pin = publish(NAME, {"a.txt": "a"})
    fetching.check_out(NAME, pin, tmp_path / "first")
    shutil.rmtree(tmp_path / "host")
    fetching.check_out(NAME, pin, tmp_path / "second")
    assert files_in(tmp_path / "second") == {"a.txt": "a"}


def test_a_checkout_has_its_history_but_no_old_files_and_no_future(
    publish, fetching, git, tmp_path
):
    first, pin = publish(NAME, {"a.txt": "1"}), publish(NAME, {"a.txt": "2"})
    publish(NAME, {"a.txt": "3"})
    fetching.read(NAME, pin, ["a.txt"])  # This leaves the store shallow.
    fetching.check_out(NAME, pin, tmp_path / "tree")
    assert git(tmp_path / "tree", "rev-list", "--all", "HEAD").split() == [pin, first]
    assert stored(git, fetching, "blob") == 1


def test_a_checkout_moves_between_commits(publish, repositories, git, tmp_path):
    old = publish(NAME, {"kept.txt": "kept", "gone/a.txt": "a", "changed.txt": "old"})
    new = publish(NAME, {"gone/a.txt": None, "changed.txt": "new"})
    tree = tmp_path / "a tree"
    repositories.check_out(NAME, old, tree)
    (tree / "kept.txt").write_text("edited")
    repositories.check_out(NAME, new, tree)
    assert files_in(tree) == {"kept.txt": "kept", "changed.txt": "new"}
    assert (git(tree, "rev-parse", "HEAD"), git(tree, "status", "--short")) == (new, "")


def test_no_checkout_has_a_large_file(publish, repositories, tmp_path):
    pin = publish(NAME, {"data/[a] b*": bytes(LARGE_FILE_BYTES), "data/a b": "small"})
    repositories.check_out(NAME, pin, tmp_path / "tree")
    assert files_in(tmp_path / "tree") == {"data/a b": "small"}


def test_a_clone_may_lack_a_file_that_is_not_read(publish, cloned, git, tmp_path):
    pin = publish(NAME, {"lost.bin": "lost", "a.txt": "a"})
    clone = cloned.clones / "acme+shop/repo"
    blob = git(clone, "rev-parse", "HEAD:lost.bin")
    (clone / ".git/objects" / blob[:2] / blob[2:]).unlink()
    cloned.check_out(NAME, pin, tmp_path / "tree")
    assert files_in(tmp_path / "tree") == {"a.txt": "a"}
    with pytest.raises(SourceError, match=r"lacks the content of lost\.bin"):
        cloned.read(NAME, pin, ["a.txt", "lost.bin"])


def test_what_is_missing_is_named(publish, repositories):
    pin = publish(NAME, {"a.txt": "a"})
    with pytest.raises(SourceError, match="acme/other"):
        repositories.read("acme/other", pin, ["a.txt"])
    with pytest.raises(SourceError, match=f"(?s){NAME}.*{'1' * 40}"):
        repositories.read(NAME, "1" * 40, ["a.txt"])
    with pytest.raises(SourceError, match=f"{NAME} has no b.txt"):
        repositories.read(NAME, pin, ["b.txt"])


def test_a_shallow_clone_is_refused_where_history_is_needed(publish, cloned, git, tmp_path):
    publish("acme/full", {"a.txt": "1"})
    pin = publish("acme/full", {"a.txt": "2"})
    source = (tmp_path / "host/acme/full").as_uri()
    git(tmp_path, "clone", "--quiet", "--bare", "--depth=1", source, "clones/acme+shop/repo")
    assert cloned.read(NAME, pin, ["a.txt"]) == [b"2"]
    with pytest.raises(SourceError, match="lacks the history"):
        cloned.check_out(NAME, pin, tmp_path / "tree")
