"""Each language's sample gives exactly the outline that is written under it."""

import subprocess
import sys

import pytest

from qc.index.symbols import Kind, language_of, outline
from qc.index.symbols.languages import LANGUAGES
from tests.index.symbols.listing import SAMPLES, listing, read_sample


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_gives_its_outline(sample):
    name, text, expected = read_sample(sample)
    found = outline(name, text)
    assert found.complete
    assert listing(found) == expected


def test_the_samples_cover_every_language_and_kind():
    outlines = [outline(*read_sample(sample)[:2]) for sample in SAMPLES]
    assert {it.language for it in outlines} == {it.name for it in LANGUAGES}
    assert {symbol.kind for it in outlines for symbol in it.symbols} == set(Kind.__args__)


@pytest.mark.parametrize(
    ("path", "text", "language"),
    [
        ("a/gate.h", b"int open(void);\n", "c"),
        ("a/gate.h", b"class Gate;\n", "cpp"),
        ("a/Gate.h", b"@interface Gate\n@end\n", "objective-c"),
        ("solve.m", b"function y = solve(x)\n", ""),
        ("bin/deploy", b"#!/usr/bin/env -S python3 -u\n", "python"),
        ("bin/deploy", b"#!/bin/sh\n", "shell"),
        ("a.b/Rakefile", b"", "ruby"),
        ("FIT.R", b"", "r"),
        ("tides.ipynb", b"", "python"),
        ("notes", b"text", ""),
    ],
)
def test_the_language_follows_from_the_name_or_the_text(path, text, language):
    assert language_of(path, text).name == language


def test_an_unknown_language_has_no_symbols():
    found = outline("notes.txt", b"def moor(): pass\n")
    assert (found.language, list(found.symbols), found.complete) == ("", [], True)


def test_only_the_grammar_in_use_is_imported():
    code = (
        "import sys, qc.index.symbols as s; s.outline('a.yml', b'a: 1'); "
        "assert 'tree_sitter' not in sys.modules; s.outline('a.go', b'func f() {}'); "
        "print([m for m in sys.modules if m.startswith('tree_sitter_') and '.' not in m])"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert printed == "['tree_sitter_go']\n"
