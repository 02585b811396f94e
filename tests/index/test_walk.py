import os
from pathlib import Path

import pytest

from qc.base.errors import InputError
from qc.base.formats.tree import MAX_DEPTH
from qc.index import walk
from qc.index.walk import Walker
from tests.index.trees import list_files
from training.sources import read_rows
from training.sources.lookups import MIXED_LOOKUPS, OWN_LOOKUPS

KEPT = [
    *(".github/workflows/release.yml", ".env.example", ".env.local.sample", "example.env"),
    *("app/secrets.py", "app/credentials/store.py", "app/env.ts", "app/vendor.py", "poetry.toml"),
    *("build/rules.py", "src/build/lib/link.c", "env/grid.py", "target/arm.c", "cmd/dist/main.go"),
    *("a b/[id].tsx", "-rf", "会话.py", "line\nbreak", "locale/de.po"),
]
SKIPPED = {
    "vendored": ["node_modules/", "pip/_vendor/", ".venv/"],
    "generated": ["__pycache__/", "Cargo.lock", "web/app.min.js", "web/app.js.map", "api.pb.go"],
    "binary": ["logo.PNG", "locale/de.mo"],
    "secret": [".env", "web/.env.production", "id_rsa", "tls/server.key", ".aws/", ".netrc"],
    "version control": [".git/", ".hg/"],
    "ignored": ["dist/", "build/lib/", "debug.log"],
}


def skipped(root):
    return {os.fsdecode(path): why for path, why in Walker(str(root)).manifest().skipped().items()}


def test_names_that_are_kept_and_left_out(backend, make_tree):
    reasons = {path: why for why, paths in SKIPPED.items() for path in paths}
    files = [*KEPT, *(f"{path}inner.py" if path.endswith("/") else path for path in reasons)]
    root = make_tree(dict.fromkeys(files, ""), "vendor/node_modules/app")
    assert list_files(str(root)) == sorted(map(os.fsencode, KEPT))
    assert skipped(root) == reasons


def test_folders_are_known_by_what_they_hold(backend, make_tree):
    files = ["env/pyvenv.cfg", "env/a", "target/CACHEDIR.TAG", "out/CMakeCache.txt", "pyvenv.cfg"]
    root = make_tree(dict.fromkeys(files, ""))
    assert skipped(root) == {"env/": "vendored", "target/": "generated", "out/": "generated"}
    assert list_files(str(root)) == [b"pyvenv.cfg"]


def test_links_and_special_files_are_not_followed(backend, make_tree):
    root = make_tree({"a.py": ""})
    links = {"loop": ".", "self": "self", "out": make_tree({"b.py": ""}, "outside"), "b.py": "a.py"}
    for name, target in links.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe")
    assert list_files(str(root)) == [b"a.py"]
    assert skipped(root) == dict.fromkeys(links, "symlink") | {"pipe": "special"}


def test_an_unreadable_folder_is_reported(backend, make_tree, bound_by_permissions):
    root = make_tree({"a.py": "", "closed/b.py": ""})
    (root / "closed").chmod(0)
    assert skipped(root) == {"closed/": "unreadable"}


def test_qc_does_not_index_its_own_data(backend, make_tree, monkeypatch):
    root = make_tree({"a.py": "", "My [data]/settings": ""})
    monkeypatch.setenv("QC_HOME", str(root / "My [data]"))
    assert skipped(root) == {"My [data]/": "qc's own data"}


def test_the_depth_limit_is_a_reported_skip(backend, make_tree):
    deepest = "d/" * MAX_DEPTH
    root = make_tree({f"{deepest}a.py": "", f"{deepest}d/b.py": ""})
    assert list_files(str(root)) == [f"{deepest}a.py".encode()]
    assert skipped(root) == {f"{deepest}d/": "too deep"}


def test_too_many_entries_are_refused(backend, make_tree, monkeypatch):
    monkeypatch.setattr(walk, "FOLDER_LIMITS", (10, 1 << 30))
    assert len(list_files(str(make_tree({f"a/{n}": "" for n in range(9)})))) == 9
    with pytest.raises(InputError, match=r"more than 10 files.*name a project's folder"):
        list_files(str(make_tree({"one more": ""})))


def test_home_and_the_file_system_root_are_refused_unlisted(git):
    home = os.environ["HOME"]
    for root, what in ((home, "your home folder"), ("/", "a system folder")):
        with pytest.raises(InputError, match=what):
            walk.check_root(os.path.realpath(root))
    git(home, "init", "-q")
    for name in (".bash_history", ".profile", "untracked.txt"):
        Path(home, name).touch()
    git(home, "add", ".bash_history", ".profile")
    assert list_files(home) == [b".profile"]


def test_no_descriptor_leaks(backend, make_tree):
    root = str(make_tree({"a/.gitignore": "x", "a/b/c.py": ""}))
    list_files(root)
    before = len(os.listdir("/dev/fd"))
    list_files(root)
    assert len(os.listdir("/dev/fd")) == before


def test_every_file_that_a_labelled_lookup_expects_is_allowed(make_tree):
    rows = (row for file in (*OWN_LOOKUPS, MIXED_LOOKUPS) for row in read_rows(file))
    paths = {f"{row['corpus']}/{hit['path']}" for row in rows for hit in row.get("expected", ())}
    assert list_files(str(make_tree(dict.fromkeys(paths, "")))) == sorted(map(os.fsencode, paths))


@pytest.mark.parametrize("name", [".git", ".ssh"])
def test_a_folder_of_credentials_is_refused_as_the_root(make_tree, name):
    with pytest.raises(InputError, match="credentials"):
        list_files(make_tree({"config": "url = https://me:hunter2@example.invalid"}, name))


def test_copies_and_variants_of_secret_files_are_left_out(backend, make_tree):
    copies = [".env~", "#.env#", ".netrc.orig", "id_rsa.old", "credentials.json.bak"]
    variants = [".env-prod", ".env_local", ".flaskenv", "secrets.prod.yaml"]
    kept = [b".env-example", b"secrets.example.yaml", b"secrets.py"]
    root = make_tree(dict.fromkeys([*copies, *variants, *map(os.fsdecode, kept)], "token = 1"))
    assert list_files(root) == kept
