"""A syntax error costs only its own statement, and no text costs more than its budget."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qc.index.symbols import budget, extraction, outline
from qc.index.symbols.scanners.data import MAX_KEYS
from tests.index.symbols.listing import SAMPLES, check_well_formed, read_sample

# The head of a type, a method with a name and a body to fill in, and the type's end.
TYPES = {
    "a.py": ("class Dock:\n", "  def %s(self):\n    go(1)%s\n", ""),
    "a.ts": ("class Dock {\n", "  %s() {\n    go(1);%s\n  }\n", "}\n"),
    "a.java": ("class Dock {\n", "  @Test\n  void %s() {\n    go(1);%s\n  }\n", "}\n"),
    "a.cs": ("class Dock\n{\n", "  void %s()\n  {\n    go(1);%s\n  }\n", "}\n"),
    "a.cpp": ("class Dock {\n public:\n", "  void %s() {\n    go(1);%s\n  }\n", "};\n"),
    "a.rs": ("impl Dock {\n", "  fn %s() {\n    go(1);%s\n  }\n", "}\n"),
    "a.kt": ("class Dock {\n", "  fun %s() {\n    go(1)%s\n  }\n", "}\n"),
    "a.scala": ("class Dock {\n", "  def %s() = {\n    go(1)%s\n  }\n", "}\n"),
    "a.swift": ("class Dock {\n", "  func %s() {\n    go(1)%s\n  }\n", "}\n"),
    "a.php": ("<?php\nclass Dock {\n", "  function %s() {\n    go(1);%s\n  }\n", "}\n"),
    "a.rb": ("class Dock\n", "  def %s\n    go(1)%s\n  end\n", "end\n"),
    "a.ex": ("defmodule Dock do\n", "  def %s do\n    go(1)%s\n  end\n", "end\n"),
    "a.go": ("package a\n", "func (d Dock) %s() {\n  go(1)%s\n}\n", ""),
    "a.lua": ("", "function Dock.%s()\n  go(1)%s\nend\n", ""),
}


@pytest.mark.parametrize("slip", [" if (x { ", " stow(a, [", ' "abc', " ) } )"])
@pytest.mark.parametrize("path", TYPES)
def test_the_other_methods_keep_their_owner(path, slip):
    head, method, tail = TYPES[path]
    bodies = {"before": "", "broken": slip, "next_one": "", "last": ""}
    text = head + "\n".join(method % it for it in bodies.items()) + tail
    found = outline(path, text.encode())
    members = {it.name for it in found.symbols if it.owner == "Dock" and not it.is_local}
    assert not found.complete
    assert members >= {"before", "next_one", "last"}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
@settings(max_examples=12)
@given(
    at=st.floats(0, 1),
    length=st.integers(0, 40),
    insert=st.text("{}()[]<>\"'`#/*\\\n\0 :=;é", max_size=4),
)
def test_an_edited_sample_gives_a_well_formed_outline(sample, at, length, insert):
    name, text, _ = read_sample(sample)
    start = int(at * len(text))
    edited = text[:start] + insert.encode() + text[start + length :]
    check_well_formed(outline(name, edited, store=False), edited)


@pytest.mark.parametrize(
    ("path", "line"), [("a.py", b"def f%d(): pass\n"), ("a.sql", b"create table t%d (a int);\n")]
)
def test_work_stops_when_time_is_up(monkeypatch, path, line):
    monkeypatch.setattr(budget, "PERIOD_SECONDS", 0.0)
    found = outline(path, b"".join(line % number for number in range(2000)))
    assert not found.complete
    assert len(found.symbols) < 2000


def test_a_name_beyond_what_was_read_is_still_referred_to(monkeypatch):
    monkeypatch.setattr(extraction, "MAX_BYTES", 15)
    found = outline("a.py", b"def near(): ...\nfar(1)\n")
    assert not found.complete
    assert [it.name for it in found.symbols] == ["near"]
    assert [it.role for it in found.references("far")] == ["call"]


def test_a_dump_of_data_gives_only_its_first_keys():
    found = outline("a.json", b"{%b}" % b",".join(b'"k%d":1' % n for n in range(MAX_KEYS + 9)))
    assert (len(found.symbols), found.complete) == (MAX_KEYS, False)


@pytest.mark.parametrize(
    ("path", "text"), [("a.sql", "create table\xa0berth (a int);"), ("a.yml", "berth:\xa01")]
)
def test_a_no_break_space_is_a_space(path, text):
    assert outline(path, text.encode()).symbols[0].name == "berth"
