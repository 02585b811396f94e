import json
import os
from pathlib import Path

import pytest

from qc import QcError
from qc.agents.read_rules import ReadRules

PATHS = {"a.pem", "src/app.py", "src/db/Key.pem", "vendor/src/lib.js", "[x] (1)/n.md"}


def deny(file, *rules, kind="deny"):
    file = Path(file)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"permissions": {kind: rules}}))


def hidden(root, *folders):
    rules = ReadRules(str(root), map(str, folders))
    return {path for path in PATHS if not rules.allow(path)}


@pytest.fixture
def root():
    folder = Path.home().resolve() / "[v2] café"
    (folder / ".git").mkdir(parents=True)
    return folder


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("Read", PATHS),
        ("*", PATHS),
        ("Read(**)", PATHS),
        ("Read(*.pem)", {"a.pem", "src/db/Key.pem"}),
        ("Read(./key.pem)", {"src/db/Key.pem"}),
        ("Read(//**/a.pem)", {"a.pem"}),
        ("Read(~/*/src/*.py)", {"src/app.py"}),
        ("Read(~/*cafe\u0301/a.pem)", {"a.pem"}),
        ("Read(src/**)", {"src/app.py", "src/db/Key.pem", "vendor/src/lib.js"}),
        ("Read(/src/**)", {"src/app.py", "src/db/Key.pem"}),
        ("Read(src/db)", {"src/db/Key.pem"}),
        ("Read(vendor/)", {"vendor/src/lib.js"}),
        ("Read(../*/a.pem)", {"a.pem"}),
        (r"Read(\[x\] \(1\)/**)", {"[x] (1)/n.md"}),
        ("Read(//elsewhere/**)", set()),
        ("Read(!a.pem)", set()),
        ("Edit(src/**)", set()),
        ("mcp__*", set()),
        ("Bash(cat *)", set()),
    ],
)
def test_a_rule_hides(root, rule, expected):
    deny(root / ".claude/settings.json", rule)
    assert hidden(root) == expected


@pytest.mark.parametrize(
    "file",
    [
        "$CLAUDE_CONFIG_DIR/settings.json",
        "$CLAUDE_CONFIG_DIR/remote-settings.json",
        "$QC_CLAUDE_POLICY_DIR/managed-settings.json",
        "$QC_CLAUDE_POLICY_DIR/managed-settings.d/10-keys.json",
        ".claude/settings.local.json",
    ],
)
def test_every_source_counts_and_so_does_a_rule_that_asks(root, file):
    deny(root / os.path.expandvars(file), "Read(a.pem)", kind="ask")
    assert hidden(root) == {"a.pem"}


def test_a_rule_holds_from_the_session_s_own_folder(root):
    deny(root / "src/.claude/settings.json", "Read(./db/*.pem)")
    assert hidden(root, root / "src") == {"src/db/Key.pem"}


def test_a_worktree_has_its_repository_s_local_rules(root, tmp_path):
    (root / ".git/worktrees/w").mkdir(parents=True)
    (root / ".git/worktrees/w/commondir").write_text("../..\n")
    (tmp_path / ".git").write_text(f"gitdir: {root}/.git/worktrees/w\n")
    deny(root / ".claude/settings.local.json", "Read(/a.pem)")
    assert hidden(tmp_path.resolve()) == {"a.pem"}


def test_a_rule_may_name_the_tree_through_a_link(root, tmp_path):
    (tmp_path / "link").symlink_to(root)
    deny(root / ".claude/settings.json", f"Read(/{tmp_path}/link/vendor/**)")
    assert hidden(root) == {"vendor/src/lib.js"}


@pytest.mark.parametrize("text", ["{", "[]", '{"permissions": {"deny": "Read"}}'])
def test_rules_that_cannot_be_read_hide_everything(root, text):
    Path(os.environ["CLAUDE_CONFIG_DIR"], "settings.json").write_text(text)
    with pytest.raises(QcError, match=r"settings\.json"):
        hidden(root)


@pytest.mark.parametrize("rule", ["Read([x] (1)/**)", "Read(./[x] (1)/n.md)", "Read([x] (1)/n.md"])
def test_a_rule_also_holds_as_a_plain_path(root, rule):
    deny(root / ".claude/settings.json", rule)
    assert hidden(root) == {"[x] (1)/n.md"}


def test_a_rule_that_is_no_valid_pattern_guards_its_path(root):
    deny(root / ".claude/settings.json", "Read(notes[1/**)", "Read(a.pem)")
    rules = ReadRules(str(root))
    assert [*map(rules.allow, ("notes[1/a.md", "a.pem", "notes/a.md"))] == [False, False, True]


@pytest.mark.parametrize(
    ("lists", "expected"),
    [
        ({"denyRead": ["./src/db/", "a.pem"]}, {"src/db/Key.pem", "a.pem"}),
        ({"denyRead": ["src/**"]}, {"src/app.py", "src/db/Key.pem"}),
        ({"denyRead": ["/src"]}, set()),
        ({"denyRead": ["/"]}, PATHS),
        ({"denyRead": ["~/"]}, PATHS),
        ({"denyRead": ["~/"], "allowRead": ["."]}, set()),
        ({"denyRead": ["src"], "allowRead": ["src/app.py"]}, {"src/db/Key.pem"}),
        ({"denyRead": ["a.pem"], "allowRead": ["."]}, {"a.pem"}),
        ({"denyRead": ["~/**/*.pem"], "allowRead": ["."]}, {"a.pem", "src/db/Key.pem"}),
    ],
)
def test_the_sandboxs_lists_hide(root, lists, expected):
    (root / ".claude").mkdir()
    (root / ".claude/settings.json").write_text(json.dumps({"sandbox": {"filesystem": lists}}))
    assert hidden(root) == expected


def test_nothing_reopens_a_credential_and_a_users_dot_is_not_the_project(root):
    files = [{"path": "~/*/src", "mode": "mask"}, {"path": "a.pem", "mode": "deny"}]
    sandbox = {"credentials": {"files": files}, "filesystem": {"allowRead": ["~/"]}}
    settings = Path(os.environ["CLAUDE_CONFIG_DIR"], "settings.json")
    settings.write_text(json.dumps({"sandbox": sandbox}))
    assert hidden(root) == {"src/app.py", "src/db/Key.pem"}
    settings.write_text('{"sandbox": {"filesystem": {"denyRead": ["~/"], "allowRead": ["."]}}}')
    assert hidden(root) == PATHS


def test_geminis_ignore_file_hides(root):
    (root / ".geminiignore").write_text("*.pem\r\n!a.pem\r\nvendor/\r\n")
    assert hidden(root) == {"src/db/Key.pem", "vendor/src/lib.js"}


def test_a_change_counts_at_once_and_the_agents_environment_says_where(root, tmp_path):
    for name in ("a.pem", "b.pem"):
        deny(tmp_path / "settings.json", f"Read({name})")
        rules = ReadRules(str(root), environ=os.environ | {"CLAUDE_CONFIG_DIR": str(tmp_path)})
        assert rules.allow("a.pem") == (name != "a.pem")
