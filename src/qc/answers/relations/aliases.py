"""Finds the other words for a definition: renamed imports, variables, default exports, tags."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from qc.answers.relations.binding.binder import Binder
from qc.answers.relations.binding.declarations import header_of
from qc.answers.relations.binding.meanings import Definition, rules_for
from qc.answers.relations.imports import importing
from qc.answers.relations.qualifiers import module_of, split_path
from qc.answers.relations.sources import SourceFile, Sources
from qc.index.modules import Module
from qc.index.symbols import Import
from qc.index.symbols.bindings import DEFAULT

_EXPORTS = re.compile(rb"\s*(?:export\b|pub\b|(?:module\.)?exports\b)")
_SELECTOR = re.compile(r"""(?:\bselector: *|@customElement\()['"](\[?)([a-z][\w-]*)\]?['"]""")
_PIPE = re.compile(r"""@Pipe\(\{\s*name: *['"](\w+)""")
_TAG_FILES = (".vue", ".html", ".svelte", ".astro", ".ts", ".js", ".md")
_MOST_BARRELS, _LONGEST_LINE = 20, 400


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


def assigned_aliases(file: SourceFile, word: str) -> Iterator[Definition]:
    """Yields the variables and types that may stand for a word.

    They are `pay = settle` and `Base = Mixin(Store)` at the top of a file, and `{ pay: settle }`.
    """
    raw, outline = re.escape(word.encode(errors="replace")), file.outline
    whole = rb"= *(?:\w+\()*(?:[\w$]+(?:\.|::))*%b(?:<.*>|\[.*\])?\)*;?\s*(?://.*|#.*)?$" % raw
    for line in file.lines_with(word):
        it = outline.enclosing(line)
        if not it or it.kind not in ("variable", "constant", "type", "field"):
            continue
        text = file.line(line)[:_LONGEST_LINE]
        if it.line == line and not it.owner and it.name != word and re.search(whole, text):
            yield Definition(file, it)
        elif rules_for(file).family == "javascript":
            for key in re.findall(rb"\b(\w+): *%b *(?:[,}]|\r?$)" % raw, text):
                fields = outline.definitions(key.decode())
                yield from (Definition(file, each) for each in fields if each.line == line)


def _is_default_export(binder: Binder, definition: Definition) -> bool:
    file, symbol = definition
    if symbol.owner or symbol.is_local or rules_for(file).family not in ("javascript", "lua"):
        return False
    exported = binder.names.exported(Module((file.path,)), DEFAULT, "call")
    each = binder.through_aliases(exported)
    return any(isinstance(it, Definition) and it.key == definition.key for it in each)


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
            elif (lazy := file.outline.enclosing(it.line)) and lazy.kind == "variable":
                yield Alias(lazy.name, file, it.line, _is_exported(file, it))


class Spelling(NamedTuple):
    """Is a word for a definition that counts only after `opening`, in files of those `suffixes`."""

    word: str
    opening: bytes = b"<"
    suffixes: tuple[str, ...] = _TAG_FILES

    def lines_in(self, file: SourceFile) -> list[int]:
        if not file.path.endswith(self.suffixes):
            return []
        pattern = re.compile(self.opening + re.escape(self.word.encode()) + rb"(?![\w-])")
        return [line for line in file.lines_with(self.word) if pattern.search(file.line(line))]


def dashed(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", name).lower()


def spellings_of(definition: Definition) -> Iterator[Spelling]:
    """Yields the ways in which a framework writes a type, such as a tag, a pipe or an attribute."""
    file, name = definition.file, definition.symbol.name
    if rules_for(file).family == "csharp" and definition.is_type and name.endswith("Attribute"):
        yield Spelling(name.removesuffix("Attribute") or name, rb"^\s*\[(?:.*[ .\[])?", (".cs",))
    if rules_for(file).family != "javascript" or not name[:1].isupper():
        return
    if file.outline.language == "vue":
        yield from map(Spelling, (dashed(name), f"Lazy{name}", f"lazy-{dashed(name)}"))
    elif "-" in dashed(name):
        is_vue = b"defineComponent" in file.text
        yield Spelling(dashed(name), suffixes=_TAG_FILES if is_vue else (".vue",))
    head = header_of(definition).decode(errors="replace")
    for is_attribute, word in _SELECTOR.findall(head):
        yield (
            Spelling(word, rb"(?:^\s*|<[\w-].* )[\[*]?", (".html",))
            if is_attribute
            else Spelling(word)
        )
    yield from (Spelling(it, rb"[^|]\| *") for it in _PIPE.findall(head))
    registered = rb"customElements\.define\(\s*['\"]([\w-]+)['\"],\s*%b\b" % re.escape(
        name.encode()
    )
    yield from (Spelling(it.decode()) for it in re.findall(registered, file.text))
