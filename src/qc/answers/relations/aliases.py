"""Finds the other words for a definition: renamed imports, default exports, tags."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from qc.answers.relations.binding.binder import Binder
from qc.answers.relations.binding.meanings import Definition, rules_for
from qc.answers.relations.imports import importing
from qc.answers.relations.qualifiers import module_of, split_path
from qc.answers.relations.sources import SourceFile, Sources
from qc.index.modules import Module
from qc.index.symbols import Import
from qc.index.symbols.bindings import DEFAULT

_EXPORTS = re.compile(rb"\s*(?:export\b|pub\b|(?:module\.)?exports\b)")
_SELECTOR = re.compile(rb"""\bselector:\s*['"]([a-z][\w-]*)['"]""")
_TAG_FILES = (".vue", ".html", ".svelte", ".ts", ".js", ".md")
_MOST_BARRELS = 20


class Alias(NamedTuple):
    """Is another word for a name, which `file` gives it. One that is not `public` stays there."""

    word: str
    file: SourceFile
    line: int
    public: bool

    def may_be_in(self, other: SourceFile) -> bool:
        """Says, without parsing it, whether another file could use this word for the name."""
        if self.public:
            return True
        home = module_of(self.file.path)[-1].encode(errors="replace")
        return self.file.outline.language == "python" and home in other.text


def _is_exported(file: SourceFile, imported: Import) -> bool:
    if not imported.module or file.path.endswith("__init__.py"):
        return True
    # The statement may have begun some lines above.
    for line in range(imported.line, max(imported.line - 200, 0), -1):
        if re.match(rb"\s*(?:export|import|pub|use|from|const|exports|module)\b", file.line(line)):
            return bool(_EXPORTS.match(file.line(line)))
    return False


def aliases_in(file: SourceFile, word: str) -> Iterator[Alias]:
    """Yields each other name that a file gives to a word."""
    outline = file.outline
    for it in outline.imports:
        if it.alias not in ("", "_", word, DEFAULT) and word == (
            it.name or split_path(f"_.{it.module}")[-1]
        ):
            yield Alias(it.alias, file, it.line, _is_exported(file, it))
    if renamed := [it for it in outline.symbols if it.kind == "alias" and it.name != word]:
        lines = file.lines_with(word)
        yield from (Alias(it.name, file, it.line, True) for it in renamed if it.line in lines)


def _is_default_export(binder: Binder, definition: Definition) -> bool:
    file, symbol = definition
    if symbol.owner or symbol.is_local or rules_for(file).family not in ("javascript", "lua"):
        return False
    exported = binder.names.exported(Module((file.path,)), DEFAULT, "call")
    if not isinstance(exported, Definition):
        exported = binder.alias_of(exported)[1]
    return isinstance(exported, Definition) and exported.key == definition.key


def default_aliases(sources: Sources, binder: Binder, definition: Definition) -> Iterator[Alias]:
    """Yields the names that importers give to a definition, if it is its file's default export."""
    paths = [definition.file.path] if _is_default_export(binder, definition) else []
    for path in paths:
        for file, it in importing(sources, path):
            if it.name not in ("", DEFAULT):
                continue
            if it.alias not in ("", DEFAULT):
                yield Alias(it.alias, file, it.line, _is_exported(file, it))
            elif it.name and file.path not in paths and len(paths) < _MOST_BARRELS:
                paths.append(file.path)


def tags_of(definition: Definition) -> Iterator[str]:
    """Yields a component's tags in a template: `tide-gauge` for `TideGauge`, or its selector."""
    file, symbol = definition
    if rules_for(file).family == "javascript" and symbol.name[:1].isupper():
        dashed = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", symbol.name).lower()
        if file.outline.language == "vue" or ("-" in dashed and b"defineComponent" in file.text):
            yield dashed
        head = b"\n".join(file.lines[max(symbol.start - 1, 0) : symbol.line])
        yield from (it.decode() for it in _SELECTOR.findall(head))
        registered = rb"customElements\.define\(\s*['\"]([\w-]+)['\"],\s*" + re.escape(
            symbol.name.encode()
        )
        yield from (it.decode() for it in re.findall(registered + rb"\b", file.text))


def lines_with_tag(file: SourceFile, tag: str) -> list[int]:
    if not file.path.endswith(_TAG_FILES):
        return []
    pattern = re.compile(rb"<" + re.escape(tag.encode()) + rb"(?![\w-])")
    return [line for line in file.lines_with(tag) if pattern.search(file.line(line))]
