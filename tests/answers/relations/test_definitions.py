import pytest

import qc

# In each: a method `lift` of Crane on the line marked "here", its namesake in Hoist, which alone
# has `rewind`, and a caller.
OWNERS = {
    "a.py": "class Hoist:\n  def lift(self): pass\n  def rewind(self): pass\n"
    "class Crane:\n  def lift(self): pass  # here\nCrane().lift()\n",
    "a.ts": "class Hoist {\n lift() {}\n rewind() {}\n}\nclass Crane {\n lift<T>() {} // here\n}\n",
    "a.go": "package a\ntype Hoist struct{}\ntype Crane struct{}\nfunc (h Hoist) lift() {}\n"
    "func (h Hoist) rewind() {}\nfunc (c *Crane) lift() {} // here\n",
    "a.rs": "struct Hoist;\nstruct Crane;\nimpl Hoist {\n fn lift() {}\n fn rewind() {}\n}\n"
    "impl Crane {\n fn lift() {} // here\n}\n",
    "Crane.java": "class Crane {\n class Hoist {\n void lift() {}\n void rewind() {}\n }\n"
    " void lift() {} // here\n}\n",
    "a.rb": "class Hoist\n def lift; end\n def rewind; end\nend\n"
    "class Crane\n def lift; end # here\nend\n",
    "a.cpp": "struct Hoist {\n void lift() {}\n void rewind() {}\n};\nstruct Crane {\n"
    " void lift();\n};\nvoid Crane::lift() {} // here\n",
}


def marked(text):
    return next(n for n, line in enumerate(text.split("\n"), 1) if line.endswith("here"))


def first(answer):
    return answer.status, answer.hits[0].path, answer.hits[0].line


@pytest.mark.parametrize("path", OWNERS)
def test_a_member_is_its_owner_s_or_there_is_none(make_tree, path):
    ask = qc.Compiler(make_tree({path: OWNERS[path]})).ask
    for intent in ("Crane.lift", "where is Crane::lift defined", "the lift method of Crane"):
        assert first(ask(intent)) == ("converged", path, marked(OWNERS[path])), intent
    answer = ask("where is Crane.rewind defined")
    assert (answer.status, answer.reason) == ("stalled", "Crane has no member rewind; Hoist has")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.js", "use(spare_rope);\nexports.spare_rope = function () {}; // here\n"),
        ("a.py", "class A:\n  def __init__(self):\n    self.spare_rope = []  # here\n"),
        ("A.java", "interface A {\n  Map<K, V> spare_rope(int n); // here\n}\n"),
        ("a.rb", "class A\n  attr_reader :name, :spare_rope # here\nend\n"),
        ("a.h", "enum rope {\n  old_rope,\n  spare_rope, // here\n};\n"),
        ("a.sql", "CREATE TABLE spare_rope ( -- here\n id int\n);\n"),
        ("a.jl", "function spare_rope(x) # here\nend\n"),
    ],
)
def test_a_definition_beats_its_users_whatever_its_shape(make_tree, path, text):
    users = {f"use{n}.py": "spare_rope(1)\nspare_rope(2)\n" for n in range(6)}
    answer = qc.ask("where is spare_rope defined", make_tree({path: text, **users}))
    assert first(answer) == ("converged", path, marked(text))


@pytest.mark.parametrize(
    "copy",
    [
        "types/rope.d.ts",
        "web/dist/rope.js",
        "test/rope.test.ts",
        "web-extra/rope.ts",
        "examples/a.ts",
    ],
)
def test_source_beats_its_copies(make_tree, copy):
    text = "export class RopeCoil {}\n"
    answer = qc.ask("RopeCoil", make_tree({"web/rope.ts": text, copy: text}))
    assert first(answer) == ("converged", "web/rope.ts", 1)
    assert len(answer.hits) == 2 and sum(hit.probability for hit in answer.hits) <= 1


@pytest.mark.parametrize(
    ("intent", "path"),
    [
        ("where is unload::run defined", "src/unload.rs"),
        ("where is App\\Stock\\Ledger defined", "two/Ledger.php"),
        ("where is Port.Fees.total/2 defined", "lib/fees.ex"),
        ("where is (*Crane).Lift defined", "dock/crane.go"),
        ("dock.Crane", "dock/crane.go"),
    ],
)
def test_a_module_or_a_namespace_qualifies(make_tree, intent, path):
    files = {
        "src/arrive.rs": "pub fn run() {}\n",
        "src/unload.rs": "pub fn run() {}\n",
        "one/Ledger.php": "<?php\nnamespace App\\Billing;\nclass Ledger {}\n",
        "two/Ledger.php": "<?php\nnamespace App\\Stock;\nclass Ledger {}\n",
        "lib/cargo.ex": "defmodule Port.Cargo do\n  def total(a), do: Port.Fees.total(a)\nend\n",
        "lib/fees.ex": "defmodule Port.Fees do\n  def total(a, b), do: a\nend\n",
        "dock/crane.go": "package dock\ntype Crane struct{}\nfunc (c *Crane) Lift() {}\n",
        "yard/crane.go": "package yard\ntype Crane struct{}\n",
    }
    assert first(qc.ask(intent, make_tree(files)))[:2] == ("converged", path)


def test_a_value_s_member_is_a_guess_and_a_library_s_is_none(make_tree):
    text = "import os.path\nclass Rig:\n  def join(self): pass\nrig2.join(os.path.join('a'))\n"
    ask = qc.Compiler(make_tree({"a.py": text})).ask
    answer = ask("where is rig2.join defined")
    assert first(answer) == ("converged", "a.py", 3) and "was not checked" in answer.reason
    assert "comes from a library" in ask("where is os.path.join defined").reason


def test_an_inherited_member_is_said_to_be(make_tree):
    files = {"a.py": "class Rig:\n  def stow(self): pass\n", "b.py": "class Crane(Rig): pass\n"}
    answer = qc.ask("where is Crane.stow defined", make_tree(files))
    assert first(answer) == ("converged", "a.py", 2) and "inherits it from Rig" in answer.reason


@pytest.mark.parametrize("engine", ["index", "unix"])
def test_an_exact_spelling_wins_and_a_near_one_is_said_to_be(make_tree, engine):
    files = {"a.py": "def berth_fee(): pass\ndef tide_chart(): pass\n", "b.js": "class berthFee {}"}
    ask = qc.Compiler(make_tree(files), engine=engine).ask
    assert first(ask("where is berth_fee defined")) == ("converged", "a.py", 1)
    assert "near" not in ask("where is berthFee defined").reason
    for typed in ("tideChart", "tide_chrat"):
        answer = ask(f"where is {typed} defined")
        assert first(answer) == ("converged", "a.py", 2)
        assert f"tide_chart is a near spelling of {typed}" in answer.reason


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "from tidelib import fetchTides\nfetchTides()\n"),
        ("a.ts", "import { fetchTides } from 'tidelib';\nfetchTides();\n"),
        ("a.go", 'package a\nimport "example.org/tidelib"\nvar x = tidelib.fetchTides()\n'),
        ("a.rs", "use tidelib::fetchTides;\nfn a() { fetchTides(); }\n"),
    ],
)
@pytest.mark.parametrize("intent", ["where is fetchTides defined", "fetchTides"])
def test_a_library_s_name_is_not_answered_with_its_caller(make_tree, path, text, intent):
    answer = qc.ask(intent, make_tree({path: text, "b.py": "def fetch_tides(): pass\n"}))
    assert answer.status == "stalled" and "comes from a library" in answer.reason
    assert "tidelib" in answer.reason


@pytest.mark.parametrize("intent", ["where is {} defined", "definition of {}", "who defines {}"])
@pytest.mark.parametrize("word", ["tides", "ebb"])
def test_a_library_s_name_may_be_a_plain_word(make_tree, intent, word):
    text = "import tides\nfrom moon import ebb\ntides.fetch(ebb())\n"
    answer = qc.ask(intent.format(word), make_tree({"a.py": text}))
    assert answer.status == "stalled" and "comes from a library" in answer.reason


@pytest.mark.parametrize("asking", ["where is {}", "where is {} defined?", "who calls {}"])
def test_a_question_that_is_asked_twice_over_is_answered_for_both_names(make_tree, asking):
    files = {f"{it}.py": f"def {it}_fee(): pass\n{it}_fee()\n" for it in ("late", "early")}
    ask = qc.Compiler(make_tree(files)).ask
    both = ask(f"{asking.format('late_fee')} and {asking.format('early_fee')}")
    assert both.status == "converged" and {it.path for it in both.hits if it.line} == set(files)
    one = ask(f"{asking.format('late_fee')} and {asking.format('no_such')}")
    assert one.status == "stalled" and "no_such" in one.reason


def test_several_names_are_each_answered(make_tree):
    ask = qc.Compiler(
        make_tree({"a.py": "LATE_FEE = 1\n", "b.go": "package b\nvar DueDay = 1"})
    ).ask
    for intent in ("where are LATE_FEE and DueDay defined", "LATE_FEE|DueDay|NO_SUCH"):
        answer = ask(intent)
        assert answer.status == "converged"
        assert [(hit.path, hit.symbol) for hit in answer.hits] == [
            ("a.py", "LATE_FEE"),
            ("b.go", "DueDay"),
        ]
        assert sum(hit.probability for hit in answer.hits) <= 1
    answer = ask("where are LATE_FEE and NO_SUCH defined")
    assert answer.status == "stalled" and "NO_SUCH is in no file of the project" in answer.reason


def test_nothing_is_appended_to_a_bare_name_s_definition(make_tree):
    tree = make_tree({"a.py": "def tide_chart(): pass", "use.py": "tide_chart()\n"})
    answer = qc.ask("tide_chart", tree)
    assert ([hit.path for hit in answer.hits], answer.total) == (["a.py"], 1)


@pytest.mark.parametrize("engine", ["index", "unix"])
@pytest.mark.parametrize(
    ("frame", "place"),
    [
        ("at port.Gate.open(Gate.java:3)", ("src/port/Gate.java", 3)),
        ('  File "/srv/app/port/gate.py", line 3, in open_gate', ("port/gate.py", 3)),
        ("at Gate.open (/srv/app/web/gate.js:2:9)", ("web/gate.js", 2)),
        ("at lib.Io.run(Io.java:9)\nat port.Gate.open(Gate.java:3)", ("src/port/Gate.java", 3)),
    ],
)
def test_a_stack_frame_gives_its_own_line(make_tree, engine, frame, place):
    java = "class Gate {\n void open() {\n  check();\n }\n}\n"
    files = {
        "src/port/Gate.java": java,
        "src/yard/Gate.java": java,
        "port/gate.py": "def open_gate():\n  a = 1\n  check(a)\n",
        "web/gate.js": "function open() {\n  check();\n}\n",
    }
    assert first(qc.Compiler(make_tree(files), engine=engine).ask(frame)) == ("converged", *place)


def test_a_frame_whose_function_has_moved_is_not_answered(make_tree):
    root = make_tree({"gate.py": "x = 1\n" * 5 + "def open_gate():\n  pass\n"})
    answer = qc.ask('File "gate.py", line 2, in open_gate', root)
    assert first(answer) == ("stalled", "gate.py", 6) and "no longer in open_gate" in answer.reason


@pytest.mark.parametrize("engine", ["index", "unix"])
def test_an_absence_mentions_what_was_not_searched(make_tree, engine):
    files = {"a.js": "fetchTides();\n", "node_modules/tides/a.js": "function fetchTides() {}\n"}
    answer = qc.Compiler(make_tree(files), engine=engine).ask("where is fetchTides defined")
    assert answer.status == "stalled" and "not searched: node_modules/ (vendored)" in answer.reason
