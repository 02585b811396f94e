"""Tells from a file's path its kind, and how its text is to be read."""

from __future__ import annotations

from typing import TypeVar

from qc.formats import segment as f

T = TypeVar("T")

SOURCE, HEADER, TEST, DOC, EXAMPLE, CONFIG, DATA, TRANSLATION, CHANGELOG, SCRIPT, MARKUP = range(11)


def _table(*rows: tuple[T, str]) -> dict[bytes, T]:
    return {word.encode(): value for value, words in rows for word in words.split()}


_BY_EXTENSION: dict[bytes, tuple[int, int]] = _table(
    ((SOURCE, f.HASH), "py pyx rb ex exs pl pm r jl nim cr lua tcl hs ml clj erl elm sql"),
    ((SOURCE, f.SLASH), "c cc cpp cxx m mm cu go rs java kt kts scala swift cs dart php groovy"),
    ((SOURCE, f.SLASH), "js jsx mjs cjs ts tsx mts cts vue svelte astro proto sol v zig"),
    ((HEADER, f.SLASH), "h hh hpp hxx inl"),
    ((HEADER, f.HASH), "pyi pxd graphql gql"),
    ((SCRIPT, f.HASH), "sh bash zsh fish ps1 bat cmd"),
    ((DOC, f.PROSE), "md mdx markdown rst txt adoc org tex 1"),
    ((CONFIG, f.HASH), "toml yaml yml ini cfg conf cmake mk am ac in tf nix bzl bazel properties"),
    ((CONFIG, f.SLASH), "gradle mod jsonc prisma"),
    ((CONFIG, f.PLAIN), "json csproj plist"),
    ((DATA, f.PLAIN), "csv tsv xml jsonl ndjson svg geojson log snap golden dat ipynb patch diff"),
    ((TRANSLATION, f.PLAIN), "po pot xlf xliff"),
    ((MARKUP, f.PLAIN), "html htm css scss sass less jinja jinja2 j2 tmpl tpl hbs erb njk"),
)
_BY_FOLDER: dict[bytes, int] = _table(
    (TEST, "test tests testing __tests__ __mocks__ spec e2e js_tests unittests integration_test"),
    (DATA, "testdata fixtures __fixtures__ __snapshots__"),
    (DOC, "doc docs documentation website man"),
    (EXAMPLE, "example examples sample samples demo demos bench benches benchmark benchmarks"),
    (TRANSLATION, "locale locales translations"),
    (CHANGELOG, "changelog changelogs changes releases release-notes .changeset newsfragments"),
    (SCRIPT, "scripts ci"),
)
_BY_NAME: dict[bytes, tuple[int, int]] = _table(
    ((CHANGELOG, f.PROSE), "changelog changes history news release_notes releasenotes releases"),
    ((DOC, f.PROSE), "readme license licence copying authors contributing notice install todo"),
    ((CONFIG, f.HASH), "cmakelists requirements constraints"),
    ((DATA, f.PLAIN), "pkg-info"),
)
_TEST_PREFIXES = (b"test_", b"test-", b"conftest.", b"tests.")
_TEST_SUFFIXES = (b"_test", b".test", b".spec", b"_spec", b"_tests", b"-test", b"_unittest")


def _folder_kind(folder: bytes) -> int | None:
    names = folder.lower().split(b"/")
    # Below the top, `testing` is most often a library that helps others to test.
    for depth, name in enumerate(names):
        if name in _BY_FOLDER and not (name == b"testing" and depth):
            return _BY_FOLDER[name]
    return None


def _classify(name: bytes, folder_kind: int | None) -> tuple[int, int]:
    stem, _, extension = name.lower().rpartition(b".")
    kind, syntax = _BY_EXTENSION.get(extension, (DATA, f.PLAIN)) if stem else (CONFIG, f.HASH)
    if (kind == DOC or not stem) and (stem or extension) in _BY_NAME:
        kind, syntax = _BY_NAME[stem or extension]
    if name.endswith(b".d.ts"):
        kind = HEADER
    elif kind == SOURCE and (stem.endswith(b".config") or name in (b"setup.py", b"noxfile.py")):
        kind = CONFIG
    is_code = kind in (SOURCE, HEADER, SCRIPT)
    if is_code and (name.startswith(_TEST_PREFIXES) or stem.endswith(_TEST_SUFFIXES)):
        return EXAMPLE if folder_kind == EXAMPLE else TEST, syntax
    if folder_kind is None or kind in (TRANSLATION, CHANGELOG):
        return kind, syntax
    if folder_kind == CHANGELOG:
        return CHANGELOG if kind == DOC else kind, syntax
    if folder_kind in (TEST, DOC) and not is_code and kind != folder_kind:
        return DATA if folder_kind == TEST or kind == DATA else kind, syntax
    return EXAMPLE if folder_kind == DOC and is_code else folder_kind, syntax


def classify_paths(paths: list[bytes]) -> tuple[bytes, bytes]:
    """Gives each path's place in `FILE_KINDS`, and its syntax."""
    kinds, syntaxes = bytearray(), bytearray()
    folders: dict[bytes, int | None] = {}
    known: dict[tuple[bytes, int | None], tuple[int, int]] = {}
    for path in paths:
        folder, _, name = path.rpartition(b"/")
        if folder not in folders:
            folders[folder] = _folder_kind(folder)
        if (key := (name, folders[folder])) not in known:
            known[key] = _classify(*key)
        kinds.append(known[key][0])
        syntaxes.append(known[key][1])
    return bytes(kinds), bytes(syntaxes)
