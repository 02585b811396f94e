"""Reads what a definition's own text and bindings say of it, without resolving any name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from qc.answers.relations.binding.meanings import Definition, Instance
from qc.answers.relations.sources import SourceFile
from qc.index.symbols import CALLABLE_KINDS, Symbol
from qc.index.symbols.bindings import RETURN, Binding, Form, Span

# A variable that is given more values than this has no one type.
MOST_VALUES = 12
_PROPERTY = re.compile(rb"@[\w.]*(?:property|\.setter)\b|\bget\s+[\w#$]+\s*\(")


def extended_by(method: Definition) -> str:
    """Names the type that a C# extension method is for."""
    line = method.file.line(method.symbol.line).decode(errors="replace")
    found = re.search(r"\(this\s+(?:\w+\.)*(\w+)", line)
    return found[1] if found else ""


def offset_of(definition: Definition) -> int:
    """Gives the offset of a definition's name, or -1."""
    file, symbol = definition
    start = file.line_starts[min(symbol.line - 1, len(file.lines))]
    return file.text.find(symbol.name.encode(errors="replace"), start)


def arity(file: SourceFile, method: Symbol) -> int:
    """Counts the parameters in the first brackets after a method's name."""
    text = b" ".join(file.lines[method.line - 1 : method.end])
    depth, count, is_pending = 0, 0, False
    for byte in text.partition(f"{method.name}(".encode())[2]:
        depth += (byte in b"([{") - (byte in b")]}")
        if depth < 0:
            break
        if byte == ord(",") and not depth:
            count, is_pending = count + 1, False
        elif byte not in b" \t":
            is_pending = True
    return count + is_pending


def header_of(definition: Definition) -> bytes:
    """Gives a definition's first line, with the comments and decorators above it."""
    file, symbol = definition
    return b"\n".join(file.lines[symbol.start - 1 : symbol.line])


def is_property(method: Definition) -> bool:
    """Recognises a method that is read as a field is."""
    return bool(_PROPERTY.search(header_of(method)))


def return_types(function: Definition, namesakes: Iterable[Symbol]) -> list[Span]:
    """Lists the return types that a function declares, or its overloads among the `namesakes`."""
    file, symbol = function
    overloads = (
        Definition(file, it)
        for it in namesakes
        if it == symbol or (not it.is_local and it.kind in CALLABLE_KINDS)
    )
    spans = (it.type for each in overloads for it in each.bindings if it.form == Form.FUNCTION)
    return [it for it in spans if file.text[slice(*it)] not in (b"None", b"auto")]


def returned_values(function: Definition) -> list[Binding]:
    """Lists what a function returns, and not what the functions within it do."""
    file, symbol = function
    within = file.outline.bindings.named(RETURN, lines=(symbol.line, symbol.end))
    within = [it for it in within if it.at > offset_of(function)]
    outermost = min((it.scope[0] for it in within), default=0)
    is_own = file.line_at(outermost) <= symbol.line
    return [it for it in within if it.scope[0] == outermost and is_own]


def returns_its_argument(function: Definition) -> bool:
    """Recognises `f<T>(x: T): T`, in any syntax that writes the type after the name."""
    text = function.file.text
    spans = (it.type for it in function.bindings if it.form == Form.FUNCTION)
    returned = next((text[start:end].lstrip(b": ") for start, end in spans), b"")
    if not re.fullmatch(rb"_?[A-Z]\d?", returned):
        return False
    head = text[offset_of(function) :][:400]
    return bool(re.match(rb"[^(]*\(\s*(?:self,\s*)?\w+:? *" + returned + rb"\s*[,)]", head))


def other_values(definition: Definition, holder: Instance | None) -> Iterator[Binding]:
    """Yields the places that set a field or a file's variable, besides its definition."""
    file, symbol = definition
    bindings = file.outline.bindings
    if holder and holder.type.file is file:
        lines = holder.type.symbol.start, holder.type.symbol.end
        yield from bindings.named(symbol.name, Form.ATTRIBUTE, lines)
    if not symbol.owner:
        yield from bindings.named(symbol.name, Form.ASSIGNMENT)
    for own in definition.bindings[:1]:
        beside = islice(bindings.around(symbol.name, own.at), MOST_VALUES + 1)
        yield from (it for it in beside if it.form == Form.VARIABLE and it.scope == own.scope)
