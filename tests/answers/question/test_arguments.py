import pytest

from qc.answers.question.arguments import HEAD_CHARACTERS, main_symbol, parse_arguments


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
        ("where did I mention paging", "cues", {"doc"}),
    ],
)
def test_arguments_are_typed_by_how_they_are_written(intent, field, value):
    assert getattr(parse_arguments(intent), field) == value


@pytest.mark.parametrize(
    ("intent", "symbol"),
    [
        ("the Timeout class", "Timeout"),
        ("who calls load config", "load_config"),
        ("slow page loads", ""),
    ],
)
def test_plain_words_may_spell_a_name(intent, symbol):
    assert main_symbol(parse_arguments(intent)) == symbol


def test_both_ends_of_a_long_paste_are_read():
    stems = {t.stem for t in parse_arguments(f"zebra {'filler ' * HEAD_CHARACTERS} walrus").terms}
    assert {b"zebra", b"walrus"} <= stems
