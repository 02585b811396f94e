"""What an outline tells of spans and references."""

import pytest

from qc.index.symbols import Reference, outline

PYTHON = b'''from port import moor

# Holds ships.
# Rarely full.
@register
class Dock:
    def arrive(self, ship: moor):
        """Calls moor()."""
        def check():
            return self.harbour.moor(ship)
        ship.moor = f"{moor(1)} moor"  # moor
        return moor, unmoor, moor_all


LIMIT = 1  # not a header
def leave(): ...
'''


def roles(path, text, name):
    return [(it.line, it.role) for it in outline(path, text.encode()).references(name)]


def test_each_occurrence_has_its_role_and_qualifier():
    found = outline("a.py", PYTHON).references("moor")
    assert {PYTHON[it.at :][:4] for it in found} == {b"moor"}
    assert [it._replace(at=0) for it in found] == [
        Reference("moor", "import", 1),
        Reference("moor", "type", 7),
        Reference("moor", "mention", 8),
        Reference("moor", "call", 10, "self.harbour"),
        Reference("moor", "assignment", 11, "ship"),
        Reference("moor", "call", 11),
        Reference("moor", "mention", 11),
        Reference("moor", "mention", 11),
        Reference("moor", "use", 12),
    ]


def test_a_definition_is_not_a_reference():
    found = outline("a.py", PYTHON)
    assert [it.line for it in found.definitions("arrive")] == [7]
    assert found.references("arrive") == found.references("") == []


def test_a_span_begins_with_the_comments_and_decorators_above():
    found = outline("a.py", PYTHON)
    assert [(it.start, it.line, it.end) for it in found.definitions("Dock")] == [(3, 6, 12)]
    assert found.definitions("leave")[0].start == 16


@pytest.mark.parametrize(("line", "name"), [(1, None), (3, "Dock"), (10, "arrive"), (13, None)])
def test_the_enclosing_symbol_is_the_innermost_that_is_not_local(line, name):
    found = outline("a.py", PYTHON).enclosing(line)
    assert (found and found.name) == name


def test_a_span_refers_to_no_keyword_and_to_nothing_in_its_prose():
    names = [it.name for it in outline("a.py", PYTHON).references_in(8, 10)]
    assert names == ["harbour", "moor", "ship"]


@pytest.mark.parametrize(
    ("path", "text", "qualifier"),
    [
        ("a.rs", "fn f() { steps::arrive::run(); }", "steps.arrive"),
        ("a.cpp", "void f() { dock->crane.run(); }", "dock.crane"),
        ("a.ts", "dock?.run();", "dock"),
        ("a.ts", "make()\n  .run();", "?"),
        ("a.ts", "f(...run);", ""),
        ("a.php", "<?php return \\Port\\run();", "Port"),
        ("a.lua", "dock:run()", "dock"),
        ("a.clj", "(dock/run 1)", "dock"),
    ],
)
def test_a_qualifier_is_joined_with_dots(path, text, qualifier):
    assert [it.qualifier for it in outline(path, text.encode()).references("run")] == [qualifier]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.c", "#define GO(x) moor(x)\n"),
        ("a.rs", 'fn f() { println!("{}", moor(1)); }'),
        ("a.kt", "fun f() = moor<Ship>(1)"),
        ("a.swift", "func f() { moor { 1 } }"),
        ("a.rb", "ship.moor 1"),
        ("a.ex", "ship |> moor"),
        ("a.hs", "f = moor ship\n"),
        ("a.sh", 'echo "$(moor 1)"'),
        ("a.dart", "final a = 'b ${moor('c')}';"),
        ("a.vue", '<template><a @click="moor"/></template>'),
    ],
)
def test_a_call_is_found_however_it_is_written(path, text):
    assert roles(path, text, "moor") == [(1, "call")]


@pytest.mark.parametrize(
    ("path", "text", "name", "lines"),
    [
        ("a.rb", "valid?\nvalid\nvalid!=1\n", "valid", [2, 3]),
        ("a.rb", "valid?\nvalid\n", "valid?", [1]),
        ("a.ps1", "Get-Ship\nShip\nShip-Out\n", "Ship", [2]),
        ("a.py", "größe\ngr\n# “gr”\n", "gr", [2, 3]),
        ("a.py", "größe\ngrößer\n", "größe", [1]),
    ],
)
def test_only_whole_names_of_the_language_count(path, text, name, lines):
    assert [line for line, _ in roles(path, text, name)] == lines


def test_a_heading_still_mentions_the_name_in_it():
    assert roles("a.md", "# moor\n\nCall moor(1).\n", "moor") == [(1, "mention"), (3, "mention")]
