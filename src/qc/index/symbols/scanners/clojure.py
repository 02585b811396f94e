"""Scans Clojure."""

from __future__ import annotations

import re

from qc.index.symbols.findings import Findings, Imported
from qc.index.symbols.records import CALL
from qc.index.symbols.scanners.source import Source, decode

_STRINGS = rb'"(?:[^"\\]|\\(?s:.))*+"?'
_NAME = rb"""[^\s()\[\]{}"',;^@`~\\]++"""
_METADATA = rb"(?:\^(?:\{[^{}]{0,2000}+\}|%b)\s++){0,5}+" % _NAME
_FORM = (
    rb"\((?:[\w.-]++/)?(?P<head>ns|def[\w*-]*+|extend-type|extend-protocol)\s++%b(?P<name>%b)"
    % (
        _METADATA,
        _NAME,
    )
)
_KINDS = {
    b"def": "variable",
    b"defonce": "variable",
    b"defmacro": "macro",
    b"defmethod": "method",
    b"defprotocol": "interface",
    b"definterface": "interface",
    b"defrecord": "class",
    b"deftype": "class",
    b"extend-type": "extension",
}
_ELEMENT = rb"(?P<opens>[(\[{])?(?P<name>%b)?" % _NAME


def scan(text: bytes, findings: Findings) -> None:
    """Finds each `def` form, the methods of protocols and records, requires, and calls."""
    # A character such as `\(` or `\"` neither opens nor closes anything.
    source = Source(re.sub(rb'\\[][(){};"\\]', b"  ", text), findings, rb";[^\n]*", _STRINGS)
    for found in source.find(rb"\((?:[\w.-]++/|\.)?(?=[^\s:(\[{])"):
        findings.mark(found.end(), CALL)
    for found in source.find(_FORM):
        head, end = found["head"], source.closing.get(found.start(), found.end())
        if head == b"ns":
            findings.package = findings.package or source.written(found, "name")
            _add_requires(source, findings, (found.end(), end))
        elif head == b"extend-protocol":
            _add_implementers(source, findings, found, end)
        elif not head.startswith((b"default", b"defer")):
            kind = _KINDS.get(head, "function")
            source.define(found, kind, end)
            if kind in ("interface", "class", "extension"):
                _add_members(source, findings, (found.end(), end), declares=kind == "interface")


def _elements(source: Source, span: tuple[int, int]) -> list[re.Match[bytes]]:
    return list(source.members(rb"(?=[^\s)\]}])" + _ELEMENT, span))


def _add_members(source: Source, findings: Findings, span: tuple[int, int], declares: bool) -> None:
    for element in _elements(source, span):
        end = source.closing.get(element.start(), element.end())
        if element["opens"] == b"(" and element["name"]:
            source.define(element, "method", end, declares=declares)
        elif element["opens"] == b"[":
            for field in source.find(rb"(?<=[\s\[])(?P<name>%b)" % _NAME, (element.start(), end)):
                source.define(field, "field", field.end())
        elif not element["opens"] and element["name"] and not declares:
            findings.supertypes.append((element.start(), _bare(element["name"])))


def _add_implementers(source: Source, findings: Findings, form: re.Match[bytes], end: int) -> None:
    types = [it for it in _elements(source, (form.end(), end)) if it["name"] and not it["opens"]]
    for found, stop in zip(types, [*(it.start() for it in types[1:]), end], strict=False):
        source.define(
            found, "extension", found.start() + len(source.code[found.start() : stop].rstrip())
        )
        findings.supertypes.append((found.start(), _bare(form["name"])))
        _add_members(source, findings, (found.end(), stop), declares=False)


def _bare(name: bytes) -> str:
    return decode(re.split(rb"[./]", name)[-1])


def _add_requires(source: Source, findings: Findings, span: tuple[int, int]) -> None:
    for found in source.members(rb"(?<!:refer )(?<!:exclude )\[(?P<name>%b)" % _NAME, span, b"["):
        entry = (found.start(), source.closing.get(found.start(), found.end()))
        alias = next(iter(source.find(rb":as\s++(%b)" % _NAME, entry)), None)
        findings.statements[entry] = (decode(found["name"]), decode(alias[1]) if alias else "")
        for referred in source.find(rb":refer\s++\[([^\[\]]*+)", entry):
            for name in source.find(_NAME, referred.span(1)):
                findings.imported.append(Imported(name.start(), "", decode(name[0]), ""))
