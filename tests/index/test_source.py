import os
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qc.index.segment import Segment, build_segment, digest_files
from qc.index.source import MAX_FILE_BYTES, read_source

TEXT = "def café():\n    return 'señal'\n"
WIDE_TEXT = "# 会话 😀\n" + TEXT
KEY_KIND = "PRIVATE" + " KEY"
KEY_BODY = "QUJD" * 16


@pytest.fixture
def read(tmp_path):
    """Reads through both back ends, which must agree."""

    def run(content, name="file.py"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        results = []
        with pytest.MonkeyPatch.context() as patch:
            for backend in ("native", "python"):
                patch.setenv("QC_BACKEND", backend)
                results.append(read_source(str(tmp_path), name.encode()))
        assert results[0] == results[1]
        return results[0]

    return run


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r\r\n"])
@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_unicode_encodings_and_line_ends_give_the_same_text(read, codec, bom, line_end):
    assert read((bom + WIDE_TEXT.replace("\n", line_end)).encode(codec)) == WIDE_TEXT.encode()


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (b"", ""),
        (b"no final line end", "no final line end"),
        (b"a\rb\r\n\rc\f\r", "a\rb\n\rc\f\r"),
        (TEXT.encode("latin-1"), TEXT),
        ("“quoted” €5".encode("cp1252"), "“quoted” €5"),
        ("«Spaß» für Bären".encode("latin-1"), "«Spaß» für Bären"),
        ("会话 ".encode() + b"caf\xe9", "会话 caf\ufffd"),
        ("é é ".encode() + b"\xe2\x82", "é é \ufffd"),
        ("PRICE = '£5'\n".encode("cp1252"), "PRICE = '£5'\n"),
        ("# © Acme\nx = 1  # it’s 90°\n".encode("cp1252"), "# © Acme\nx = 1  # it’s 90°\n"),
        (b"caf\xe9 = 1\0 # with a stray NUL byte\n", "café = 1\0 # with a stray NUL byte\n"),
        ("x=1\n".encode("utf-16-le"), "x=1\n"),
        (b"a" * 9000 + b"\0", "a" * 9000 + "\0"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_untidy_text_is_readable(read, content, text):
    assert read(content) == text.encode()


@pytest.mark.parametrize("codec", ["shift_jis", "gbk", "euc_kr", "cp1251", "koi8_r"])
def test_names_are_found_in_any_other_encoding(read, codec):
    for comment in ("注文の合計を返す。", "Возвращает сумму", "合計、返"):
        text = read(f"// {comment}\nint total(void);\n".encode(codec, "ignore"))
        assert text.split(b"\n")[1] == b"int total(void);"


@pytest.mark.parametrize("codec", ["utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_private_key_is_seen_in_any_encoding(read, codec):
    key = f"Clé\n-----BEGIN {KEY_KIND}-----\n{KEY_BODY}\n"
    assert read(key.encode(codec), "deploy") == "secret"


def test_threads_convert_files_as_they_build(backend, make_tree):
    codecs = ["utf-8", "utf-16", "utf-16-be", "cp1252"] * 75
    root = make_tree({f"{n:03}.py": TEXT.encode(codec) for n, codec in enumerate(codecs)})
    paths = sorted(os.listdir(os.fsencode(root)))
    segment = Segment(build_segment(str(root), paths)[0])
    digests, _ = digest_files(str(root), paths, ())
    assert segment.file_count == len(digests) == len(codecs)
    assert len({*map(segment.digest, range(len(codecs))), *digests.values()}) == 1


def test_an_error_in_a_conversion_reaches_the_caller(backend, make_tree, monkeypatch):
    monkeypatch.setitem(sys.modules, "charset_normalizer", None)
    files = {f"{n:03}.py": TEXT for n in range(300)}
    root = str(make_tree(files | {"z.py": TEXT.encode("cp1252")}))
    paths = sorted(os.listdir(os.fsencode(root)))
    with pytest.raises(ImportError):
        read_source(root, b"z.py")
    with pytest.raises(ImportError):
        build_segment(root, paths)
    with pytest.raises(ImportError):
        digest_files(root, paths, ())


def test_plain_and_binary_files_load_no_library(backend, make_tree):
    noise = random.Random(1).randbytes(9000)
    root = make_tree({"a.py": TEXT, "packed": noise, "table": b"\xde\x12\0\0\0\0\7\0" * 99})
    script = (
        "import sys, qc; assert qc.ask('where is café defined', repo=sys.argv[1]).hits;"
        "assert not {'charset_normalizer', 'ijson'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script, root], check=True)


@pytest.mark.parametrize(
    "tail", ["é".encode(), "会".encode(), "😀".encode(), b"\xc3", b"\xed\xa0\x80"]
)
def test_sequences_across_block_boundaries(read, tail):
    for length in range(24, 68):
        for rest in (b"", b"x" * 40):
            assert read(b"a" * length + tail + rest).decode().startswith("a" * length)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("image.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary"),
        ("noise.txt", bytes(range(1, 256)), "binary"),
        ("numbers.dat", b"\1\0\2\0\3\0" * 50, "binary"),
        ("api.go", '// Code generated by "stringer -type"; DO NOT EDIT.\npackage a\n', "generated"),
        ("api.js", "/**\n * @generated\n */\n", "generated"),
        ("Api.cs", "// <auto-generated>\n", "generated"),
        ("api.py", "# Generated from api.yaml.\n# Do not edit.\n", "generated"),
        ("app.js", "function a(b){return b+1};" * 200, "generated"),
        ("deploy", f"-----BEGIN RSA {KEY_KIND}-----\r\n{KEY_BODY}\r\n", "secret"),
        ("deploy.asc", f"-----BEGIN PGP {KEY_KIND} BLOCK-----\n\n{KEY_BODY}\n", "secret"),
        ("account.json", f'{{"key": "-----BEGIN {KEY_KIND}-----\\n{KEY_BODY}\\n"}}', "secret"),
    ],
    ids=lambda value: value if len(value) < 15 else "",
)
def test_what_is_not_source_is_skipped(read, name, content, reason):
    assert read(content, name) == reason


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("lint.py", 'MARK = "// Code generated by x. DO NOT EDIT."\n'),
        ("lint.go", '// Skips files marked "Code generated ... DO NOT EDIT".\n'),
        ("lint.js", "// Looks for the @generated tag.\n"),
        ("RULES.md", "# Rules\n* Do not edit generated files.\n"),
        ("0001_initial.py", "# Generated by a framework, then edited freely\n"),
        ("late.py", "x = 1\n" * 20 + "# Generated by x. Do not edit.\n"),
        ("logo.js", f"const logo = '{KEY_BODY * 2000}';\nexport function draw() {{}}\n"),
        ("table.py", "TABLE = [" + "{1: 2}, " * 5000 + "]\n"),
        ("keys.py", f'HEADER = "-----BEGIN {KEY_KIND}-----"\ndef load(path): ...\n'),
    ],
    ids=lambda value: value if len(value) < 16 else "",
)
def test_source_that_only_resembles_it_is_kept(read, name, content):
    assert read(content, name) == content.encode()


def test_the_size_limit(read):
    assert len(read(b"a" * MAX_FILE_BYTES)) == MAX_FILE_BYTES
    assert read(b"a" * (MAX_FILE_BYTES + 1)) == "too large"


def test_only_regular_files_inside_the_tree_are_read(backend, make_tree):
    outside = make_tree({"private.txt": "private"}, "outside")
    root = make_tree({"src/a.py": "a"})
    (root / "link.txt").symlink_to(outside / "private.txt")
    (root / "linked").symlink_to(outside)
    os.mkfifo(root / "pipe")
    refused = [b"link.txt", b"linked/private.txt", b"../outside/private.txt", b"pipe", b"src", b""]
    for path in [*refused, os.fsencode(outside / "private.txt"), b"absent", b"src/a.py\0"]:
        assert read_source(str(root), path) == "unreadable", path
    assert read_source(str(root), b"src/a.py") == b"a"


PIECES = [
    *(
        b"\xef\xbb\xbf",
        b"\xff\xfe",
        b"\xfe\xff",
        b"\r",
        b"\n",
        b"a\0",
        b"\0a",
        b"\0\xd8",
        b"\0\xdc",
    ),
    *(b"\xc3\xa9", b"\xe9", b"\xf0\x9f\x98", b"# ", b"<!-- ", b"@", b"'", b"Generated", b" files"),
    *(b"do not edit", f"{KEY_KIND}-----".encode(), KEY_BODY.encode()),
]


@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=3), max_size=12).map(b"".join))
def test_any_bytes_give_a_reason_or_tidy_utf8(read, content):
    result = read(content)
    assert isinstance(result, str) or "\r\n" not in result.decode()
