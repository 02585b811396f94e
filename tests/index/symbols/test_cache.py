"""Facts are kept by content, within bounds, and a bad cache does no harm."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from qc.base.home import home
from qc.index.symbols import cache, clear_memory, extraction, language_of, outline
from tests.index.symbols.listing import SAMPLES, listing, read_sample

TEXT = b'def moor():\n    return "a private remark"  # and a comment\n'


@pytest.fixture(autouse=True)
def empty_caches():
    os.makedirs(home(), exist_ok=True)
    clear_memory()


@pytest.fixture
def extracted(monkeypatch):
    """Lists the texts that were read rather than found in a cache."""
    texts, extract = [], extraction.extract
    monkeypatch.setattr(
        extraction, "extract", lambda it, text: texts.append(text) or extract(it, text)
    )
    return texts


def entries():
    return list(Path(home()).glob("symbols/*/*"))


def names(text=TEXT, path="a.py", **options):
    return [it.name for it in outline(path, text, **options).symbols]


def test_a_text_is_read_once_under_any_path(extracted):
    assert names(path="a.py") == names(path="b/c.py") == ["moor"]
    assert extracted == [TEXT]


def test_another_text_or_language_is_read_anew(extracted):
    assert (names(), names(b"def sail(): ..."), names(path="a.yml")) == (
        ["moor"],
        ["sail"],
        ["def moor()"],
    )
    assert len(extracted) == 3


def test_every_outline_comes_back_from_disk_unchanged(extracted):
    for name, text, expected in map(read_sample, SAMPLES):
        outline(name, text)
        clear_memory()
        assert listing(outline(name, text)) == expected
    assert len(extracted) == len(SAMPLES)


def test_a_new_process_needs_no_grammar_for_a_known_text():
    names()
    code = (
        f"import sys, qc.index.symbols as s; print(s.outline('a.py', {TEXT!r}).symbols[0].name, "
        "'tree_sitter' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert printed == "moor False\n"


def test_an_entry_holds_names_but_no_source_and_is_private():
    names()
    [entry] = entries()
    assert b"moor" in entry.read_bytes()
    assert b"remark" not in entry.read_bytes()
    assert b"comment" not in entry.read_bytes()
    assert entry.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "damage", [lambda it: b"", lambda it: it[:-3], lambda it: it.replace(b"moor", b"poor")]
)
def test_a_damaged_entry_is_replaced(damage):
    names()
    [entry] = entries()
    whole = entry.read_bytes()
    entry.write_bytes(damage(whole))
    clear_memory()
    assert names() == ["moor"]
    assert len(entry.read_bytes()) == len(whole)


def test_a_cache_that_cannot_be_written_is_harmless():
    Path(home(), "symbols").write_text("in the way")
    assert names() == ["moor"]


def test_a_removed_home_is_not_made_again(monkeypatch, tmp_path):
    monkeypatch.setenv("QC_HOME", str(tmp_path / "gone"))
    assert names() == ["moor"]
    assert not (tmp_path / "gone").exists()


def test_nothing_is_stored_on_request():
    assert names(store=False) == ["moor"]
    assert entries() == []


def test_a_new_release_of_the_grammar_changes_the_key(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    module = tmp_path / "made_up_grammar" / "__init__.py"
    module.parent.mkdir()
    language = language_of("a.py")._replace(grammar="made_up_grammar")
    versions = set()
    for release in ("1", "1.1"):
        module.write_text(release)
        cache._listing.cache_clear()
        versions.add(cache._version.__wrapped__(language))
    assert len(versions) == 2
    assert all(b"python.scm" in version for version in versions)


def test_memory_drops_what_was_used_longest_ago(monkeypatch, extracted):
    monkeypatch.setattr(cache, "MEMORY_BYTES", 3600)
    for text in (b"a = 1", b"b = 1", b"a = 1", b"c = 1", b"a = 1", b"b = 1"):
        names(text, store=False)
    assert extracted == [b"a = 1", b"b = 1", b"c = 1", b"b = 1"]


def test_equal_values_are_held_once_when_read_and_when_loaded(extracted):
    text = b"\n" * 300 + b"class Dock:\n    def moor(self): ...\n    def leave(self): ...\n"
    for _ in range(2):
        dock, moor, leave = cache.facts_of(language_of("a.py"), text, store=True).symbols
        assert (dock.name, dock.line, dock.end) == ("Dock", 301, 303)
        assert dock.name is moor.owner is leave.owner
        assert dock.end is leave.line
        clear_memory()
    assert extracted == [text]


def test_each_folder_on_disk_is_trimmed(monkeypatch):
    monkeypatch.setattr(cache, "FOLDER_BYTES", 4096)
    for number in range(100):
        names(b"".join(b"k%d_%d: 1\n" % (number, line) for line in range(20)), "a.yml")
    folders = [entry.parent for entry in entries()]
    assert 50 < len(folders) == len(set(folders)) < 100


def test_threads_get_the_same_outlines():
    samples = [read_sample(sample) for sample in SAMPLES] * 3
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda it: listing(outline(*it[:2])), samples))
    assert found == [expected for _, _, expected in samples]
