"""Scans the languages of named blocks: Terraform, protobuf and Prisma."""

from __future__ import annotations

import re

from qc.index.symbols.findings import Findings
from qc.index.symbols.records import TYPE
from qc.index.symbols.scanners.source import HASH_COMMENTS, QUOTED, SLASH_COMMENTS, Source

_HCL_STRINGS = (
    rb'"(?:[^"\\\n$]|\\.|\$\{[^{}\n]*+\}|\$)*+"?'
    rb"|<<-?(?P<marker>\w++)\n(?s:.*?)(?:\n[ \t]*+(?P=marker)\b|\Z)"
)
_HCL_BLOCK = (
    rb'^[ \t]*+(?P<keyword>\w++)(?:[ \t]++"(?P<type>[^"\n]*+)"(?=[ \t]++"))?'
    rb'(?:[ \t]++"?(?P<name>(?<=")[^"\n]++|[\w-]++)"?)?[ \t]*+(?=\{)'
)
_HCL_ATTRIBUTE = rb"^[ \t]*+(?P<name>[\w-]++)[ \t]*+=(?!=)"
_HCL_SOURCE = rb'\bsource[ \t]*+=[ \t]*+"(?P<name>[^"\n]++)'
_HCL_KINDS = {b"variable": "variable", b"output": "variable", b"module": "module"}


def scan_terraform(text: bytes, findings: Findings) -> None:
    """Finds variables, outputs, locals, modules and resources, which their type owns."""
    source = Source(text, findings, HASH_COMMENTS + b"|" + SLASH_COMMENTS, _HCL_STRINGS)
    findings.interpolations += [it.span() for it in re.finditer(rb"\$\{[^{}\n]*+\}", text)]
    bodies = [(0, len(text))]
    for found in source.members(_HCL_BLOCK, bodies[0]):
        body = source.body(found.end())
        if found["keyword"] == b"locals":
            bodies.append(body)
        elif found["name"]:
            for it in source.members(_HCL_SOURCE, body) if found["keyword"] == b"module" else ():
                findings.statements[it.span()] = (source.written(it, "name"), "")
            kind = _HCL_KINDS.get(found["keyword"], "resource")
            source.define(found, kind, body[1], owner=source.written(found, "type"))
    for body in bodies:
        for found in source.members(_HCL_ATTRIBUTE, body):
            source.define(found, "variable", source.statement_end(found.end()))


_PROTO_KINDS = {
    b"message": "struct",
    b"enum": "enum",
    b"service": "interface",
    b"extend": "extension",
}
_PROTO_FIELD = (
    rb"(?:^|(?<=[;{]))[ \t]*+(?!option\b)(?:(?:optional|repeated|required)[ \t]++)?+"
    rb"(?P<type>map[ \t]*+<[^<>\n]*+>[ \t]*+|[\w.]++[ \t]++(?!=))?+"
    rb"(?P<name>\w++)[ \t]*+=[ \t]*+-?\d"
)


def scan_protobuf(text: bytes, findings: Findings) -> None:
    """Finds messages, enums and services with their fields, values and methods."""
    source = Source(text, findings, SLASH_COMMENTS, QUOTED)
    for found in source.find(
        rb"\b(?P<keyword>message|enum|service|extend)\s++(?P<name>[\w.]++)\s*+(?=\{)"
    ):
        source.define(found, _PROTO_KINDS[found["keyword"]], source.body(found.end())[1])
    for found in source.find(rb"\brpc\s++(?P<name>\w++)"):
        source.define(found, "method", source.statement_end(found.end(), rb";|(?<=\})"))
    for found in source.find(_PROTO_FIELD):
        source.define(
            found, "field" if found["type"] else "variant", source.statement_end(found.end())
        )
        if found["type"]:
            findings.mark(found.start("type") + found["type"].rfind(b".") + 1, TYPE)
    for found in source.find(rb"^package\s++(?P<name>[\w.]++)"):
        findings.package = source.written(found, "name")
    for found in source.find(rb'^import\s++(?:\w++\s++)?"(?P<name>[^"\n]++)'):
        findings.statements[found.span()] = (source.written(found, "name"), "")


def scan_prisma(text: bytes, findings: Findings) -> None:
    """Finds models, views, types and enums with their members."""
    source = Source(text, findings, SLASH_COMMENTS, QUOTED)
    for found in source.members(
        rb"^[ \t]*+(?P<keyword>model|view|type|enum)[ \t]++(?P<name>\w++)", (0, len(text))
    ):
        body, is_enum = source.body(found.end()), found["keyword"] == b"enum"
        source.define(found, "enum" if is_enum else "struct", body[1])
        for member in source.members(rb"^[ \t]*+(?P<name>\w++)(?:[ \t]++(?P<type>\w++))?", body):
            source.define(member, "variant" if is_enum else "field", member.end())
            if member["type"]:
                findings.mark(member.start("type"), TYPE)
