"""Finds where the version of a language or a tool is required or pinned."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from qc.answers.project.manifests import Fact
from qc.answers.project.packages import Project
from qc.answers.project.workflows import WORKFLOW
from qc.index.modules.files import name_of

ALIASES = {
    "golang": "go", "nodejs": "node", "node.js": "node", "py": "python", "python3": "python",
    "msrv": "rust", "rustc": "rust", "cargo": "rust", "jdk": "java", "jvm": "java", "otp": "erlang",
    ".net": "dotnet", "c#": "dotnet", "cpp": "c++", "ts": "typescript", "postgresql": "postgres",
}  # fmt: skip
LANGUAGES = ("go", "rust", "ruby", "elixir", "java", "php", "dotnet", "python", "node")

_VALUE = r"""["']([^"'\n]+)["']"""
_FIRST_LINE = r"\A\s*(\S+)"
# For each tool, the files and patterns that give its version. What is required comes first.
_OWN: dict[str, tuple[tuple[str, str], ...]] = {
    "go": ((r"go\.(?:mod|work)", r"^go (\S+)"), (r"go\.mod", r"^toolchain go(\S+)")),
    "rust": (
        (r"Cargo\.toml", rf"^rust-version *= *{_VALUE}"),
        (r"rust-toolchain(?:\.toml)?", r"""^(?:channel *= *["']|(?=\d|stable|nightly))([\w.-]+)"""),
        (r"\.?clippy\.toml", rf"^msrv *= *{_VALUE}"),
    ),
    "edition": ((r"Cargo\.toml", rf"^edition *= *{_VALUE}"),),
    "python": (
        (r"pyproject\.toml|Pipfile", rf"^(?:requires-python|python|python_version) *= *{_VALUE}"),
        (r"setup\.(?:py|cfg)", r"""python_requires *= *["']?([<>=~]+ *\d[^"'\n]*)"""),
        (r"runtime\.txt", r"^python-(\S+)"),
    ),
    "node": ((r"\.nvmrc", _FIRST_LINE),),
    "ruby": (
        (r".*\.gemspec", rf"required_ruby_version *=.*?{_VALUE}"),
        ("Gemfile", rf"^ruby {_VALUE}"),
    ),
    "elixir": ((r"mix\.exs", rf"\belixir: {_VALUE}"),),
    "java": (
        (r"pom\.xml", r"<(?:java\.version|maven\.compiler\.(?:release|source)|release)>([\d.]+)<"),
        (
            r"build\.gradle.*",
            r"(?:LanguageVersion\.of\(|jvmToolchain\(|sourceCompatibility\D+)([\d._]+)",
        ),
    ),
    "kotlin": ((r"build\.gradle.*", rf"kotlin.*\bversion {_VALUE}"),),
    "gradle": ((r"gradle-wrapper\.properties", r"gradle-([\d.]+)-"),),
    "dotnet": (
        (r".*\.(?:[cf]sproj|props)", r"<TargetFrameworks?[^>]*>([^<$]+)<"),
        (r"global\.json", rf'"version": *{_VALUE}'),
    ),
    "swift": ((r"Package\.swift", r"\A(// *swift-tools-version.*)"),),
    "cmake": ((r"CMakeLists\.txt", r"(?i)cmake_minimum_required *\(VERSION ([\d.]+)"),),
    "c++": ((r"CMakeLists\.txt", r"(?:CXX_STANDARD |cxx_std_)(\d+)"),),
}
# These give the version of any TOOL.
_PINS = (
    (r"package\.json", r'"packageManager": *"TOOL@([^"+]+)'),
    (r"package\.json", r'"(?:engines|volta)": *\{[^}]*"TOOL": *"([^"]+)'),
    (r"composer\.json", r'"require": *\{[^}]*"TOOL": *"([^"]+)'),
    (r"\.TOOL-version", _FIRST_LINE),
    (r"\.tool-versions", r"^TOOL(?:js|lang)? +(\S+)"),
    (r"\.?mise\.toml", r"""^["']?(?:\S+[:/])?TOOL["']? *= *(?:\{ *version *= *)?["']([^"']+)"""),
)
# These say only what is built or tested with.
_IMAGES = (
    r"(?i)Dockerfile.*|(?:docker-)?compose.*\.ya?ml",
    r"(?:FROM|image:) +(?:\S+/)?TOOL(?:lang)?:(\d\S*)",
)
_IN_CI = r"""(?i)\bTOOL[-_]version: *(\[.*\]|["']?\d[^\s#]*)"""
_FILES = re.compile(
    "(?:.*/)?(?:{})".format("|".join(
        names.replace("TOOL", r"\w+").replace("(?i)", "")
        for names, _ in (*(it for each in _OWN.values() for it in each), *_PINS, _IMAGES)
    ))
)  # fmt: skip


def _found(project: Project, tool: str, paths: list[str], pattern: str) -> Iterator[Fact]:
    pattern = pattern.replace("TOOL", re.escape(tool))

    for path in paths:
        for line, found in islice(project.document(path).search(pattern), 1):
            yield Fact(path, line, " ".join((tool, found[1].strip("\"'"))))


def _in_files(project: Project, tool: str, sources: tuple[tuple[str, str], ...]) -> list[Fact]:
    paths, facts = project.matching(_FILES), list[Fact]()
    for names, pattern in sources:
        named = re.compile(names.replace("TOOL", re.escape(tool))).fullmatch
        facts += _found(project, tool, [it for it in paths if named(name_of(it))], pattern)
    return facts


def declared_versions(project: Project, tool: str) -> list[Fact]:
    return _in_files(project, tool, (*_OWN.get(tool, ()), *_PINS))


def versions_in_use(project: Project, tool: str) -> list[Fact]:
    """Lists the versions that images and CI run with."""
    in_ci = _found(project, tool, project.matching(WORKFLOW), _IN_CI)
    return [*_in_files(project, tool, (_IMAGES,)), *in_ci]
