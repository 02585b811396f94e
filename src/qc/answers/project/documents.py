"""Finds the line of a key or a pattern in a manifest, since the standard parsers keep no lines."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from qc.index.modules.configuration import Table, parse_json, parse_toml, parse_yaml
from qc.index.symbols import outline

_COMMENT = re.compile(r"\s*(?:#|//|<!--)")


def _parse_xml(text: str) -> Table:
    """Maps each of the root's children to the first text that is in it."""
    from xml.etree import ElementTree

    try:
        children = list(ElementTree.fromstring(text))
    except (ElementTree.ParseError, ValueError):
        return {}
    texts = {
        it.tag.rpartition("}")[2]: filter(None, map(str.strip, it.itertext())) for it in children
    }
    return {tag: text for tag, each in texts.items() if (text := next(each, ""))}


class Document:
    """Is one file's text and, if it is JSON, TOML, YAML or XML, its `data`."""

    def __init__(self, path: str, text: bytes) -> None:
        self.path, self.text = path, text.decode(errors="replace")

    @cached_property
    def data(self) -> Table:
        if self.path.endswith(".xml"):
            return _parse_xml(self.text)
        is_yaml = self.path.endswith((".yml", ".yaml"))
        parse = parse_json if self.path.endswith(".json") else parse_yaml if is_yaml else parse_toml
        return parse(self.text)

    @cached_property
    def _keys(self) -> dict[str, int]:
        path = self.path if "." in self.path.rpartition("/")[2] else f"{self.path}.toml"
        keys = reversed(outline(path, self.text.encode(), store=False).symbols)
        return {f"{it.owner}.{it.name}".removeprefix("."): it.line for it in keys}

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(it.end() for it in re.finditer("\n", self.text))]

    def _line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_of(self, *keys: str, holding: str = "") -> int:
        """Gives the line of a key, or else of the nearest above it; or the next that has a text."""
        paths = (".".join(keys[:size]) for size in range(len(keys), 0, -1))
        line = next((self._keys[it] for it in paths if it in self._keys), 1)
        at = self.text.find(holding, self._line_starts[line - 1]) if holding else -1
        return self._line_at(at) if at >= 0 else line

    def search(self, pattern: str) -> Iterator[tuple[int, re.Match[str]]]:
        """Yields each match with the line of its last group, unless that line is a comment."""
        for found in re.finditer(pattern, self.text, re.MULTILINE):
            at = found.start(found.lastindex or 0)
            line = self._line_at(at)
            if not _COMMENT.match(self.text, self._line_starts[line - 1], at):
                yield line, found
