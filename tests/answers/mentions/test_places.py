"""Which places are given, in what order, and what is said of each."""

import codecs
import shutil
import subprocess
from unicodedata import normalize

import pytest

import qc
from qc.answers.relations.scope import Scope

TREE = {
    "notes/plan.md": "# Plan\n\nIntro.\n\n## Funding\n\nThe tide table is free.\n\n## Next\n",
    "notes/tides.md": "# Tides\n\n## Tide table\n\nSee the wall.\n",
    "notes/plural.md": "# Old\n\nTwo tide tables.\n",
    "notes/meeting.md": "# Monday\n\n## Decision\n\nPrint the tide table.\n",
    "app/port.py": "def open_port():\n    # Read the tide table.\n    return 1\n",
    "app/names.py": "my_tide_table = 1\n",
    "tests/fixtures/rows.json": '{"kind": "tide table"}\n',
    "notes/other.md": "# Tide\n\nA table stands by the tide.\n",
}


def paths(finding):
    return list(dict.fromkeys(hit.path for hit in finding.hits))


def test_headings_lead_notes_comments_inflections_and_data(asker):
    assert paths(asker(TREE)("tide table")) == [
        "notes/tides.md",
        "notes/meeting.md",
        "notes/plan.md",
        "app/port.py",
        "notes/plural.md",
        "app/names.py",
        "tests/fixtures/rows.json",
    ]


def test_a_decision_comes_first_when_one_is_asked_for(asker):
    assert paths(asker(TREE)("tide table", "what did we decide about"))[0] == "notes/meeting.md"


def test_the_phrase_itself_is_found_behind_many_inflections(asker):
    files = {f"a{at}.md": "# Buoy\n\nA buoy, a buoy.\n" for at in range(30)}
    finding = asker(files | {"z.py": "# two buoys\n"})("buoys", limit=1)
    assert (paths(finding), finding.total) == (["z.py"], 31)


def test_each_hit_has_its_heading_or_symbol(asker):
    hits = {hit.path: hit for hit in asker(TREE)("tide table", code=True).hits}
    note, comment = hits["notes/plan.md"], hits["app/port.py"]
    assert (note.line, note.column, note.text) == (7, 5, "The tide table is free.")
    assert (note.symbol, note.kind, note.start, note.end) == ("Funding", "section", 5, 7)
    assert (note.note, note.code) == ("under Funding", "## Funding\n\nThe tide table is free.")
    assert (comment.note, comment.start, comment.end) == ("in open_port", 1, 3)


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("a.rst", "Dues\n====\n"),
        ("a.adoc", "== Dues\n"),
        ("a.org", "** Dues\n"),
        ("a.tex", "\\section{Dues}\n"),
        ("a.md", '# FAQ\n\n<h3 name="dues">\nDues\n</h3>\n'),
    ],
)
def test_other_kinds_of_heading(asker, name, heading):
    assert asker({name: f"{heading}\nA ferry pays.\n"})("ferry").hits[0].symbol == "Dues"


def test_a_file_gives_the_same_however_it_was_saved(asker):
    text = "# Café\n\nAt the café: a tide\ntable.\n"
    saved = {
        "clean.md": text.encode(),
        "windows.md": codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        "wide.md": text.encode("utf-16"),
        "mac.md": normalize("NFD", text).encode(),
    }
    hits = asker(saved)("tide table").hits
    assert {(it.line, normalize("NFC", it.note)) for it in hits} == {(3, "under Café")}
    assert [it.text.encode()[it.column - 1 :] for it in hits] == [b"tide"] * len(saved)


def test_a_long_line_is_cut_around_the_phrase(asker):
    (hit,) = asker({"a.md": f"{'word ' * 200}tide table{' word' * 200}\n"})("tide table").hits
    assert "tide table" in hit.text and len(hit.text) < 210


def test_the_scope_and_the_limit_hold(asker):
    ask = asker(TREE)
    assert paths(ask("tide table", scope=Scope(within="app"))) == ["app/port.py", "app/names.py"]
    assert (paths(few := ask("tide table", limit=1)), few.total) == (["notes/tides.md"], 7)


@pytest.mark.parametrize(
    ("topic", "said", "first"),
    [
        ("wedge idea", "", "wedge.md"),
        ("the concept of a wedge", "", "wedge.md"),
        ("our wedge stuff anywhere", "", "wedge.md"),
        ("proof of concept", "", "trial.md"),
        ("proof", "where did i mention the of concept", "trial.md"),
        ("release", "where did we decide on the train", "train.md"),
        ("release", "where did i mention notes", "shipping.md"),
    ],
)
def test_a_frame_is_dropped_or_given_back(asker, topic, said, first):
    files = {
        "wedge.md": "Speed is the wedge.\n",
        "ideas.md": "# Ideas\n\nAn idea is a concept. Stuff it.\n",
        "maths.md": "# Proof\n\nA proof is short.\n\n# Release\n",
        "trial.md": "Build a proof of concept.\n",
        "train.md": "Catch the release train.\n",
        "shipping.md": "Write the release notes.\n",
    }
    finding = asker(files)(topic, said)
    assert paths(finding)[0] == first and finding.confidence > 0.9
    assert "ideas.md" not in paths(finding)


def test_several_subjects_are_each_answered(asker):
    ask = asker({"a.md": "We use Redis. We search it.\n", "b.md": "Try Nats, or replace it.\n"})
    assert paths(ask("nats or redis")) == ["b.md", "a.md"]
    assert ask("redis and nats").confidence > 0.9
    one = ask("kafka or redis")
    assert paths(one) == ["a.md"] and one.confidence > 0.9 and 'mentions "kafka"' in one.reason
    assert ask("kafka, pulsar or celery").absent
    assert ask("search and replace").confidence <= 0.5


def test_a_long_phrase_that_fails_at_its_end_is_not_tried_in_every_way(asker):
    words = " ".join(["tide"] * 50)
    assert asker({"a.md": f"{words}, table\n"})(f"{words} table").confidence <= 0.5


def test_a_topic_with_no_word_is_refused(asker):
    ask = asker(TREE)
    assert [ask(it) for it in ("", "?!", "it")] == [None] * 3


@pytest.mark.skipif(not shutil.which("rg"), reason="rg is not installed")
@pytest.mark.parametrize("scope", [Scope(), Scope(within="notes"), Scope(("notes", "!plan.md"))])
def test_the_command_finds_the_same_files(asker, scope):
    ask = asker({path: text for path, text in TREE.items() if path != "app/names.py"})
    finding = ask("tide table", scope=scope)
    printed = subprocess.check_output([*finding.commands[0], "-l"], cwd=ask.root, text=True)
    assert {line.removeprefix("./") for line in printed.split()} == set(paths(finding))


@pytest.mark.parametrize("engine", ["index", "unix"])
def test_a_question_is_answered_through_the_planner(make_tree, engine):
    compiler = qc.Compiler(make_tree(TREE), engine=engine)
    found = compiler.ask("where did I mention the tide table concept?")
    assert (found.status, found.hits[0].path) == ("converged", "notes/tides.md")
    assert compiler.ask("did I ever mention hyperscan").absent


@pytest.mark.parametrize("engine", ["index", "unix"])
@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_note_is_opened_by_its_name_in_either_unicode_form(make_tree, engine, stored, typed):
    name = normalize(stored, "Marées.md")
    compiler = qc.Compiler(make_tree(TREE | {name: "High water.\n"}), engine=engine)
    answer = compiler.ask(f"open {normalize(typed, name)}")
    assert (answer.status, answer.hits[0].path) == ("converged", name)


def test_a_quotation_that_ends_in_an_operator_is_sure_only_where_that_stands_too(asker):
    ask = asker({"a.md": "the rows are sorted, as in cells[0]\n"})
    assert ask("cells[", is_quoted=True).confidence > 0.9
    assert ask("rows[", is_quoted=True).confidence <= 0.5
