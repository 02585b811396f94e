import pytest

from qc.index.modules import Resolver
from tests.index.modules.trees import Tree


def resolver(files):
    return Resolver(Tree(files))


def test_a_python_package_has_its_modules_as_children():
    r = resolver({"src/port/__init__.py": "", "src/port/fees/late.py": "", "tests/t.py": ""})
    port = r.module("tests/t.py", "port")
    fees = r.child(port, "fees")
    assert (port.files, fees.files) == (("src/port/__init__.py",), ())
    assert r.child(fees, "late") == r.module("tests/t.py", "port.fees.late")
    assert r.child(fees, "late").files == ("src/port/fees/late.py",)
    assert r.child(port, "LATE_FEE") is None


@pytest.mark.parametrize(
    ("importer", "own", "library"),
    [
        ("a.py", ".built", "numpy"),
        ("a.ts", "./built", "react"),
        ("a.ts", "@/built", "@scope/kit"),
        ("src/lib.rs", "crate::built", "std::fmt"),
    ],
)
def test_a_module_with_no_file_is_a_library_s_unless_it_is_plainly_not(importer, own, library):
    r = resolver({importer: ""})
    assert r.module(importer, own).files == ()
    assert r.module(importer, library) is None


@pytest.mark.parametrize(
    ("files", "written", "owner"),
    [
        (
            {"x/Fees.java": "package a.b; class Fees { class Late {} }"},
            "a.b.Fees.Late",
            "Fees.Late",
        ),
        ({"x/Any.cs": "namespace A.B; static class Fees {}"}, "A.B.Fees", "Fees"),
        ({"x/Fees.php": "<?php namespace A\\B; class Fees {}"}, "\\A\\B\\Fees", "Fees"),
        ({"x/any.ex": "defmodule A do\n defmodule Fees do\n end\nend"}, "A.Fees", "A.Fees"),
        ({"src/lib.rs": "mod a { mod fees {} }"}, "crate::a::fees", "a.fees"),
    ],
)
def test_a_module_within_a_file_has_the_owner_of_its_members(files, written, owner):
    (path,) = files
    assert resolver(files).module(path, written)[:2] == ((path,), owner)


def test_a_name_is_read_where_it_stands():
    r = resolver({"src/lib.rs": "mod a;", "src/a.rs": "fn f() {}\nmod tests {\n fn g() {}\n}\n"})
    assert r.module("src/a.rs", "super", 1).files == ("src/lib.rs",)
    assert r.module("src/a.rs", "super", 3)[:2] == (("src/a.rs",), "")


@pytest.mark.parametrize(
    ("seen", "unseen"),
    [
        (
            {"a/a.go": "// b\npackage a", "a/b.go": "package a"},
            {"a/a_test.go": "package a", "a/gen.go": "package main", "b/a.go": "package a"},
        ),
        (
            {"test/a/T.java": "package a;", "main/a/A.java": "package a;", "K.kt": "package a"},
            {"main/a/b/B.java": "package a.b;"},
        ),
        (
            {"A.cs": "namespace A.B;", "B.cs": "namespace A;", "G.cs": "global using G;"}
            | {"H.cs": "namespace G;"},
            {"C.cs": "namespace A.B.C;"},
        ),
        (
            {
                "b.dart": "part of 'a.dart';",
                "a.dart": "part 'b.dart';\npart 'c.dart';",
                "c.dart": "",
            },
            {"d.dart": ""},
        ),
        ({"Sources/A/a.swift": "", "Sources/A/x/b.swift": ""}, {"Sources/B/c.swift": ""}),
    ],
)
def test_a_file_sees_its_own_package(seen, unseen):
    assert set(resolver(seen | unseen).own_package(next(iter(seen))).files) == seen.keys()


def test_a_package_s_code_comes_before_its_declarations():
    config = '{"name": "kit", "exports": {"types": "./kit.d.ts", "default": "./main.js"}}'
    r = resolver({"package.json": config, "kit.d.ts": "", "main.js": "", "test/a.js": ""})
    assert r.module("test/a.js", "kit").files == ("main.js",)


@pytest.mark.parametrize(
    "broken", ["{", "[]", '{"extends": 1, "compilerOptions": {"paths": [2]}}', "[" * 100_000]
)
def test_a_broken_configuration_costs_only_its_own_aliases(broken):
    config = '{"extends": "./base", "compilerOptions": {"paths": {"fees": ["./src/f"]}}}'
    names = ("base.json", "package.json", "pnpm-workspace.yaml", "other/tsconfig.json")
    r = resolver({"tsconfig.json": config, "src/f.ts": ""} | dict.fromkeys(names, broken))
    assert r.module("a.ts", "fees").files == ("src/f.ts",)
    assert r.module("a.ts", "react") is None


def test_circles_end():
    r = resolver(
        {
            "tsconfig.json": '{"extends": "./b.json", "references": [{"path": "."}]}',
            "b.json": '{"extends": "./tsconfig.json", "compilerOptions": {"baseUrl": "src"}}',
            "src/fees.ts": "",
            "a.rs": '#[path = "b.rs"] mod b;',
            "b.rs": '#[path = "a.rs"] mod a;\nuse x::y;\nuse y::x;',
        }
    )
    assert r.module("a.ts", "fees").files == ("src/fees.ts",)
    assert r.module("a.rs", "self::b::a::b").files == ("b.rs",)
    assert r.module("a.rs", "crate").files
    assert r.module("b.rs", "x::z") is None
