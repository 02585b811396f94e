import os
import random

import pytest

from qc.base.errors import DamagedCacheError
from qc.base.formats.tree import FILE, UNSETTLED, stamp_of
from qc.index import tree
from qc.index.freshness import amend_manifest, list_tree
from qc.index.selection import Selection
from qc.index.snapshot import Snapshot
from tests.index.changes import FIRST_FILES, SELECTIONS, change_at_random


def flattened(manifest):
    return manifest.below(b""), manifest.extras.entries()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 3))))
def test_amending_equals_manifesting_from_scratch(backend, seed, make_tree, git):
    chance = random.Random(f"{backend}{seed}")
    root, selection = make_tree(FIRST_FILES), Selection(*SELECTIONS[seed % len(SELECTIONS)])
    git(root, "init", "-q")
    manifest = list_tree(str(root), selection)
    for _ in range(30):
        for _ in range(chance.randint(1, 4)):
            change_at_random(chance, root, git)
        manifest = amend_manifest(str(root), selection, manifest, manifest.sweep(str(root))())
        assert flattened(manifest) == flattened(list_tree(str(root), selection))


@pytest.fixture
def wide_tree(make_tree):
    """Enough entries for the sweep to use threads."""
    return make_tree({f"p{n % 7}/q{n % 3}/{n}.py": "old" for n in range(600)})


def test_the_sweep_finds_exactly_what_changed(backend, wide_tree):
    manifest = list_tree(str(wide_tree), Selection())
    assert manifest.sweep(str(wide_tree))() == []
    (wide_tree / "p3/q0/3.py").write_text("new")
    (wide_tree / "p6/q0/6.py").unlink()
    assert manifest.sweep(str(wide_tree))() == [b"p3/q0/3.py", b"p6/q0/", b"p6/q0/6.py"]


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_sweep_can_be_finished_after_a_fork_or_dropped(wide_tree):
    manifest = list_tree(str(wide_tree), Selection())
    (wide_tree / "p3/q0/3.py").write_text("new")
    before = len(os.listdir("/dev/fd"))
    manifest.sweep(str(wide_tree))
    assert len(os.listdir("/dev/fd")) == before
    finish = manifest.sweep(str(wide_tree))
    if (child := os.fork()) == 0:
        try:
            os._exit(finish() != [b"p3/q0/3.py"])
        finally:
            os._exit(2)
    assert finish() == [b"p3/q0/3.py"]
    assert os.waitpid(child, 0)[1] == 0


def test_a_file_written_within_the_clock_tick_is_checked_again(backend, make_tree, monkeypatch):
    root = make_tree({"a.py": "old"})
    written = (root / "a.py").stat().st_ctime_ns
    with monkeypatch.context() as patch:
        patch.setattr(tree, "unsettled_times", lambda: (written, written + 1))
        manifest = list_tree(str(root), Selection())
    assert manifest.get(b"a.py") == (FILE, UNSETTLED, 3)
    changed = manifest.sweep(str(root))()
    assert b"a.py" in changed
    settled = amend_manifest(str(root), Selection(), manifest, changed).get(b"a.py")
    assert settled == (FILE, stamp_of((root / "a.py").stat()), 3)


def test_a_snapshot_that_points_outside_itself_is_damaged(backend, tmp_path):
    columns = [bytes(column) for column in Snapshot.of({b"a": (FILE, 9, 0)}).columns]
    with pytest.raises(DamagedCacheError):
        Snapshot([columns[0], b"", *columns[2:]])
    with pytest.raises(DamagedCacheError):
        Snapshot([columns[0], b"\0\0\0\0\xff\xff\xff\xff", *columns[2:]]).sweep(str(tmp_path))()
