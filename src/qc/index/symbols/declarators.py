"""Finds the name inside a C or C++ declarator, which nests too freely for a query."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

_NAMES = frozenset(
    {
        "identifier",
        "field_identifier",
        "type_identifier",
        "primitive_type",
        "operator_name",
        "destructor_name",
    }
)


class Declarator(NamedTuple):
    """Tells what a declarator names, the scopes written before it, and if it is a function."""

    name: Node
    scopes: list[Node]
    is_function: bool


def read_declarator(outermost: Node) -> Declarator | None:
    """Descends to the name. In `(*name)(int)` it is a pointer, and so not a function."""
    node: Node | None = outermost
    scopes, is_function = [], False
    while node and node.type not in _NAMES:
        if node.type == "function_declarator":
            is_function = True
        elif node.type in ("pointer_declarator", "reference_declarator"):
            is_function = False
        elif scope := node.child_by_field_name("scope"):
            scopes.append(scope)
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        node = inner or next(
            (it for it in node.named_children if it.type in _NAMES or "declarator" in it.type), None
        )
    return Declarator(node, scopes, is_function) if node else None
