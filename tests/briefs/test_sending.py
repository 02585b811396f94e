"""What the hook's handler sends, given a session, a client and the settings."""

import os
import time
from pathlib import Path

import pytest

import qc
from qc.agents.live_log import read_session
from qc.answers.repository import Repository
from qc.base.settings import Settings
from qc.briefs.code import decision
from qc.briefs.compose import Composer, Reader, requested_brief
from qc.briefs.hook import journal
from tests.logs import START, ClaudeLog

LOOKUP = "where is is_overweight defined?"
DEFINITION = "4 def is_overweight(parcel):"


def is_only_placed(text):
    """An answer is always given, but not the lines that the session holds."""
    return "\ncourier/weigh.py:4" in text and DEFINITION not in text


def test_code_is_not_told_twice_until_it_changes_or_the_session_restarts(courier, hear):
    assert DEFINITION in hear(courier, LOOKUP)
    assert is_only_placed(hear(courier, LOOKUP))
    assert DEFINITION in hear(courier, LOOKUP, session_id="another")
    hear(courier, hook_event_name="SessionStart", source="compact")
    assert DEFINITION in hear(courier, LOOKUP)
    with (courier / "courier/weigh.py").open("a") as file:
        file.write("# Checked.\n")
    assert DEFINITION in hear(courier, LOOKUP)


def test_only_the_lines_that_the_session_has_read_are_left_out(courier, hear, tmp_path):
    part = {"file_path": str(courier / "courier/weigh.py"), "offset": 6, "limit": 2}
    log = ClaudeLog(courier, time=int(time.time())).prompt("look").call("Read", part)
    text = hear(courier, LOOKUP, transcript_path=str(log.write(tmp_path)))
    assert DEFINITION in text
    assert "parcel.grams" not in text
    whole = log.read("courier/weigh.py").write(tmp_path)
    assert is_only_placed(hear(courier, LOOKUP, transcript_path=str(whole), session_id="s2"))


@pytest.mark.parametrize(("read_after", "is_briefed"), [(-60, True), (60, False)])
@pytest.mark.parametrize("tool", ["Read", "Write"])
def test_a_file_that_changed_since_it_was_read_is_briefed(
    courier, hear, tmp_path, tool, read_after, is_briefed
):
    path = courier / "courier/weigh.py"
    log = ClaudeLog(courier, time=int(path.stat().st_ctime) + read_after).prompt("look")
    log.call(tool, {"file_path": str(path)})
    log.time += 600  # The session goes on after the change.
    os.utime(path, (START, START))
    text = hear(courier, LOOKUP, transcript_path=str(log.say("Done.").write(tmp_path)))
    assert (DEFINITION in text) == is_briefed


def read_long_ago(root, path, how):
    """Makes a log that holds the file's text, from before the file was last written."""
    text, log = (root / path).read_text(), ClaudeLog(root, time=int(time.time()) - 600)
    lines, given = text.splitlines(), {"file_path": str(root / path)}
    tool, given, shown = {
        "read": ("Read", given, "".join(f"{n:6}\t{it}\n" for n, it in enumerate(lines, 1))),
        "write": ("Write", given | {"content": text}, "Created."),
        "cat": ("Bash", {"command": f"cat {path}"}, text.strip()),
        "sed": ("Bash", {"command": f"sed -n 4,5p {path}"}, "\n".join(lines[3:5])),
    }[how]
    return log.prompt("look").call(tool, given, ok=None).result(log.last_call, text=shown)


@pytest.mark.parametrize("how", ["read", "write", "cat", "sed"])
def test_the_text_in_the_log_decides_whether_a_rewritten_file_has_changed(
    courier, hear, tmp_path, how
):
    path = courier / "courier/weigh.py"
    log, text = (
        str(read_long_ago(courier, "courier/weigh.py", how).write(tmp_path)),
        path.read_text(),
    )
    path.write_text(text)
    assert is_only_placed(hear(courier, LOOKUP, transcript_path=log))
    path.write_text(f"\n{text}")
    assert "5 def is_overweight(parcel):" in hear(courier, LOOKUP, transcript_path=log)


def test_a_change_does_not_move_the_chance_of_a_brief(courier, tmp_path):
    log = str(read_long_ago(courier, "courier/weigh.py", "read").write(tmp_path))

    def brief():
        session = read_session(log, str(courier), str(courier), "", checks_files=True)
        composer = Composer(Repository(courier), Settings(), Reader(session, insists=True))
        return composer.brief("make overweight parcels cost more")

    before, path = brief(), courier / "courier/weigh.py"
    path.write_text(path.read_text().replace(" > ", " < "))
    after = brief()
    assert ("weigh.py (" in before.text, "weigh.py (" in after.text) == (False, True)
    assert after.chance == before.chance > 0


@pytest.mark.parametrize("prompt", ["thanks", "write me a haiku about autumn", "/exit", "!ls"])
def test_most_prompts_get_nothing(courier, hear, prompt):
    assert hear(courier, prompt) == ""


def test_a_question_about_a_file_that_is_not_shown_gets_no_other(courier, hear):
    (courier / ".env").write_text("A=1\n")
    (courier / "courier/env.py").write_text("def read_env(env):\n    return env\n")
    assert hear(courier, "what is in .env?") == ""


def test_a_denied_caller_does_not_hide_the_others(courier, hear, deny):
    for path in ("courier/a.py", "courier/z.py"):
        (courier / path).write_text((courier / "courier/depot.py").read_text())
    deny(courier, "courier/a.py")
    text = hear(courier, "who calls is_overweight")
    assert "courier/z.py" in text
    assert "courier/a.py" not in text
    assert "all shown" not in text


def test_a_slash_command_s_arguments_are_briefed(courier, hear):
    assert DEFINITION in hear(courier, f"/ask {LOOKUP}")


def test_a_task_that_was_done_before_gets_its_file(courier, tmp_path):
    task = "the nightly books do not balance again, please fix that"
    assert "courier/depot.py" not in requested_brief(Repository(courier), task).text
    for day in range(6):
        log = ClaudeLog(courier, f"past-{day}", START + day * 3600).prompt(task)
        log.read("courier/depot.py").edit("courier/depot.py").write(tmp_path / "logs")
    qc.mine(tmp_path / "logs")
    assert "accept 4-6" in requested_brief(Repository(courier), task).text


def test_a_subagent_s_prompt_gains_a_brief_and_no_permission(courier, send, hear):
    launch = {"prompt": LOOKUP, "subagent_type": "Explore", "description": "Find it"}
    call = {"hook_event_name": "PreToolUse", "tool_name": "Agent", "tool_input": launch}
    reply = send(courier, **call)
    assert reply.keys() == {"hookEventName", "updatedInput"}
    assert reply["updatedInput"] | {"prompt": LOOKUP} == launch
    assert reply["updatedInput"]["prompt"].startswith(f"{LOOKUP}\n\n")
    assert DEFINITION in reply["updatedInput"]["prompt"]
    assert DEFINITION in hear(courier, LOOKUP)  # The session itself has not been told.
    assert send(courier, settings=Settings(subagent_briefs=False), **call) is None
    assert [entry.kind for entry in journal.entries()] == ["subagent", "code"]


def test_each_kind_can_be_switched_off_and_the_budget_set(make_tree, git, hear):
    root = make_tree({"a.py": "def is_overweight(parcel):\n" + "    weigh(parcel)\n" * 60})
    git(root, "init", "-q")
    assert "a.py" in hear(root, "commit this")
    assert hear(root, "commit this", Settings(git_briefs=False)) == ""
    assert hear(root, LOOKUP, Settings(code_briefs=False)) == ""
    assert 0 < len(hear(root, LOOKUP, Settings(brief_budget=500))) <= 500
    assert [entry.kind for entry in journal.entries() if entry.kind] == ["git", "code"]


def test_codex_s_cap_is_in_bytes(make_tree, hear):
    body = "".join(f'hail("{"长" * 180}", {n})\n' for n in range(3))
    root = make_tree(
        {f"t{n}.py": body for n in range(10)} | {"hail.py": "def hail(*words): pass\n"}
    )
    assert len(hear(root, "who calls hail").encode()) > 10_000
    assert 1000 < len(hear(root, "who calls hail", turn_id="t", session_id="x").encode()) <= 10_000


def test_the_trial_withholds_by_a_coin_and_records_both_arms(courier, hear, monkeypatch):
    real = os.urandom
    coins = iter([b"\1", b"\0"])
    monkeypatch.setattr(os, "urandom", lambda count: next(coins) if count == 1 else real(count))
    assert hear(courier, LOOKUP, Settings(trial=True)) == ""
    text = hear(courier, LOOKUP, Settings(trial=True))
    withheld, sent = journal.entries()
    assert (withheld.arm, withheld.text, sent.arm) == ("withheld", "", "sent")
    assert sent.text == text.replace("defined", "…")  # That is a word of the prompt.
    for entry in (withheld, sent):
        assert (entry.session, entry.kind, entry.size) == ("s1", "code", len(text))
        assert "courier/weigh.py" in entry.paths


def test_the_journal_keeps_no_name_that_only_the_prompt_holds(courier, hear):
    assert "`zebra_9x` occurs nowhere" in hear(courier, "how does is_overweight use zebra_9x?")
    assert "zebra` occurs" in hear(courier, 'make is_overweight print "the <system> zebra"')
    kept = b"".join(path.read_bytes() for path in Path(os.environ["QC_HOME"]).glob("journal/*"))
    assert b"is_overweight" in kept
    assert b"zebra" not in kept


def test_an_absence_is_briefed_and_its_subject_not_kept(courier, hear):
    assert "ZebraCrossing" in hear(courier, "where is ZebraCrossing defined?")
    (entry,) = journal.entries()
    assert entry.outcome == journal.ANSWERED and "zebra" not in entry.text.lower()


def test_old_briefs_stay_in_the_journal_without_their_texts(monkeypatch):
    monkeypatch.setattr(journal, "MAX_BYTES", 20_000)
    for number in range(100):
        journal.record("/p", journal.HookRun("led", text="x" * 1000, kind="code", size=number))
    entries = journal.entries("/p")
    assert [entry.size for entry in entries] == list(range(100))
    assert entries[-1].text and not entries[0].text


def test_a_command_s_name_and_a_yes_before_any_work_are_mapped(courier, hear, tmp_path):
    (courier / "CHANGELOG.md").write_text("# Changelog\n")
    assert "CHANGELOG.md" in requested_brief(Repository(courier), "/changelog").text
    offer = "I could change `is_overweight` in courier/weigh.py. Shall I?"
    assert "courier/weigh.py" in requested_brief(Repository(courier), "yes", offer).text
    log = ClaudeLog(courier).prompt("look").read("README.md").say(offer).write(tmp_path)
    assert hear(courier, "yes", transcript_path=str(log)) == ""


def test_amid_a_conversation_only_a_likely_map_comes_with_code(courier, monkeypatch):
    def brief(chance):
        monkeypatch.setattr(decision, "chance_of_use", lambda *_: chance)
        question = "why does is_overweight refuse it?"
        return requested_brief(Repository(courier), question, "Done.", insist=False)

    assert brief(0.5).map.files and not brief(0.5).excerpts
    assert DEFINITION in brief(0.7).text
