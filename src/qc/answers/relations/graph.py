"""Answers the relations that start from a definition or a file: callees, outline, tests, impact."""

from __future__ import annotations

from typing import NamedTuple

from qc.answers.question.names import Name
from qc.answers.relations.absence import Absence
from qc.answers.relations.binding.meanings import Definition
from qc.answers.relations.callees import callees_of_all
from qc.answers.relations.claims import completeness
from qc.answers.relations.definitions import meant_by
from qc.answers.relations.impact import DEPTH, impact, is_test, tests, with_indirect_users
from qc.answers.relations.importers import file_users
from qc.answers.relations.imports import files_typed
from qc.answers.relations.members import members_of, outline_of_file
from qc.answers.relations.qualifiers import module_of
from qc.answers.relations.records import DEFINITION, Found, Site
from qc.answers.relations.references import IMPORT
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import MAX_PARSED_FILES, Scan, SourceFile, Sources, file_at
from qc.answers.relations.unseen import unseen_caller
from qc.answers.relations.uses import users_of, uses
from qc.index.symbols import CALLABLE_KINDS
from qc.planning import actions as p

# How many of a file's symbols are followed to their users, unless all were asked for.
_MOST_SYMBOLS = 25


class Subject(NamedTuple):
    """Is what a question is about: a file, or else definitions, the likeliest first."""

    name: Name
    file: SourceFile | None = None
    definitions: tuple[Definition, ...] = ()
    namesakes: int = 0

    @property
    def site(self) -> Site:
        if self.file:
            return Site(self.file, 1, "", DEFINITION)
        file, symbol = self.definitions[0]
        return Site(file, symbol.line, symbol.name, DEFINITION, symbol)

    def __str__(self) -> str:
        return str(self.file or self.name)


def subject_of(sources: Sources, name: Name, relation: str, scope: Scope) -> Subject | None:
    """Finds what a name stands for. Callees and outlines take the scope as where that lies."""
    scope = scope if relation in (p.CALLEES, p.OUTLINE) else EVERYWHERE
    typed = (file_at(sources, it) for it in files_typed(sources, name.typed or str(name)))
    files = [it for it in typed if it and sources.allow(it.path) and scope.admits(it.path, it.kind)]
    if files:
        return Subject(name, max(files, key=lambda it: it.prior), namesakes=len(files) - 1)
    own = [it for it in meant_by(sources, name) if it.symbol.kind not in ("key", "section")]
    own = [it for it in own if scope.admits(it.file.path, it.file.kind)]
    if relation == p.OUTLINE:
        own = [it for it in own if it.symbol.kind not in CALLABLE_KINDS] or own
    elif relation == p.CALLEES:
        # A prototype has no calls, and a constructor lies within its type.
        own = [it for it in own if not it.symbol.is_declaration] or own
    others = {it.key for it in own if it.symbol.kind != "constructor" and it.key != own[0].key}
    return Subject(name, None, tuple(own), len(others)) if own else None


def _within(subject: Subject) -> list[Definition]:
    """Lists the likeliest definition with its overloads, or all that is at the top of the file."""
    if not (file := subject.file):
        return [it for it in subject.definitions if it.key == subject.definitions[0].key]
    return [Definition(file, it) for it in file.outline.symbols if not it.owner and not it.is_local]


def _direct_users(sources: Sources, subject: Subject, exhaustive: bool) -> Found:
    most = None if exhaustive else MAX_PARSED_FILES
    if not (file := subject.file):
        return uses(sources, subject.name, most=most)
    importing, symbols = file_users(sources, subject.name, most=most), _within(subject)
    followed = symbols[: None if exhaustive else _MOST_SYMBOLS]
    each = [importing, *(users_of(sources, it, Scan(sources, most)) for it in followed)]
    sites = (it for found in each for it in found.sites if it.file is not file or is_test(it))
    found = Found.joined(each, sites)
    return found._replace(complete=found.complete and followed == symbols)


def _none(sources: Sources, subject: Subject, relation: str, searched: Found) -> Absence:
    """Words an empty result. `searched` is all that was found, before any was left out."""
    if relation in (p.CALLEES, p.OUTLINE):
        file, lacks = subject.site.file, "defines nothing" if subject.file else "has no members"
        is_read = file.outline.complete and bool(file.outline.language)
        what = "calls nothing that the project defines" if relation == p.CALLEES else lacks
        reason = f"{subject} {what}" if is_read else f"{file} could not be parsed whole"
        is_shown = is_read and not searched.note and not subject.namesakes and searched.complete
        return Absence(
            "unused", "; ".join(filter(None, (reason, searched.note))), (subject.site,), is_shown
        )
    extent = completeness(sources, searched, relation=p.USES, thorough=True)
    used = tuple(it for it in searched.sites if it.role != IMPORT)
    is_unused = not used and not any(unseen_caller(sources, it) for it in subject.definitions)
    if relation == p.IMPACT:
        return Absence(
            "unused",
            f"{extent.nothing} uses {subject}{extent.caveat}",
            (subject.site,),
            extent.is_shown and is_unused,
        )
    no_test = "no test" if extent.is_shown else "no test that was read"
    reason = f"{no_test} uses {subject}, or reaches it within {DEPTH} calls{extent.caveat}"
    # A test may still reach it through a longer chain, or by running the whole program.
    return Absence("unused", reason, (subject.site,), extent.is_shown and is_unused)


def relate(
    sources: Sources, subject: Subject, relation: str, scope: Scope, *, exhaustive: bool
) -> tuple[Found, Absence | None]:
    """Finds a relation that starts from the subject, or why it is empty."""
    if relation == p.CALLEES:
        found = searched = callees_of_all(sources, _within(subject))
    elif relation == p.OUTLINE and subject.file:
        found = searched = outline_of_file(sources, subject.file)
    elif relation == p.OUTLINE:
        found = searched = members_of(sources, subject.definitions[0])
    else:
        direct = _direct_users(sources, subject, exhaustive)
        searched = with_indirect_users(sources, direct, exhaustive=exhaustive)
        names = subject.name.name, module_of(subject.site.path)[-1]
        found = tests(searched, names) if relation == p.TESTS else impact(searched)
        found = found._replace(
            sites=tuple(it for it in found.sites if scope.admits(it.path, it.file.kind))
        )
    if not found.sites:
        return found, _none(sources, subject, relation, searched)
    if subject.namesakes and (subject.file or relation in (p.CALLEES, p.OUTLINE)):
        taken = f"taken as the one at {subject.site}, of {subject.namesakes + 1}"
        found = found._replace(note="; ".join(filter(None, (found.note, taken))))
    return found, None
