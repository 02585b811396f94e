"""How questions compile. Their topics are foreign to the wordings that the models are fitted on."""

import random

import pytest

from qc.answers.converge.question import parse_question
from qc.planning.actions import RANKED


def first_plan(text):
    question = parse_question(text)
    assert question.highest_confidence > 0.7
    return question.plans[0]


@pytest.mark.parametrize(
    ("text", "action", "names"),
    [
        ("where does `moor_ship` live these days?", "place", "moor_ship"),
        ("BerthAllocator", "place", "BerthAllocator"),
        ("can you show me the Berth class please", "definition", "Berth"),
        ("where is Ship#moored? defined", "definition", "Ship.moored?"),
        ("where is Get-Berth defined in this repo", "definition", "Get-Berth"),
        ("Berth's release method", "definition", "Berth.release"),
        ("where is File defined", "definition", "File"),
        ("where is release defined in Berth", "definition", "Berth.release"),
        ("I want to know who calls moor_ship", "callers", "moor_ship"),
        ("where is list defined", "definition", "list"),
        ("where do we implement moor_ship", "definition", "moor_ship"),
        ("what still calls moor_ship() or castOff", "callers", "moor_ship castOff"),
        ("where does moor_ship get called from?", "callers", "moor_ship"),
        ("who clals moor_ship", "callers", "moor_ship"),
        ("is tides.Chart used anywhere now?", "uses", "tides.Chart"),
        ("do we still use moor_ship anywhere?", "uses", "moor_ship"),
        ("which classes extend Berth<T>", "subtypes", "Berth"),
        ("what does moor_ship call", "callees", "moor_ship"),
        ("impact of changing settle", "impact", "settle"),
        ("when was moor_ship added", "added", "moor_ship"),
        ("moor_ship in which commit was deleted?", "removed", "moor_ship"),
    ],
)
def test_a_question_about_symbols_has_its_action_and_names(text, action, names):
    (clause,) = first_plan(text).clauses
    assert (clause.action, " ".join(map(str, clause.topic.names))) == (action, names)


@pytest.mark.parametrize(
    ("text", "plan"),
    [
        ("where did I mention the idempotent concept?", "mentions(idempotent)"),
        ("Could you tell me what we decided about pilot rotas? Thanks!", "mentions(pilot rotas)"),
        ("who last touched port/dues.py", "changed(port/dues.py)"),
        ("who imports port/dues.py", "importers(port/dues.py)"),
        ("what's the default berth length", "value(berth length)"),
        ("which version of tidelib are we on", "version(tidelib)"),
        ("who calls the function that moors a ship", "callers(function that moors a ship)"),
        ("who calls moor_ship under port/api", "callers(moor_ship) in port/api"),
        ("where's moor_ship, and who needs it?", "place(moor_ship) + uses(moor_ship)"),
        ("callers and tests of moor_ship", "callers(moor_ship) + tests(moor_ship)"),
        ("and its tests?", "tests(it)"),
        ("did I mention 日本語", "mentions(日本語)"),
        ("blame port/dues.py line 2", "changed(port/dues.py:2)"),
    ],
)
def test_the_action_is_told_from_its_arguments(text, plan):
    assert str(first_plan(text)) == plan


@pytest.mark.parametrize(
    "text",
    [
        "where is the ferry timetable parsed",
        "tide table interpolation",
        "can you show me where we compute the docking fee?",
        'where does "delete the manifest and try again" come from',
        "DraftError: the vessel must be unloaded first - where is this raised",
        "wher is the crane scheduler",
        "船期表在哪里解析",
        "運賃の計算はどこにありますか",
    ],
)
def test_a_description_is_for_the_ranked_search(text):
    assert {it.action for it in first_plan(text).clauses} <= set(RANKED)


@pytest.mark.parametrize(
    "text",
    [
        "call moor_ship",
        "please implement BerthAllocator",
        "can you use moor_ship",
        "can we use moor_ship?",
        "i want to use moor_ship",
        "where should we call moor_ship",
        "find moor_ship and delete it",
        "find and remove moor_ship",
        "why is moor_ship called",
        "what is moor_ship used for",
        "do we need to call moor_ship?",
        "add tests for moor_ship",
        "fix the ferry timetable parser",
        "where should I put the tide tables?",
        "is BerthAllocator over-engineered?",
        "Commit",
        "Yes",
        "yes, commit that and push",
        "the docking fee is still wrong",
        "DraftError: the vessel must be unloaded first - please fix",
        "帮我修复船期表",
        "運賃の計算を修正して",
        "the build log follows and it is long " * 120,
    ],
    ids=lambda text: text[:50],
)
def test_an_order_a_reason_or_an_opinion_is_no_lookup(text):
    assert parse_question(text).highest_confidence < 0.6


@pytest.mark.parametrize(
    ("ending", "place"),
    [
        (" (not in tests)", "tests"),
        (", excluding test files?", "tests"),
        (" outside of src/old.", "src/old"),
        (", not in src", "src"),
        (" except examples?", "examples"),
        (" except in the legacy folder", "legacy"),
    ],
)
def test_a_place_can_be_left_out(ending, place):
    assert str(first_plan(f"who calls moor_ship{ending}")) == f"callers(moor_ship) outside {place}"


def test_any_text_compiles_to_shares_of_one():
    pieces = [
        *" \n\t\"'`.,?/_§$|\\()[]\0\ud800é哪😀",
        "where",
        "it",
        " and ",
        "://",
        "--",
        "Ab",
        "İ",
    ]
    pieces += ["'s", "who calls ", " not in ", "a" * 400]
    chance = random.Random(0)
    for _ in range(1500):
        if (text := "".join(chance.choices(pieces, k=chance.randrange(12)))).strip():
            question = parse_question(text)
            assert 0 <= question.lookup <= 1
            assert sum(plan.chance for plan in question.plans) <= 1.001
