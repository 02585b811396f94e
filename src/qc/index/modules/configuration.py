"""Reads configuration files. One that is broken, or a value of the wrong type, counts as empty."""

from __future__ import annotations

from typing import Any

from qc.index.modules.records import Tree

Table = dict[str, Any]


def read_text(tree: Tree, path: str) -> str:
    return tree.text(path).decode("utf-8-sig", errors="replace")


def read_json(tree: Tree, path: str) -> Table:
    return parse_json(read_text(tree, path))


def read_toml(tree: Tree, path: str) -> Table:
    return parse_toml(read_text(tree, path))


def read_yaml(tree: Tree, path: str) -> Table:
    return parse_yaml(read_text(tree, path))


def parse_json(text: str) -> Table:
    """Reads JSON, which may have comments and trailing commas."""
    import pyjson5

    try:
        return table(pyjson5.decode(text))
    except pyjson5.Json5Exception:
        return {}


def parse_toml(text: str) -> Table:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


def parse_yaml(text: str) -> Table:
    """Reads YAML, with every scalar as a string."""
    import yaml

    try:
        return table(yaml.load(text, yaml.BaseLoader))
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        return {}


def value_at(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def table(value: object, *keys: str) -> Table:
    found = value_at(value, *keys)
    return found if isinstance(found, dict) else {}


def tables(value: object, *keys: str) -> list[Table]:
    found = value_at(value, *keys)
    return [it for it in found if isinstance(it, dict)] if isinstance(found, list) else []


def string(value: object, *keys: str) -> str:
    found = value_at(value, *keys)
    return found if isinstance(found, str) else ""


def strings(value: object, *keys: str) -> list[str]:
    """Gives a list's strings, or a string as a list of one."""
    found = value_at(value, *keys)
    return [it for it in (found if isinstance(found, list) else [found]) if isinstance(it, str)]
