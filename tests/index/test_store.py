import os
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from qc.base.errors import InputError
from qc.index import folders, refresh
from qc.index.manifest import Manifest
from qc.index.snapshot import Snapshot
from qc.index.store import IndexNotReadyError, IndexStore

FILES = {"a.py": "alpha = 1\n", "pkg/b.py": "beta = 2\n", "pkg/c.py": "gamma = 3\n"}


@pytest.fixture
def reads(monkeypatch):
    """The paths of each segment that gets built."""
    calls, build = [], refresh.build_segment

    def spy(root, paths, included):
        calls.append([os.fsdecode(path) for path in paths])
        return build(root, paths, included)

    monkeypatch.setattr(refresh, "build_segment", spy)
    return calls


def paths(index):
    return sorted(map(os.fsdecode, index.paths()))


def stored(store):
    return sorted(os.listdir(store.folder))


def test_work_on_a_stale_index_is_done_again(make_tree):
    store = IndexStore(root := make_tree({"a.py": "x = 1\n"}))
    store.current()
    (root / "b.py").write_text("y = 2\n")
    assert store.consult(lambda index: index.paths()) == ["a.py", "b.py"]


def test_a_check_serves_only_the_block_and_the_thread_that_began_it(make_tree, monkeypatch):
    def finished_at_once(snapshot, root, sweep=Snapshot.sweep):
        return sweep(snapshot, root)().copy

    monkeypatch.setattr(Snapshot, "sweep", finished_at_once)
    store = IndexStore(root := make_tree({"a.py": "x = 1\n"}))
    store.current()
    with store.checking():
        pass
    (root / "b.py").write_text("y = 2\n")
    assert store.current().paths() == ["a.py", "b.py"]
    with store.checking(), ThreadPoolExecutor() as other:
        (root / "c.py").write_text("z = 3\n")
        assert other.submit(store.current).result().paths() == ["a.py", "b.py", "c.py"]


def test_one_check_serves_a_whole_block(make_tree, monkeypatch):
    store, swept, sweep = IndexStore(make_tree(FILES)), [], Manifest.sweep
    index = store.current()
    monkeypatch.setattr(Manifest, "sweep", lambda *given: swept.append(given) or sweep(*given))
    with store.checking():
        assert store.current() is store.consult(lambda it: it) is index
    assert len(swept) == 1


def test_an_unchanged_tree_is_read_once(backend, make_tree, reads):
    root = make_tree(FILES)
    store = IndexStore(root)
    assert store.current() is store.current() is store.consult(lambda index: index)
    later = IndexStore(root)
    with later.checking():
        assert paths(later.current()) == sorted(FILES)
    assert reads == [sorted(FILES)]
    assert all(p.stat().st_mode & 0o077 == 0 for p in Path(store.folder).parent.rglob("*"))


def test_edits_cost_only_their_own_reading(backend, make_tree, reads):
    root = make_tree(FILES)
    IndexStore(root).current()
    make_tree({"pkg/b.py": "changed", "new/d.py": "new"})
    (root / "a.py").unlink()
    for _ in range(2):
        assert paths(IndexStore(root).current()) == ["new/d.py", "pkg/b.py", "pkg/c.py"]
    assert reads[1:] == [["new/d.py", "pkg/b.py"]]


def test_an_edit_with_the_same_size_and_mtime_is_seen(backend, make_tree):
    root = make_tree(FILES)
    store = IndexStore(root)
    for number in range(10):
        (root / "a.py").write_bytes(b"\0\0" if number % 2 else b"ok")
        os.utime(root / "a.py", (0, 0))
        assert ("a.py" in paths(store.current())) == (number % 2 == 0)


def test_a_branch_switch_merges_the_delta_into_a_new_base(make_tree, git, reads):
    root = make_tree({f"old/{n}.py": "old" for n in range(100)})
    git(root, "init", "-q", "--initial-branch=old")
    git(root, "add", ".")
    git(root, "commit", "-qm", "old")
    git(root, "switch", "-qc", "new")
    git(root, "mv", "old", "new")
    git(root, "commit", "-qm", "new")
    store = IndexStore(root)
    store.current()
    git(root, "switch", "-q", "old")
    assert paths(store.current()) == sorted(f"old/{n}.py" for n in range(100))
    assert stored(store) == ["base", "root"]


def test_an_edit_does_not_read_a_large_delta_again(backend, make_tree, reads):
    root = make_tree(FILES)
    IndexStore(root).current()
    make_tree({f"switched/{n}.py": "text\n" * 100 for n in range(100)})
    IndexStore(root).current()
    for name in ("a.py", "switched/7.py"):
        make_tree({name: "edited"})
        index = IndexStore(root).current()
    assert reads[2:] == [["a.py"], ["a.py", "switched/7.py"]]
    assert list(map(index.path, index.files_that_may_hold("edited"))) == reads[-1]
    assert index.file_count == 103


def test_deltas_stay_few(make_tree, monkeypatch):
    monkeypatch.setattr(refresh, "TRIFLING_BYTES", 0)
    monkeypatch.setattr(refresh, "FILE_NAMES", refresh.FILE_NAMES[:3])
    store = IndexStore(make_tree(FILES))
    store.current()
    for number in range(4):
        make_tree({f"{number}.txt": "a" * (500_000 // 5**number)})
        assert store.current().file_count == 4 + number
    assert stored(store) == ["base", "delta", "delta2", "root"]


def test_a_worktree_reads_only_what_differs_from_another(backend, make_tree, git, reads):
    root = make_tree(FILES | {".gitignore": "out/", "out/kept.py": "kept", "blob": "\0\0"})
    git(root, "init", "-q")
    git(root, "add", "--force", ".")
    git(root, "commit", "-qm", "first")
    make_tree({"pkg/c.py": "unsaved", "mine.py": "unsaved"})
    IndexStore(root).current()
    git(root, "worktree", "add", "-q", "../other")
    other = make_tree({"new.py": "gamma", "out/kept.py": "gamma"}, "other")
    IndexStore(other).current()
    assert reads[1:] == [["new.py", "out/kept.py", "pkg/c.py"]]
    for _ in ("with its delta", "without"):
        store = IndexStore(other)
        index, coverage = store.current(), store.coverage()
        assert list(map(index.path, index.files_that_may_hold("gamma"))) == reads[1]
        assert index.files_that_may_hold("unsaved") == []
        os.unlink(Path(store.folder, "delta"))
    store.rebuild()
    assert coverage == store.coverage()


def test_a_caller_who_cannot_wait_gets_edits_but_no_build(make_tree):
    root = make_tree(FILES)
    with pytest.raises(IndexNotReadyError, match="qc index"):
        IndexStore(root).current(wait_for_build=False)
    IndexStore(root).current()
    make_tree({f"more/{n}.py": "more" for n in range(200)})
    assert IndexStore(root).current(wait_for_build=False).file_count == 203


@pytest.mark.parametrize("seed", range(2))
def test_incremental_equals_from_scratch(backend, seed, make_tree, git, monkeypatch, tmp_path):
    chance, root = random.Random(f"{backend}{seed}"), make_tree(FILES)
    git(root, "init", "-q")
    names = [*FILES, ".gitignore", "pkg/.gitignore", "pkg/sub/d.py"]
    for step in range(25):
        for name in chance.sample(names, 2):
            make_tree({name: chance.choice(["b.py", "sub/", "\0", "pkg/", "# @generated", "x"])})
        (root / chance.choice(names)).unlink(missing_ok=True)
        if chance.random() < 0.3:
            git(root, *chance.choice([("add", "--force", "."), ("read-tree", "--empty")]))
        incremental = IndexStore(root)
        found = paths(incremental.current()), incremental.coverage()
        with monkeypatch.context() as patch:
            patch.setenv("QC_HOME", str(tmp_path / f"home{step}"))
            assert found == (paths(IndexStore(root).current()), IndexStore(root).coverage())


@pytest.mark.parametrize("name", ["base", "delta"])
@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[:-9], lambda data: data[:300] + b"\xa5" * 9 + data[309:]],
    ids=["emptied", "cut", "overwritten"],
)
def test_damage_is_mended_silently(make_tree, name, damage):
    store = IndexStore(make_tree(FILES))
    store.current()
    make_tree({"d.py": "delta"})
    store.current()
    file = Path(store.folder, name)
    file.write_bytes(broken := damage(file.read_bytes()))
    assert paths(IndexStore(store.root).current()) == sorted([*FILES, "d.py"])
    assert file.read_bytes() != broken


def test_the_index_of_another_version_is_rebuilt(make_tree, reads, monkeypatch):
    root = make_tree(FILES)
    IndexStore(root).current()
    monkeypatch.setattr("qc.index.layer.QC_VERSION", "99")
    IndexStore(root).current()
    assert reads == [sorted(FILES)] * 2


def test_a_reader_keeps_working_while_the_index_is_replaced(make_tree, reads):
    root = make_tree(FILES)
    IndexStore(root).current()
    reader = IndexStore(root)
    old = reader.current()
    (root / "a.py").unlink()
    IndexStore(root).rebuild()
    assert paths(old) == sorted(FILES)
    assert paths(reader.current()) == ["pkg/b.py", "pkg/c.py"]
    assert len(reads) == 2


def test_it_works_from_memory_where_nothing_can_be_written(make_tree, reads, bound_by_permissions):
    os.chmod(os.environ["QC_HOME"], 0o500)
    store = IndexStore(make_tree(FILES))
    store.current()
    make_tree({"d.py": "delta"})
    assert paths(store.current()) == sorted([*FILES, "d.py"])
    assert reads == [sorted(FILES), ["d.py"]]
    assert os.listdir(os.environ["QC_HOME"]) == []


def test_a_file_counts_once_it_can_be_read(backend, make_tree, bound_by_permissions):
    root = make_tree(FILES)
    store = IndexStore(root)
    for name in ("a.py", "pkg"):
        (root / name).chmod(0)
    assert store.coverage().skipped == {"a.py": "unreadable", "pkg/": "unreadable"}
    for name in ("a.py", "pkg"):
        (root / name).chmod(0o700)
    assert paths(store.current()) == sorted(FILES)


def test_a_tree_that_is_not_there_is_refused(backend, make_tree):
    root = make_tree(FILES)
    store = IndexStore(root)
    store.current()
    shutil.rmtree(root)
    for attempt in (store.current, lambda: IndexStore(root)):
        with pytest.raises(InputError, match="is not a folder"):
            attempt()


def test_concurrent_first_asks_build_once(make_tree, reads):
    root = make_tree(FILES)
    stores = [IndexStore(root), IndexStore(root), IndexStore(root)] * 2
    with ThreadPoolExecutor(len(stores)) as pool:
        assert list(pool.map(lambda store: paths(store.current()), stores)) == [sorted(FILES)] * 6
    assert len(reads) == 1


def test_a_builder_killed_as_it_writes_leaves_no_lock_and_no_draft(make_tree):
    store = IndexStore(make_tree(FILES))
    script = (
        "import os, sys; from qc.index.store import IndexStore\n"
        "os.fsync = lambda _: os.kill(os.getpid(), 9)\n"
        "IndexStore(sys.argv[1]).current()"
    )
    assert subprocess.run([sys.executable, "-c", script, store.root]).returncode == -signal.SIGKILL
    assert any(name.endswith(".tmp") for name in stored(store))
    with folders.BuildLock(store.folder, 0) as lock:
        assert lock.held
    assert paths(store.current()) == sorted(FILES)
    assert stored(store) == ["base", "root"]


def test_indexes_of_trees_that_are_gone_or_unused_are_evicted(make_tree):
    gone, unused, used, new = stores = [IndexStore(make_tree(FILES, name)) for name in "abcd"]
    for store in stores[:3]:
        store.current()
    shutil.rmtree(gone.root)
    long_ago = time.time() - (folders.UNUSED_DAYS + 1) * 24 * 3600
    for store in (unused, used):
        os.utime(store.folder, (long_ago, long_ago))
    IndexStore(used.root).current()
    new.current()
    listed = folders.list_indexes()
    assert [index.root for index in listed] == [new.root, used.root]
    assert listed[0].size == sum(file.stat().st_size for file in Path(new.folder).iterdir())


@pytest.mark.parametrize("name", ["base", "delta"])
def test_a_file_cut_short_under_a_reader_does_not_kill_it(make_tree, name):
    writer = IndexStore(make_tree(FILES))
    writer.current()
    make_tree({"d.py": "def delta(): pass\n" * 3000})
    writer.current()
    script = (
        "import qc, sys; asked = qc.Compiler(sys.argv[1]); asked.ask('delta');"
        "open(sys.argv[2], 'w').close(); print(asked.ask('delta').hits[0].path)"
    )
    command = [sys.executable, "-c", script, writer.root, Path(writer.folder, name)]
    assert subprocess.check_output(command, text=True) == "d.py\n"


def test_each_decision_is_logged(make_tree, caplog):
    root = make_tree({"a.py": "alpha"})
    store = IndexStore(root)
    caplog.set_level("DEBUG", "qc")
    store.current()
    assert "no usable base" in caplog.text and "built the index" in caplog.messages[-1]
    store.current()
    assert caplog.messages[-1].endswith("is fresh")
    (root / "a.py").write_text("another")
    store.current()
    assert "a delta of 1 files" in caplog.messages[-1]
