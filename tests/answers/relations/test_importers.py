import pytest

import qc
from qc.answers.relations import Name, Sources, importers
from qc.answers.relations.imports import importing
from qc.answers.repository import Repository
from tests.index.modules.trees import CASES, read_case


def marked(files, mark):
    lines = ((path, *it) for path in files for it in enumerate(files[path].split("\n"), 1))
    return {(path, number) for path, number, text in lines if text.endswith(mark)}


def places(answer):
    assert answer.status == "converged", answer.reason
    return [(hit.path, hit.line) for hit in answer.hits]


@pytest.fixture
def sources_of(make_tree):
    return lambda files: Sources(Repository(make_tree(files)).index())


@pytest.mark.parametrize("name", CASES)
def test_the_importers_of_a_file(sources_of, name):
    target, files = read_case(name)
    sites = importers(sources_of(files), Name(target)).sites
    assert {(it.path, it.line) for it in sites if it.sureness >= 0.5} == marked(files, "YES")
    assert {(it.path, it.line) for it in sites if it.sureness < 0.5} == marked(files, "MAYBE")


@pytest.mark.parametrize("name", ["tsconfig-extends", "typescript-index", "rust-tree", "java"])
def test_the_unix_engine_finds_the_same(make_tree, name):
    target, files = read_case(name)
    answer = qc.Compiler(make_tree(files), engine="unix").ask(f"who imports {target}", all=True)
    assert set(places(answer)) == marked(files, "YES")


def test_importing_leaves_out_what_is_uncertain(sources_of):
    target, files = read_case("c-namesakes")
    found = importing(sources_of(files), target)
    assert {(file.path, it.line) for file, it in found} == marked(files, "YES")


def test_a_changed_configuration_holds_at_the_next_ask(make_tree):
    config = '{"compilerOptions": {"paths": {"money": ["./%s"]}}}'
    files = {"old.ts": "1", "later.ts": "2", "a.ts": "import 'money';"}
    compiler = qc.Compiler(make_tree(files | {"tsconfig.json": config % "old"}))
    assert places(compiler.ask("who imports old.ts")) == [("a.ts", 1)]
    make_tree({"tsconfig.json": config % "later"})
    assert places(compiler.ask("who imports later.ts")) == [("a.ts", 1)]
    assert compiler.ask("who imports old.ts").reason == "nothing imports old.ts"


def test_a_file_that_may_be_loaded_is_not_called_unused(make_tree):
    target, files = read_case("javascript-computed")
    answer = qc.ask(f"who imports {target}", make_tree(files))
    assert "nothing imports" not in answer.reason
    assert {(hit.path, hit.line) for hit in answer.hits} == marked(files, "MAYBE")


@pytest.mark.parametrize("engine", ["index", "unix"])
@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Chart.svelte", [("Dash.svelte", 2)]),
        ("plots/Chart.svelte", [("Dash.svelte", 2)]),
        ("Fees.java", [("a/Desk.java", 2), ("b/B.java", 1)]),
    ],
)
def test_a_file_is_used_where_it_is_imported_or_needs_no_import(make_tree, engine, typed, expected):
    files = {
        "plots/Chart.svelte": "<canvas/>",
        "plots/Old.svelte": "<canvas/>",
        "Dash.svelte": "<script>\nimport Chart from './plots/Chart.svelte';\n</script>",
        "Home.svelte": "<script>\nimport Chart from './plots/Old.svelte';\n</script>",
        "a/Fees.java": "package a;\npublic class Fees {}",
        "a/Desk.java": "package a;\nclass Desk { Fees fees; }",
        "b/B.java": "import a.Fees;\nclass B {}",
    }
    answer = qc.Compiler(make_tree(files), engine=engine).ask(f"who uses {typed}")
    assert sorted(places(answer)) == expected


@pytest.mark.parametrize(
    ("suffix", "line"), [("py", "from . import models"), ("ts", "import './models'")]
)
def test_the_importers_of_namesakes_do_not_use_up_the_budget(sources_of, suffix, line):
    parts = {"__init__.py": "", f"models.{suffix}": "", f"views.{suffix}": line}
    files = {f"{app}/{name}": text for app in "abcz" for name, text in parts.items()}
    found = importers(sources_of(files), Name(f"z/models.{suffix}"), most=2)
    assert ([it.path for it in found.sites], found.complete) == ([f"z/views.{suffix}"], True)
