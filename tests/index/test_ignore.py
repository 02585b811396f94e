import os
import random
import subprocess
from pathlib import Path
from unicodedata import normalize

import pytest

from qc.base.settings import write_lines
from qc.index.store import IndexStore
from qc.index.tree import compile_patterns
from tests.gits import needs_git
from tests.index.trees import list_files

NAMES = ["a", "b", "ab", "a.c", "b c", "[a]", "#a", "!b", "会", "-", "a*"]
ITEMS = [
    *("a", "a", "b", "b", "ab", "*", "*", "?", "*.c", "a*", "*b", "**", "**", "b c", "b\\ c "),
    *("[ab]", "[!a]", "[a-c]*", "[]a]", "[[:alpha:]]", "[[:no:]]", "[a", "[--/]", "\\[a]", "\\#a"),
    *("#a", "\\!b", "a\\*", "a\\", "*a*b*", "a  ", "会"),
]


def random_ignore_file(chance):
    def line():
        body = "/".join(chance.choices(ITEMS, k=chance.choice([1, 1, 1, 2, 2, 3, 4])))
        return chance.choice(["", "", "/", "!", "!/"]) + body + chance.choice(["", "", "/"])

    line_end = chance.choice(["\n", "\r\n"])
    return line_end.join(line() for _ in range(chance.randint(1, 5))) + chance.choice(["", "\n"])


def random_tree(chance, folder="", depth=0):
    files = {}
    if chance.random() < 0.7:
        files[f"{folder}.gitignore"] = random_ignore_file(chance)
    for name in chance.sample(NAMES[:3], 2) + chance.sample(NAMES[3:], 2):
        if depth < 3 and chance.random() < 0.4:
            files |= random_tree(chance, f"{folder}{name}/", depth + 1)
        else:
            files[folder + name] = ""
    return files


def files_by_git(folder):
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    return sorted(subprocess.check_output(command, cwd=folder).split(b"\0")[:-1])


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 3))))
def test_the_walk_agrees_with_git(seed, make_tree, git, monkeypatch):
    chance, files = random.Random(seed), {}
    for number in range(25):
        files |= random_tree(chance, f"{number}/")
    root = make_tree(files)
    git(root, "init", "-q")
    untracked = files_by_git(root)
    assert 0 < len(untracked) < len(files)
    git(root, "--literal-pathspecs", "add", "--force", "--", *chance.sample(sorted(files), 60))
    git(root, "update-index", f"--index-version={2 + seed % 3}")
    assert files_by_git(root) != untracked
    for backend in ("native", "python"):
        monkeypatch.setenv("QC_BACKEND", backend)
        assert list_files(str(root)) == files_by_git(root)


def test_gitignore_counts_outside_git(backend, make_tree):
    rules = "\ufeff*.tmp\n!keep.tmp\nout/\n"
    root = make_tree({".gitignore": rules, "a.tmp": "", "keep.tmp": "", "out/a": "", "src/out": ""})
    assert list_files(str(root)) == [b".gitignore", b"keep.tmp", b"src/out"]


def test_rules_from_above_a_subfolder_root(backend, make_tree, git):
    files = ["parent.x", "info.x", "user.x", "tracked.x", "kept.x"]
    root = make_tree({f"pkg/src/{name}": "" for name in files})
    git(root, "init", "-q")
    git(root, "add", "pkg/src/tracked.x")
    make_tree({".gitignore": "/pkg/src/parent.x\ntracked.x", ".git/info/exclude": "pkg/*/info.x"})
    make_tree({"pkg/.gitignore": "!src/kept.x"})
    home = Path(os.environ["HOME"])
    (home / ".gitconfig").write_text("[include]\n\tpath = more\n")
    (home / "more").write_text('[Core]\n\texcludesFile = "~/my #ignores" ; mine\n')
    (home / "my #ignores").write_text("user.x\nkept.x\n")
    folder = root / "pkg/src"
    assert list_files(str(folder)) == files_by_git(folder) == [b"kept.x", b"tracked.x"]


def test_the_default_global_ignore_file(make_tree, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(make_tree({"git/ignore": "*.bak"}, "config")))
    assert list_files(str(make_tree({"a.bak": "", "a.py": ""}))) == [b"a.py"]


@pytest.mark.parametrize("rule", ["*", "scratch/", "scratch/**"])
def test_a_root_that_is_itself_ignored_keeps_its_files(backend, make_tree, git, rule):
    root = make_tree({".gitignore": rule, "scratch/app/a.py": ""})
    git(root, "init", "-q")
    assert list_files(str(root / "scratch/app")) == [b"a.py"]


def test_other_rules_still_hold_in_an_ignored_root(backend, make_tree, git):
    root = make_tree({".gitignore": "*.local\nscratch/", "scratch/a.py": "", "scratch/a.local": ""})
    git(root, "init", "-q")
    assert list_files(str(root / "scratch")) == [b"a.py"]


def set_through_environment(monkeypatch, name, value):
    needs_git(2, 31)
    for suffix, text in {"COUNT": "1", "KEY_0": name, "VALUE_0": value}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{suffix}", text)


WAYS = [
    *("includeIf", "onbranch", "GIT_CONFIG_GLOBAL", "system", "config.worktree", "ignorecase"),
    *("GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"),
]


@pytest.mark.parametrize("watched", [False, True])
@pytest.mark.parametrize("way", WAYS)
def test_each_way_to_configure_git_counts_at_the_next_ask(
    make_tree, git, monkeypatch, way, watched
):
    root = make_tree({".gitignore": "/sub/*.LOCAL", "a.py": "", "Sub/a.Local": ""})
    home = Path(os.environ["HOME"])
    (home / "ignores").write_text("*.Local")
    (settings := home / "settings").write_text(f"[core]\nexcludesFile = {home}/ignores\n")
    git(root, "init", "-q")
    git(root, "config", "core.ignorecase", "false")
    git(root, "config", "extensions.worktreeConfig", "true")
    git(root, "config", "--global", f"includeIf.gitdir:{root}/.path", "later")
    git(root, "config", "--global", "includeIf.onbranch:private.path", "settings")
    store = IndexStore(root)
    assert "Sub/a.Local" in store.current().paths()
    if watched:
        store.watch()
    if way == "includeIf":
        settings.rename(home / "later")
    elif way == "onbranch":
        git(root, "switch", "-qc", "private")
    elif way == "config.worktree":
        git(root, "config", "--worktree", "core.excludesFile", home / "ignores")
    elif way == "ignorecase":
        git(root, "config", "core.ignorecase", "true")
    elif way == "GIT_CONFIG_COUNT":
        set_through_environment(monkeypatch, "core.excludesFile", "~/ignores")
    elif way == "GIT_CONFIG_PARAMETERS":
        monkeypatch.setenv(way, f"'include.path={settings}'")
    else:
        needs_git(2, 32)
        monkeypatch.setenv("GIT_CONFIG_SYSTEM" if way == "system" else way, str(settings))
    assert files_by_git(root) == [b".gitignore", b"a.py"]
    assert store.current().paths() == [".gitignore", "a.py"]


def test_a_stored_index_follows_each_callers_environment(make_tree, git, monkeypatch):
    git(root := make_tree({"a.py": "", "b.py": ""}), "init", "-q")
    lists = make_tree({"a": "a.py", "b": "b.py"}, "lists")
    for name, kept in [("a", "b.py"), ("b", "a.py")]:
        set_through_environment(monkeypatch, "core.excludesFile", str(lists / name))
        assert IndexStore(root).current().paths() == [kept]
    monkeypatch.delenv("GIT_CONFIG_COUNT")
    assert IndexStore(root).current().paths() == ["a.py", "b.py"]


def test_an_optional_ignore_file_counts_once_it_exists(make_tree, git):
    git(root := make_tree({"a.py": "", "b.py": ""}), "init", "-q")
    home = Path(os.environ["HOME"])
    (home / "usual").write_text("a.py")
    git(root, "config", "--global", "core.excludesFile", "~/usual")
    git(root, "config", "core.excludesFile", ":(optional)~/extra")
    assert IndexStore(root).current().paths() == ["b.py"]
    (home / "extra").write_text("b.py")
    assert IndexStore(root).current().paths() == ["a.py"]


@pytest.mark.parametrize("name", ["Été privé", "비밀", "ガイド"])
@pytest.mark.parametrize("place", [".gitignore", ".ignore", ".git/info/exclude", "index_exclude"])
def test_a_pattern_matches_a_name_that_is_stored_decomposed(backend, make_tree, git, place, name):
    stored = normalize("NFD", name)
    root = make_tree({f"{stored}/a.py": "", f"src/{name}/{stored}.py": "", "src/b.py": ""})
    git(root, "init", "-q")
    git(root, "config", "core.ignorecase", "true")
    patterns = [f"/{name}/", f"src/{name}/{name}.py"]
    if place == "index_exclude":
        write_lines([f"{place} = {pattern}" for pattern in patterns])
    else:
        (root / place).write_text("\n".join(patterns))
    assert [path for path in IndexStore(root).current().paths() if path != place] == ["src/b.py"]


def test_a_tracked_file_in_a_decomposed_ignored_folder_is_kept(make_tree, git):
    root = make_tree({".gitignore": "privé/", "privé/a.py": "", "privé/b.py": ""})
    git(root, "init", "-q")
    git(root, "add", "--force", "privé/a.py")
    (root / "privé").rename(root / (stored := normalize("NFD", "privé")))
    assert IndexStore(root).current().paths() == [".gitignore", f"{stored}/a.py"]


def test_tracked_files_in_a_split_index(make_tree, git):
    root = make_tree({".gitignore": "out/", "out/a.py": "", "out/b.py": "", "out/c.py": ""})
    git(root, "init", "-q")
    git(root, "config", "splitIndex.maxPercentChange", "100")
    git(root, "add", "--force", "out/a.py")
    git(root, "update-index", "--split-index")
    git(root, "add", "--force", "out/b.py")
    assert list_files(str(root)) == files_by_git(root) == [b".gitignore", b"out/a.py", b"out/b.py"]


def test_nothing_that_the_repository_configures_is_run(make_tree, git, tmp_path):
    root = make_tree({".gitignore": "out/", ".gitattributes": "* filter=x", "out/a.py": ""})
    git(root, "init", "-q")
    git(root, "add", "--force", ".")
    for name in ("core.fsmonitor", "core.pager", "pager.config", "filter.x.clean"):
        git(root, "config", name, f"touch {tmp_path}/ran")
    make_tree({"out/a.py": "changed"})
    assert b"out/a.py" in list_files(str(root))
    assert not (tmp_path / "ran").exists()


def test_ignore_files_count_without_git(make_tree, git, monkeypatch):
    git(root := make_tree({".gitignore": "a", "a": "", "b": "", "c": ""}), "init", "-q")
    make_tree({".git/info/exclude": "b"})
    monkeypatch.setenv("PATH", str(root))
    assert list_files(str(root)) == [b".gitignore", b"c"]


def test_tracked_files_in_a_sha256_worktree(make_tree, git):
    needs_git(2, 29)
    root = make_tree({".gitignore": "out/\n.env", "out/kept.py": "", "out/.env": "", ".env": ""})
    git(root, "init", "-q", "--object-format=sha256")
    git(root, "add", "--force", ".")
    git(root, "commit", "-qm", "first")
    git(root, "worktree", "add", "-q", "../other")
    make_tree({"out/untracked.py": ""}, "other")
    assert list_files(str(root.parent / "other")) == [b".gitignore", b"out/kept.py"]


def test_broken_git_files_neither_hang_nor_fail(backend, make_tree):
    index = b"DIRC\0\0\0\4\xff\xff\xff\xff" + b"\x81" * 90
    root = make_tree({".git/index": index, ".gitignore": "b", "b": "", "src/a": ""})
    os.mkfifo(root / ".git/config")
    os.mkfifo(root / "src/.gitignore")
    assert list_files(str(root)) == [b".gitignore", b"src/a"]


def test_patterns_made_to_backtrack_end_quickly(backend):
    assert compile_patterns(b"*a" * 60 + b"*b?").match(b"a" * 250) == -1
    assert compile_patterns(b"**/a/" * 30 + b"b?").match(b"a/" * 60 + b"a") == -1
