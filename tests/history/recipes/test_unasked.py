"""A read runs unasked only if it ends, stays in the project and can show no secret."""

import os

import pytest

from qc.safety.running.policy import obstacle_to_running_unasked
from qc.safety.running.reach import MAX_CHECKED_BYTES

SECRET, ENDLESS, OUTSIDE, UNKNOWN = "secret file", "may not end", "outside", "cannot tell"


@pytest.fixture
def project(make_tree, git, tmp_path):
    files = ("notes.txt", "src/app.py", "src/db.py", "conf/site.pem", "data.json", ".env")
    folder = make_tree(dict.fromkeys(files, "PASSWORD\n"))
    git(folder, "init", "-q")
    git(folder, "add", "notes.txt", "src")
    git(folder, "commit", "-qm", "start")
    (tmp_path / "elsewhere.txt").write_text("private\n")
    (folder / "links").mkdir()
    (folder / "links/out").symlink_to(tmp_path / "elsewhere.txt")
    (folder / "alias").symlink_to(".env")
    os.mkfifo(folder / "pipe")
    return folder


def obstacle(command, project):
    return obstacle_to_running_unasked(command, "", str(project))


def test_a_read_that_could_do_harm_waits_and_says_why(project):
    waiting = {
        SECRET: [
            *("grep -rn PASSWORD .", "grep -r PASSWORD", "rg --hidden PASSWORD", "cat .en?"),
            *("cat .e''nv", "cat alias", "cat < alias", "head conf/*", "grep -r x conf"),
            *("grep -falias notes.txt", "grep --file=alias notes.txt", "diff -r src conf"),
            *("cat .git/config", "grep -r --context 3 notes.txt", "ls | grep -d recurse x"),
            *("bash -c 'cat alias'", "ls | rg PASSWORD <&-"),
        ],
        UNKNOWN: [
            *("printenv", "env", "export -p", "set", "echo $HOME", "ps eww", "cat $(ls -A)"),
            *("jq -n env", "awk 'BEGIN { print ENVIRON[\"HOME\"] }'", "cat .{e,f}nv", "ls .*"),
            *("find . -type f -exec cat {} +", "ls -A | xargs cat"),
            *("wc --files0-from=alias", "sleep 9999", "cd .. && ls", "git config --list"),
            *("git remote -v", "git grep --untracked PASSWORD", "git diff --no-index src conf"),
        ],
        ENDLESS: [
            "tail -f notes.txt",
            "tail -n5 -F notes.txt",
            "while true; do ls; done",
            "cat pipe",
        ],
        OUTSIDE: [
            *("cat /etc/passwd", "ls ..", "ls ~", "cat links/out", "grep -R x links", "find /"),
            *(
                "cat /proc/self/environ",
                "cat /dev/zero",
                "find -L .",
                "cat src/../../elsewhere.txt",
            ),
        ],
    }
    for reason, commands in waiting.items():
        for command in commands:
            assert reason in str(obstacle(command, project)), command


@pytest.mark.parametrize("name", ["secrets.yaml.bak", "id_rsa.old", "prod.tfvars~", "#.netrc#"])
def test_a_backup_of_a_secret_file_is_as_secret(project, name):
    (project / "src/app.py.orig").write_text("PASSWORD\n")
    assert obstacle("grep -r PASSWORD src", project) is None
    (project / "src" / name).write_text("PASSWORD\n")
    assert SECRET in obstacle("grep -r PASSWORD src", project)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("deploy", "-----BEGIN RSA PRIVATE" + " KEY-----\n" + "MIIEow" * 11),
        ("site.yaml", "db:\n  password: swordfish\n"),
        ("passwords.txt", "bank swordfish\n"),
    ],
)
def test_a_file_is_secret_by_its_content_too(project, name, text, encoding):
    (project / "src" / name).write_text(text, encoding)
    for command in (f"cat src/{name}", f"tail -1 < src/{name}", "head src/*", "grep -r x src"):
        assert SECRET in obstacle(command, project), command
    assert obstacle(f"wc -l src/{name}", project) is None


def test_git_prints_no_secret_of_an_ordinary_file(project, git):
    commands = ["git diff --stat", "git diff", "sh -c 'git grep -n DB'", "git log -p"]
    (project / "src/db.py").write_text("DB_PASSWORD = 'swordfish'\n")
    assert [bool(obstacle(it, project)) for it in commands] == [False, True, True, False]
    git(project, "commit", "-qam", "oops")
    assert [bool(obstacle(it, project)) for it in commands] == [False, False, True, True]


def test_more_text_than_can_be_checked_waits(project):
    (project / "big.txt").write_bytes(b"." * (MAX_CHECKED_BYTES + 1))
    assert UNKNOWN in obstacle("cat big.txt", project)


def test_ordinary_reads_run(project):
    commands = [
        *("cat notes.txt", "ls -la", "grep -rn TODO src", "rg TODO src", "wc -l src/*.py"),
        *("find . -name '*.py' | sort | head -20", "sed -n '10,20p' src/app.py", "ls 2>/dev/null"),
        *(
            "jq -r .version data.json",
            "git status --short && git diff",
            "git show",
            "tail notes.txt",
        ),
        *("git log --oneline -5 | rg fix", "git branch -a", "git grep TODO"),
        *("git stash list", "git blame -- notes.txt"),
    ]
    assert {command: obstacle(command, project) for command in commands} == dict.fromkeys(commands)


def test_git_shows_no_text_where_it_knows_a_secret_file(project, git):
    def waiting():
        commands = ["git status", "git log --stat", "git diff --stat", "git diff", "git log -p"]
        return [command for command in commands if obstacle(command, project)]

    git(project, "add", ".env")
    git(project, "commit", "-qm", "oops")
    assert waiting() == ["git diff", "git log -p"]
    git(project, "rm", "-q", ".env")
    assert waiting() == ["git diff", "git log -p"]
    git(project, "commit", "-qm", "mend")
    assert waiting() == ["git log -p"]


@pytest.mark.parametrize(
    "command",
    [
        *("unzip -l -- -lo a.zip", "unzip -l -- a.zip", "sort -- a -o b", "date -f +%Y +2020"),
        *("git stash list -- --output=made", "git blame -- notes.txt --output=made"),
    ],
)
def test_a_flag_behind_dashes_or_a_format_is_not_taken_for_a_read(project, command):
    assert obstacle(command, project) == "it may write"
