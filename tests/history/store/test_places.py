import shutil

import pytest

from qc.base.errors import InputError
from qc.base.settings import write_lines
from tests.logs import START, ClaudeLog
from tests.mining import kept_bytes, mine, pairs_of, stored


def session_in(folder, name="session-1", time=START):
    return ClaudeLog(folder, name, time).prompt(f"prompt of {name}").read("a.py")


def places():
    return [(pair.project, *pair.files) for pair in stored()]


@pytest.fixture
def repository(make_tree, git):
    root = make_tree({"src/a.py": ""}, "[v2] café.app")
    git(root, "init", "-q")
    return root


def test_subfolders_and_worktrees_count_as_their_repository_even_once_gone(repository, git):
    worktree = repository.parent / "feature"
    git(repository, "commit", "-qm", "start", "--allow-empty")
    git(repository, "worktree", "add", "-q", worktree)
    later = session_in(worktree, "session-2", START + 99)
    mine(session_in(repository / "src"), later)
    shutil.rmtree(worktree)
    mine(later.prompt("again").read("b.py"))
    assert places() == [(str(repository), name) for name in ("src/a.py", "a.py", "b.py")]


def test_a_folder_that_is_gone_belongs_where_its_session_began():
    log = session_in("/work/shop")
    log.cwd = "/work/shop/src"
    mine(log.prompt("again").read("b.py"), session_in("/work/shop/.claude/worktrees/x", "s", 9))
    assert places() == [("/work/shop", name) for name in ("a.py", "a.py", "src/b.py")]


def test_a_map_rehomes_what_is_stored_and_what_comes_later(repository):
    mine(session_in("/home/ann/shop"), session_in("/home/ann/shopping", "other", START + 50))
    mine(remap={"/home/*/shop": repository})
    mine(session_in("/home/bo/shop/src", "session-2", START + 99))
    assert places() == [
        (str(repository), "a.py"),
        ("/home/ann/shopping", "a.py"),
        (str(repository), "src/a.py"),
    ]
    assert stored()[0].root == "/home/ann/shop"


def test_a_map_to_itself_takes_a_map_back(repository):
    mine(session_in("/work/shop"), remap={"/work/shop": repository})
    mine(remap={"/work/shop": "/work/shop"})
    assert places() == [("/work/shop", "a.py")]


def test_a_log_from_windows_can_be_mapped(repository):
    log = ClaudeLog("c:\\code\\shop").prompt("look")
    mine(log.call("Read", {"file_path": "C:\\code\\shop\\src\\a.py"}))
    mine(remap={"C:\\code\\shop": repository})
    assert places() == [(str(repository), "src/a.py")]


@pytest.mark.parametrize("remap", [{"": "/a"}, {"/a": "\0"}, "a=b", [("/a",)], {"/a": 1}])
def test_a_bad_map_is_refused(remap):
    with pytest.raises(InputError, match="map"):
        mine(remap=remap)


def test_an_excluded_project_leaves_no_trace_until_the_exclusion_is_lifted():
    log = ClaudeLog("/work/client/api").prompt("merger plans").read("a.py").say("Merger noted.")
    log.cwd = "/work/clientele"
    write_lines(["exclude = /work/client"])
    assert mine(log.prompt("hello")).skipped == {"prompts in an excluded project": 1}
    assert [pair.intent for pair in stored()] == ["hello"]
    assert b"erger" not in kept_bytes()
    write_lines([])
    assert [pair.intent for pair in pairs_of()] == ["merger plans", "hello"]


def test_an_exclusion_covers_worktrees_elsewhere(repository, git):
    git(repository, "commit", "-qm", "start", "--allow-empty")
    git(repository, "worktree", "add", "-q", repository.parent / "feature")
    write_lines([f"exclude = {repository}"])
    assert pairs_of(session_in(repository.parent / "feature")) == []


def test_nothing_is_recorded_while_recording_is_off():
    write_lines(["record = off"])
    before = kept_bytes()
    assert mine(session_in("/work/shop")).files == 0
    assert kept_bytes() == before
