"""Turns findings into facts: who owns each definition, what is local, and which lines it spans."""

from __future__ import annotations

from array import array
from typing import NamedTuple, cast

from qc.index.symbols.bindings import pack
from qc.index.symbols.findings import Block, Findings
from qc.index.symbols.imports import list_imports
from qc.index.symbols.languages import Language
from qc.index.symbols.positions import Lines, regions
from qc.index.symbols.records import (
    ASSIGNMENT,
    CALLABLE_KINDS,
    DEFINITION,
    IMPORT,
    TYPE_KINDS,
    Extension,
    Facts,
    Kind,
    Symbol,
)
from qc.index.symbols.scoping import scoped

_VALUES = frozenset({"variable", "field", "constant"})
_CHAINED = _VALUES | {"function", "method"}
_HAS_MEMBERS = TYPE_KINDS | {"extension"}
_HAS_SUPERTYPES = _HAS_MEMBERS | {"module"}
_HAS_LOCALS = CALLABLE_KINDS | {"scope"}
_CONSTRUCTORS = frozenset({"__init__", "initialize", "constructor", "__construct"})
# With these limits, deep nesting cannot take quadratic time or space.
_SEARCHED_DEPTH = 50
_OWNER_CHARACTERS = 300


class _Placed(NamedTuple):
    """Places a block among those around it. `inside` is the owner of what the block holds."""

    block: Block
    parent: _Placed | None
    owner: str
    inside: str
    is_local: bool
    supertypes: list[str]


def assemble(text: bytes, findings: Findings, language: Language) -> Facts:
    """Builds the facts of a text from what was found in it."""
    lines = Lines(text, findings.comments + findings.preambles)
    placed = _place(findings)
    symbols, extensions = [], []
    reassigned = _reassignments(placed)
    for it in placed:
        block = it.block
        supertypes = tuple(dict.fromkeys(it.supertypes))
        if block.kind == "extension":
            traits = supertypes or (("",) if block.name else ())
            extended = block.name or (it.owner.rpartition(".")[2] if block.reach == "type" else "")
            extensions += [Extension(extended, trait, *lines.span(block)) for trait in traits]
        elif block.at in reassigned:
            findings.mark(block.at, ASSIGNMENT)
        elif block.name:
            findings.marks[block.at] = DEFINITION
            head = (block.name, _kind(it), it.owner, supertypes)
            symbols.append(Symbol(*head, *lines.span(block), block.is_declaration, it.is_local))
    symbols.sort(key=lambda symbol: symbol.line)
    if language.clauses:
        symbols = _join_clauses(symbols)
    offsets = sorted(findings.marks)
    blocks = [it.block for it in placed] + [it for it in findings.blocks if it.kind == "scope"]
    local = {it.block.at for it in placed if it.is_local and _kind(it) != "method"}
    bound, bindings = pack(scoped(findings, blocks, local, lines, hoists=language.hoists))
    return Facts(
        symbols,
        list_imports(findings, lines),
        extensions,
        findings.package,
        findings.complete,
        bytes(map(findings.marks.__getitem__, offsets)),
        bound,
        array("I", offsets),
        regions(findings.comments + findings.strings, findings.interpolations),
        regions(findings.statements),
        _innermost(symbols),
        bindings,
    )


def _innermost(symbols: list[Symbol]) -> array[int]:
    """Paints each symbol's number over its lines, the longest first. Of equals, the first stays."""
    painted = array("i", [-1]) * (max((it.end for it in symbols), default=-1) + 1)
    spans = sorted((it.end - it.start, n) for n, it in enumerate(symbols) if not it.is_local)
    for length, number in reversed(spans):
        start = symbols[number].start
        painted[start : start + length + 1] = array("i", [number]) * (length + 1)
    return painted


def _join_clauses(symbols: list[Symbol]) -> list[Symbol]:
    """Makes one symbol of a function's adjacent clauses and the signature that heads them."""
    joined: list[Symbol] = []
    last = -1
    for symbol in symbols:
        earlier = joined[last] if last >= 0 else None
        if (
            earlier
            and earlier[:3] == symbol[:3]
            and symbol.kind in CALLABLE_KINDS
            and not symbol.is_local
        ):
            head = symbol if earlier.is_declaration else earlier
            joined[last] = head._replace(start=earlier.start, end=symbol.end)
            continue
        if not symbol.is_local:
            last = len(joined)
        joined.append(symbol)
    return sorted(joined, key=lambda symbol: symbol.line)


def _distinct(blocks: list[Block]) -> list[Block]:
    """Keeps one block for each name's position, and drops the scopes that were cancelled."""
    opened = {block[:2] for block in blocks if block.kind == "open"}
    ranked = sorted(blocks, key=lambda block: -block.rank)
    named = {block.at: block for block in ranked if block.at >= 0}
    # Nor does a scope count if a named function or extension has its span.
    opened |= {it[:2] for it in named.values() if it.kind in (*CALLABLE_KINDS, "extension")}
    unnamed = {block for block in blocks if block.at < 0 and block[:2] not in opened}
    return [*(block for block in named.values() if block.kind != "ignored"), *unnamed]


def _place(findings: Findings) -> list[_Placed]:
    # A name that an import binds is defined elsewhere.
    blocks = _distinct([it for it in findings.blocks if findings.marks.get(it.at) != IMPORT])
    blocks += [Block(at, at, "supertype", name) for at, name in findings.supertypes]
    blocks.sort(key=lambda block: (block.start, -block.end, block.at))
    placed: list[_Placed] = []
    around: _Placed | None = None
    derived: list[str] = []
    for block in blocks:
        while around and not _holds(around.block, block):
            around = around.parent
        if block.kind == "derived":
            derived.append(block.name)
        elif block.kind != "supertype":
            around = _within(around, block)
            if placed and placed[-1].block[:3] == block[:3]:
                around = around._replace(supertypes=placed[-1].supertypes)
            around.supertypes.extend(derived)
            derived.clear()
            placed.append(around)
        elif subtype := _nearest(around, _HAS_SUPERTYPES):
            subtype.supertypes.append(block.name)
    return placed


def _holds(outer: Block, inner: Block) -> bool:
    """Tells whether a block holds a later one. The names in `a, b` or `a = b = 1` are equals."""
    is_chained = outer.kind in _VALUES and inner.kind in _CHAINED and outer.end == inner.end
    return inner.start < outer.end and outer[:2] != inner[:2] and not is_chained


def _nearest(around: _Placed | None, kinds: frozenset[str]) -> _Placed | None:
    for _ in range(_SEARCHED_DEPTH):
        if around is None or around.block.kind in kinds:
            return around
        around = around.parent
    return None


def _within(parent: _Placed | None, block: Block) -> _Placed:
    owner, is_local = "", False
    if parent and block.reach != "file":
        owner, is_local = parent.inside, parent.is_local or parent.block.kind in _HAS_LOCALS
        if block.reach == "type":
            owner, is_local = _receiver(parent)
        elif block.kind in TYPE_KINDS and parent.block.at >= block.end:
            # In `typedef struct a {} b`, the struct is not a member of the alias.
            owner = parent.owner
        elif block.kind == "extension" and not block.name:
            # An anonymous class's members are out of reach.
            is_local = True
    if not f".{owner}".endswith(f".{block.owner}"):
        owner = _join(owner, block.owner)
    inside = "" if block.kind in _HAS_LOCALS else _join(owner, block.name)
    return _Placed(block, parent, owner, inside, is_local, [])


def _receiver(around: _Placed) -> tuple[str, bool]:
    """Tells which type `self` is an instance of here, and whether that type is local."""
    if container := _nearest(around, _HAS_SUPERTYPES):
        return container.inside, container.is_local
    if function := _nearest(around, CALLABLE_KINDS):
        # With no class, a method names its owner, and any other function is a constructor.
        return function.owner or function.block.name, function.is_local
    return "", around.is_local or around.block.kind == "scope"


def _join(owner: str, name: str) -> str:
    return f"{owner}.{name}"[-_OWNER_CHARACTERS:] if owner and name else owner or name


def _kind(it: _Placed) -> Kind:
    block, kind = it.block, it.block.kind
    container = it.parent.block.kind if it.parent and block.reach != "file" else ""
    if kind == "function" and (container in _HAS_MEMBERS or block.reach == "type"):
        kind = "method"
    elif kind == "variable" and block.name.isupper() and not it.is_local:
        kind = "constant"
    elif kind == "variable" and container in _HAS_MEMBERS:
        kind = "field"
    return cast(Kind, kind)


def _reassignments(placed: list[_Placed]) -> set[int]:
    """Finds the values that were already defined in their scope. Gives their names' offsets."""

    def precedence(it: _Placed) -> int:
        if it.block.reach != "type":
            return 0
        method = _nearest(it.parent, CALLABLE_KINDS)
        return 1 if method and method.block.name in _CONSTRUCTORS else 2

    seen, repeated = set(), set()
    for it in sorted(placed, key=precedence):
        block = it.block
        function = _nearest(it.parent, _HAS_LOCALS) if it.is_local else None
        key = (function and function.block.start, it.owner, block.name, block.is_declaration)
        if key in seen and (block.kind == "variable" or block.reach == "type"):
            repeated.add(block.at)
        seen.add(key)
    return repeated
