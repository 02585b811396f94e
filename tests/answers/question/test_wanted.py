import pytest

from qc.answers.question.exclusions import split_exclusion
from qc.answers.question.frames import Frame, parse_frames
from qc.answers.question.wanted import parse_wanted


@pytest.mark.parametrize(
    ("text", "relation", "names"),
    [
        ("where does `moor_ship` live these days?", "place", "moor_ship"),
        ("where's moor_ship, and who needs it?", "place", "moor_ship"),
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
        ("is tides.Chart used anywhere now?", "uses", "tides.Chart"),
        ("do we still use moor_ship anywhere?", "uses", "moor_ship"),
        ("which classes extend Berth<T>", "subtypes", "Berth"),
        ("who imports port/dues.py", "importers", "port/dues.py"),
    ],
)
def test_a_question_is_read_as_its_relation_and_names(text, relation, names):
    wanted = parse_wanted(text)
    assert (wanted.relation, " ".join(map(str, wanted.names))) == (relation, names)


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
        "what is moor_ship",
        "what is moor_ship used for",
        "who doesn't call moor_ship",
        "where do we sign the cookie",
        "do we need to call moor_ship?",
        "which files moor_ship uses",
        "who calls moor_ship in Berth",
        "Commit",
        "Yes",
    ],
)
def test_an_order_or_another_question_is_not_taken_for_one(text):
    wanted = parse_wanted(text)
    assert wanted is None or not (wanted.is_question or wanted.is_bare)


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
def test_an_exclusion_is_taken_off(ending, place):
    assert split_exclusion(f"who calls moor_ship{ending}") == ("who calls moor_ship", place)


@pytest.mark.parametrize(
    ("text", "frame"),
    [
        ("at Port.Gate.Open(Int32 n) in /src/Gate.cs:line 7", Frame("/src/Gate.cs", 7, "Open")),
        ("from app/gate.rb:7:in 'Gate#open'", Frame("app/gate.rb", 7, "open")),
        ("\t/src/gate.go:7 +0x1d", Frame("/src/gate.go", 7)),
        ("#0 /src/Gate.php(7): open()", Frame("/src/Gate.php", 7)),
        ("at src/gate.rs:7:5", Frame("src/gate.rs", 7)),
        ("show gate.py#L7-L9", Frame("gate.py", 7, end=9)),
    ],
)
def test_a_frame_is_read(text, frame):
    assert parse_frames(text) == (frame,)
    assert parse_frames(f"{text}\nplease fix this") == ()
