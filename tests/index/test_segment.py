"""The builder: against its twin, against a scan of the files, and on bytes that are spelled out."""

import os
import random
import signal
import subprocess
import sys
import sysconfig
from collections import defaultdict
from pathlib import Path

import pytest

from qc._ext import index as native
from qc._ext.python import index as twins
from qc.base.formats import segment as f
from qc.index.segment import Segment, build_segment
from qc.index.store import IndexStore
from tests.index.trees import build_with, some_files, terms_of

ANY_ROLE = f.IN_FOLDER - 1
EXTREMES = {
    "empty.py": "",
    "newlines.txt": "\n" * 200,
    "a-long-posting.py": "word = other\n" * 300,
    "long-steps.txt": "".join("word" + "\n" * gap for gap in (15, 16, 2047, 2048, 300_000, 0)),
    "one-long-line.txt": "a b " * 2000,
    "one-long-word.txt": "".join(map(chr, range(0x4E00, 0x5A00))),
    "many-parts.py": "def " + "aB" * 64 + "(): pass\n" + "# note\n" * 300 + " " * 300 + "def f():",
    "heading.md": "# " + "many words " * 200,
    "unclosed.c": 'int f() { "\\',
    "late-nul.c": "x;\n" * 3000 + '"a\0b" /* \0 */ int\0f() {\nint g() {\n',
    "early-nul.c": '#include "a\0b" /* \0 */ then enough letters to pass for text\nint\0f() {\n',
    "signs.py": "seven__\ue0b0 = 1",
    "binary.txt": "\0\0\0\1",
    "/".join(["deep"] * 40) + "/" + "a_" * 100 + ".py": "x",
}


def test_a_tiny_segment_is_these_bytes(backend, make_tree):
    root = make_tree({"a.py": "def go():\n    go()\n"})
    segment, skipped = build_segment(str(root), [b"a.py"])
    assert not skipped
    assert segment == b"".join(
        [
            f.HEADER.pack(1, 4, 1, 4, 8, 22, 19),
            f.FILE.pack(0, 0, 2, 3, 0, 1, 0, f.HASH, f.text_digest(b"def go():\n    go()\n"), 0),
            f.FILE.pack(4, 1, 0, 0, 0, 0, 0, 0, 0, 0),
            *map(f.TERM.pack, (0, 1, 4, 6, 8), (0, 5, 10, 17, 22)),
            f.DEFINITION.pack(1, f.name_hash(b"go"), f.FUNCTION, 0, 1, 0),
            b"a.py",
            b"a" + b"def" + b"go" + b"py",
            bytes.fromhex("01 8018 00 00"),  # the whole of the file's name
            bytes.fromhex("01 04 01 01 0a"),  # code, on line 1
            bytes.fromhex("01 9001 02 02 0f 0c"),  # defined on line 1, called on the next
            bytes.fromhex("01 8020 00 00"),  # the extension
        ]
    )


@pytest.mark.parametrize("seed", range(6))
def test_the_builder_equals_its_twin(make_tree, seed):
    root = make_tree(files := some_files(seed, 40))
    assert build_with(native.build, root, files) == build_with(twins.build, root, files)


@pytest.mark.parametrize("files", [EXTREMES, {}], ids=["extremes", "no files"])
def test_the_builder_equals_its_twin_at_the_edges(make_tree, files):
    root, paths = make_tree(files), [*files, "missing.py"]
    assert build_with(native.build, root, paths) == build_with(twins.build, root, paths)


def test_threads_make_no_difference(make_tree):
    files = some_files(7, 600, most_lines=6) | {f"src/{n}.txt": "\0\0\1" for n in range(100)}
    root = make_tree(files)
    expected = build_with(twins.build, root, files)
    for threads in (1, 2, 3, 8, 100) * 3:
        assert build_with(native.build, root, files, threads) == expected


def test_the_tokeniser_equals_its_twin_at_every_offset():
    text = "\n".join(some_files(8, 3).values()).encode() + random.Random(0).randbytes(400)
    for shift in range(66):
        piece = b"a" * shift + text[: len(text) - 2 * shift]
        assert native.tokenise(piece) == twins.tokenise(piece)


def test_a_sign_that_hides_a_word_is_noticed_at_every_offset(make_tree):
    signs, sides = "\u02b0\u0482\u0416\u2000\u3400\ua700\U00010400", ("a{}", "{}a", "a {} a")
    texts = (" " * n + side.format(sign) for sign in signs for side in sides for n in range(18))
    root = make_tree(files := {f"{number:03}": text for number, text in enumerate(texts)})
    segment, _ = built = build_with(native.build, root, files)
    assert built == build_with(twins.build, root, files)
    assert len(Segment(segment).files_hiding_words) == 4 * 2 * 18


def test_the_scalar_path_builds_the_same(make_tree):
    root = make_tree(files := some_files(9, 30) | EXTREMES)
    program = (
        "import os, sys, qc; from qc.index.segment import build_segment\n"
        "assert qc.kernels.get('native').instruction_set == 'scalar'\n"
        "paths = sorted(map(os.fsencode, sys.argv[2:]))\n"
        "sys.stdout.buffer.write(build_segment(sys.argv[1], paths)[0])"
    )
    scalar = os.environ | {"QC_SIMD": "scalar", "QC_BACKEND": "native"}
    built = subprocess.check_output([sys.executable, "-c", program, root, *files], env=scalar)
    assert built == build_with(native.build, root, files)[0]


def test_the_index_equals_a_scan(backend, make_tree):
    root = make_tree(files := some_files(10, 30))
    scanned = defaultdict(lambda: defaultdict(set))
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            for term in terms_of(line):
                scanned[term][path].add(number)
    index = IndexStore(root).current()
    assert index.paths() == sorted(files)
    for term in (*scanned, b"absent"):
        assert scanned[term] == {
            index.path(file): {line for line, _ in index.searcher.lines_with(term, file)}
            for file in index.searcher.files_with(term, ANY_ROLE)
        }


def test_the_index_is_smaller_than_its_text():
    store = IndexStore(Path(sysconfig.get_path("stdlib"), "asyncio"))
    text_bytes = store.coverage().bytes
    assert 0 < sum(path.stat().st_size for path in Path(store.folder).iterdir()) < 0.6 * text_bytes


@pytest.mark.parametrize("threads", [1, 4])
def test_a_signal_stops_a_build(make_tree, threads):
    """Left alone, this build would read two terabytes."""
    root = make_tree({"a.txt": " " * 2_000_000})
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    folder, count = os.open(root, os.O_RDONLY), 1_000_000
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
            native.build(folder, [b"a.txt"] * count, bytes(count), bytes(count), threads)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
        os.close(folder)


@pytest.mark.parametrize(
    ("paths", "kinds", "syntaxes"),
    [([b"a"], b"", b""), ([b"a"], b"\xff", b"\0"), ([b"a"], b"\0", b"\xff"), (["a"], b"\0", b"\0")],
)
def test_wrong_arguments_never_reach_c(paths, kinds, syntaxes):
    with pytest.raises((TypeError, ValueError)):
        native.build(-1, paths, kinds, syntaxes, 1)
