import json

import pytest

from qc.agents import follower
from qc.agents.live_log import Session, read_session
from qc.base.english.context import Context
from tests.logs import ClaudeLog, CodexLog

ROOT = "/work/shop"


def read(path, prompt="next"):
    return read_session(str(path), ROOT, ROOT, prompt)


def files(session):
    return [path for path in session.seen if path.endswith(".py")]


def test_claude(tmp_path):
    log = ClaudeLog(ROOT).prompt("first").read("b.py").read("a.py").read("/etc/x.py").say("One.")
    log.prompt("second").bash("cd src && sed -n '1,9p' c.py | head; rg x d.py").edit("b.py")
    log.record("attachment", attachment={"type": "file", "filename": f"{ROOT}/e.py"})
    log.records += ClaudeLog(ROOT, sidechain=True).prompt("sub").read("f.py").say("Sub.").records
    log.say("Two.").prompt("<task-notification>done").prompt("skill", isMeta=True).prompt("next")
    session = read(log.write(tmp_path))
    assert files(session) == ["a.py", "src/c.py", "b.py", "e.py"]
    assert session.context == Context("second", "Two.", ("read-file", "edit"))
    assert session.ops == ("read-file",) * 4 + ("edit",)
    assert session.commands == ("cd src && sed -n '1,9p' c.py | head; rg x d.py",)


def test_codex(tmp_path):
    log = CodexLog(ROOT).prompt("first").bash("nl -ba a.py", workdir=f"{ROOT}/src").edit("b.py")
    log.call("shell", {"command": ["bash", "-lc", "cat c.py"]})
    log.call("exec", 'await tools.exec_command({"cmd":"cat \\"d.py\\"\\ntail e.py"})').say("Done.")
    session = read(log.write(tmp_path))
    assert files(session) == ["src/a.py", "b.py", "c.py", "d.py", "e.py"]
    assert session.context == Context("first", "Done.", ("read-file", "edit", *["read-file"] * 2))


def test_a_first_prompt_has_no_context_even_when_it_is_logged(tmp_path):
    assert read(ClaudeLog(ROOT).prompt("next").write(tmp_path)) == Session()


def test_only_the_tail_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(follower, "TAIL_BYTES", 3000)
    log = ClaudeLog(ROOT).read("early.py").say("x" * 3000).read("late.py")
    assert files(read(log.write(tmp_path))) == ["late.py"]


def test_damage_and_spacing_lose_nothing_else(tmp_path):
    log = ClaudeLog(ROOT).read("a.py").call("Read", {"file_path": 7}).call("Bash").read("b.py")
    lines = [json.dumps(record).encode() for record in log.records[:-1]]
    lines = [b"\xef\xbb\xbf" + lines[0], b'"tool_use"', b"\0\xff", *lines[1:], lines[0][:-40]]
    (tmp_path / "log").write_bytes(b"\r\n".join(lines))
    assert files(read(tmp_path / "log")) == ["a.py", "b.py"]


@pytest.mark.parametrize("kind", [ClaudeLog, CodexLog])
def test_a_log_that_grows_in_any_steps_reads_as_a_whole_one(kind, tmp_path):
    log = kind(ROOT).prompt("first").bash("cat a.py").say("One.").prompt("second").edit("b.py")
    whole, growing = log.say("Two.").write(tmp_path), tmp_path / "growing"
    data = whole.read_bytes()
    for at in range(0, len(data), 97):
        with growing.open("ab") as file:
            file.write(data[at : at + 97])
        read(growing)
    assert read(growing) == read(whole)
    assert read(whole)[:2] == (("a.py", "b.py"), Context("second", "Two.", ("edit",)))


def test_only_new_bytes_are_read_again(tmp_path):
    log = ClaudeLog(ROOT).read("a.py").say("x" * 1000)
    read(path := log.write(tmp_path))
    log.read("b.py").write(tmp_path)
    path.write_bytes(path.read_bytes().replace(b"a.py", b"z.py"))
    assert files(read(path)) == ["a.py", "b.py"]


def test_a_rewritten_log_is_read_afresh(tmp_path):
    read(path := ClaudeLog(ROOT).read("a.py").write(tmp_path))
    path.write_bytes(b"".join(CodexLog(ROOT).prompt("first").edit("b.py").say("x" * 2000).lines()))
    assert files(read(path)) == ["b.py"]


def test_a_tree_may_be_logged_through_a_link(tmp_path):
    (tmp_path / "link").symlink_to(ROOT)
    assert files(read(ClaudeLog(tmp_path / "link").read("a.py").write(tmp_path))) == ["a.py"]


@pytest.mark.parametrize("path", ["", "/", "/no/such/log", "a\0b"])
def test_no_log_is_an_empty_session(path):
    assert read(path) == Session()


@pytest.mark.parametrize(
    ("command", "held"),
    [
        ("cat a.py", None),
        ("sed -n '3,9p;20p' a.py && sed -n 1,5p b.py", ((3, 9), (20, 20))),
        ("nl -ba a.py | sed -n '10,40p'", ((10, 40),)),
        ("head -n 30 a.py 2>&1", ((1, 30),)),
        ("head a.py", ((1, 10),)),
        ("cat a.py | grep x", ()),
        ("cat a.py > copy.txt", ()),
        ("tail -5 a.py", ()),
    ],
)
def test_a_command_shows_only_the_lines_that_it_prints(command, held, tmp_path):
    session = read(ClaudeLog(ROOT).bash(command).write(tmp_path))
    assert ("a.py" in session.seen, session.parts.get("a.py")) == (True, held)


def test_the_model_holds_what_it_read_or_wrote_since_the_last_compaction(tmp_path):
    log = (
        ClaudeLog(ROOT).prompt("first").read("old.py").record("system", subtype="compact_boundary")
    )
    log.call("Read", {"file_path": "part.py", "offset": 10, "limit": 5}).edit("part.py")
    log.read("whole.py").call("Write", {"file_path": "new.py"}).edit("edited.py").prompt("next")
    session = read(log.write(tmp_path))
    assert session.parts == {"old.py": (), "part.py": ((10, 14),), "edited.py": ()}
    assert (len(session.seen), session.prompts) == (5, 1)
