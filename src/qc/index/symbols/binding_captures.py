"""Reads the matches of the queries in `queries/bindings/`. docs/symbols.md lists their captures."""

from __future__ import annotations

from tree_sitter import Node

from qc.index.symbols.bindings import DEFAULT, NOWHERE, RETURN, THIS, Form, Part
from qc.index.symbols.declarators import read_declarator
from qc.index.symbols.findings import Bound, Findings
from qc.index.symbols.grammars import Captures

_NAMED = {
    "variable": Form.VARIABLE,
    "assigned": Form.ASSIGNMENT,
    "attribute": Form.ATTRIBUTE,
    "function": Form.FUNCTION,
    "type_alias": Form.ALIAS,
    "type_parameter": Form.TYPE_PARAMETER,
}
_UNNAMED = {
    "returned": (RETURN, Form.RETURNED),
    "default_export": (DEFAULT, Form.DEFAULT_EXPORT),
    "own_this": (THIS, Form.OWN_THIS),
}
CAPTURES = frozenset((*_NAMED, *_UNNAMED))
_NAME_BYTES = 200
_MOST_POSITIONS = 16


def _position(node: Node) -> int:
    """Counts the siblings of its kind before a node, or gives -1 if it is the only one."""
    count, sibling = 0, node.prev_named_sibling
    while sibling and count < _MOST_POSITIONS:
        count, sibling = count + (sibling.type != "comment"), sibling.prev_named_sibling
    following = node.next_sibling
    return count if count or (following and following.type == ",") else -1


def read_binding(text: bytes, capture: str, captures: Captures, findings: Findings) -> None:
    """Adds one binding. Several patterns may each tell a part of it."""
    node = captures[capture][0]
    if capture in _UNNAMED:
        name, form = _UNNAMED[capture]
        if form == Form.DEFAULT_EXPORT and node.type in ("function_expression", "class"):
            node = node.child_by_field_name("name") or node
        findings.bind(Bound(name, node.start_byte, form, value=node.byte_range))
        return
    form, part, position = _NAMED[capture], Part.ALL, -1
    kind = node.type
    if kind.endswith("declarator"):
        if not (declarator := read_declarator(node)):
            return
        node, form = declarator.name, Form.FUNCTION if declarator.is_function else form
    typed, value = captures.get("typed"), captures.get("value")
    if "values" in captures:
        value, position = (
            captures["values"],
            _position(node.parent if form == Form.ATTRIBUTE and node.parent else node),
        )
        if value[0].type.endswith("_list") and value[0].named_child_count > max(position, 1):
            value, position = [value[0].named_children[max(position, 0)]], -1
    elif "elements" in captures:
        value, part = captures["elements"], Part.ELEMENT
        position = _position(node) if node.parent and node.parent.type == "pattern_list" else -1
    elif kind == "shorthand_property_identifier_pattern":
        typed, value, part = captures.get("whole_typed"), captures.get("whole"), Part.PROPERTY
    elif form == Form.TYPE_PARAMETER:
        is_wrapped = node.parent and not node.parent.type.endswith("parameters")
        position = max(_position(node.parent if node.parent and is_wrapped else node), 0)
    start, end = node.byte_range
    start += text[start : start + 1] in b"@#"
    name = text[start : min(end, start + _NAME_BYTES)].decode(errors="replace")
    type_span = typed[0].byte_range if typed else NOWHERE
    value_span = value[0].byte_range if value else NOWHERE
    findings.bind(Bound(name, start, form, type_span, value_span, part, position))
