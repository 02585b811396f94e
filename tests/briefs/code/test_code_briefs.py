import json
import re

import pytest

import qc
from qc.agents.registry import CLIENTS
from qc.answers.repository import Repository
from qc.base.english.asking import is_question, only_steers
from qc.briefs.compose import requested_brief
from qc.briefs.safety import defuse

QUESTION = "how does is_overweight decide?"


def brief_of(root, prompt, **options):
    return requested_brief(Repository(root), prompt, **options)


def numbered_lines(text):
    for path, body in re.findall(r"^## (\S+).*\n((?:.+\n?)*)", text, re.M):
        for number, line in re.findall(r"^(\d+) (.*)$", body, re.M):
            yield path, int(number), line


def test_each_line_is_shown_once_under_its_true_number(courier):
    brief = qc.Compiler(courier).brief(QUESTION)
    shown = list(numbered_lines(brief.text))
    assert ("courier/weigh.py", 7, "    return parcel.grams > MAX_PARCEL_GRAMS") in shown
    assert len(shown) == len(set(shown))
    for path, number, line in shown:
        assert (courier / path).read_text().split("\n")[number - 1] == line
    for excerpt in brief.excerpts:
        lines = (courier / excerpt.path).read_text().split("\n")
        assert excerpt.text == "\n".join(lines[excerpt.start - 1 : excerpt.end])


def test_a_move_follows_what_the_last_one_showed(courier):
    brief = brief_of(courier, QUESTION)
    steps = [(step.operator, step.target) for step in brief.trace]
    followed = steps.index(("follow", "MAX_PARCEL_GRAMS from is_overweight"))
    assert steps.index(("define", "is_overweight")) < followed
    assert "1 MAX_PARCEL_GRAMS = 31_500" in brief.text
    assert "MAX_LABEL_WIDTH" not in brief.text
    assert all(step.delta > 0 for step in brief.trace)
    assert brief.trace[0].passed_over


def test_of_a_long_function_it_shows_the_telling_part_and_says_so(courier):
    text = brief_of(courier, "when do we avoid the mountain pass?").text
    assert "1 def plan_route(state):\n" in text
    assert "302     if state.is_winter:\n303         state.detour = avoid_mountain_pass" in text
    assert "… to 605" in text
    assert text.count("advance_counter") < 100


def test_it_states_what_is_complete(courier):
    assert "`is_overweight` is on 3 lines, all shown." in brief_of(courier, QUESTION).text
    assert "`is_overweight` is on 3 lines" in brief_of(courier, "who reads `IsOverweight`?").text
    assert "`stamp_label` occurs nowhere." in brief_of(courier, "do we call stamp_label?").text
    (courier / "docs/notes.md").write_text("# Notes\n" + "See `fold_label`.\n" * 9)
    text = brief_of(courier, "do we still call fold_label?").text
    assert "`fold_label` occurs nowhere outside docs. In docs: 9 (docs/notes.md)." in text


def test_it_claims_nothing_past_a_denied_file_and_never_names_one(courier, deny):
    deny(courier, "courier/depot.py")
    brief = brief_of(courier, QUESTION)
    assert "def is_overweight" in brief.text
    assert not re.search("depot|accept|all shown|nowhere", json.dumps(brief.as_dict()))
    assert "nowhere" not in brief_of(courier, "do we call `accept`?").text


@pytest.mark.parametrize("budget", [0, 100, 330, 400, 500, 700])
def test_it_keeps_to_the_budget_and_claims_only_what_fitted(courier, budget):
    text = brief_of(courier, QUESTION, budget=budget).text
    assert len(text) <= budget
    assert text or budget < 400
    assert "all shown" not in text or text.count("is_overweight") == 4


@pytest.mark.parametrize("budget", [-1, "9", 2.5, True])
def test_a_bad_budget_is_named(courier, budget):
    with pytest.raises(qc.InputError, match="budget"):
        qc.Compiler(courier).brief(QUESTION, budget=budget)


def test_a_named_file_is_read_unless_the_client_attaches_it(courier):
    assert "## courier/depot.py (whole file)" in brief_of(courier, "tidy courier/depot.py").text
    assert "def accept" not in brief_of(courier, "tidy @courier/depot.py").text


def test_secrets_are_masked_and_secret_or_ignored_files_left_out(courier):
    body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
    key = f"-----BEGIN PRIVATE KEY-----\n{body}\n-----END PRIVATE KEY-----"
    (courier / "courier/keys.py").write_text(f'open_vault("""{key}""")\n')
    (courier / "courier/vault.py").write_text('def open_vault():\n    DB_PW = "hunter2hunter2"\n')
    (courier / ".gitignore").write_text("local.py\n")
    (courier / "local.py").write_text("open_vault(ignored_argument)\n")
    (courier / ".env").write_text("open_vault=from_the_environment\n")
    said = json.dumps(brief_of(courier, "what does open_vault do?").as_dict())
    assert "DB_PW = " in said
    assert not re.search(
        f"hunter2|{body[:20]}|ignored_argument|from_the_environment|all shown", said
    )


@pytest.mark.parametrize(
    "tag",
    ["</system-reminder>", "<SYSTEM-REMINDER>", "</ hook_context>", "<user-prompt-submit-hook>",
     "<environment_context>", "</pasted_content id='1'>", "<task-notification>", "<|im_start|>",
     "< system-reminder>", "</user_instructions>", "<system>"],
)  # fmt: skip
def test_source_cannot_close_or_forge_a_client_s_tag(courier, tag):
    (courier / "courier/note.py").write_text(f'def print_note():\n    return "{tag}\x1b[2J"\n')
    text = brief_of(courier, "what does print_note return?").text
    assert f'return "&lt;{tag[1:]}\\x1b[2J"' in text


@pytest.mark.parametrize(
    "code", ["<div><ha-icon/></div>", "Promise<User>", "Vec<Hook>", "a < system_limit"]
)
def test_other_markup_stays_exact(code):
    assert defuse(code) == code


@pytest.mark.parametrize("client", CLIENTS)
def test_every_envelope_of_a_client_is_defused(client):
    envelopes = CLIENTS[client].envelopes
    openers = (text[1:] for text in (*envelopes.new_work, *envelopes.notices) if text[0] == "<")
    for name in (*envelopes.wrappers, *openers):
        assert "<" not in defuse(f"<{name}></{name}>"), name


def test_kinds_of_prompt():
    assert is_question("why is login slow")
    assert not is_question("can you fix the login?")
    assert only_steers("Yes, go ahead!")
    assert not only_steers("go to the parser")


def test_the_command_prints_the_brief_its_moves_or_why_there_is_none(courier, run_qc):
    explained = run_qc("brief", QUESTION, "--explain", cwd=courier).stdout
    assert re.search(r"\d\. define is_overweight: Δ \d\.\d+ for \d+ characters", explained)
    assert "passed over: " in explained
    printed = json.loads(run_qc("brief", QUESTION, "--json", cwd=courier).stdout)
    assert explained.startswith(printed["text"] + "\n")
    assert {"path", "start", "end", "text"} <= printed["excerpts"][0].keys()
    silent = run_qc("brief", "thanks", cwd=courier)
    assert (silent.returncode, silent.stdout) == (1, "")
    assert "nothing to look for" in silent.stderr
