"""Scans Dart, whose grammar's makers publish no wheels. Nothing within a function is a symbol."""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.index.symbols.bindings import NOWHERE, Form
from qc.index.symbols.findings import Block, Bound, Findings, Imported, Span
from qc.index.symbols.records import ASSIGNMENT, TYPE
from qc.index.symbols.scanners.source import SLASH_COMMENTS, Source, blank, decode

_INTERPOLATION = rb"\$\{(?:[^{}]|\{[^{}]*+\}){0,2000}+\}"
_STRINGS = (
    rb"""\br(?P<raw>'''|\"\"\"|['"])(?s:.*?)(?:(?P=raw)|\Z)"""
    rb"""|(?P<long>'''|\"\"\")(?s:\\.|(?!(?P=long)).)*+(?P=long)?"""
    rb"""|(?P<short>['"])(?:\\.|%b|(?!(?P=short)).)*+(?P=short)?""" % _INTERPOLATION
)
_NAME = rb"[A-Za-z_$][\w$]*+"
_START = re.compile(rb"[^\s;,]")
_ANNOTATION = re.compile(rb"@[\w.$]++")
# Braces end a declaration unless an operator or a further brace follows.
_END = rb";|(?<=\})(?=\s*+(?:[@(_$]|(?!as\b)[A-Za-z]))"
_HEAD_END = rb"=|:|;|(?<![\w$])operator *+(?:==|[^\w\s;=,(]|\()"
_TYPE = re.compile(
    rb"(?:(?:abstract|base|final|interface|sealed|mixin)\s++(?=[a-z]))*"
    rb"(?P<keyword>class|mixin|enum|extension\s++type|extension)\b"
    rb"\s*+(?:const\s++)?(?P<name>(?!on\b)%b)?" % _NAME
)
_CALLABLE = re.compile(
    rb"(?<![\w$])(?:get\s++(?=\w)|(?:(?P<type>%b)\.)?(?=%b\s*+\())"
    rb"(?!(?:Function|final|static|const|late|var|external|typedef)\b)(?P<name>%b)"
    % (_NAME, _NAME, _NAME)
)
_CONSTRUCTOR = re.compile(rb"(?:const\s++)?(?:new|factory)\b")
_DECLARED = rb"(?<![\w$])(?P<name>%b)\s*+(?=[=,;]|\Z)" % _NAME
# A name after its type or a keyword. Brackets after it make it a function.
_TYPED = (
    rb"(?<![\w$.])(?:(?P<type>_?[A-Z]\w*+(?:<[\w<>,?. ]{0,200}>)?\??)|final|var|const) ++"
    rb"(?P<name>[a-z_][\w$]*+)(?=\s*+(?:(?P<function>\()|(?P<value>=)(?![=>])|[,;)}\]]|in\b))"
)
_CLOSURE = rb"(?<![\w$])(?<!if )(?<!while )(?<!switch )\([\w$, ]{1,200}+\) *+(?:async *+)?(?:=>|\{)"
_KINDS = {b"mixin": "interface", b"enum": "enum", b"extension": "module"}
_HEAD_BYTES = 4000


def scan(text: bytes, findings: Findings) -> None:
    """Finds the declarations of a library and of its types, and marks types and assignments."""
    source = Source(text, findings, SLASH_COMMENTS, _STRINGS)
    findings.interpolations += [
        found.span()
        for start, end in findings.strings
        if text[start] != ord("r")
        for found in re.compile(rb"(?<!\\)(?:%b|\$\w++)" % _INTERPOLATION).finditer(
            text, start, end
        )
    ]
    for found in source.find(rb"(?<![\w$])_?[A-Z]\w*+(?!\(|\.|<[^()\n]{0,200}+\()"):
        findings.mark(found.start(), TYPE)
    for found in source.find(rb"(?<![\w$])%b[ ]*+(?:[-+*/|&]|\?\?)?=(?![=>])" % _NAME):
        findings.mark(found.start(), ASSIGNMENT)
    library = _Library(source, findings)
    for span in library.declarations((0, len(text))):
        library.add_top_level(span)
    _add_bindings(source, findings)


def _add_bindings(source: Source, findings: Findings) -> None:
    """Records declared types and first values, and the parameters of closures, which have none."""
    functions = (it[:2] for it in findings.blocks if it.kind in ("function", "constructor"))
    for span in findings.in_time(list(functions)):
        for brace in source.find(rb"(?<![(,])(?<!, )\{", span):  # Not those of named parameters.
            findings.regions.append((brace.start(), source.closing.get(brace.start(), span[1])))
    for found in source.find(_TYPED):
        type, value = found.span("type") if found["type"] else NOWHERE, NOWHERE
        if found["value"] and not found["type"]:
            value = found.end("value"), source.statement_end(found.end("value"), b"[,;]")
        form = Form.FUNCTION if found["function"] else Form.VARIABLE
        findings.bind(Bound(decode(found["name"]), found.start("name"), form, type, value))
    for closure in source.find(_CLOSURE):
        body = closure.end() - 1
        end = source.closing.get(body) or source.statement_end(body, b"[,;]")
        findings.regions.append((closure.start(), end))
        for name in source.find(rb"\b%b(?= *+[,)])" % _NAME, closure.span()):
            findings.bind(Bound(decode(name[0]), name.start(), Form.VARIABLE))


class _Library:
    """Adds the declarations of one file."""

    def __init__(self, source: Source, findings: Findings) -> None:
        self._source = source
        self._code = source.code
        self._findings = findings

    def declarations(self, span: Span, stops: bytes = _END) -> Iterator[Span]:
        """Splits a body into its declarations, and notes their annotations."""
        at, limit = span
        for _ in self._findings.in_time(range(limit - at)):
            if not (found := _START.search(self._code, at, limit)):
                return
            start = found.start()
            if annotation := _ANNOTATION.match(self._code, start):
                at = self._source.closing.get(annotation.end(), annotation.end())
                self._findings.preambles.append((start, at))
                continue
            end = min(self._source.statement_end(start, stops), limit)
            at = max(end, start + 1)
            yield start, start + len(self._code[start:at].rstrip())

    def _head(self, span: Span) -> bytes:
        """Gives a declaration's code up to its body, with all that is in brackets blanked."""
        start = span[0]
        head = self._code[start : min(span[1], start + _HEAD_BYTES)]
        at = 0
        while bracket := re.compile(rb"[({\[]").search(head, at):
            if bracket[0] == b"{":
                head = head[: bracket.start()]
                break
            at = self._source.closing.get(start + bracket.start(), span[1]) - start
            head = blank(head, [(bracket.end(), min(at - 1, len(head)))])
        while arguments := [it.span() for it in re.finditer(rb"<[^<>=]*+>", head)]:
            head = blank(head, arguments)
        return head

    def _define(
        self, span: Span, kind: str, found: re.Match[bytes], declares: bool = False
    ) -> None:
        at = span[0] + found.start("name")
        self._findings.blocks.append(Block(*span, kind, decode(found["name"]), at, "", declares))

    def add_top_level(self, span: Span) -> None:
        head = self._head(span)
        if re.match(rb"""(?:import|export|part)\s*+['"]""", head):
            self._add_import(span)
        elif found := re.match(rb"library\b\s*+([\w.]*+)|part\s++of\b", head):
            self._findings.package = decode(found[1] or b"")
        elif found := _TYPE.match(head):
            self._add_type(span, head, found)
        elif head.startswith(b"typedef "):
            named = re.search(rb"\b(?!Function\b)(?P<name>%b)\s*+[=(]" % _NAME, head)
            if named:
                self._define(span, "type", named)
        else:
            self._add_member(span, b"")

    def _add_import(self, span: Span) -> None:
        written = self._source.text[span[0] : span[1]]
        module = re.search(rb"""['"]([^'"]*+)""", written)
        alias = re.search(rb"\sas\s++(\w++)", written)
        names = (decode(it[1]) if it else "" for it in (module, alias))
        self._findings.statements[span] = (next(names), next(names))
        for other in re.finditer(rb"""\)\s*+['"]([^'"]++)""", written):  # `if (condition) 'b.dart'`
            at = span[0] + other.start(1)
            self._findings.statements[at, at + len(other[1])] = (decode(other[1]), "")
        for shown in self._source.find(rb"\bshow\b([\w\s,$]*+)", span):
            for name in self._source.find(_NAME, shown.span(1)):
                self._findings.imported.append(Imported(name.start(), "", decode(name[0]), ""))

    def _add_type(self, span: Span, head: bytes, found: re.Match[bytes]) -> None:
        if found["name"]:
            self._define(span, _KINDS.get(found["keyword"], "class"), found)
        others = re.compile(rb"(?<![\w$])(?P<name>[_$]*+[A-Z][\w$]*+)(?!\.)").finditer(
            head, found.end()
        )
        for other in others:
            if found["keyword"] == b"extension":
                self._define(span, "extension", other)
            else:
                self._findings.supertypes.append((span[0] + other.start(), decode(other[0])))
        if parameters := re.search(rb"\(", head):
            self._add_declaring_parameters(span[0] + parameters.start())
        opening = span[0] + len(head)
        if self._code[opening : opening + 1] != b"{":
            return
        body = (opening + 1, self._source.closing.get(opening, span[1] + 1) - 1)
        if found["keyword"] == b"enum":
            values_end = min(self._source.statement_end(body[0], b";"), body[1])
            for value in self.declarations((body[0], values_end), b"[,;]"):
                if name := re.match(rb"(?P<name>%b)" % _NAME, self._head(value)):
                    self._define(value, "variant", name)
            body = (values_end, body[1])
        for member in self.declarations(body):
            self._add_member(member, found["name"] or b"")

    def _add_declaring_parameters(self, opening: int) -> None:
        """Adds the fields that a primary constructor declares with `final` or `var`."""
        span = (opening, self._source.closing.get(opening, opening))
        for modifier in self._source.find(rb"\b(?:final|var)\s", span):
            self._add_member(
                (modifier.start(), self._source.statement_end(modifier.end(), rb",(?![^<>\n]*+>)")),
                b"",
            )

    def _add_member(self, span: Span, owner: bytes) -> None:
        head = self._head(span)
        before_value = re.split(_HEAD_END, head, maxsplit=1)[0]
        if found := _CALLABLE.search(before_value):
            is_constructor = owner in (found["type"], found["name"]) or bool(
                _CONSTRUCTOR.match(head)
            )
            has_body = b"=>" in head or self._code[span[1] - 1] == ord("}")
            kind = "constructor" if is_constructor else "function"
            self._define(span, kind, found, declares=not (has_body or is_constructor))
        elif not head.startswith(b"operator", len(before_value)) and head.split()[:1] != [b"this"]:
            # Of `a = 1, b = 2`, each name stands before an equals sign or a comma.
            for found in re.finditer(rb"=[^,]*+|" + _DECLARED, head):
                if found["name"]:
                    self._define(span, "variable", found)
