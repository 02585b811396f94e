"""Tells what each occurrence of a word in a file does: whether it calls, and what it refers to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from qc.answers.relations.binding.binder import Binder
from qc.answers.relations.binding.expressions import Access, Expression, Name, expression_ending
from qc.answers.relations.binding.meanings import Library, Meaning, rules_for
from qc.answers.relations.binding.names import Wanted
from qc.answers.relations.sources import SourceFile
from qc.base.formats import segment as f
from qc.index.modules import Module
from qc.index.symbols import CALLABLE_KINDS, Reference
from qc.index.symbols.bindings import DEFAULT

CALL, IMPORT, STRING = "call", "import", "string"
# A string that is only the name, or a dotted path that ends in it.
QUOTED = "quoted"

_NEAR_BYTES, _LONGEST_COMMENT = 120, 2000
_COMMENTS = (b"<!--", b"-->"), (b"{# ", b"#}"), (b"{{--", b"--}}"), (b"<%#", b"%>"), (b"@*", b"*@")
_MARKUP = re.compile(
    r"\.(?:[a-z]*html?|h?eex|erb|ejs|jinja2?|j2|twig|razor"
    r"|haml|slim|pug|hbs|njk|mdx|blade\.php)$"
)
# What stands before a component's tag, and what opens code in markup, on the name's own line.
_TAG = re.compile(rb"<(?:\w*\.)*$")
_OPEN_CODE = re.compile(rb"""(?:<%(?!.*%>)|\{(?!.*\})|[)\]]="(?!.*"))""")
_INLINE_TEMPLATE = re.compile(rb"""(?:~[HL]"+|\btemplate: *[`'"])\s*.?$""")
_CALLING_A_SYMBOL = re.compile(
    rb"(?:&|\b(?:\w*send|try|validate|(?:before|after|around)_\w+)[ (](?::\w+, )*"
    rb"|\b(?:if|unless): ):$"
)
_INVOKED = {"javascript": rb"\??\.(?:call|apply)\(", "csharp": rb"\??\.Invoke\("}


class Occurrence(NamedTuple):
    """Is a reference with its role. One that is not `parsed` was told by its line's shape alone."""

    reference: Reference
    role: str
    parsed: bool = True


def is_construction(file: SourceFile, reference: Reference) -> bool:
    """Recognises `Pool.new`, `Pool::new` and the literal `Pool{...}`, and other calls of a type."""
    text, language = file.text, file.outline.language
    end = reference.at + len(reference.name.encode(errors="replace"))
    if re.compile(rb"(?:\.|::)new\b").match(text, end):
        return True
    before = text[max(reference.at - _NEAR_BYTES, 0) : reference.at].rpartition(b"\n")[2]
    if language in ("java", "kotlin", "scala"):  # An annotation, or a base with its arguments.
        return before.endswith(b"@") or text.startswith(b"(", end)
    if language == "go":
        return text.startswith(b"{", end) and not re.search(rb"\][\w.*]*$", before)
    if language == "cpp":
        return _builds_in_cpp(file, reference, before, end)
    if language == "csharp":  # Pool pool = new();
        return bool(re.compile(rb"\?? \w+ = new ?\(").match(text, end))
    is_literal = language == "rust" and text.startswith(b" {", end)
    return is_literal and not re.search(rb"(?:->|\b(?:for|impl|dyn))[^{(]*$", before)


def _builds_in_cpp(file: SourceFile, reference: Reference, before: bytes, end: int) -> bool:
    """Recognises `Pool pool(1)`, `Pool{1}`, a base's initializer and `make_unique<Pool>`."""
    if re.search(rb"\bmake_(?:unique|shared)<[\w:]*$", before):
        return True
    around = file.outline.enclosing(reference.line)
    is_in_a_body = around and (around.line < reference.line or b"{" in before)
    is_in_a_function = around and around.kind in CALLABLE_KINDS and is_in_a_body
    is_built = re.compile(rb"(?:<[^;()]*>)?(?: \w+[;({]|[({])").match(file.text, end)
    return bool(is_built and (is_in_a_function or re.search(rb"\) *: *$", before)))


def is_invoked(file: SourceFile, reference: Reference) -> bool:
    """Recognises a function that is called through a method of its own, as in `f.apply(x)`."""
    if reference.role != "use" or not (pattern := _INVOKED.get(rules_for(file).family)):
        return False
    end = reference.at + len(reference.name.encode(errors="replace"))
    return bool(re.compile(pattern).match(file.text, end))


def is_bare_call(file: SourceFile, reference: Reference) -> bool:
    """Says whether naming a function may call it. A key does not, nor most symbols."""
    text, at = file.text, reference.at
    if reference.role != "use" or not rules_for(file).bare_calls:
        return False
    if file.outline.language != "ruby":
        return True
    if text.endswith(b":", 0, at) and not text.endswith(b"::", 0, at):
        return bool(_CALLING_A_SYMBOL.search(text[max(at - _NEAR_BYTES, 0) : at]))
    return not text.startswith(b": ", at + len(reference.name.encode(errors="replace")))


def _is_markup(file: SourceFile) -> bool:
    return bool(_MARKUP.search(file.path))


def _is_in_a_markup_comment(file: SourceFile, at: int) -> bool:
    before = file.text[max(at - _LONGEST_COMMENT, 0) : at]
    return any(before.rfind(opening) > before.rfind(closing) for opening, closing in _COMMENTS)


def _is_called_in_markup(file: SourceFile, reference: Reference) -> bool:
    """Recognises a component's tag, or a call within a template's code."""
    text, at, name = file.text, reference.at, reference.name
    end = at + len(name.encode(errors="replace"))
    before = text[max(at - _NEAR_BYTES, 0) : at].rpartition(b"\n")[2]
    if tag := _TAG.search(before):
        return (name[:1].isupper() or b"." in tag[0]) and text[end : end + 1] in b" \r\n/>"
    takes_arguments = text.startswith(b"(", end) or (
        file.path.endswith(".erb") and not text.startswith((b":", b" =", b"="), end)
    )
    return takes_arguments and bool(_OPEN_CODE.search(before))


def _role_in_prose(file: SourceFile, reference: Reference) -> str:
    """Gives the role of a word in a string, or "" if it is only mentioned."""
    text, at, language = file.text, reference.at, file.outline.language
    end = at + len(reference.name.encode(errors="replace"))
    start = (file.outline.prose_around(at) or (at,))[0]
    if file.is_prose or text.startswith((b"//", b"/*", b"#", b"--", b"<!--"), start):
        return ""
    opening = text[max(start - _NEAR_BYTES, 0) : start + 1]
    may_be_inline = language == "elixir" or b"template" in opening
    is_template = (may_be_inline and _INLINE_TEMPLATE.search(opening)) or _is_markup(file)
    if is_template and _is_called_in_markup(file, reference):
        return CALL
    if text.endswith(b"$(", 0, at) and language == "powershell":
        return CALL
    # The name alone, or the end of a path such as "app.tasks.name" or "app:name".
    if (quote := text[end : end + 1]) not in (b'"', b"'"):
        return ""
    _, opened, path = text[max(at - _NEAR_BYTES, 0) : at].rpartition(quote)
    return QUOTED if opened and re.fullmatch(rb"(?:[\w.\\]+[.:@#]+)?", path) else ""


def _unnamed_calls(file: SourceFile, word: str) -> Iterator[Reference]:
    """Yields what calls a namesake for a definition: Ruby's `super` and Elixir's `defdelegate`."""
    outline = file.outline
    if outline.language == "ruby" and file.has("super"):
        for it in outline.references("super"):
            around = outline.enclosing(it.line)
            if it.role != "mention" and around and around.name == word:
                yield it._replace(name=word, role="call", qualifier="super")
    for symbol in outline.definitions(word) if outline.language == "elixir" else ():
        if to := re.match(rb"\s*defdelegate\b.*\bto: *[\w.]+", file.line(symbol.line)):
            at = file.line_starts[symbol.line - 1] + to.end()
            yield Reference(word, "call", symbol.line, "defdelegate", at)


def occurrences(file: SourceFile, word: str) -> Iterator[Occurrence]:
    """Yields the word's references in code. The role `STRING` is for one within a longer string."""
    outline, shapes = file.outline, None
    is_parsed, is_template = outline.language not in ("", "markdown"), _is_markup(file)
    yield from (Occurrence(it, CALL) for it in _unnamed_calls(file, word))
    for reference in outline.references(word):
        if outline.language == "rust" and file.text.endswith(b"fn ", 0, reference.at):
            continue  # A macro defines it here.
        if is_template and _is_in_a_markup_comment(file, reference.at):
            continue
        if is_parsed and reference.role != "mention":
            yield Occurrence(reference, CALL if is_invoked(file, reference) else reference.role)
        elif is_parsed and (role := _role_in_prose(file, reference)):
            yield Occurrence(reference, role, parsed=role != CALL)
        elif not is_parsed and is_template and _is_called_in_markup(file, reference):
            yield Occurrence(reference, CALL, False)
        else:
            shapes = shapes or file.shapes(word)
            shape = shapes.get(reference.line, f.COMMENT)
            if is_parsed and shape == f.STRING:
                yield Occurrence(reference, STRING)
            elif not outline.language and shape != f.NAME:
                is_call = shape == f.CALL or (is_template and reference.role == CALL)
                if shape != f.COMMENT or (is_call and not file.is_code):
                    yield Occurrence(reference, CALL if is_call else "use", False)


def _expression(binder: Binder, file: SourceFile, reference: Reference) -> Expression:
    name, at, language = reference.name, reference.at, file.outline.language
    if language == "ruby" and reference.qualifier == "super":
        return Access(Name("super", at), name, at)
    if language == "elixir" and reference.qualifier == "defdelegate":
        return Access(expression_ending(file, at), name, at)
    if language == "ruby" and name == "new" and not reference.qualifier:
        return Access(Name("self", at), "initialize", at)
    return binder.expression_at(file, reference)


def bind(
    binder: Binder, file: SourceFile, reference: Reference, role: str
) -> tuple[Expression, Meaning]:
    """Reads a reference and resolves it. The expression is None if it is part of a longer name."""
    expression = _expression(binder, file, reference)
    if role == IMPORT:
        imports = (it for it in file.outline.imports if it.line == reference.line)
        named = next((it for it in imports if reference.name in (it.name, it.alias)), None)
        if named:
            return Name(reference.name, reference.at), binder.names.imported(file, named)
        if isinstance(expression, Access):
            return Name(reference.name, reference.at), None
    wanted: Wanted = "call" if role == CALL else "type" if role == "type" else "value"
    if role == CALL and reference.name[:1].isupper() and rules_for(file).overloads:
        is_built = file.outline.language == "java" or file.text.endswith(b"new ", 0, reference.at)
        wanted = "type" if is_built else wanted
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
