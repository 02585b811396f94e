import pytest

import qc
from qc.answers.converge.question import parse_question
from qc.answers.repository import Repository

PORT = {
    "port/dues.py": """\
import json
from port.rates import Rates

def settle(ship, rates: Rates):
    json.dumps(ship)
    fee = rates.per_metre() * _length(ship)
    ship.close()
    return fee

def _length(ship):
    return len(ship)
""",
    "port/rates.py": "class Rates:\n    a, b = 1, 2\n"
    + "".join(f"    def {name}(self): ...\n" for name in ("per_metre", "close", "c", "d", "e"))
    + "class Tariff(Rates):\n    def seasonal(self):\n        inner = 1\n",
    "port/jobs.py": "from port.dues import settle\n\ndef nightly_run():\n    settle(1, 2)\n",
    "port/cron.py": "from port import jobs\n\ndef tick_over():\n    jobs.nightly_run()\n",
    "main.py": "from port.cron import tick_over\ntick_over()\n",
    "tests/test_dues.py": "from port.dues import settle\n\ndef test_it():\n    settle(1, 2)\n",
    "tests/test_jobs.py": "from port import jobs\n\ndef test_it():\n    jobs.nightly_run()\n",
    "tests/test_cron.py": "from port.cron import tick_over\n\ndef test_it():\n    tick_over()\n",
    "requirements.txt": "bank\n",
    "tests/test_bank.py": "from bank import settle\n\ndef test_it():\n    settle()\n",
}


@pytest.fixture(params=["index", "unix"])
def ask(make_tree, request):
    return qc.Compiler(make_tree(PORT), engine=request.param).ask


def listed(answer):
    assert answer.status == "converged", answer.reason
    return [(f"{hit.path}:{hit.line}", hit.note) for hit in answer.hits]


@pytest.mark.parametrize("intent", ["what does settle call?", "list the callees of `settle`"])
def test_callees_say_where_each_is_defined(ask, intent):
    answer = ask(intent)
    assert listed(answer) == [
        ("port/dues.py:6", "Rates.per_metre at port/rates.py:3, _length at port/dues.py:10"),
        ("port/dues.py:7", "Rates.close at port/rates.py:4"),
    ]
    assert [hit.certain for hit in answer.hits] == [True, False]


def test_a_function_that_calls_only_libraries_has_no_callees(ask):
    answer = ask("what does _length call")
    assert answer.absent and answer.reason == "_length calls nothing that the project defines"


def test_an_outline_lists_every_symbol_of_a_file(ask):
    answer = ask("outline of port/rates.py")
    names = "Rates a b per_metre close c d e Tariff seasonal"
    assert [hit.symbol for hit in answer.hits] == names.split() and "at most" not in answer.reason


def test_an_outline_of_a_type_lists_its_own_members_and_names_its_bases(ask):
    answer = ask("what methods does Tariff have?")
    assert [hit.symbol for hit in answer.hits] == ["seasonal"]
    assert answer.reason.endswith("it inherits others from Rates")


def test_an_outline_finds_the_methods_in_other_files(make_tree):
    files = {
        "a/dock.go": "package a\ntype Dock struct {\n\tdepth int\n}\n",
        "a/open.go": "package a\nfunc (d *Dock) Open() {}\n",
        "b/dock.go": "package b\ntype Gate struct{}\ntype dock struct{}\nfunc (d Gate) Dock() {}\n",
    }
    hits = qc.ask("members of Dock", make_tree(files)).hits
    assert [hit.symbol for hit in hits] == ["depth", "Open"]


@pytest.mark.parametrize("subject", ["`settle`", "port/dues.py"])
def test_tests_come_direct_first_and_then_through_one_function(ask, subject):
    assert listed(ask(f"which tests cover {subject}")) == [
        ("tests/test_dues.py:4", None),
        ("tests/test_dues.py:1", None),
        ("tests/test_jobs.py:4", "through nightly_run"),
    ]


def test_being_untested_is_claimed_only_of_what_nothing_uses(make_tree):
    ask = qc.Compiler(make_tree({"a.py": "def un_used(): ...\ndef in_use(): ...\nin_use()\n"})).ask
    unused, used = ask("tests for un_used"), ask("tests for in_use")
    assert unused.absent and not used.absent
    assert used.reason == "no test uses in_use, or reaches it within 2 calls"


def test_impact_gives_direct_users_then_theirs_and_marks_tests(ask):
    answer = ask("what breaks if I change `settle`")
    found = listed(answer)
    assert found[0] == ("port/jobs.py:4", None) and ("tests/test_dues.py:4", "test") in found
    assert found[-2:] == [
        ("port/cron.py:4", "through nightly_run"),
        ("tests/test_jobs.py:4", "test, through nightly_run"),
    ]
    assert "to depth 2, with 2 files of tests" in answer.reason


@pytest.mark.parametrize("intent", ["outline migration", "add tests for settle_it"])
def test_a_request_is_not_taken_for_a_relation(ask, intent):
    assert not {step.operator for step in ask(intent).trace} & {"outline", "tests"}


def told_to_a_model(root, question):
    return Repository(root).answer_for_model(parse_question(question), 0.7)


def test_a_secret_in_a_callees_name_is_masked_for_a_model(make_tree):
    key = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    text = f"const t = {{ {key}: {{ runIt() {{}} }} }};\nfunction useIt(x) {{ x.runIt() }}\n"
    (hit,) = told_to_a_model(make_tree({"a.js": text}), "what does useIt call").hits
    assert " at a.js:1" in hit.note and key not in hit.note


WITH_A_VAULT = {
    ".claude/settings.json": '{"permissions": {"deny": ["Read(./vault/**)"]}}',
    "vault/keys.py": "def hush_hush(): ...\n",
    "a.py": "from vault.keys import hush_hush\ndef use_it():\n    hush_hush()\n",
}


def test_a_call_into_a_denied_file_is_neither_located_nor_denied(make_tree):
    answer = told_to_a_model(make_tree(WITH_A_VAULT), "what does use_it call")
    assert [(it.line, it.certain) for it in answer.hits] == [(3, False)] and not answer.absent
    assert "vault" not in answer.reason + answer.hits[0].note


def test_a_near_guess_at_a_name_in_a_denied_file_is_not_confirmed(make_tree):
    answer = told_to_a_model(make_tree(WITH_A_VAULT | {"a.py": ""}), "where is hush_hus defined")
    assert "withheld" not in answer.reason
