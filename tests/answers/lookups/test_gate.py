import random

import pytest

from qc.answers.lookups import gate
from qc.answers.lookups.gate import bags, lookup_probability
from qc.base.errors import QcError

# The topics are foreign to the prompts that the gate is fitted on.
LOOKUPS = [
    "where is the ferry timetable parsed",
    "who calls reserve_berth",
    "BerthAllocator",
    "Harbour",
    "tide table interpolation",
    "tests for the cargo manifest",
    "can you show me where we compute the docking fee?",
    'where does "delete the manifest and try again" come from',
    "DraftError: the vessel must be unloaded first - where is this raised",
    "where did I mention the pilot rota",
    "wher is the crane scheduler",
    "船期表在哪里解析",
    "運賃の計算はどこにありますか",
]
OTHERS = [
    "fix the ferry timetable parser",
    "find reserve_berth and rename it",
    "where should I put the tide tables?",
    "why is the crane scheduler so slow",
    "Approve",
    "yes, commit that and push",
    "the docking fee is still wrong",
    "DraftError: the vessel must be unloaded first - please fix",
    "帮我修复船期表",
    "運賃の計算を修正して",
]


@pytest.mark.parametrize("text", LOOKUPS)
def test_a_lookup_passes(text):
    assert lookup_probability(text) > 0.7


@pytest.mark.parametrize("text", OTHERS)
def test_another_request_does_not(text):
    assert lookup_probability(text) < 0.5


def test_names_and_quotations_count_only_by_their_kind():
    assert bags("who calls drop_table") == bags("who calls find_thing")
    assert bags('grep "fix it now"') == bags('grep "a blue sky"')


def test_the_middle_of_a_paste_is_not_read():
    edge = "the build log follows and it is long " * 20
    assert bags(edge + "where is it " * 200 + edge) == bags(edge + "please fix! " * 200 + edge)
    assert lookup_probability(edge * 6) < 0.1


def test_any_text_has_a_probability():
    pieces = [
        *" \n\t\"'`.,?/_§$\0\ud800é哪😀",
        "where",
        "please",
        "://",
        "--",
        "Ab",
        "İ",
        "a" * 400,
    ]
    chance = random.Random(0)
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randrange(12)))
        assert 0 <= lookup_probability(text) <= 1


@pytest.mark.parametrize("content", [None, b"", b"not weights" * 20])
def test_unusable_weights_are_named(content, tmp_path, monkeypatch):
    path = tmp_path / "gate.qcm"
    if content is not None:
        path.write_bytes(content)
    monkeypatch.setattr(gate, "WEIGHTS", str(path))
    with pytest.raises(QcError, match=r"gate\.qcm .*reinstall"):
        lookup_probability("where is main")
