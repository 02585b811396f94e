import pytest

import qc

STORE = {"store.py": "class Store:\n    def stow(self): ...\n"}
MIXED = """\
class A:
    def tie_up(self): ...
    def go(self): self.tie_up()
class B:
    def tie_up(self): ...
class C(B, A): ...
"""


@pytest.mark.parametrize(
    ("name", "files", "why"),
    [
        ("Dock.__len__", {"a.py": "class Dock:\n    def __len__(self): ..."}, "the language"),
        ("Dock.work", {"a.py": "import x\nclass Dock(x.Job):\n    def work(self): ..."}, "a base"),
        ("Dock.run", {"A.java": "class Dock implements Runnable { void run() {} }"}, "a base"),
        ("Dock.String", {"a.go": "package a\ntype Dock int\nfunc (Dock) String() {}"}, "interface"),
        ("ships", {"a.py": "@app.route('/')\ndef ships(): ..."}, "its decorator app.route"),
        ("settle", {"a.py": "def settle(): ...", "b.py": "JOBS = ['a.settle']"}, "used at b.py"),
        ("settle", {"a.py": "def settle(): ...", "b.toml": 'x = "a:settle"'}, "used at b.toml"),
        (
            "quoteFee",
            {"f.js": "module.exports = function quoteFee() {}", "a.js": "require('./f')()"},
            "default",
        ),
        (
            "getDraft",
            {"S.java": "class S { int getDraft() {} }", "a.kt": "val a = S().draft"},
            "Kotlin",
        ),
        ("B.tie_up", {"a.py": MIXED}, "mixed into"),
    ],
)
def test_what_may_run_without_a_call_is_not_said_to_be_unused(make_tree, name, files, why):
    answer = qc.ask(f"who calls {name}", make_tree(files))
    assert not answer.absent and why in answer.reason


@pytest.mark.parametrize("question", ["who calls", "who uses", "impact of changing"])
def test_only_a_decorator_that_may_register_a_function_leaves_doubt(make_tree, question):
    root = make_tree(
        {"a.py": "@functools.cache\ndef cached_fee(): ...\n@task\ndef queued_fee(): ..."}
    )
    assert qc.ask(f"{question} cached_fee", root).absent
    assert not qc.ask(f"{question} queued_fee", root).absent


@pytest.mark.parametrize(
    ("member", "path", "text"),
    [
        ("stow", "a.js", "class Grain {}\nObject.assign(Grain.prototype, Store);"),
        ("stow", "a.js", "function Grain() {}\nGrain.prototype = Object.create(Store.prototype);"),
        ("stow", "a.py", "class Grain: ...\nGrain.stow = print"),
        ("stow", "a.lua", "local Grain = setmetatable({}, {__index = Store})"),
        ("stow", "a.ex", "defmodule Grain do\n  use Storing\nend"),
        ("getName", "A.java", "@Data class Grain { String name; }"),
        ("toString", "A.java", "class Grain {}"),
        ("copy", "a.kt", "data class Grain(val a: Int)"),
    ],
)
def test_a_type_that_may_be_given_a_member_is_not_said_to_lack_it(make_tree, member, path, text):
    answer = qc.ask(f"where is Grain.{member} defined", make_tree({**STORE, path: text}))
    assert not answer.absent and f"does not declare {member}, but may" in answer.reason


@pytest.mark.parametrize(
    ("suffix", "first", "second"),
    [
        ("rs", "trait Store { fn stow(&self) {} }\nstruct Grain;", "impl Store for Grain {}"),
        (
            "swift",
            "extension Store { func stow() {} }\nprotocol Store {}\nstruct Grain {}",
            "extension Grain: Store {}",
        ),
        (
            "cs",
            "class Store { void stow() {} }\npartial class Grain {}",
            "partial class Grain : Store {}",
        ),
        ("rb", "module Store; def stow; end; end", "class Grain\n  include Store\nend"),
    ],
)
def test_a_base_may_be_added_in_another_file(make_tree, suffix, first, second):
    root = make_tree({f"a.{suffix}": first, f"b.{suffix}": second})
    answer = qc.ask("where is Grain.stow defined", root)
    assert (answer.status, answer.hits[0].path, answer.hits[0].line) == (
        "converged",
        f"a.{suffix}",
        1,
    )


def test_an_owner_that_is_not_defined_is_not_said_to_lack_a_member(make_tree):
    answer = qc.ask("where is Foo.pay defined", make_tree({"web/till.py": "def pay(): ..."}))
    assert not answer.absent and "Foo is not defined; web/till.py has pay" in answer.reason
