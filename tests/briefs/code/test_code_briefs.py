import json
import re

import pytest

import qc
from qc.agents.registry import CLIENTS
from qc.answers.repository import Repository
from qc.base.english.asking import is_question, only_steers
from qc.briefs.code import decision
from qc.briefs.compose import requested_brief
from qc.briefs.safety import defuse

QUESTION = "how does is_overweight decide?"
TASK = "make is_overweight allow a margin"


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


def test_a_name_that_touches_an_odd_sign_is_counted_after_each_edit(make_tree):
    repository = Repository(make_tree({"a.py": "def do_ping(): pass\n"}))
    for word, count in (("do_pong", "1 line"), ("do_ping", "2 lines"), ("do_peng", "1 line")):
        make_tree({"icon.sh": f"echo \ue0b0{word}\n"})
        for _ in range(2):
            assert f"`do_ping` is on {count}" in requested_brief(repository, "rename do_ping").text


def test_the_library_can_ask_for_a_map_always(courier, monkeypatch):
    monkeypatch.setattr(decision, "chance_of_use", lambda *_: 0.0)
    compiler, prompt = qc.Compiler(courier), "allow heavier parcels"
    assert not compiler.brief(prompt).text
    assert "courier/weigh.py" in compiler.brief(prompt, always=True).paths


def test_a_task_gets_a_map_and_no_code(courier):
    brief = brief_of(courier, TASK)
    assert brief.map.files[0] == qc.MappedFile(
        "courier/weigh.py", 7, (qc.Span("is_overweight", 4, 7),)
    )
    assert "courier/weigh.py (7 lines): is_overweight 4-7\n" in brief.text
    places = (("courier/depot.py", (1, 5)), ("courier/weigh.py", (4,)))
    assert brief.map.mentions == (qc.Occurrences("is_overweight", places, complete=True),)
    assert "is on 3 lines, all listed: courier/depot.py:1,5 courier/weigh.py:4." in brief.text
    assert not brief.excerpts and "parcel.grams" not in brief.text


def test_a_map_says_what_a_change_would_also_touch(courier, make_tree):
    namesake = "def is_overweight(truck):\n    return truck\n\n\nis_overweight(1)\n"
    test = "from courier.weigh import is_overweight\n\n\ndef test_it():\n    is_overweight(1)\n"
    make_tree({"fleet/truck.py": namesake, "tests/test_weigh.py": test})
    brief = brief_of(courier, "in courier/weigh.py make is_overweight allow a margin")
    assert brief.map.dependents[:2] == (
        qc.Dependent("is_overweight", "caller", "courier/depot.py", 5, qc.Span("accept", 4, 6)),
        qc.Dependent("is_overweight", "test", "tests/test_weigh.py", 5),
    )
    assert "caller courier/depot.py:5 in accept 4-6; test tests/test_weigh.py:5\n" in brief.text
    importer = qc.Dependent("courier/depot.py", "importer", "courier/main.py", 1)
    make_tree({"courier/main.py": "import courier.depot\n"})
    assert brief_of(courier, "tidy courier/depot.py").map.dependents == (importer,)


def test_a_question_gets_whole_symbols_and_only_the_place_in_a_long_one(courier):
    (excerpt,) = (it for it in brief_of(courier, QUESTION).excerpts if it.symbol == "is_overweight")
    assert (excerpt.path, excerpt.start, excerpt.end) == ("courier/weigh.py", 4, 7)
    text = brief_of(courier, "why do we avoid the mountain pass?").text
    shown = [number for path, number, _ in numbered_lines(text) if path == "courier/route.py"]
    assert shown == [1, 303] and "… to 605" in text


def test_a_line_in_the_prompt_leads_to_its_symbol(make_tree):
    root = make_tree({"jobs.py": "".join(f"def job_{n}():\n    pass\n" for n in range(40))})
    assert "61 def job_30():\n62     pass" in brief_of(root, "log the failure at jobs.py:62").text


def test_a_rare_word_is_placed(courier):
    assert "`winter` courier/route.py:302" in brief_of(courier, "skip the detour in winter").text
    many = " ".join(f"word{n}x" for n in range(300))
    (courier / "words.txt").write_text(many)
    assert "courier/route.py" in brief_of(courier, f"plan_route must skip the winter {many}").text


def test_two_words_are_placed_where_the_code_has_them_side_by_side(make_tree):
    apart = {f"m{n}.py": "default = 1\nbranch = 2\n" for n in range(8)}
    reversed_ = {"swap.py": "branch_default = 1\n"}
    root = make_tree(apart | reversed_ | {"refs.py": "\ndef isDefaultBranch(ref):\n    pass\n"})
    brief = brief_of(root, "warn before we delete the default branch")
    assert qc.Occurrences("default branch", (("refs.py", (2,)),)) in brief.map.mentions


def test_a_name_that_many_tests_use_is_still_placed_in_the_code(make_tree):
    tests = {f"tests/test_{n}.py": "check(parcel_id)\n" for n in range(50)}
    text = brief_of(make_tree(tests | {"parcel.py": "parcel_id = 1\n"}), "pad parcel_id").text
    assert "`parcel_id` is on 1 line outside tests, all listed: parcel.py:1. In tests: 50" in text


def test_a_question_points_into_only_a_few_symbols_of_one_file(make_tree):
    body = "    step()\n" * 300 + "    retry_upload()\n"
    root = make_tree({"jobs.py": "".join(f"def job_{n}():\n{body}" for n in range(12))})
    trace = brief_of(root, "why do we retry an upload so often?").trace
    assert sum(step.operator == "point" for step in trace) == 5


@pytest.mark.parametrize(
    "prompt",
    [
        'I get "no authenticator applied"',
        "hmm. 'login of bob failed: no authenticator applied (status 401)'",
        "thanks. Now this:\n2026-01-02 ERROR: login of bob failed: no authenticator applied",
    ],
)
def test_a_quoted_error_gets_its_line_whatever_the_decision(courier, prompt, monkeypatch):
    monkeypatch.setattr(decision, "FIRST_CHANCE", 1.0)
    line = '    raise Denied(f"login of {user} failed: no authenticator applied")'
    (courier / "courier/login.py").write_text(f"def log_in(user):\n{line}\n")
    assert f"\n2 {line}" in brief_of(courier, prompt, insist=False).text
    assert not brief_of(courier, 'I get "a nasty surprise"', insist=False).text


def test_an_error_of_common_words_or_on_many_lines_gets_one_too(make_tree, monkeypatch):
    monkeypatch.setattr(decision, "FIRST_CHANCE", 1.0)
    files = {f"m{n}.py": "request = invalid(body)\n" for n in range(60)}
    root = make_tree(files | {"api.py": 'fail("invalid request body")\n' * 10})
    text = brief_of(root, 'I get "invalid request body"', insist=False).text
    assert '\n1 fail("invalid request body")\n\n' in text
    assert "is on 10 lines, all listed: api.py:1,2," in text


def test_a_name_or_text_that_is_nowhere_is_said_to_be_and_a_near_one_placed(courier):
    brief = brief_of(courier, 'rename is_overwieght, and drop the "parcel was refused" notice')
    assert {it.text: (bool(it.places), it.complete) for it in brief.map.mentions} == {
        "parcel was refused": (False, True),
        "is_overwieght": (False, True),
        "is_overweight": (True, True),
    }
    assert "`parcel was refused` occurs nowhere." in brief.text


def test_a_path_that_does_not_exist_is_said_not_to(courier, deny):
    deny(courier, "courier/vault.py")
    prompt = "move is_overweight from courier/weigh.py to courier/scale.py or courier/vault.py"
    assert re.findall("`(.*)` does not exist", brief_of(courier, prompt).text) == [
        "courier/scale.py"
    ]


def test_dumps_are_left_out_unless_named(courier, make_tree):
    words = "overweight parcel carrier refuses"
    dumps = {"rates.csv": f"{words}\n", "page.html": f"<p>{words}</p> " * 30, "yarn.lock": words}
    make_tree(dumps | {"rows.json": f'["{words}"],\n' * 4000})
    text = brief_of(courier, f"warn when the {words}").text
    assert "courier/weigh.py" in text
    assert not re.search("rates|page|yarn|rows", text)
    assert "rates.csv" in brief_of(courier, "sort rates.csv").text


def test_a_single_line_is_mapped_only_for_its_words_or_its_name(make_tree):
    root = make_tree({"margin/a.py": "x = 1\n", "b.py": "margin = 1\n"})
    assert brief_of(root, "widen the margin").paths == ("b.py",)
    assert "margin/a.py" in brief_of(root, "widen the margin in a.py").paths


def test_a_symbol_s_name_is_masked_like_any_text(make_tree):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    root = make_tree(
        {
            "deploy.md": f"# Deploy with {token}\n\nThe rollout needs it.\n",
            "rollout.py": f"def roll_out():\n    pass\n\n\ndef {token}():\n    roll_out()\n",
        }
    )
    for prompt in ("change the deploy rollout in roll_out", "why does the deploy rollout fail?"):
        brief = brief_of(root, prompt)
        assert {"deploy.md", "rollout.py"} <= {it.path for it in brief.map.files if it.symbols}
        assert token[4:12] not in json.dumps(brief.as_dict())


def test_it_states_what_is_complete(courier):
    assert "`is_overweight` is on 3 lines, all shown." in brief_of(courier, QUESTION).text
    assert "`is_overweight` is on 3 lines" in brief_of(courier, "fix `IsOverweight`").text
    assert "`stamp_label` occurs nowhere." in brief_of(courier, "fix stamp_label").text
    (courier / "docs/notes.md").write_text("# Notes\n" + "See `fold_label`.\n" * 9)
    text = brief_of(courier, "fix fold_label").text
    assert "`fold_label` occurs nowhere outside docs. In docs: 9 (docs/notes.md)." in text


def test_it_claims_nothing_past_a_denied_file_and_never_names_one(courier, deny):
    deny(courier, "courier/depot.py")
    for prompt in (QUESTION, TASK):
        said = json.dumps(brief_of(courier, prompt).as_dict())
        assert '"name": "is_overweight"' in said
        assert not re.search(r'depot|accept|all shown|all listed|nowhere|"complete": true', said)
    assert "nowhere" not in brief_of(courier, "do we call `accept`?").text


@pytest.mark.parametrize("budget", [0, 100, 330, 400, 500, 700])
def test_it_keeps_to_the_budget_and_claims_only_what_fitted(courier, budget):
    text = brief_of(courier, QUESTION, budget=budget).text
    assert len(text) <= budget
    assert text or budget < 400
    assert "all shown" not in text or {1, 4, 5} <= {it[1] for it in numbered_lines(text)}


@pytest.mark.parametrize("budget", [-1, "9", 2.5, True])
def test_a_bad_budget_is_named(courier, budget):
    with pytest.raises(qc.InputError, match="budget"):
        qc.Compiler(courier).brief(QUESTION, budget=budget)


def test_a_named_file_is_read_unless_the_client_attaches_it(courier):
    assert "## courier/depot.py (whole file)" in brief_of(courier, "explain courier/depot.py").text
    assert "def accept" not in brief_of(courier, "explain @courier/depot.py").text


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
    assert not any(map(is_question, ["it fails on https://x.io/a?b=1", "it hangs at: Sure? [y/N]"]))
    assert is_question("why is login slow")
    assert not is_question("can you fix the login?")
    assert only_steers("Yes, go ahead!")
    assert not only_steers("go to the parser")


def test_the_command_prints_the_brief_its_parts_or_why_there_is_none(courier, run_qc):
    explained = run_qc("brief", QUESTION, "--explain", cwd=courier).stdout
    assert re.search(r"\d\. open is_overweight: Δ \d\.\d+ for \d+ characters", explained)
    printed = json.loads(run_qc("brief", QUESTION, "--json", cwd=courier).stdout)
    assert explained.startswith(printed["text"] + "\n")
    assert {"path", "start", "end", "text"} <= printed["excerpts"][0].keys()
    assert printed["map"]["files"][0]["symbols"] == [
        {"name": "is_overweight", "start": 4, "end": 7}
    ]
    silent = run_qc("brief", "thanks", cwd=courier)
    assert (silent.returncode, silent.stdout) == (1, "")
    assert "nothing to look for" in silent.stderr
