"""Reads the dependencies that each kind of manifest declares."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from qc.answers.project.documents import Document
from qc.index.modules.configuration import string, strings, table

# A `SHARED` one gives a workspace's packages their version, and an `INDIRECT` one is another's.
RUNTIME, DEVELOPMENT, SHARED, INDIRECT = "", "for development", "for the workspace", "indirect"

_PEP_508 = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*([^;#\\]*)")


class Dependency(NamedTuple):
    name: str
    version: str
    line: int
    use: str = RUNTIME


def _tabled(document: Document, use: str, *keys: str) -> Iterator[Dependency]:
    for name, wanted in table(document.data, *keys).items():
        inherited = "workspace:" if table(wanted).get("workspace") else ""
        places = (string(wanted, it) for it in ("version", "git", "path"))
        version = string(wanted) or inherited or next(filter(None, places), "")
        yield Dependency(name, version, document.line_of(*keys, name, holding=name), use)


def of_package_json(document: Document) -> Iterator[Dependency]:
    for key in ("dependencies", "optionalDependencies", "require"):
        yield from _tabled(document, RUNTIME, key)
    for key in ("devDependencies", "peerDependencies", "require-dev"):
        yield from _tabled(document, DEVELOPMENT, key)
    for above in ((), ("workspaces",)):
        yield from _tabled(document, SHARED, *above, "catalog")
        for name in table(document.data, *above, "catalogs"):
            shared = _tabled(document, SHARED, *above, "catalogs", name)
            yield from (it._replace(use=f"{SHARED} as catalog:{name}") for it in shared)


def of_cargo(document: Document) -> Iterator[Dependency]:
    yield from _tabled(document, SHARED, "workspace", "dependencies")
    for above in ((), *(("target", it) for it in table(document.data, "target"))):
        yield from _tabled(document, RUNTIME, *above, "dependencies")
        yield from _tabled(document, DEVELOPMENT, *above, "dev-dependencies")
        yield from _tabled(document, DEVELOPMENT, *above, "build-dependencies")


def _python(text: str, line: int, use: str) -> Iterator[Dependency]:
    if found := _PEP_508.match(text):
        yield Dependency(found[1], found[2].strip(), line, use)


def of_pyproject(document: Document) -> Iterator[Dependency]:
    data = document.data
    lists: list[tuple[str, tuple[str, ...]]] = [(RUNTIME, ("project", "dependencies"))]
    for above in (("project", "optional-dependencies"), ("dependency-groups",)):
        lists += [(f"in the group {it}", (*above, it)) for it in table(data, *above)]
    lists += [
        (DEVELOPMENT, it)
        for it in (("tool", "uv", "dev-dependencies"), ("build-system", "requires"))
    ]
    for use, keys in lists:
        for text in strings(data, *keys):
            yield from _python(text, document.line_of(*keys, holding=text), use)
    yield from _tabled(document, RUNTIME, "tool", "poetry", "dependencies")
    for group in table(data, "tool", "poetry", "group"):
        yield from _tabled(document, DEVELOPMENT, "tool", "poetry", "group", group, "dependencies")
    yield from _tabled(document, RUNTIME, "packages")  # as a Pipfile has them
    yield from _tabled(document, DEVELOPMENT, "dev-packages")


def of_requirements(document: Document) -> Iterator[Dependency]:
    use = DEVELOPMENT if re.search(r"dev|test|doc|lint", document.path) else RUNTIME
    for line, text in enumerate(document.text.split("\n"), 1):
        yield from () if "://" in text.partition(" ")[0] else _python(text, line, use)


def of_setup(document: Document) -> Iterator[Dependency]:
    for line, found in document.search(
        r"install_requires *=(\s*\[(?:[^\[\]]|\[.*?\])*|(?:\n +.+)+)"
    ):
        for step, text in enumerate(found[1].split("\n")):
            is_list = found[1].lstrip().startswith("[")
            for each in re.findall(r"""["']([^"']+)["']""", text) if is_list else [text]:
                yield from _python(each, line + step, RUNTIME)


def of_go_mod(document: Document) -> Iterator[Dependency]:
    for line, found in document.search(r"^(?:require)?[ \t]+(\S+) (v\S+)(?!.*=>)(.*)"):
        yield Dependency(found[1], found[2], line, INDIRECT if "indirect" in found[3] else RUNTIME)


def of_ruby(document: Document) -> Iterator[Dependency]:
    pattern = r"""(?:^ *gem|add_(\w*)dependency)[ (]+["']([\w.-]+)["']((?:, *["'][^"']+["'])*)"""
    groups = [it.span() for _, it in document.search(r"^group .*(?:dev|test)(?s:.*?)^end")]
    for line, found in document.search(pattern):
        is_grouped = any(start < found.start() < end for start, end in groups)
        use = DEVELOPMENT if is_grouped or found[1] == "development_" else RUNTIME
        yield Dependency(found[2], re.sub(r"""["']""", "", found[3]).strip(", "), line, use)


def of_mix(document: Document) -> Iterator[Dependency]:
    for line, found in document.search(r"""^\s*\[?\{:(\w+), *(?:"([^"]+)"|\w+:)(.*)"""):
        yield Dependency(
            found[1], found[2] or "", line, DEVELOPMENT if "only:" in found[3] else RUNTIME
        )


def of_maven(document: Document) -> Iterator[Dependency]:
    pattern = (
        r"<(?:dependency|parent)>(?s:.*?)<artifactId>([^<]+)((?s:.*?))</(?:dependency|parent)>"
    )
    for line, found in document.search(pattern):
        version = "".join(re.findall(r"<version>([^<]+)", found[2])[:1])
        if version.startswith("${"):
            for _, given in document.search(rf"<{re.escape(version[2:-1])}>([^<]+)"):
                version = given[1]
        yield Dependency(found[1], version, line, DEVELOPMENT if ">test<" in found[2] else RUNTIME)


def of_gradle(document: Document) -> Iterator[Dependency]:
    pattern = r"""^\s*(\w+)[ (]+(?:platform\()?["'][\w.-]+:([\w.-]+)(?::([^"']+))?["']"""
    for line, found in document.search(pattern):
        use = DEVELOPMENT if found[1].startswith("test") else RUNTIME
        yield Dependency(found[2], found[3] or "", line, use)


def of_version_catalog(document: Document) -> Iterator[Dependency]:
    return _tabled(document, SHARED, "versions")


def of_dotnet(document: Document) -> Iterator[Dependency]:
    pattern = r'<Package(?:Reference|Version) +Include="([^"]+)"(?: +Version="([^"]+)")?'
    return (Dependency(it[1], it[2] or "", line) for line, it in document.search(pattern))


def of_cmake(document: Document) -> Iterator[Dependency]:
    pattern = r"(?i)^\s*find_package *\(([\w-]+) *([\d.]*)"
    return (Dependency(it[1], it[2], line) for line, it in document.search(pattern))
