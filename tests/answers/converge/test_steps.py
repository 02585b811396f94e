"""Questions whose steps feed steps, or that have several parts."""

import pytest

import qc
from qc.base.english.context import Context
from tests.answers.converge.shop import SHOP


@pytest.fixture
def shop(make_tree):
    return make_tree(SHOP)


def places(answer):
    assert answer.status == "converged", answer.reason
    return [f"{hit.path}:{hit.line}" for hit in answer.hits]


def test_a_description_is_resolved_and_the_answer_says_how(shop):
    answer = qc.ask("who calls the function that signs the session cookie", shop)
    assert places(answer) == ["shop/payments.py:9"]
    assert "taken to mean sign_cookie at shop/sessions.py:14" in answer.reason
    assert [step.operator for step in answer.trace] == ["describe", "callers"]


def test_the_unix_engine_plainly_refuses_a_description(shop):
    answer = qc.Compiler(shop, engine="unix").ask("who calls the function that signs the cookie")
    assert answer.status == "stalled" and "unix engine cannot" in answer.reason


@pytest.mark.parametrize("engine", ["index", "unix"])
@pytest.mark.parametrize(
    "context",
    [
        "That is `sign_cookie`.",
        "See shop/sessions.py:14, where **sign_cookie** does it.",
        Context("where is sign_cookie", "Right after `load_secret`: `sign_cookie` is at line 14."),
    ],
)
def test_it_is_what_the_previous_turn_named(shop, context, engine):
    answer = qc.Compiler(shop, engine=engine).ask("who calls it?", context=context)
    assert places(answer) == ["shop/payments.py:9"]


@pytest.mark.parametrize(
    "context",
    [
        None,
        "All done.",
        "It is `no_such_thing`, or `sign_cookie`.",
        "I changed sign_cookie and wait.",
    ],
)
def test_it_is_not_guessed(shop, context):
    answer = qc.ask("who calls it?", shop, context=context)
    assert answer.status == "stalled" and not answer.absent


def test_it_is_the_namesake_in_the_file_that_was_named(make_tree):
    files = {
        f"{it}/dues.py": "def pay(): pass\n\ndef run():\n    pay()\n" for it in ("port", "sea")
    }
    answer = qc.ask("who calls it", make_tree(files), context="`pay` in sea/dues.py does that.")
    assert places(answer) == ["sea/dues.py:4"]


def test_two_files_are_both_the_topic(shop):
    paths = qc.ask("outline of retry.py and payments.py", shop).hits
    assert {hit.path for hit in paths} == {"shop/retry.py", "shop/payments.py"}


def test_every_part_is_answered(shop):
    answer = qc.ask("where is refund_order defined and which tests cover it", shop)
    assert places(answer)[:2] == ["shop/payments.py:12", "tests/test_payments.py:5"]


@pytest.mark.parametrize(
    "intent",
    [
        "who calls sign_cookie and when was it added",  # There is no history here.
        "who calls sign_cookie, and why?",
        "find sign_cookie and rename it",
        "who calls sign_cookie with an empty value",
        "who calls sign_cookie and which tests cover them",
    ],
)
def test_half_an_answer_does_not_converge(shop, intent):
    answer = qc.ask(intent, shop)
    assert answer.status != "converged" and not answer.absent
    assert answer.hits


@pytest.mark.parametrize("intent", ["did I ever mention zeppelins", "who calls charge_card"])
def test_none_is_an_answer_that_spares_the_fallback(shop, intent):
    answer = qc.ask(intent, shop, fallback=pytest.fail)
    assert (answer.status, answer.absent, answer.fallback) == ("stalled", True, None)
    assert answer.confidence > 0.7
    assert not qc.Compiler(shop, threshold=1).ask(intent).absent


@pytest.mark.parametrize(
    ("intent", "absent"),
    [
        ("open shop/zeppelin.py", True),
        ("who uses Zeppelin.vue", True),
        ("is there a Dockerfile", True),
        ("tests for launch_zeppelin", True),
        ("where do we import zeppelin", True),
        ("open paymnets.py", False),
        ("open checkout.css", False),
        ("who uses dues.json", False),
        ("open local.toml", False),
        ("tests for airships", False),
    ],
)
def test_a_file_or_a_name_is_absent_only_if_nothing_is_like_it(make_tree, git, intent, absent):
    more = {"dues.py": "open('dues.json')\n", ".gitignore": "*.toml\n", "shop/local.toml": "a = 1"}
    git(root := make_tree(SHOP | more), "init")
    assert qc.ask(intent, root).absent == absent


def test_a_function_that_is_passed_on_is_an_uncertain_call(make_tree):
    code = (
        "def tide(): pass\n\ndef a():\n    tide()\n\ndef b(ships):\n    return map(tide, ships)\n"
    )
    root = make_tree(
        {"port.py": f"{code}\ndef run_all():\n    a()\n    return sorted([], key=b)\n"}
    )
    for intent, lines in (("who calls `tide`", (4, 7)), ("what does run_all call", (10, 11))):
        hits = qc.ask(intent, root).hits
        assert [(it.line, it.certain) for it in hits] == [(lines[0], True), (lines[1], False)]
        assert "passed as a value" in hits[1].note


RUST = {
    "Cargo.toml": '[package]\nname = "clock"\n',
    "src/lib.rs": (
        "pub struct Timer {\n    start: u32,\n}\n\n"
        "impl Timer {\n    pub fn start() -> u32 {\n        0\n    }\n}\n\n"
        "pub fn measure_once() -> u32 {\n    Timer::start()\n}\n\n"
        "#[test]\nfn is_zero() {\n    assert_eq!(measure_once(), 0);\n}\n"
    ),
}


def test_a_rust_method_with_a_field_s_name_is_a_callee(make_tree):
    assert places(qc.ask("what does measure_once call", make_tree(RUST))) == ["src/lib.rs:12"]


def test_a_rust_test_needs_no_module_of_tests(make_tree):
    assert places(qc.ask("tests for measure_once", make_tree(RUST))) == ["src/lib.rs:17"]


def test_an_adverb_that_narrows_nothing_is_no_condition(make_tree):
    answer = qc.ask("what does measure_once call internaly", make_tree(RUST))
    assert places(answer) == ["src/lib.rs:12"]
