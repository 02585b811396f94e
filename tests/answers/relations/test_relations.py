import pytest

import qc
from qc.answers.question.names import Name
from qc.answers.relations.absence import why_none
from qc.answers.relations.definitions import definitions
from qc.answers.relations.sources import Sources
from qc.answers.relations.uses import callers
from qc.answers.repository import Repository
from qc.planning.actions import CALLERS


def places(answer):
    assert answer.status == "converged", answer.reason
    return [(hit.path, hit.line) for hit in answer.hits]


@pytest.mark.parametrize("engine", ["index", "unix"])
@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "def weighCargo(): pass\n", "z.py": "from a import weighCargo as pay\npay()\n"},
        {
            "a.ts": "export function weighCargo() {}\n",
            "lib/index.ts": "export { weighCargo as weigh } from '../a';\n",
            "package.json": '{"dependencies": {"scales": "1"}}',
            "other.ts": "import { weigh } from 'scales';\nweigh();\n",
            "z.ts": "import { weigh } from './lib';\nweigh();\n",
        },
        {"a.rs": "pub fn weighCargo() {}\n", "z.rs": "use a::weighCargo as w;\nfn z() { w(); }\n"},
        {"a.rb": "def weighCargo; end\nalias weigh weighCargo\n", "z.rb": "x = 1\nputs weigh\n"},
    ],
)
def test_a_caller_is_found_through_an_alias(make_tree, engine, files):
    answer = qc.Compiler(make_tree(files), engine=engine).ask("who calls weighCargo")
    assert places(answer) == [(list(files)[-1], 2)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "def scrapeHull(): pass\n# scrapeHull() was slow\nx = 'scrapeHull()'\n"),
        ("a.go", "package a; func scrapeHull() {}\n// scrapeHull() was slow\n"),
        ("a.c", "void scrapeHull(void) {}\nvoid scrapeHull(void);\n/* scrapeHull() */\n"),
        ("a.ex", "defmodule A do def scrapeHull(), do: 1 end\n# scrapeHull()\n"),
    ],
)
def test_an_uncalled_function_is_said_to_be(make_tree, path, text):
    answer = qc.ask("who calls scrapeHull", make_tree({path: text, "a.md": "Run scrapeHull()."}))
    assert answer.status == "stalled"
    assert answer.reason == f"scrapeHull is defined at {path}:1 and nothing calls it"


def test_every_file_s_own_alias_is_followed(make_tree):
    files = {f"u{n}.py": f"from a import moor_ship as m{n}\nm{n}()\n" for n in range(12)}
    root = make_tree(files | {"z.py": "m1()\n"})
    assert sorted(places(qc.ask("who calls moor_ship", root, all=True))) == sorted(
        (it, 2) for it in files
    )


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "class TideChart: pass\nx = TideChart()\ny: TideChart\n"),
        ("a.go", "package a; type TideChart struct{}\nvar x = &TideChart{}\nvar y TideChart\n"),
        (
            "a.rs",
            "struct TideChart { n: u8 }\nfn a() { TideChart { n: 1 }; }\nfn b(y: TideChart) {}\n",
        ),
        ("a.rb", "class TideChart; end\nx = TideChart.new\ny = TideChart\n"),
    ],
)
def test_what_creates_a_type_is_its_caller(make_tree, path, text):
    assert places(qc.ask("what creates a TideChart?", make_tree({path: text}))) == [(path, 2)]


def test_a_function_that_is_only_passed_is_used_but_not_called(make_tree):
    ask = qc.Compiler(make_tree({"a.py": "def on_tide(): pass\nregister(on_tide)\n"})).ask
    assert places(ask("where is on_tide used")) == [("a.py", 2)]
    answer = ask("who calls on_tide")
    assert answer.status == "stalled" and "it is used at a.py:2" in answer.reason


def test_a_qualified_use_leaves_out_a_namesake_s(make_tree):
    files = {
        "tides/a.go": "package tides\nfunc Load() {}\n",
        "ships/a.go": "package ships\nfunc Load() {}\nfunc again() { Load() }\n",
        "main.go": "package main\nfunc main() {\n ships.Load()\n tides.Load()\n}\n",
    }
    assert places(qc.ask("who calls tides.Load", make_tree(files))) == [("main.go", 4)]


def test_a_key_that_no_code_defines_is_used_in_strings(make_tree):
    files = {"a.py": "# ship_count is old\nn = row['ship_count']\n"}
    assert places(qc.ask("where is ship_count used?", make_tree(files))) == [("a.py", 2)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "class CargoStore: pass\nclass Disk(CargoStore): pass\nx: CargoStore\n"),
        ("a.ts", "interface CargoStore {}\nclass Disk implements CargoStore {}\nlet x: CargoStore"),
        ("a.java", "interface CargoStore<T> {}\nclass Disk implements CargoStore<X> {}\n"),
        ("a.rs", "trait CargoStore {}\nimpl CargoStore for Disk {}\nstruct Disk;\n"),
        ("a.cs", "interface CargoStore {}\nclass Disk : Base, CargoStore {}\n"),
        ("a.swift", "protocol CargoStore {}\nextension Disk: CargoStore {}\n"),
        (
            "a.go",
            "package a\ntype Disk struct{}\ntype Tape struct{}\ntype Half struct{}\n"
            "type Closer interface { Close() }\n"
            "type CargoStore interface {\n Closer\n Stow(id string, n int)\n}\n"
            "func (d *Disk) Stow(id string, n int) {}\nfunc (d *Disk) Close() {}\n"
            "func (t Tape) Stow() {}\nfunc (t Tape) Close() {}\n"
            "func (h Half) Stow(a string, b int) {}\n",
        ),
    ],
)
def test_subtypes_are_given_and_not_the_type(make_tree, path, text):
    ask = qc.Compiler(make_tree({path: text})).ask
    answer = ask("what implements CargoStore")
    assert (places(answer), answer.hits[0].symbol) == ([(path, 2)], "Disk")
    assert ask("subclasses of Disk").status == "stalled"


def test_a_go_type_may_get_methods_from_one_that_it_embeds(make_tree):
    text = (
        "package a\ntype Store interface {\n Stow()\n Close()\n}\ntype base struct{}\n"
        "type Disk struct{ *base }\nfunc (b *base) Close() {}\nfunc (d *Disk) Stow() {}\n"
    )
    assert places(qc.ask("what implements Store", make_tree({"a.go": text}))) == [("a.go", 7)]


def test_a_method_s_implementations_are_its_overrides(make_tree):
    text = (
        "interface Store {\n void stow();\n}\nclass Disk implements Store {\n void stow() {}\n}\n"
    )
    root = make_tree({"A.java": text, "B.java": "class Van {\n void stow() {}\n}\n"})
    assert places(qc.ask("what overrides Store.stow", root)) == [("A.java", 5)]


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("port.dues", ["port/jobs.py", "run.py"]),
        ("port/dues.py", ["port/jobs.py", "run.py"]),
        ("web/dues.ts", ["web/ui/page.ts"]),
        ("dues.h", ["main.c"]),
        ("settle_dues", ["port/jobs.py"]),
    ],
)
def test_importers_are_given_and_not_the_module(make_tree, module, expected):
    files = {
        "port/dues.py": "def settle_dues(): pass\n",
        "port/jobs.py": "from .dues import settle_dues\n",
        "run.py": "from port import dues\n",
        "tax.py": "import state.dues\n# import port.dues\n",
        "web/dues.ts": "export const due = 1;\n",
        "web/ui/page.ts": "import { due } from '../dues';\n",
        "main.c": '#include "dues.h"\n',
    }
    answer = qc.ask(f"which files import {module}", make_tree(files))
    assert sorted(places(answer)) == [(path, 1) for path in expected]


def test_a_search_that_stops_early_says_that_it_is_incomplete(make_tree):
    files = {f"u{n}.py": "x = 'tide_chart()'; y = tide_chart\n" for n in range(5)}
    files["z.rb"] = "z = [tide_chart]\ndef tide_chart; end\n"
    sources, name = Sources(Repository(make_tree(files)).index()), Name("tide_chart")
    cut, whole = callers(sources, name, most=2), callers(sources, name)
    assert (cut.sites, cut.complete, cut.unread) == ((), False, 4)
    assert (len(whole.sites), whole.complete) == (1, True)
    absence = why_none(sources, name, CALLERS, cut)
    assert not absence.is_certain and "4 more files may have it" in absence.reason


def test_files_past_those_that_are_listed_are_counted(make_tree):
    root = make_tree({f"u{n}.py": "tide_chart()\n" for n in range(170)})
    assert qc.ask("who calls tide_chart", root).total == 170


def test_a_refused_file_is_never_named_and_nothing_is_complete_past_it(make_tree):
    files = {"a.py": "def tide_chart(): pass\n", "private/b.py": "tide_chart()\ndef hush(): pass\n"}
    sources = Sources(Repository(make_tree(files)).index(), lambda path: "private" not in path)
    found = callers(sources, Name("tide_chart"))
    assert (found.sites, found.complete) == ((), False)
    absence = why_none(sources, Name("tide_chart"), CALLERS, found)
    assert not absence.is_certain and "private" not in absence.reason
    assert definitions(sources, Name("hush")).withheld
