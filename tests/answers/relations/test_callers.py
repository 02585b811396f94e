import tomllib
from pathlib import Path

import pytest

import qc

CASES = tomllib.loads(Path(__file__).with_name("callers.toml").read_text("utf-8"))
DOCK = "class Dock:\n    def open(self): ...\n"


def marked(files, mark):
    lines = ((path, *it) for path in files for it in enumerate(files[path].split("\n"), 1))
    return {(path, number) for path, number, text in lines if text.rstrip().endswith(mark)}


def check(root, files, name, engine="index"):
    answer = qc.Compiler(root, engine=engine).ask(f"who calls {name}", all=True)
    found = {(hit.path, hit.line): hit.certain for hit in answer.hits}
    expected = dict.fromkeys(marked(files, "YES"), True) | dict.fromkeys(
        marked(files, "MAYBE"), False
    )
    assert found == expected, answer.reason
    assert (answer.status == "converged") == any(expected.values()) and not answer.absent
    assert list(found.values()) == sorted(found.values(), reverse=True)


@pytest.mark.parametrize("name", CASES)
def test_the_callers_of_a_name_that_others_share(make_tree, name):
    files = dict(CASES[name])
    target = files.pop("ask")
    check(make_tree(files), files, target)


@pytest.mark.parametrize("name", ["python-receivers", "go-receivers", "javascript-defaults"])
def test_the_unix_engine_finds_the_same(make_tree, name):
    files = dict(CASES[name])
    target = files.pop("ask")
    check(make_tree(files), files, target, "unix")


@pytest.mark.parametrize("name", ["python-receivers", "typescript-receivers", "java-receivers"])
def test_files_saved_on_windows_give_the_same(make_tree, name):
    files = dict(CASES[name])
    target = files.pop("ask")
    saved = {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in files.items()}
    check(make_tree(saved), files, target)


def test_none_is_claimed_when_every_call_is_a_namesakes(make_tree):
    root = make_tree({"dock.py": DOCK, "a.py": "import os\nos.open('a')\nopen('b')\n"})
    answer = qc.ask("who calls Dock.open", root)
    assert answer.absent and "nothing calls it; left out 2 lines of a namesake" in answer.reason


@pytest.mark.parametrize("line", ["later(Dock().open)", "getattr(Dock(), 'open')()"])
def test_none_is_not_claimed_of_a_function_that_is_passed_on(make_tree, line):
    root = make_tree({"dock.py": f"{DOCK}{line}\n"})
    answer = qc.ask("who calls Dock.open", root)
    assert not answer.absent and " used at dock.py:3" in answer.reason


@pytest.mark.parametrize(
    ("text", "is_absent"),
    [
        ("class Grain(Store): ...\nclass Store: ...", True),
        ("from stores import Store\nclass Grain(Store): ...", False),
        ("class Grain(make_base()): ...", False),
        ("class Grain:\n    def __getattr__(self, name): ...", False),
    ],
)
def test_a_type_lacks_a_member_only_if_all_its_bases_are_seen(make_tree, text, is_absent):
    root = make_tree({"grain.py": text, "dock.py": DOCK})
    answer = qc.ask("where is Grain.open defined", root)
    assert (answer.absent, "has no member" in answer.reason) == (is_absent, is_absent)
    assert answer.status == "stalled"


def test_the_budget_goes_to_the_files_that_name_the_owner(make_tree):
    files = {f"crane_{n}.py": "def lift(x):\n    return x.open()\n" for n in range(100)}
    files |= {"dock.py": DOCK, "yard/z.py": "from dock import Dock\nDock().open()\n"}
    first = qc.ask("who calls Dock.open", make_tree(files)).hits[0]
    assert (first.path, first.certain) == ("yard/z.py", True)


def test_an_uncertain_line_is_marked_wherever_it_is_shown(make_tree, run_qc):
    root = make_tree({"dock.py": f"{DOCK}def run(x):\n    x.open()\n    Dock().open()\n"})
    for options in [], ["--vimgrep"], ["--code"]:
        lines = run_qc("ask", "who calls Dock.open", *options, cwd=root).stdout.splitlines()
        assert [it.endswith("x.open()  [uncertain]") for it in lines if "uncertain" in it] == [True]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("TideGauge.astro", "<p/>"),
        ("TideGauge.razor", "<p/>"),
        ("tide-gauge/index.vue", "<template><p/></template>"),
        ("TideGauge.jsx", "export default () => <p/>;"),
    ],
)
def test_a_file_that_is_a_component_is_its_definition(make_tree, path, text):
    answer = qc.ask("where is TideGauge defined", make_tree({path: text}))
    assert (answer.status, answer.hits[0].path) == ("converged", path)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "class Store: ...\nBase = Store\nclass Grain(Base): ..."),
        ("a.kt", "interface Store<T>\ntypealias Base = Store<Int>\nclass Grain : Base"),
        ("a.ts", "class Store {}\nconst Base = Audited(Store);\nclass Grain extends Base {}"),
        ("a.cpp", "class Store {};\nusing Base = Store;\nstruct Grain : Base {};"),
        (
            "a.cs",
            "using B = P.Store<int>;\nnamespace P { class Store<T> {} }\nclass Grain : B {}",
        ),
    ],
)
def test_a_subtype_may_name_its_base_by_an_alias(make_tree, path, text):
    assert [it.line for it in qc.ask("what extends Store", make_tree({path: text})).hits] == [3]
