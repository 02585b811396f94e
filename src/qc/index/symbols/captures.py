"""Reads a query's matches into findings. docs/symbols.md lists the captures."""

from __future__ import annotations

import re
from collections.abc import Iterable

from tree_sitter import Node

from qc.index.symbols.binding_captures import CAPTURES, read_binding
from qc.index.symbols.bindings import Form
from qc.index.symbols.declarators import read_declarator
from qc.index.symbols.findings import Block, Bound, Findings, Imported, Reach
from qc.index.symbols.grammars import Captures
from qc.index.symbols.records import ASSIGNMENT, CALL, IMPORT, TYPE, USE

_MARKS = {"call": CALL, "assignment": ASSIGNMENT, "type": TYPE, "use": USE}
# The commonest captures that only describe another one in their match.
_PARTS = frozenset(("name", "typed", "value", "values", "elements"))
_QUOTES_AND_SIGILS = b"\"'`:@$#<&* \t"
_NAME_BYTES = 400
_NO_OWNERS = ("prototype", "exports", "this", "self", "_G")
# Kinds whose name may be written with its owner, as in `class A::B`.
_QUALIFIABLE = ("module", "class", "interface", "constant")
_BRACKETED = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\([^()]*\)|\{[^{}]*\}")
_TYPE_PATH = re.compile(r"[\w$]+(?:(?:\.|::|\\|:)[\w$]+)*")
_TYPE_PREFIXES = re.compile(r"'\w+|\b(?:dyn|mut|const|impl|typename|struct|class|any|some)\s")
_LAST_PART = re.compile(r"(.*?)(?:\.|::|\\|^)([^.:\\]*)", re.DOTALL)


def type_path(written: str) -> list[str]:
    """Splits a type as written into its names: `&mut a::B<C>` gives a and B."""
    bare, replaced = _TYPE_PREFIXES.sub("", written), 1
    written = bare
    while replaced:
        bare, replaced = _BRACKETED.subn("", bare)
    path = _TYPE_PATH.search(bare) or _TYPE_PATH.search(written)
    return re.split(r"[.:\\]+", path[0]) if path else []


def read_matches(text: bytes, matches: Iterable[tuple[int, Captures]], findings: Findings) -> None:
    """Adds what each match says. A pattern's place in its file is its rank."""
    reader = _Reader(text, findings)
    spans = {
        "comment": findings.comments,
        "string": findings.strings,
        "interpolation": findings.interpolations,
        "preamble": findings.preambles,
        "region": findings.regions,
    }
    for rank, captures in matches:
        for capture, nodes in captures.items():
            if capture in spans:
                spans[capture].append((nodes[0].start_byte, nodes[-1].end_byte))
            elif capture in _PARTS:
                continue
            elif capture in _MARKS:
                for node in nodes:
                    findings.mark(reader.name_start(node), _MARKS[capture])
            elif capture in CAPTURES:
                read_binding(text, capture, captures, findings)
            elif "." in capture or capture in ("extension", "scope", "open", "ignored"):
                reader.add_block(capture, captures, rank)
            elif capture == "supertype":
                for node in nodes:
                    reader.add_supertype(node)
            elif capture == "derived":
                start = nodes[0].start_byte
                findings.blocks.append(Block(start, start, capture, reader.written(nodes[0])))
                findings.mark(start, TYPE)
            elif capture == "import":
                reader.add_statement(captures)
            elif capture in ("imported", "path", "default"):
                reader.add_imported(capture, captures)
            elif capture == "alias":
                findings.mark(reader.name_start(nodes[0]), IMPORT)
            elif capture == "package" and not findings.package:
                findings.package = ".".join(type_path(reader.written(nodes[0])))


class _Reader:
    """Adds the captures that need their text read."""

    def __init__(self, text: bytes, findings: Findings) -> None:
        self._text = text
        self._findings = findings

    def written(self, node: Node) -> str:
        start, end = node.byte_range
        return self._text[start : min(end, start + _NAME_BYTES)].decode(errors="replace")

    def name_start(self, node: Node) -> int:
        """Gives the offset of a name past its quote or sigil, as in `:name` and `@name`."""
        start = node.start_byte
        if self._text[start : start + 1] not in _QUOTES_AND_SIGILS:
            return start
        written = self._text[start : node.end_byte]
        bare = written.lstrip(_QUOTES_AND_SIGILS)
        keeps_dollar = written.startswith(b"$") and "identifier" in node.type
        if keeps_dollar or not (bare[:1].isalnum() or bare[:1] in (b"_", b".", b"/")):
            return start
        return start + len(written) - len(bare)

    def _name(self, node: Node) -> tuple[int, str]:
        start = self.name_start(node)
        name = self._text[start : min(node.end_byte, start + _NAME_BYTES)]
        if start > node.start_byte:
            name = name.rstrip(b"\"'`")
        # Elixir's `key: ` and a shell alias's `name=` are single tokens.
        if name[:1].isalpha() and not name.startswith(b"operator"):
            name = name.rstrip(b" :=")
        return start, name.decode(errors="replace").strip()

    def add_block(self, capture: str, captures: Captures, rank: int) -> None:
        start, end = captures[capture][0].byte_range
        form, _, kind = capture.rpartition(".")
        reach: Reach = "type" if form == "member" else "file" if form == "global" else "here"
        owner: list[str] = []
        if written := captures.get("owner"):
            owner = [it for it in type_path(self.written(written[0])) if it not in _NO_OWNERS]
        block = Block(start, end, kind, "", -1, ".".join(owner), form == "declaration", reach, rank)
        if "declarator" in captures:
            self._add_declarator(block, captures["declarator"][0])
        elif "name" in captures:
            for node in captures["name"]:
                self._add_named(block, node, owner)
        else:
            self._findings.blocks.append(Block(start, end, kind, reach=reach))

    def _add_named(self, block: Block, node: Node, owner: list[str]) -> None:
        at, name = self._name(node)
        if block.kind == "extension" or (block.kind in _QUALIFIABLE and not name.isidentifier()):
            *outer, name = type_path(self.written(node)) or [""]
            owner = owner + outer
            at = max(self._text.rfind(name.encode(), at, node.end_byte), node.start_byte)
        if block.kind == "extension" or name not in ("", "_"):
            self._findings.blocks.append(block._replace(name=name, at=at, owner=".".join(owner)))

    def _add_declarator(self, block: Block, node: Node) -> None:
        declarator = read_declarator(node)
        if declarator is None:
            return
        owner = [name for scope in declarator.scopes for name in type_path(self.written(scope))]
        if declarator.is_function and block.kind in ("variable", "field"):
            block = block._replace(kind="function", is_declaration=True)
        if block.kind == "function" and declarator.is_function:
            statement = node.parent
            name = self.written(declarator.name)
            if statement and not statement.child_by_field_name("type") and name.isidentifier():
                # With no return type this is a constructor, or a macro such as `TEST(a, b) {}`.
                if name.isupper() and len(name) > len("URL") and not owner:
                    self._findings.blocks.append(Block(block.start, block.end, "scope"))
                    return
                block = block._replace(kind="constructor")
        self._add_named(block, declarator.name, owner)

    def add_supertype(self, node: Node) -> None:
        if path := type_path(self.written(node)):
            # C++ derives from `Pick<T>::type`, where the template is the name that people know.
            path = path[:-1] if path[1:] and path[-1] == "type" else path
            self._findings.supertypes.append((node.start_byte, path[-1]))
            self._findings.bind(Bound(path[-1], node.start_byte, Form.BASE, node.byte_range))
            at = self._text.find(path[-1].encode(), node.start_byte, node.end_byte)
            self._findings.mark(max(at, node.start_byte), TYPE)

    def _part(self, captures: Captures, capture: str) -> str:
        if capture not in captures:
            return ""
        start, end = captures[capture][0].start_byte, captures[capture][-1].end_byte
        written = self._text[start : min(end, start + _NAME_BYTES)]
        return written.decode(errors="replace").strip("\"'`<>: \t\n")

    def add_statement(self, captures: Captures) -> None:
        span = captures["import"][0].byte_range
        module, alias = self._findings.statements.get(span, ("", ""))
        if not captures.keys() & {"imported", "path"}:
            alias = alias or self._part(captures, "alias")
        self._findings.statements[span] = (module or self._part(captures, "module"), alias)

    def add_imported(self, capture: str, captures: Captures) -> None:
        at = captures[capture][0].start_byte
        path, name, alias = "", self._part(captures, capture), self._part(captures, "alias")
        if capture == "default":
            name, alias = "default", name
        elif "all" in captures:
            path, name = name, "*"
        elif capture == "path" and (parts := _LAST_PART.fullmatch(name.partition("<")[0])):
            path, name = parts.groups()
        name = {"_": "*", "self": ""}.get(name, name)
        self._findings.mark(at, IMPORT)
        self._findings.imported.append(Imported(at, path, name, alias))
