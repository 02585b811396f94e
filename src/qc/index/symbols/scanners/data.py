"""Scans the keys of YAML, TOML and JSON. A key's owner is the path of keys above it."""

from __future__ import annotations

import re

from qc.index.symbols.findings import Block, Findings
from qc.index.symbols.scanners.source import (
    HASH_COMMENTS,
    QUOTED,
    SLASH_COMMENTS,
    Source,
    decode,
    trim_end,
)

# A file with more keys is a dump of data, and the rest are left out.
MAX_KEYS = 5000

_YAML_LINE = re.compile(
    rb"""^(?P<indent>[ \t]*+)(?P<dashes>(?:-[ \t]++)*+)(?=\S)"""
    rb"""(?:(?P<quote>["']?)(?P<name>[^\s#"'{\[](?:[^\n:#"']|:(?=\S)){0,200}+)(?P=quote):(?=\s|\Z))?"""
    rb"(?P<rest>[^\n]*+)",
    re.MULTILINE,
)
_YAML_COMMENT = re.compile(rb"(?<!\S)#[^\n]*+")
_YAML_TEXT_BELOW = re.compile(rb"[ \t]*+(?:[!&]\S++[ \t]++)?[|>][-+\d]*+[ \t]*+(?:#|$)")


def _is_full(findings: Findings) -> bool:
    if len(findings.blocks) >= MAX_KEYS:
        findings.complete = False
    return len(findings.blocks) >= MAX_KEYS


def scan_yaml(text: bytes, findings: Findings) -> None:
    """Finds the keys of block mappings. Each spans the lines that are indented under it."""
    findings.comments += [comment.span() for comment in _YAML_COMMENT.finditer(text)]
    opened: list[tuple[int, Block]] = []
    end, text_indent = 0, None
    for line in _YAML_LINE.finditer(text):
        indent = len(line["indent"])
        if text_indent is not None and indent > text_indent:
            end = line.end()
            continue
        if not line["name"] and not line["dashes"] and line["rest"].startswith(b"#"):
            continue
        if _is_full(findings):
            break
        # A list's dashes may stand in the column of its key.
        while opened and opened[-1][0] >= indent + bool(line["dashes"]):
            findings.blocks.append(opened.pop()[1]._replace(end=end))
        end, column = line.end(), indent + len(line["dashes"])
        if line["name"] and line["name"] != b"<<":
            key = Block(line.start(), 0, "key", decode(line["name"]).rstrip(), line.start("name"))
            opened.append((column, key))
        has_text = _YAML_TEXT_BELOW.match(line["rest"])
        text_indent = (column if line["name"] else indent) if has_text else None
    findings.blocks += [key._replace(end=end) for _, key in opened]


_TOML_STRINGS = rb'"""(?s:.*?)(?:"""|\Z)|' + rb"'''(?s:.*?)(?:'''|\Z)|'[^'\n]*+'?|" + QUOTED
_TOML_PART = rb"""[\w-]++|"[^"\n]*+"|'[^'\n]*+'"""
_TOML_PATH = rb"(?:(?:%b)[ \t]*+\.?[ \t]*+){1,20}+" % _TOML_PART
_TOML_LINE = rb"^[ \t]*+(?:\[\[?[ \t]*+(?P<table>%b)\]|(?P<key>%b)=)" % (_TOML_PATH, _TOML_PATH)


def scan_toml(text: bytes, findings: Findings) -> None:
    """Finds the tables and their keys. A table spans up to its last key."""
    source = Source(text, findings, HASH_COMMENTS, _TOML_STRINGS)
    table = None
    for line in source.members(_TOML_LINE, (0, len(text))):
        if _is_full(findings):
            break
        *outer, last = re.compile(_TOML_PART).finditer(text, *line.span(line.lastgroup or 0))
        owner = ".".join(decode(part[0].strip(b"\"'")) for part in outer)
        name, at = decode(last[0].strip(b"\"'")), last.start() + (last[0][0] in b"\"'")
        end = line.end() if line["table"] else source.statement_end(line.end())
        if line["table"]:
            table = len(findings.blocks)
        elif table is not None:
            findings.blocks[table] = findings.blocks[table]._replace(end=end)
        findings.blocks.append(Block(line.start(), end, "key", name, at, owner))


# The other strings and the comments are matched only to be passed over.
_JSON_TOKEN = re.compile(
    rb'"(?P<name>(?:[^"\\\n]|\\.)*+)"?(?P<colon>\s*+:)?|(?P<comment>%b)|[{}\[\],]' % SLASH_COMMENTS
)


def scan_json(text: bytes, findings: Findings) -> None:
    """Finds the keys at every depth. Each spans its value."""
    # For each open bracket, the key whose value is being read.
    opened: list[Block | None] = [None]
    for token in _JSON_TOKEN.finditer(text):
        if token["colon"]:
            opened[-1] = Block(token.start(), 0, "key", decode(token["name"]), token.start("name"))
        elif token["comment"]:
            findings.comments.append(token.span())
        elif token[0] in b"{[":
            opened.append(None)
        elif token[0] in b",}]":
            if key := opened[-1]:
                findings.blocks.append(key._replace(end=trim_end(text, token.start())))
            opened[-1] = None
            if token[0] != b"," and len(opened) > 1:
                opened.pop()
            if _is_full(findings):
                break
    findings.blocks += [key._replace(end=len(text)) for key in opened[:MAX_KEYS] if key]
