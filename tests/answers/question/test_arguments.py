import pytest

from qc.answers.converge.question import parse_question
from qc.answers.question.arguments import HEAD_CHARACTERS, main_symbol, parse_arguments


def planned(intent):
    return parse_question(intent).plans[0].clauses[0].arguments


@pytest.mark.parametrize(
    ("intent", "field", "value"),
    [
        ("where is `parse_row` defined?", "symbols", ("parse_row",)),
        ("who calls Pool.acquire()", "symbols", ("Pool.acquire",)),
        ("where are URLs parsed, e.g. for HTTP", "symbols", ()),
        ("look at src/a.py:12 and @docs/b.md", "paths", ("src/a.py", "docs/b.md")),
        ("look at src/a.py and @docs/b.md", "attached", ("docs/b.md",)),
        ("where's the user's 'no such row' error", "quotes", ("no such row",)),
        ("where is --dry-run=yes read", "quotes", ("--dry-run",)),
        ("where is paging under src/api/", "scope", "src/api"),
        ("paging in the api folder", "scope", "api"),
        ("paging in api.py", "scope", ""),
        ("ok so where do we sign the cookie please", "subject", ("sign", "cookie")),
        ("where is paging tested", "cues", {"test"}),
        ("paging in the release notes", "cues", {"changelog"}),
    ],
)
def test_arguments_are_typed_by_how_they_are_written(intent, field, value):
    assert getattr(parse_arguments(intent), field) == value


@pytest.mark.parametrize(
    ("intent", "symbol"),
    [
        ("the Timeout class", "Timeout"),
        ("definition of load config", "load_config"),
        ("slow page loads", ""),
    ],
)
def test_plain_words_may_spell_a_name(intent, symbol):
    assert main_symbol(planned(intent)) == symbol


@pytest.mark.parametrize(
    ("intent", "cues", "subject"),
    [
        ("which tests cover paging", {"test"}, ("paging",)),
        ("where is paging documented", {"doc"}, ("paging",)),
        ("where is the release script", {"file"}, ("release", "script")),
        ("where do we run the script", set(), ("run", "script")),
        ("where do we parse sizes like 10M or 2G", set(), ("parse", "sizes")),
    ],
)
def test_a_plan_says_what_is_asked_and_which_words_only_ask(intent, cues, subject):
    arguments = planned(intent)
    assert (arguments.cues, arguments.subject) == (cues, subject)


def test_both_ends_of_a_long_paste_are_read():
    stems = {t.stem for t in parse_arguments(f"zebra {'filler ' * HEAD_CHARACTERS} walrus").terms}
    assert {b"zebra", b"walrus"} <= stems
