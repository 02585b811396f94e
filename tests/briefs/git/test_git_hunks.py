"""Hunks are git's own, but cut from files that were masked whole."""

import random

import pytest

from qc.briefs.git.hunks import MAX_PATCH_BYTES

OLD, NEW = "Vavarote16x7", "Quillomen42z9"
KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7x9Zk2mQp4T{:02}\n"


def key(changed):
    body = "".join(KEY_LINE.format(99 if n == changed else n) for n in range(20))
    return "-----BEGIN PRIVATE" + f" KEY-----\n{body}-----END PRIVATE KEY-----\n"


def change(repo, how, name, old, new):
    """Makes the change appear in one kind of diff, and no earlier one appear at all."""
    repo.commit("Add it", {name: old}).git("branch", "--force", "main")
    if how == "renamed":
        repo.git("mv", name, name := f"new_{name}")
    repo.write({name: new})
    if how != "unstaged":
        repo.git("add", "--all")
    return repo.commit("Change it") if how == "committed" else repo


def test_hunks_are_those_that_git_prints(repo):
    chance = random.Random(7)

    def line():
        return chance.choice(
            ["def f{}():", "    x = {}", "    y = {}", "", "$" + "long " * 20 + "{}"]
        )

    def text(lines):
        return "\n".join(lines) + chance.choice(["\n", "\n", ""])

    files = {
        f"f{n:02}.py": [line().format(at) for at in range(chance.randrange(60))] for n in range(50)
    }
    repo.commit("Add them", {name: text(lines) for name, lines in files.items()})
    for lines in files.values():
        for _ in range(chance.randrange(1, 5)):
            at = chance.randrange(len(lines) + 1)
            lines[at : at + chance.randrange(3)] = [line().format("n")] * chance.randrange(3)
    repo.write({name: text(lines) for name, lines in files.items()})
    shown = repo.show(["diff"], budget=1 << 20).text.split("\n")[1:]
    headers = ("diff --git", "index ", "--- a/", "+++ b/")
    expected = [it for it in repo.git("diff").split("\n") if not it.startswith(headers)]
    assert [it for it in shown if ".py | " not in it] == expected and len(expected) > 500


@pytest.mark.parametrize("how", ["unstaged", "staged", "committed", "renamed"])
@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_secret_is_masked_by_what_its_whole_file_says(repo, how, start, end):
    def source(password, changed):
        text = (
            f'password = "{password}"\n' + "    pass\n" * 9 + f"    n = {changed}\n{key(changed)}"
        )
        return start + text.replace("\n", end)

    text = change(repo, how, "db.py", source(OLD, 11), source(NEW, 12)).show().text
    assert '@@\n-password = "[REDACTED]"\n+password = "[REDACTED]"\n' in text
    assert '@@ password = "[REDACTED]"\n' in text and "+    n = 12" in text
    assert not any(it in text for it in (OLD, NEW, "MIIEvQ", "\\r", "feff", "line ends"))


@pytest.mark.parametrize(
    "form", ['DB_PASSWORD = (\n    "{}"\n)\n', 'variable "db_password" {{\n  default = "{}"\n}}\n']
)
def test_a_rotated_password_is_masked_on_both_lines(repo, form):
    name = "main.tf" if "variable" in form else "db.py"
    text = change(repo, "unstaged", name, form.format(OLD), form.format(NEW)).show().text
    assert text.count("[REDACTED]") == 2 and OLD not in text and NEW not in text


@pytest.mark.parametrize("is_reversed", [False, True])
def test_an_unchanged_line_is_masked_if_either_version_makes_it_a_secret(repo, is_reversed):
    versions = [f'{name} = (\n    "{OLD}"\n)\n' for name in ("DB_PASSWORD", "COLOUR")]
    text = change(repo, "unstaged", "db.py", *sorted(versions, reverse=is_reversed)).show().text
    assert "COLOUR = (" in text and OLD not in text


def test_a_renamed_file_is_masked_under_both_its_names(repo):
    text = "".join(f"shop{n}.example ann horse{n}\n" for n in range(9))
    repo.commit("Add them", {"passwords.txt": text}).git("branch", "--force", "main")
    repo.git("mv", "passwords.txt", "list.txt")
    shown = repo.write({"list.txt": text + "bank.example ann horse9\n"}).show().text
    assert "list.txt | +1 -0" in shown and "horse" not in shown


def test_a_heading_is_masked_before_it_is_cut(repo):
    top = f'connect("{"x" * 50}", password="{OLD}{NEW}")\n' + "  a\n" * 9
    text = change(repo, "unstaged", "db.py", top + "  b\n", top + "  c\n").show().text
    assert "@@ connect(" in text and OLD[:5] not in text


def test_a_subject_is_masked_as_prose_and_alone(repo):
    repo.commit(f"The admin password is {OLD}").commit("Update tax.py").commit("Reset password:")
    text = repo.show(["log"]).text
    assert OLD not in text and " Update tax.py\n" in text and " Reset password:\n" in text


def test_lines_that_cannot_be_checked_are_not_shown(repo):
    repo.write({".git/info/attributes": "wide.py diff\n"})
    long = "a = 1\n" * (MAX_PATCH_BYTES // 6)
    repo.commit("Add them", {"long.py": long, "wide.py": "".encode("utf-16")})
    repo.write({"long.py": long + "b = 2\n", "wide.py": f'password = "{OLD}"'.encode("utf-16")})
    text = repo.write({"tax.py": "rate = 8\n"}).show(["diff"]).text
    assert "long.py | +1 -0 (lines not shown: too large to check for secrets)" in text
    assert "wide.py | +1 -1 (lines not shown: binary)" in text and "+rate = 8" in text


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("a\nb\n", "a\r\nb\r\n", "+2 -2 (only line ends changed: LF to CRLF)"),
        ("a\r\nb\r\n", "a\nb\r\n", "+1 -1 (only line ends changed: CRLF to CRLF and LF)"),
        ("a\rb\r", "a\nb\n", "+2 -1 (only line ends changed: CR to LF)"),
        (
            "a\nb\n",
            "a\r\nc\r\n",
            "+2 -2 (line ends changed too: LF to CRLF)\n@@ -1,2 +1,2 @@\n-a\n-b\n+a\n+c",
        ),
        ("a\r\nb\r\n", "a\r\nc\r\n", "+1 -1\n@@ -1,2 +1,2 @@\n a\n-b\n+c"),
        ("a\n", "\ufeffa\n", "+1 -1\n@@ -1 +1 @@\n-a\n+\\ufeffa"),
    ],
)
def test_a_change_that_cannot_be_seen_is_spelled_out(repo, old, new, shown):
    text = change(repo, "unstaged", "a.txt", old, new).show(["diff"]).text
    assert text == f"$ git diff\na.txt | {shown}"


def test_line_ends_that_git_will_convert_back(repo):
    repo.git("config", "core.autocrlf", "true")
    text = repo.write({"tax.py": "rate = 7\r\n"}).show().text
    assert " M tax.py (only line ends changed, and git add will convert them back)" in text


def test_a_file_that_became_a_link(repo):
    (repo.path / "tax.py").unlink()
    (repo.path / "tax.py").symlink_to("cart.py")
    assert "tax.py | +1 -1 (type changed)\n" in repo.show().text
