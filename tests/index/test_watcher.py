import errno
import gc
import mmap
import os
import random
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import qc
from qc.answers.repository import Repository
from qc.base.settings import write_lines
from qc.briefs.compose import requested_brief
from qc.index import checker, inotify, refresh, watcher
from qc.index.manifest import Manifest
from qc.index.store import IndexStore
from qc.index.tree import await_next_tick
from tests.index.changes import FIRST_FILES, SELECTIONS, change_at_random
from tests.index.trees import terms_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has inotify")

FILES = {"a.py": "alpha\n", "pkg/b.py": "beta\n", "pkg/sub/c.py": "gamma\n"}


@pytest.fixture(autouse=True)
def no_tree_is_small(monkeypatch):
    monkeypatch.setattr(watcher, "SMALL_TREE_ENTRIES", 0)


def watched(root):
    store = IndexStore(root)
    store.current()
    store.watch()
    return store


def holders(store, word):
    index = store.current()
    return sorted(map(index.path, index.files_that_may_hold(word)))


def queues():
    links = (os.path.realpath(f"/proc/self/fd/{fd}") for fd in os.listdir("/proc/self/fd"))
    return sum("inotify" in os.path.basename(link) for link in links)


@pytest.fixture
def sweeps(monkeypatch):
    """One item for each sweep of a whole tree."""
    calls, sweep = [], Manifest.sweep
    monkeypatch.setattr(Manifest, "sweep", lambda *given: calls.append(1) or sweep(*given))
    return calls


def contents(store):
    index = store.current()
    digests = {index.path(file): index.digest(file) for file in index.files()}
    counts = [index.searcher.frequency(terms_of(f"word{n}")[-1]) for n in range(40)]
    return digests, counts, index.file_count, dict(index.skipped())


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 4))))
def test_a_watched_index_equals_one_from_scratch(seed, make_tree, git, monkeypatch, tmp_path):
    chance, root = random.Random(seed), make_tree(FIRST_FILES)
    include, exclude = SELECTIONS[seed % len(SELECTIONS)]
    settings = [f"index_include={it}" for it in include] + [f"index_exclude={it}" for it in exclude]
    write_lines(settings)
    monkeypatch.setattr(refresh, "TRIFLING_BYTES", chance.choice([0, 4000]))
    monkeypatch.setattr(watcher, "_FEW_SUSPECTS", 10_000)  # No sweep may mend a missed event.
    git(root, "init", "-q")
    store = watched(root)
    for step in range(40):
        for _ in range(chance.randint(1, 4)):
            change_at_random(chance, root, git)
        found = contents(store)
        if chance.random() < 0.3:
            continue  # The next change then follows with no pause at all.
        with monkeypatch.context() as patch:
            patch.setenv("QC_HOME", str(tmp_path / f"home{step}"))
            write_lines(settings)
            assert found == contents(IndexStore(root))
        if chance.random() < 0.2:
            assert found == contents(IndexStore(root))
    store.close()


def test_changes_are_found_without_a_sweep(make_tree, git, sweeps):
    git(root := make_tree(FILES), "init", "-q")
    store = watched(root)
    sweeps.clear()
    for number in range(20):
        make_tree({"pkg/sub/c.py": f"edit{number:02}", f"new{number}/deep/d.py": "new"})
        assert holders(store, f"edit{number:02}") == ["pkg/sub/c.py"]
        make_tree({f"new{number}/deep/d.py": f"later{number}"})
        assert holders(store, f"later{number}") == [f"new{number}/deep/d.py"]
    (root / ".git/info/exclude").write_text("a.py")
    assert holders(store, "alpha") == []
    assert not sweeps


def test_only_a_process_that_keeps_asking_watches(make_tree):
    gc.collect()
    before, store = queues(), IndexStore(make_tree(FILES))
    for _ in range(3):
        store.current()
    assert queues() == before
    for _ in range(checker.CHECKS_BEFORE_WATCHING):
        store.current()
    assert queues() == before + 1


def test_an_overflow_loses_nothing(make_tree, caplog):
    room = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if room > 100_000:
        pytest.skip("the queue is too long to fill")
    store = watched(root := make_tree(FILES))
    for number in range(room + 1):
        os.utime(root / ("a.py", "pkg/b.py")[number % 2])
    make_tree({"pkg/sub/c.py": "lost", "new/d.py": "lost"})
    caplog.set_level("DEBUG", "qc")
    assert holders(store, "lost") == ["new/d.py", "pkg/sub/c.py"]
    assert "events were lost" in caplog.text
    make_tree({"new/d.py": "after"})
    assert holders(store, "after") == ["new/d.py"]


def refuse_a_watch(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    ("target", "name", "value"),
    [
        (inotify.Inotify, "add", refuse_a_watch),
        (inotify, "watch_limit", lambda: 4),
        (inotify, "LOCAL_FILE_SYSTEMS", {}),
        (sys, "platform", "darwin"),
    ],
    ids=["no watches left", "too many folders", "network file system", "another system"],
)
def test_a_tree_that_cannot_be_watched_is_swept(make_tree, monkeypatch, target, name, value):
    gc.collect()
    before = queues()
    monkeypatch.setattr(target, name, value)
    store = watched(make_tree(FILES))
    make_tree({"pkg/sub/c.py": "edited"})
    assert holders(store, "edited") == ["pkg/sub/c.py"]
    assert queues() == before


def test_watches_may_run_out_later(make_tree, monkeypatch):
    store = watched(make_tree(FILES))
    monkeypatch.setattr(inotify.Inotify, "add", refuse_a_watch)
    for word in ("one", "two", "three"):
        make_tree({"new/d.py": word})
        assert holders(store, word) == ["new/d.py"]


def test_a_write_through_another_link_is_seen_at_once(backend, make_tree, tmp_path, sweeps):
    os.link((root := make_tree(FILES)) / "a.py", tmp_path / "elsewhere")
    store = watched(root)
    sweeps.clear()
    for word in ("one", "second"):
        (tmp_path / "elsewhere").write_text(word)
        assert holders(store, word) == ["a.py"]
    assert not sweeps


def test_a_link_that_is_made_in_the_tree_keeps_both_names_fresh(make_tree):
    store = watched(root := make_tree(FILES))
    os.link(root / "a.py", root / "pkg/twin.py")
    for path, word in [("pkg/twin.py", "one"), ("a.py", "second"), ("pkg/twin.py", "the_third")]:
        (root / path).write_text(word)
        assert holders(store, word) == ["a.py", "pkg/twin.py"]


def write_through_a_new_link(path, elsewhere, text):
    os.link(path, link := elsewhere / text)
    link.write_text(text)
    link.unlink()


@pytest.fixture
def write_through_a_mapping():
    """Leaves each mapping open, since closing it would raise an event."""
    mappings = []

    def write(path, _elsewhere, text):
        with open(path, "r+b") as file:
            mappings.append(mmap.mmap(file.fileno(), 0))
        mappings[-1][: len(text)] = text.encode()

    yield write
    for mapping in mappings:
        mapping.close()


@pytest.fixture(params=["new link", "mapping"])
def write_silently(request, write_through_a_mapping, tmp_path):
    write = write_through_a_mapping if request.param == "mapping" else write_through_a_new_link

    def run(path, text):
        await_next_tick()
        write(path, tmp_path, text)

    return run


def test_a_small_tree_is_always_fresh(make_tree, monkeypatch, write_silently):
    monkeypatch.setattr(watcher, "SMALL_TREE_ENTRIES", 100)
    store = watched(root := make_tree(FILES))
    write_silently(root / "a.py", "first")
    assert holders(store, "first") == ["a.py"]


@pytest.mark.parametrize("callers_before", ["", "ping_it()\n"])
def test_a_claim_of_all_or_none_waits_for_a_sweep(make_tree, write_silently, callers_before):
    files = {"a.py": "pong_it()\n", "b.py": "def ping_it(): pass\n", "c.py": callers_before}
    compiler = qc.Compiler(root := make_tree(files))
    compiler.warm()
    write_silently(root / "a.py", "ping_it()")
    answer = compiler.ask("who calls ping_it", all=bool(callers_before))
    assert not answer.absent and "a.py" in [hit.path for hit in answer.hits]


def test_a_brief_that_counts_lines_waits_for_a_sweep(make_tree, write_silently):
    files = {"a.py": "do_pong()\n", "b.py": "def do_ping(): pass\n"}
    repository = Repository(root := make_tree(files))
    repository.warm()
    write_silently(root / "a.py", "do_ping()")
    assert "`do_ping` is on 2 lines" in requested_brief(repository, "rename do_ping").text


def test_a_reported_edit_does_not_make_a_claim_s_work_run_twice(make_tree):
    store, indexes = watched(make_tree(FILES)), []
    make_tree({"a.py": "first"})
    await_next_tick()
    with store.checking(expects_claim=True):
        store.consult(indexes.append, makes_claim=lambda _: True)
    assert [list(map(it.path, it.files_that_may_hold("first"))) for it in indexes] == [["a.py"]]


def test_a_file_that_once_changed_silently_is_checked_at_each_ask(
    make_tree, monkeypatch, write_silently
):
    store, threads = watched(root := make_tree(FILES)), set(threading.enumerate())
    write_silently(root / "a.py", "first")
    with monkeypatch.context() as patch:
        patch.setattr(watcher, "SWEEP_SECONDS", 0)
        store.current()
    for thread in set(threading.enumerate()) - threads:
        thread.join()
    for word in ("first", "again", "third"):
        if word != "first":
            write_silently(root / "a.py", word)
        assert holders(store, word) == ["a.py"]
    store.close()


@pytest.mark.parametrize("gone", ["removed", "moved", "moved from above"])
def test_a_root_that_is_replaced_is_watched_anew(make_tree, gone):
    store = watched(root := make_tree(FILES, "above/repo"))
    if gone == "removed":
        shutil.rmtree(root)
    else:
        (old := root if gone == "moved" else root.parent).rename(old.with_name("old"))
    for word in ("one", "two"):
        make_tree({"pkg/b.py": word}, "above/repo")
        assert holders(store, word) == store.current().paths() == ["pkg/b.py"]


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_both_sides_of_a_fork_see_an_edit(make_tree):
    store = watched(make_tree(FILES))
    make_tree({"a.py": "edited"})
    if (child := os.fork()) == 0:
        try:
            os._exit(holders(store, "edited") != ["a.py"])
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
    assert holders(store, "edited") == ["a.py"]


def test_each_thread_sees_its_own_edit(make_tree):
    store = watched(make_tree(FILES))

    def edit_and_ask(number):
        make_tree({f"pkg/{number % 7}/{number}.py": f"mine{number}"})
        return holders(store, f"mine{number}") == [f"pkg/{number % 7}/{number}.py"]

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(edit_and_ask, range(60)))
    store.close()


@pytest.mark.parametrize("closed", [True, False], ids=["closed", "dropped"])
def test_nothing_is_left_behind(make_tree, closed):
    watched(root := make_tree(FILES)).close()
    gc.collect()
    gc.disable()
    try:
        before = len(os.listdir("/dev/fd")), threading.active_count()
        store = watched(root)
        make_tree({"new/d.py": "new"})
        store.current().skipped()
        if closed:
            store.close()
        else:
            del store
        assert (len(os.listdir("/dev/fd")), threading.active_count()) == before
    finally:
        gc.enable()


def test_a_large_delta_is_compacted_in_the_background(make_tree):
    store = watched(make_tree(FILES))
    make_tree({f"more/{n}.py": "more" for n in range(200)})
    with_delta = store.current()
    assert with_delta.find("a.py") == 0 and with_delta.find("pkg/b.py") == 1
    store.close()
    assert sorted(os.listdir(store.folder)) == ["base", "root"]
    assert store.current().paths() == with_delta.paths()
