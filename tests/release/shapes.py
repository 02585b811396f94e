"""Compares JSON with a recorded shape, which it may extend.

A shape looks like the JSON, with the allowed types in place of each value, as in "integer|null".
A list holds the shape of every item. The key "*" stands for keys that are data, and a key that
ends in "?" is in some of a list's objects only. A recorded field that nothing shows is a fault.
"""

import json
from pathlib import Path

TYPES = {
    "string": lambda value: type(value) is str,
    "integer": lambda value: type(value) is int,
    "number": lambda value: type(value) in (int, float),
    "boolean": lambda value: type(value) is bool,
    "null": lambda value: value is None,
    "array": lambda value: type(value) is list,
    "object": lambda value: type(value) is dict,
    "interval": lambda value: type(value) is list and [*map(TYPES["number"], value)] == [True] * 2,
}


def recorded(name):
    return json.loads(Path(__file__).with_name(name).read_text())


def faults(shape, *values, path=""):
    """Lists the ways in which the values, taken together, depart from the shape."""
    kinds = {list: "array", dict: "object"}.get(type(shape), shape)
    if not values:
        return [f"{path} is missing"]
    for value in values:
        if not any(TYPES[kind](value) for kind in kinds.split("|")):
            return [f"{path} is {value!r}, not {kinds}"]
    if isinstance(shape, list):
        return _item_faults(shape[0], [item for value in values for item in value], f"{path}[]")
    if isinstance(shape, dict):
        return [fault for key in shape for fault in _field_faults(key, shape[key], values, path)]
    return []


def _item_faults(shape, items, path):
    """A collection may be empty unless its items have fields, which would then go unchecked."""
    return faults(shape, *items, path=path) if items or not isinstance(shape, str) else []


def _field_faults(key, shape, objects, path):
    if key == "*":
        return _item_faults(
            shape, [item for each in objects for item in each.values()], f"{path}.*"
        )
    name = key.removesuffix("?")
    values = [each[name] for each in objects if name in each]
    if name == key and len(values) < len(objects):
        return [f"{path}.{name} is missing"]
    return faults(shape, *values, path=f"{path}.{name}")
