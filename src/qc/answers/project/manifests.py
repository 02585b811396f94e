"""Reads what a manifest says of its package, in one form for all ecosystems."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from qc.answers.project import requirements as r
from qc.answers.project.documents import Document
from qc.index.modules.configuration import string, strings, table, tables
from qc.index.modules.files import name_of

NAME, VERSION, DESCRIPTION, LICENCE = "name", "version", "description", "licence"


class Fact(NamedTuple):
    """Is something that a line says, in the words in which it would be stated."""

    path: str
    line: int
    text: str


class Manifest(NamedTuple):
    """`rank` is higher for the manifest that speaks for a folder with several.

    `programs` and `libraries` are its entry points, each a path or a module, by name.
    """

    path: str
    rank: int
    fields: dict[str, Fact]
    dependencies: tuple[r.Dependency, ...]
    programs: dict[str, Fact]
    libraries: dict[str, Fact]

    @property
    def name(self) -> str:
        return self.fields[NAME].text if NAME in self.fields else ""


class _Format(NamedTuple):
    """The fields are under one of `tables`, or match `pattern` with their key in place of KEY."""

    names: str
    dependencies: Callable[[Document], Iterator[r.Dependency]]
    tables: tuple[str, ...] = ()
    pattern: str = ""


_QUOTED = r"""["']([^"'\n]+)["']"""
_FORMATS = (
    _Format(r"go\.mod", r.of_go_mod, pattern=r"^KEY (\S+)"),
    _Format(r"Cargo\.toml", r.of_cargo, ("package", "workspace.package")),
    _Format(r"[\w.-]+\.gemspec", r.of_ruby, pattern=rf"\.KEY *= *\[?{_QUOTED}"),
    _Format(r"Gemfile", r.of_ruby),
    _Format(r"mix\.exs", r.of_mix, pattern=rf"(?:@KEY|\bKEY:) \[?{_QUOTED}"),
    _Format(r"pom\.xml", r.of_maven, ("",)),
    _Format(r"build\.gradle(?:\.kts)?", r.of_gradle, pattern=rf"^KEY *=? *{_QUOTED}"),
    _Format(r"composer\.json", r.of_package_json, ("",)),
    _Format(r"pyproject\.toml|Pipfile", r.of_pyproject, ("project", "tool.poetry")),
    _Format(r"setup\.py", r.of_setup, pattern=rf"\bKEY *= *{_QUOTED}"),
    _Format(r"setup\.cfg", r.of_setup, pattern=r"^KEY *= *(?!attr:|file:)(\S.*)"),
    _Format(r"package\.json", r.of_package_json, ("",)),
    _Format(
        r"[\w.-]+\.[cf]sproj|Directory\.\w+\.props", r.of_dotnet, pattern=r"(?i)<KEY>([^<$]+)<"
    ),
    _Format(r"pubspec\.yaml|pnpm-workspace\.yaml", r.of_package_json, ("",)),
    _Format(r"(?:[\w-]+[-_])?requirements[\w.-]*\.(?:txt|in)", r.of_requirements),
    _Format(r"libs\.versions\.toml", r.of_version_catalog),
    _Format(r"CMakeLists\.txt", r.of_cmake, pattern=r"(?i)^project *\([^)]*\bKEY +\"?([^\s\")]+)"),
)
MANIFEST = re.compile(rf"(?:.*/)?(?:{'|'.join(it.names for it in _FORMATS)})")
_KEYS = {
    NAME: ("artifactId", "name", "module"),
    VERSION: ("version",),
    DESCRIPTION: ("description", "summary"),
    LICENCE: ("license", "licenses", "license.text", "PackageLicenseExpression"),
}


def _keyed(document: Document, dotted: str) -> Iterator[Fact]:
    keys = dotted.strip(".").split(".")
    if values := strings(document.data, *keys):
        element = f">{values[0]}<" if document.path.endswith(".xml") else ""
        yield Fact(document.path, document.line_of(*keys, holding=element), " or ".join(values))


def _field(document: Document, form: _Format, key: str) -> Iterator[Fact]:
    for above in form.tables:
        yield from _keyed(document, f"{above}.{key}")
    for line, found in document.search(form.pattern.replace("KEY", key)) if form.pattern else ():
        yield Fact(document.path, line, found[1].strip())


def _entries(document: Document) -> tuple[dict[str, Fact], dict[str, Fact]]:
    data, path = document.data, document.path
    programs = {
        name: Fact(path, document.line_of(*keys, name, holding=target), target)
        for keys in (("bin",), ("project", "scripts"), ("tool", "poetry", "scripts"))
        for name, target in table(data, *keys).items()
        if isinstance(target, str)
    }
    programs |= {string(data, "name"): it for it in _keyed(document, "bin")}
    for binary in tables(data, "bin"):
        if file := string(binary, "path"):
            programs[string(binary, "name")] = Fact(
                path, document.line_of("bin", holding=file), file
            )
    libraries = {
        it: fact
        for it in ("source", "main", "module", "exports", "lib.path")
        for fact in _keyed(document, it)
    }
    main = table(data, "exports").get(".")
    for target in [*strings(main), *strings(main, "import"), *strings(main, "default")][:1]:
        libraries["exports"] = Fact(path, document.line_of("exports", holding=target), target)
    return programs, libraries


def read_manifest(document: Document) -> Manifest:
    """Reads a file that `MANIFEST` matches. One that does not parse declares nothing."""
    path = document.path
    place, form = next(it for it in enumerate(_FORMATS) if re.fullmatch(it[1].names, name_of(path)))
    fields = {
        field: fact
        for field, keys in _KEYS.items()
        if (fact := next((it for key in keys for it in _field(document, form, key)), None))
    }
    dependencies = tuple(form.dependencies(document))
    # A manifest that only configures tools, or is a stub beside the real one, ranks lower.
    needs = sum(it.use == r.RUNTIME for it in dependencies)
    rank = 100 * (bool(needs) + (NAME in fields)) - place
    entries = _entries(document) if form.tables else ({}, {})
    return Manifest(path, rank, fields, dependencies, *entries)
