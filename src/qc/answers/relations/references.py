"""Tells what each occurrence of a word in a file does: whether it calls, and what it refers to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from qc.answers.relations.binding.binder import Binder
from qc.answers.relations.binding.expressions import Access, Expression, Name
from qc.answers.relations.binding.meanings import Library, Meaning
from qc.answers.relations.binding.names import Wanted
from qc.answers.relations.sources import SourceFile
from qc.base.formats import segment as f
from qc.index.modules import Module
from qc.index.symbols import Reference
from qc.index.symbols.bindings import DEFAULT

CALL, IMPORT, STRING = "call", "import", "string"
# A string that is only the name, or a tag or a call in a template within a string.
QUOTED = "quoted"

_NEAR_BYTES = 120
_TEMPLATES = (".html", ".htm", ".heex", ".eex", ".erb", ".ejs", ".jinja", ".j2", ".twig", ".razor")


class Occurrence(NamedTuple):
    """Is a reference with its role. One that is not `parsed` was told by its line's shape alone."""

    reference: Reference
    role: str
    parsed: bool = True


def is_construction(file: SourceFile, reference: Reference) -> bool:
    """Recognises `Pool.new`, `Pool::new` and the literal `Pool{...}`, which call a type."""
    text, language = file.text, file.outline.language
    end = reference.at + len(reference.name.encode(errors="replace"))
    if re.compile(rb"(?:\.|::)new\b").match(text, end):
        return True
    before = text[max(reference.at - _NEAR_BYTES, 0) : reference.at].rpartition(b"\n")[2]
    if language == "go":
        return text.startswith(b"{", end) and not re.search(rb"\][\w.*]*$", before)
    is_literal = language == "rust" and text.startswith(b" {", end)
    return is_literal and not re.search(rb"(?:->|\b(?:for|impl|dyn))[^{(]*$", before)


def _role_in_prose(file: SourceFile, reference: Reference) -> str:
    """Gives the role of a word in a string, or "" if it is only mentioned."""
    text, at = file.text, reference.at
    end = at + len(reference.name.encode(errors="replace"))
    start = (file.outline.prose_around(at) or (at,))[0]
    if file.is_prose or text.startswith((b"//", b"/*", b"#", b"--", b"<!--"), start):
        return ""
    is_tag = text.endswith(b"<.", 0, at) and file.outline.language == "elixir"
    if is_tag or (text.endswith(b"$(", 0, at) and file.outline.language == "powershell"):
        return CALL
    return QUOTED if text[at - 1 : at] == text[end : end + 1] in (b'"', b"'") else ""


def occurrences(file: SourceFile, word: str) -> Iterator[Occurrence]:
    """Yields the word's references in code. The role `STRING` is for one within a longer string."""
    outline, shapes = file.outline, None
    for reference in outline.references(word):
        if outline.language and reference.role != "mention":
            yield Occurrence(reference, reference.role)
        elif outline.language and (role := _role_in_prose(file, reference)):
            yield Occurrence(reference, role)
        else:
            shapes = shapes or file.shapes(word)
            shape = shapes.get(reference.line, f.COMMENT)
            if outline.language and shape == f.STRING:
                yield Occurrence(reference, STRING)
            elif not outline.language and shape not in (f.COMMENT, f.NAME):
                is_template = file.path.endswith(_TEMPLATES) and reference.role == CALL
                yield Occurrence(
                    reference, CALL if shape == f.CALL or is_template else "use", False
                )


def bind(
    binder: Binder, file: SourceFile, reference: Reference, role: str
) -> tuple[Expression, Meaning]:
    """Reads a reference and resolves it. The expression is None if it is part of a longer name."""
    expression = binder.expression_at(file, reference)
    if role == IMPORT:
        imports = (it for it in file.outline.imports if it.line == reference.line)
        named = next((it for it in imports if reference.name in (it.name, it.alias)), None)
        if named:
            return Name(reference.name, reference.at), binder.names.imported(file, named)
        if isinstance(expression, Access):
            return Name(reference.name, reference.at), None
    wanted: Wanted = "call" if role == CALL else "type" if role == "type" else "value"
    if file.outline.language == "java" and role == CALL and reference.name[:1].isupper():
        wanted = "type"
    meaning = binder.meaning(file, expression, wanted)
    if isinstance(meaning, Module) and role == CALL:  # CommonJS lets a module be one function.
        meaning = binder.names.exported(meaning, DEFAULT, wanted)
        meaning = None if isinstance(meaning, Module) else meaning
    is_unbound = isinstance(meaning, Library) and len(meaning.path) == 1 and not meaning.imported
    if isinstance(expression, Name) and role in ("use", "assignment"):
        after = file.text[reference.at + len(reference.name) :][:3]
        # A key of a literal, or a named argument, is a member of a type that is written elsewhere.
        if re.match(rb":(?![:=])|=(?!=)", after) and (is_unbound or meaning is None):
            return Access(None, *expression), None
    return expression, meaning
