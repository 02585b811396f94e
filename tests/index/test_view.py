import random
import re

from qc.index import refresh
from qc.index.store import IndexStore
from tests.index.trees import WORDS, some_files, terms_of

ODD = {
    "icon.sh": "echo \ue0b0prompt",
    "mark.md": "retry\u0301 \u02c2policy",
    "long.py": f"{'a' * 200} = _ + __",
    "case.py": "PARSEhttpRows(x.y)",
}


def test_no_whole_word_is_missed(backend, make_tree):
    index = IndexStore(make_tree(some_files(11, 30) | ODD)).current()
    texts = {file: index.text(file).decode() for file in index.files()}
    words = sorted({word for text in texts.values() for word in re.findall(r"\w+", text)})
    asked = [
        *WORDS,
        "prompt",
        "a" * 200,
        "_",
        "x.y",
        "def retry",
        *random.Random(0).sample(words, 40),
    ]
    for word in asked:
        whole = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)", re.IGNORECASE * word.isascii())
        holders = {file for file, text in texts.items() if whole.search(text)}
        assert holders <= set(index.files_that_may_hold(word)), word


def test_only_the_files_with_a_word_or_an_odd_sign_may_hold_it(backend, make_tree):
    index = IndexStore(make_tree(ODD | {"a.py": "x = é + größe — 猫y"})).current()
    found = index.files_that_may_hold("parseHTTPRows")
    assert sorted(map(index.path, found)) == ["case.py", "icon.sh", "mark.md"]


def test_files_can_be_taken_out_of_the_base_and_the_delta(backend, make_tree):
    store = IndexStore(make_tree({"a.py": "word", "b.py": "word", ".env": ""}))
    store.current()
    make_tree({"c.py": "word"})
    index = store.current()
    narrowed = index.without(map(index.find, ["a.py", "c.py"]))
    assert narrowed.files_that_may_hold("word") == narrowed.files() == [index.find("b.py")]
    assert (narrowed.find("c.py"), narrowed.skipped()) == (None, {".env": "secret"})
    assert (index.file_count, narrowed.file_count) == (3, 1)


def test_a_digest_follows_the_text(backend, make_tree):
    texts = {"a.py": "one\n", "b.go": "one\r\n", "c.py": "one\n\n", "d.py": "two\n"}
    index = IndexStore(make_tree(texts)).current()
    a, b, c, d = (index.digest(index.find(path)) for path in texts)
    assert a == b and len({a, c, d}) == 3


def test_a_tree_built_in_parts_answers_as_one(backend, make_tree, monkeypatch):
    store = IndexStore(make_tree(some_files(12, 20)))
    whole = store.current()
    monkeypatch.setattr(refresh, "SEGMENT_BYTES", 2000)
    parts = store.rebuild()
    assert len(parts._segments) > 2
    assert [parts.find(path) for path in whole.paths()] == list(map(whole.find, whole.paths()))
    for term in terms_of("retry settings py"):
        assert parts.searcher.frequency(term) == whole.searcher.frequency(term) != (0, 0, 0, 0)
