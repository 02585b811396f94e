"""Knows the components of web frameworks: files that are one, and the code behind a template."""

from __future__ import annotations

import re

from qc.answers.relations.binding.meanings import Definition
from qc.answers.relations.sources import SourceFile
from qc.index.symbols import Symbol
from qc.index.symbols.bindings import DEFAULT, Form

COMPONENT_FILES = (".vue", ".svelte", ".astro", ".razor")
SCRIPT_FILES = (".jsx", ".tsx", ".js", ".ts")
_ANONYMOUS = re.compile(
    rb"\(|async\b|function\s*\(|class\s*(?:\{|extends\b)|defineComponent\(|\w+\s*=>"
)


def component_name(path: str) -> str:
    """Names a component after its file, or after its folder if the file is an index."""
    *_, folder, name = f"/{path}".split("/")
    stem = name.rpartition(".")[0]
    parts = re.split(r"[-_]", folder if stem == "index" else stem)
    return "".join(part[:1].upper() + part[1:] for part in parts)


def component_of(file: SourceFile) -> Definition | None:
    """Gives the component that a file is: markup, or a default export with no name of its own."""
    name, line = component_name(file.path), 1
    if not file.path.endswith(COMPONENT_FILES):
        if not file.path.endswith(SCRIPT_FILES) or name not in file.path:
            return None
        exports = file.outline.bindings.named(DEFAULT, Form.DEFAULT_EXPORT)
        if not exports or not _ANONYMOUS.match(file.text, exports[0].at):
            return None
        line = exports[0].line
    return Definition(file, Symbol(name, "class", "", (), line, line, len(file.lines)))


def paths_behind(template: str) -> tuple[str, ...]:
    """Lists the files whose methods a template may call by their bare names."""
    if template.endswith(".html"):
        return (f"{template.removesuffix('.html')}.ts",)
    return (f"{template}.cs",) if template.endswith(".razor") else (template,)
