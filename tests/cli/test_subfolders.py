"""From a subfolder, every front end covers the whole repository."""

import json
import os
from pathlib import Path

import pytest

import qc
from qc.base.formats.tree import MAX_FILE_BYTES
from qc.briefs.hook.background import refresh
from qc.index.place import Place
from qc.index.walk import CHECKOUT_LIMITS

CALL = "def pay():\n    return settle_invoice(4417)\n"
FILES = {
    "app/billing.py": "def settle_invoice(x):\n    return x\n",
    "app/util.py": "def tidy_name(x):\n    return x.strip()\n",
    "app/api/util.py": "settle_invoice(1)\n",
    "api/util.py": "settle_invoice(2)\n",
    "aaa/util.py": "def tidy_name(x):\n    return x.strip()\n",
    "web/pay.py": CALL,
    "web/notes.md": "# Web\n",
    "notes.md": "# Top\n",
    ".gitignore": "scratch/\n",
}
CALLERS = "who calls settle_invoice"
each_engine = pytest.mark.parametrize("engine", ["index", "unix"])


@pytest.fixture
def root(make_tree, git):
    root = make_tree(FILES)
    git(root, "init", "-q")
    git(root, "add", "-A")
    return root


def paths(answer):
    return list(dict.fromkeys(hit.path for hit in answer.hits))


def ask_in(folder, intent, engine="index", **options):
    return qc.Compiler(folder, engine=engine, whole_repository=True).ask(intent, **options)


def mcp(run_qc, folder, tool, *flags, **arguments):
    call = {"id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    done = run_qc("mcp", *flags, stdin=json.dumps({"jsonrpc": "2.0"} | call) + "\n", cwd=folder)
    result = json.loads(done.stdout)["result"]
    return result.get("structuredContent") or result["content"][0]["text"]


def test_the_command_gives_paths_from_the_current_folder_nearest_first(root, run_qc):
    done = run_qc("ask", CALLERS, "--vimgrep", cwd=root / "app")
    found = [line.partition(":")[0] for line in done.stdout.splitlines()]
    assert found == ["api/util.py", "../api/util.py", "../web/pay.py"]
    stall = run_qc("ask", "who calls pay()", cwd=root / "app")
    assert "defined at ../web/pay.py:1" in stall.stderr
    indexed = json.loads(run_qc("index", "--json", cwd=root / "app").stdout)
    assert indexed["files"] == len(FILES)


@each_engine
@pytest.mark.parametrize(
    "intent", ["where is tidy_name defined", "where do we tidy and strip a name", "fix tidy names"]
)
def test_the_nearer_file_wins_a_tie(root, engine, intent):
    for folder in ("app", "aaa"):
        assert paths(ask_in(root / folder, intent, engine))[0] == "util.py"


@each_engine
@pytest.mark.parametrize(
    ("intent", "path", "expected"),
    [
        ("open api/util.py", None, ["api/util.py"]),
        ("open ../api/util.py", None, ["../api/util.py"]),
        ("open web/pay.py", None, ["../web/pay.py"]),
        ("open notes.md", None, ["../notes.md"]),
        ("../notes.md:1-1", None, ["../notes.md"]),
        ("util.py:1-2", None, ["util.py"]),
        (f"{CALLERS} under ../web", None, ["../web/pay.py"]),
        (f"{CALLERS} in the api folder", None, ["api/util.py"]),
        (f"{CALLERS} outside ../web", None, ["api/util.py", "../api/util.py"]),
        (CALLERS, ".", ["api/util.py"]),
        (CALLERS, "api", ["api/util.py"]),
        (CALLERS, "../api/*.py", ["../api/util.py"]),
        (CALLERS, "web/", ["../web/pay.py"]),
        (CALLERS, ["*.py", "!./api"], ["../api/util.py", "../web/pay.py"]),
    ],
)
def test_a_path_is_tried_from_here_and_then_from_the_top(root, engine, intent, path, expected):
    answer = ask_in(root / "app", intent, engine, path=path)
    assert (answer.status, paths(answer)) == ("converged", expected)


def test_a_named_folder_is_searched_alone_and_says_so(root, run_qc, monkeypatch):
    narrowed = "only the subfolder app/ of the repository was searched"
    done = run_qc("ask", CALLERS, "--repo", ".", cwd=root / "app")
    assert (done.stdout, done.stderr) == ("api/util.py:1: settle_invoice(1)\n", f"{narrowed}\n")
    assert narrowed in run_qc("brief", CALLERS, "--repo", root / "app").stdout
    assert narrowed in mcp(run_qc, root, "ask", "--repo", "app", intent=CALLERS)["reason"]
    monkeypatch.chdir(root / "app")
    assert paths(answer := qc.ask(CALLERS)) == ["api/util.py"] and narrowed in answer.reason


def test_an_ignored_folder_is_a_tree_of_its_own(root, make_tree):
    make_tree({"scratch/try/a.py": CALL})
    answer = ask_in(root / "scratch/try", CALLERS)
    assert (paths(answer), answer.reason) == (["a.py"], "settle_invoice: 1 call in 1 file")


def test_a_model_gets_no_text_from_outside_its_starting_folder(root, run_qc, hook):
    app, question = root / "app", "where is settle_invoice used?"
    run_qc("index", cwd=app)
    hits = mcp(run_qc, app, "ask", intent=CALLERS, code=True)["hits"]
    assert [(it["path"], it["line"], it["text"]) for it in hits[::2]] == [
        ("api/util.py", 1, "settle_invoice(1)"),
        ("../web/pay.py", 2, ""),
    ]
    moved = hook(root / "web", question, env={"CLAUDE_PROJECT_DIR": str(app)}, session_id="s2")
    briefs = [
        json.dumps(hook(app, question)),
        json.dumps(moved),
        mcp(run_qc, app, "brief", prompt=question),
        run_qc("ask", "why is settle_invoice slow?", "--fallback", "cat", cwd=app).stdout,
    ]
    for brief in briefs:
        assert "def settle_invoice" in brief and "web/pay.py:" in brief
        assert "all shown" not in brief
    run_qc("config", "hook", "answer")
    shown = hook(app, CALLERS, session_id="s3")["reason"]
    assert "../web/pay.py:2\n" in shown
    assert not any("4417" in text for text in (*briefs, shown, str(hits)))


def test_the_rules_of_the_starting_folder_still_hold(root, run_qc, make_tree):
    rules = {"permissions": {"deny": ["Read(./api/**)"]}}
    make_tree({"app/.claude/settings.json": json.dumps(rules)})
    answer = mcp(run_qc, root / "app", "ask", intent=CALLERS)
    assert "api/util.py" not in [hit["path"] for hit in answer["hits"]]
    assert "some files were not searched" in answer["reason"]
    assert "app/api" not in mcp(run_qc, root / "app", "brief", prompt=CALLERS)


@each_engine
def test_a_repository_at_home_gives_only_its_tracked_files(backend, git, engine):
    home = Path(os.environ["HOME"]).resolve()
    for path in (".config/a.py", ".config/b.py", "Documents/c.py", "d.py", "code/e.py"):
        (home / path).parent.mkdir(exist_ok=True)
        (home / path).write_text(CALL)
    (home / ".gitignore").write_text("!Documents/\n!*.py\n")
    git(home, "init", "-q")
    git(home, "add", ".config/a.py")
    assert paths(ask_in(home, CALLERS, engine)) == [".config/a.py"]
    git(home, "add", "d.py")
    assert paths(ask_in(home, CALLERS, engine)) == ["d.py", ".config/a.py"]
    below = ask_in(home / "code", CALLERS, engine)
    assert (paths(below), below.reason) == (["e.py"], "settle_invoice: 1 call in 1 file")


@pytest.fixture
def huge(root):
    """A repository just past the limit on bytes, in files that take no room on disk."""
    (root / "data").mkdir()
    for number in range(CHECKOUT_LIMITS[1] // MAX_FILE_BYTES + 1):
        with (root / f"data/{number}.csv").open("wb") as file:
            file.truncate(MAX_FILE_BYTES)
    return root


NARROWED = "only the subfolder app/ of the repository"


@pytest.mark.parametrize(
    "command",
    [("ask", CALLERS), ("ask", "--engine=unix", CALLERS), ("brief", CALLERS), ("index",), ("mcp",)],
)
def test_a_repository_that_is_too_large_is_narrowed_to_the_subfolder(huge, run_qc, command):
    if command == ("mcp",):
        assert NARROWED in mcp(run_qc, huge / "app", "ask", intent=CALLERS)["reason"]
        return
    done = run_qc(*command, cwd=huge / "app")
    assert done.returncode == 0 and NARROWED in done.stdout + done.stderr


def test_the_hook_indexes_the_subfolder_of_a_repository_that_is_too_large(huge, run_qc):
    refresh("index", *Place.around(huge / "app"))
    event = {"cwd": str(huge / "app"), "prompt": CALLERS}
    assert NARROWED in run_qc("hook", stdin=json.dumps(event)).stdout


def test_a_repository_that_has_shrunk_is_covered_again_once_it_is_indexed(huge, run_qc):
    assert paths(ask_in(huge / "app", CALLERS)) == ["api/util.py"]
    assert "more than 2,048 MiB" in run_qc("index", cwd=huge).stderr
    (huge / ".gitignore").write_text("data/\n")
    assert run_qc("index", cwd=huge).returncode == 0
    assert "../web/pay.py" in paths(ask_in(huge / "app", CALLERS))


def test_a_brief_does_not_say_that_lines_are_shown_when_they_are_only_listed(root, run_qc):
    (root / "web/tax.py").write_text("def levy_tax(): pass\n")
    text = run_qc("brief", "--always", "rename levy_tax", cwd=root / "app").stdout
    assert "`levy_tax` is on 1 line, all listed: web/tax.py:1." in text
    assert "web/tax.py (1 line): 1\n" in text  # A symbol's name is a part of the text.
