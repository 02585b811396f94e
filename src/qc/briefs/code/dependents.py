"""Finds what a change would also touch: a symbol's callers and tests, or a file's importers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from qc.answers.relations.binding.meanings import Definition
from qc.answers.relations.impact import is_test
from qc.answers.relations.imports import imports_of
from qc.answers.relations.records import Site
from qc.answers.relations.references import CALL, IMPORT
from qc.answers.relations.sources import Scan, SourceFile, Sources
from qc.answers.relations.uses import users_of
from qc.briefs.code.parts import IMPACT, Part, span_of, worded
from qc.briefs.code.symbols import Weighed
from qc.briefs.records import CodeMap, Dependent
from qc.briefs.request import BriefRequest

# How many files one search may parse, and how many users of each kind it lists.
_FILES_PARSED, _MOST_LISTED, _MOST_TESTS = 6, 4, 2


class _Sample(Scan):
    """Ends with its budget. A map does not say how many files were left, so none is read for it."""

    def having(self, word: str, files: Iterable[SourceFile]) -> Iterator[SourceFile]:
        for file in super().having(word, files):
            yield file
            if self.is_spent:
                return


def _part(subject: str, weight: float, sites: Iterable[Site], request: BriefRequest) -> list[Part]:
    """Lists each user once: a symbol of the code, or a file of tests."""
    code, tests = dict[object, Dependent](), dict[object, Dependent]()
    for site in sites:
        if is_test(site):
            tests.setdefault(site.path, Dependent(subject, "test", site.path, site.line))
        else:
            relation = {CALL: "caller", IMPORT: "importer"}.get(site.role, "user")
            span = site.symbol and span_of(site.file, site.symbol, request)
            code.setdefault(
                (site.path, span), Dependent(subject, relation, site.path, site.line, span)
            )
    listed = (*[*code.values()][:_MOST_LISTED], *[*tests.values()][:_MOST_TESTS])
    users = "; ".join(
        f"{it.relation} {it.path}:{it.line}" + (f" in {worded(it.symbol)}" if it.symbol else "")
        for it in listed
    )
    data = CodeMap(dependents=listed)
    return [Part(IMPACT, subject, weight, f"{subject}: {users}", data=data)] if listed else []


def users(sources: Sources, changed: Weighed, request: BriefRequest) -> list[Part]:
    """Lists the lines that surely refer to this symbol, and to no namesake."""
    file, symbol = changed.file, changed.symbol
    sites = users_of(sources, Definition(file, symbol), Scan(sources, _FILES_PARSED)).sites
    sure = (it for it in sites if it.is_certain and it.role != IMPORT and it.symbol != symbol)
    subject = span_of(file, symbol, request).name or f"{file.path}:{symbol.line}"
    return _part(subject, changed.weight, sure, request)


def importers(
    sources: Sources, file: SourceFile, share: float, request: BriefRequest
) -> list[Part]:
    found = imports_of(sources, {file.path}, _Sample(sources, _FILES_PARSED), request.scope)
    sites = (Site(it.file, it.imported.line, "", IMPORT) for it in found if it.is_certain)
    return _part(file.path, share, sites, request)
