"""Caps the confidence by rule when the first file plainly fails the question, and says why.

The training data has too few such cases for the network to learn them, above all in small trees.
"""

from __future__ import annotations

import os

from qc.answers.lookups import BY_PATH, MATCH, READ
from qc.answers.lookups.files import COLUMNS
from qc.answers.lookups.lines import Reading
from qc.answers.question.arguments import asks_within_a_file, last_name
from qc.answers.question.cues import DEFINITION
from qc.answers.relations.sources import SourceFile
from qc.answers.retrieve.named import relative_to_root, scope_folder
from qc.answers.retrieve.phrases import PASTED_WORDS
from qc.answers.retrieve.query import Query
from qc.base.english.chunks import WORD
from qc.index.view import Index

_NEGATIONS = frozenset(("not", "never", "isnt", "arent", "dont", "doesnt", "without"))


def arguments_unmet(query: Query, source: str, first: Reading) -> list[bool]:
    """Returns four flags: the file lacks the symbol, its definition, the quotation, the path."""
    given, features = query.arguments, first.candidate.features
    return [
        query.symbol in given.symbols and not features[COLUMNS["focus_present"]],
        bool(query.symbol) and DEFINITION in given.cues and not features[COLUMNS["symbol_rank"]],
        bool(given.quotes) and source != MATCH,
        bool(given.paths) and not features[COLUMNS["named"]],
    ]


def _is_outside_scope(query: Query, first: Reading) -> bool:
    """Says whether the file lies outside a scope that is a real folder: "in I/O" names none."""
    scope = scope_folder(first.index, query.arguments)
    is_folder = bool(scope) and os.path.isdir(os.path.join(first.index.root, scope))
    return is_folder and f"/{scope}/" not in f"/{os.fsdecode(first.raw_path)}"


def _has_a_synonym(query: Query, term: int, first: Reading) -> bool:
    probes = query.request.probes
    return any(first.mentions(stem) for stem, credit, _ in probes if credit >> term & 1)


def _why_no_file(index: Index, typed: str) -> str:
    path = relative_to_root(index.root, typed)
    if not path.startswith("/") and ".." not in path.split("/"):
        if os.path.isdir(whole := os.path.join(index.root, path)):
            return f"{typed!r} is a folder, not a file"
        if os.path.lexists(whole) and index.find(path) is None:
            return f"{typed!r} is left out of the index; `qc index --skipped` says why"
    return f"there is no file {typed!r} in the index"


def role_objection(
    query: Query, source: str, file: SourceFile, lines: list[int]
) -> tuple[float, str] | None:
    """Caps the confidence if parsing shows that the line is not the definition asked for."""
    given = query.arguments
    if not lines or query.symbol not in given.symbols or DEFINITION not in given.cues:
        return None
    if source == MATCH or not file.outline.language:
        return None
    name = last_name(query.symbol)
    if any(it.start <= lines[0] <= it.end for it in file.outline.definitions(name)):
        return None
    return 0.3, f"the likeliest line does not define {name!r}"


def plain_objection(query: Query, source: str, first: Reading) -> tuple[float, str] | None:
    """Returns a ceiling on the confidence, with its reason, if one applies."""
    given, features = query.arguments, first.candidate.features
    if _is_outside_scope(query, first):
        return 0.3, f"the likeliest file is not under {given.scope!r}"
    no_symbol, no_definition, no_quote, no_path = arguments_unmet(query, source, first)
    is_pasted = first.match.words >= PASTED_WORDS
    if no_path and asks_within_a_file(given) and (given.quotes or not is_pasted):
        return 0.3, f"the likeliest file is not {given.paths[0]!r}"
    if source == READ and (no_symbol or no_definition):
        return 0.1, f"{query.symbol!r} is not {'' if no_symbol else 'defined '}in that file"
    is_negated = not _NEGATIONS.isdisjoint(given.text.lower().replace("'", "").split())
    if is_negated and query.symbol in given.symbols and source != MATCH and not is_pasted:
        return 0.3, "qc finds where a name is, not where it is missing"
    if source in (*BY_PATH, MATCH) or is_pasted:
        return None
    # Each cap below is roughly how often the first file was still right in such a case.
    if no_symbol and not features[COLUMNS["whole_file_name"]]:
        return 0.1, f"{query.symbol!r} is not in the likeliest file"
    if given.paths and not (given.subject or given.symbols):
        return 0.1, _why_no_file(first.index, given.paths[0])
    longest = max(given.quotes, key=len, default="").lower()
    if (
        no_quote
        and len(longest.split()) >= 3
        and longest.encode(errors="replace") not in first.text.lower()
    ):
        return 0.3, "no indexed file holds the quoted text"
    for at, (term, counts) in enumerate(zip(query.terms, query.frequencies, strict=True)):
        is_unseen = not counts[0] and term.weight >= 1 and term.type == WORD
        if is_unseen and not _has_a_synonym(query, at, first):
            return 0.6, f"{term.word!r} is in no indexed file"
    return None
