"""Tells from a file's path its kind, and how its text is to be read.

What a tool wrote, such as a bundle or generated bindings, counts as data: it is indexed, and
ranks below its source. An index stores the kinds, so a change here raises its `VERSION`.
"""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple, TypeVar

from qc.base.formats import segment as f

T = TypeVar("T")

SOURCE, HEADER, TEST, DOC, EXAMPLE, CONFIG, DATA, TRANSLATION, CHANGELOG, SCRIPT, MARKUP = range(11)


def _table(*rows: tuple[T, str]) -> dict[bytes, T]:
    return {word.encode(): value for value, words in rows for word in words.split()}


def _words(text: str) -> tuple[bytes, ...]:
    return tuple(text.encode().split())


_BY_EXTENSION: dict[bytes, tuple[int, int]] = _table(
    ((SOURCE, f.HASH), "py pyx rb ex exs pl pm r jl nim cr lua tcl hs ml clj erl elm sql"),
    ((SOURCE, f.HASH), "cljs cljc el lisp scm rkt lhs purs coffee gd psm1 rake f90 ipynb"),
    ((SOURCE, f.SLASH), "c cc cpp cxx m mm cu go rs java kt kts scala swift cs dart php groovy"),
    ((SOURCE, f.SLASH), "js jsx mjs cjs ts tsx mts cts vue svelte astro proto sol v zig"),
    ((SOURCE, f.SLASH), "fs fsx vb sc gleam res odin pas sv thrift glsl hlsl wgsl metal"),
    ((HEADER, f.SLASH), "h hh hpp hxx inl ipp tpp cuh fsi"),
    ((HEADER, f.HASH), "pyi pxd graphql gql hrl mli rbi rbs"),
    ((SCRIPT, f.HASH), "sh bash zsh fish ps1 bat cmd"),
    ((TEST, f.HASH), "bats t feature"),
    ((DOC, f.PROSE), "md mdx markdown rst txt adoc org tex 1 rdoc rmd"),
    ((CONFIG, f.HASH), "toml yaml yml ini cfg conf cmake mk am ac in tf nix bzl bazel properties"),
    ((CONFIG, f.HASH), "gemspec podspec rockspec cabal tfvars hcl psd1"),
    ((CONFIG, f.SLASH), "gradle mod jsonc prisma sbt zon"),
    ((CONFIG, f.PLAIN), "json csproj plist"),
    ((DATA, f.PLAIN), "csv tsv xml jsonl ndjson svg geojson log snap golden dat patch diff"),
    ((TRANSLATION, f.PLAIN), "po pot xlf xliff"),
    ((MARKUP, f.PLAIN), "html htm css scss sass less jinja jinja2 j2 tmpl tpl hbs erb njk"),
    ((MARKUP, f.PLAIN), "heex eex twig haml slim ejs liquid cshtml razor xaml"),
)
_BY_FOLDER: dict[bytes, int] = _table(
    (TEST, "test tests testing __tests__ __mocks__ spec e2e unittests integration_test"),
    (TEST, "testsuite test-suite testthat cypress fuzz integration-test integration-testing"),
    (DATA, "testdata test-data test_data fixtures testfixtures __fixtures__ __snapshots__"),
    (DATA, "__generated__ single_include apidocs javadoc docsets _site _build htmlcov"),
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
# The endings below are matched as written, so that "latest" and "Contest" are no tests.
_TEST_FOLDERS = _words("Test Tests .Specs -tests _tests .tests")
_EXAMPLE_FOLDERS = _words("Example Examples Samples Benchmarks -examples -benchmarks _examples")
_TEST_PREFIXES = _words("test_ test- conftest. tests.")
_TEST_STEMS = _words(
    "_test .test .spec _spec _tests -test -spec _unittest .cy .e2e _SUITE _fuzzer _test_util "
    "_test_utils _test_helper _test_helpers"
)
_TEST_CLASSES = _words("Test Tests")
_EXAMPLE_STEMS = _words("_benchmark _benchmarks _bench .bench .stories")
_DECLARATIONS = _words(".d.ts .d.cts .d.mts")
_BUILT_STEMS = _words(
    ".min .bundle .umd .pb .pb.gw _pb _pb2 _pb2_grpc .g .freezed .generated _generated .designer"
)
_BUILT_FOR_THE_WEB = _words("js mjs cjs css ts cts mts")
_BUILD_FILES = _words("setup.py noxfile.py mix.exs build.zig project.clj package.swift")
# Below one of these, folders spell a package, and com/example/demo holds no examples.
_PACKAGE_ROOTS = _words("/src/main/ Main/kotlin/ Main/java/")


class _Folder(NamedTuple):
    """What a folder says of the files in it. `kind` is None if it says nothing."""

    kind: int | None
    is_main: bool
    is_library: bool
    is_programs: bool
    is_dist: bool


@lru_cache(maxsize=1024)
def _folder_kind(name: bytes) -> int | None:
    if kind := _BY_FOLDER.get(name.lower()):
        return kind
    if name.endswith(_TEST_FOLDERS):
        return TEST
    return EXAMPLE if name.endswith(_EXAMPLE_FOLDERS) else None


def _read_folder(folder: bytes) -> _Folder:
    whole = above = b"/" + folder + b"/"
    for root in _PACKAGE_ROOTS:
        above = above.partition(root)[0]
    names, kind = above.strip(b"/").split(b"/"), None
    for name in names:
        # Below the top, `testing` is most often a library that helps others to test.
        if (name != b"testing" or name == names[0]) and (kind := _folder_kind(name)):
            break
    is_main, is_library = above != whole, names[0] in (b"lib", b"libexec", b"src")
    is_programs = b"bin" in names or b"libexec" in names
    return _Folder(kind, is_main, is_library, is_programs, b"dist" in names)


def _by_name(name: bytes, folder: _Folder) -> tuple[int, int]:
    """Classifies a file by its own name, given only how its folder is laid out."""
    written, lower = name.rpartition(b".")[0], name.lower()
    stem, _, extension = lower.rpartition(b".")
    kind, syntax = _BY_EXTENSION.get(extension, (DATA, f.PLAIN)) if stem else (CONFIG, f.HASH)
    if (kind == DOC or not stem) and (stem or extension) in _BY_NAME:
        return _BY_NAME[stem or extension]
    if folder.is_programs and b"." not in name and name.islower():
        kind = SCRIPT
    if stem.endswith(_BUILT_STEMS) or (folder.is_dist and extension in _BUILT_FOR_THE_WEB):
        return DATA, syntax
    if kind not in (SOURCE, HEADER, SCRIPT):
        return kind, syntax
    if name.startswith(_TEST_PREFIXES) or written.endswith(_TEST_STEMS):
        return TEST, syntax
    if written.endswith(_TEST_CLASSES) and written not in _TEST_CLASSES and not folder.is_main:
        return TEST, syntax
    if written.endswith(_EXAMPLE_STEMS):
        return EXAMPLE, syntax
    if name.endswith(_DECLARATIONS):
        return HEADER, syntax
    if stem.endswith((b".config", b".gradle")) or lower in _BUILD_FILES:
        return CONFIG, syntax
    return SOURCE if kind == SCRIPT and folder.is_library else kind, syntax


def _classify(name: bytes, folder: _Folder) -> tuple[int, int]:
    kind, syntax = _by_name(name, folder)
    if kind == TEST:
        return folder.kind if folder.kind in (EXAMPLE, DATA) else TEST, syntax
    if folder.kind is None or kind in (TRANSLATION, CHANGELOG):
        return kind, syntax
    is_code = kind in (SOURCE, HEADER, SCRIPT, EXAMPLE)
    if folder.kind == CHANGELOG:
        return CHANGELOG if kind == DOC else kind, syntax
    if folder.kind == TEST:
        return TEST if is_code else DATA, syntax
    if folder.kind != DOC:
        return folder.kind, syntax
    # Code among documents illustrates them, unless it is a package that deals with documents.
    if is_code and not (folder.is_library or name.endswith(b".go")):
        return EXAMPLE, syntax
    return DOC if name.endswith((b".html", b".htm")) and not folder.is_library else kind, syntax


def classify_paths(paths: list[bytes]) -> tuple[bytes, bytes]:
    """Gives each path's place in `FILE_KINDS`, and its syntax."""
    kinds, syntaxes = bytearray(), bytearray()
    # Files of one name are classified once for all the folders that say the same.
    known: dict[_Folder, dict[bytes, tuple[int, int]]] = defaultdict(dict)
    folders: dict[bytes, tuple[_Folder, dict[bytes, tuple[int, int]]]] = {}
    for path in paths:
        above, _, name = path.rpartition(b"/")
        if above not in folders:
            folders[above] = (folder := _read_folder(above)), known[folder]
        folder, by_name = folders[above]
        kind, syntax = by_name.get(name) or by_name.setdefault(name, _classify(name, folder))
        kinds.append(kind)
        syntaxes.append(syntax)
    return bytes(kinds), bytes(syntaxes)
