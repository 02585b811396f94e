"""The operators that work out which symbol or file is meant, by a description or by "it"."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from qc.answers.converge.clause import Clause
from qc.answers.converge.operator import Inputs, Operator
from qc.answers.converge.state import DESCRIBE, NOTHING, State
from qc.answers.question.names import Name, fold, read_name
from qc.answers.question.topic import FILE, FUNCTION, KINDS, TYPE, Topic
from qc.answers.relations.definitions import definitions, meant_by
from qc.answers.relations.imports import files_typed
from qc.answers.relations.qualifiers import enclosing_names, module_of
from qc.answers.relations.sources import SourceFile, Sources, file_at
from qc.base import ops
from qc.base.english.context import Context
from qc.base.english.lexicon import word_set
from qc.index.symbols import CALLABLE_KINDS, TYPE_KINDS, Symbol
from qc.planning import actions as a
from qc.planning import tokens as t

_TAKE_A_DESCRIPTION = (*a.RELATIONS, a.CHANGED, a.ADDED, a.RENAMED)
_TAKE_A_FILE = (
    a.PLACE,
    a.DEFINITION,
    a.USES,
    a.IMPORTERS,
    a.OUTLINE,
    a.TESTS,
    a.IMPACT,
    *a.HISTORY,
)
_TURN_CHARACTERS, _MOST_MENTIONED = 1500, 8
# How much less likely it is that "it" means each later name of a reply, and a file beside a symbol.
_LATER, _ONLY_ITS_FILE = 0.2, 0.03
_ASKED_ABOUT = 30.0
_SURE, _NAMED_FOR_IT = 0.98, 0.8
_BEFORE_A_CONDITION = word_set("with without on when under using against")


class Referent(NamedTuple):
    """Is a symbol, or with no `symbol` a file."""

    file: SourceFile
    symbol: Symbol | None

    def __str__(self) -> str:
        return (
            f"{self.symbol.name} at {self.file}:{self.symbol.line}"
            if self.symbol
            else str(self.file)
        )


def _only_name(sources: Sources, file: SourceFile, symbol: Symbol) -> Name | None:
    """Qualifies a symbol's name until it stands for no namesake."""
    near, module = enclosing_names(symbol, file)[-1:], module_of(file.path)
    by_place = [(*module[-size:], *near[: bool(symbol.owner)]) for size in (1, 2, len(module))]
    for qualifier in ((), near, module[-2:-1], *by_place):
        name = Name(symbol.name, tuple(qualifier))
        meant = meant_by(sources, name)
        own = {it.key for it in meant if it.file is file and it.symbol.line == symbol.line}
        if own and all(it.key in own or it.symbol.kind == "constructor" for it in meant):
            return name
    return None


def _taken(inputs: Inputs, source: str, found: list[tuple[Referent, float]]) -> State | None:
    """Makes the likeliest referent the clause's topic."""
    if not found:
        return None
    (referent, chance), clause = found[0], inputs.clause
    file, symbol = referent
    if not symbol:
        topic = Topic(file.path, (Name(file.path),), file.path, kind=FILE)
    elif name := _only_name(inputs.sources, file, symbol):
        topic = Topic(symbol.name, (name,), file.path, symbol.line)
    else:
        return None
    said = "it" if clause.points_back else clause.topic.text
    said = f"the file of {clause.antecedent}" if clause.antecedent else said
    return State(
        NOTHING,
        tuple(dict.fromkeys(it.file.path for it, _ in found)),
        tuple(chance for _, chance in found),
        source=source,
        confidence=chance,
        doubt=f"{said!r} may not be {referent}",
        reason=f"{said!r} is taken to mean {referent}",
        clause=clause._replace(topic=topic, points_back=False),
    )


def _is_narrowed(name: str, description: str) -> bool:
    """Says whether the words are a name and then a condition, as in "approx with numpy"."""
    words = description.split()
    head = list(takewhile(lambda it: it not in _BEFORE_A_CONDITION, words))
    return head != words and fold("".join(head)) == fold(name)


def _describe(inputs: Inputs, _: State) -> State | None:
    from qc.answers.lookups.described import describe

    clause, kind = inputs.clause, inputs.clause.topic.kind
    if clause.action == a.TESTS and not kind and " that " not in clause.topic.text:
        # A test that is named for the behaviour is surer than the tests of some part of it.
        tests = describe(inputs.sources, clause.topic, tests=True, model=inputs.lookups)
        if tests and tests[0].chance >= _NAMED_FOR_IT:
            return None
    usual = {a.CALLERS: FUNCTION, a.CALLEES: FUNCTION, a.SUBTYPES: TYPE, a.IMPORTERS: FILE}
    topic = clause.topic._replace(kind=kind or usual.get(clause.action, ""))
    meanings = describe(inputs.sources, topic, model=inputs.lookups)
    if meanings and not _fits(Referent(*meanings[0][:2]), clause):
        return None
    if meanings and (symbol := meanings[0].symbol) and _is_narrowed(symbol.name, topic.text):
        return None
    return _taken(inputs, DESCRIBE, [(Referent(it.file, it.symbol), it.chance) for it in meanings])


def _mentioned(sources: Sources, turn: str) -> Iterator[Referent | None]:
    """Yields the symbols and files that a turn names. None is a name with no one definition."""
    tokens = t.tokens_of(turn[-_TURN_CHARACTERS:].replace("**", ""))
    typed = [it.typed.split(":")[0].split("#L")[0] for it in tokens if it.word == t.PATH]
    found = {it: files_typed(sources, it) for it in typed[:_MOST_MENTIONED]}
    paths = [each[0] for each in found.values() if len(each) == 1]
    for first, joiner, second in zip(tokens, tokens[1:], tokens[2:], strict=False):
        # After "I changed A and B", neither is "it".
        is_pair = joiner.word in ("and", "or") and t.NAME in (first.word, second.word)
        named = (read_name(it.typed) for it in (first, second))
        if is_pair and all(it and definitions(sources, it, near=False).sites for it in named):
            yield None
            break
    written = [
        it
        for at, it in enumerate(tokens)
        if it.word in (t.NAME, t.CONSTANT) or (it.typed.istitle() and it.typed.isalpha() and at)
    ]
    # "The Pool class" is as surely a name as `Pool` is.
    typed_as = {it for it, kind in pairwise(tokens) if KINDS.get(kind.word) in (FUNCTION, TYPE)}
    names = {name: it for it in written if (name := read_name(it.typed))}
    for name, token in list(names.items())[:_MOST_MENTIONED]:
        sites = definitions(sources, name, near=False).sites
        sites = tuple(it for it in sites if it.symbol and it.file.is_code)
        # A path beside the name says which of several is meant.
        near = [it for it in sites if it.path in paths]
        if near or ((token.is_code or token in typed_as) and len({it.path for it in sites}) == 1):
            site = (near or sites)[0]
            yield Referent(site.file, site.symbol)
        elif token.is_code:
            yield None
    files = (file_at(sources, path) for path in paths)
    yield from (Referent(it, None) for it in files if it and sources.allow(it.path))


def _fits(referent: Referent | None, clause: Clause) -> bool:
    kinds = {FUNCTION: CALLABLE_KINDS, TYPE: TYPE_KINDS}.get(clause.topic.kind)
    if referent is None or clause.topic.kind == FILE:
        return referent is None or not referent.symbol
    if not referent.symbol:
        return clause.action in _TAKE_A_FILE and not kinds
    return not kinds or referent.symbol.kind in kinds


def _fitting(sources: Sources, turn: str, clause: Clause) -> list[Referent | None]:
    """Lists what "it" may be. If no file was named, "that file" is a named symbol's."""
    mentioned = list(_mentioned(sources, turn))
    fitting = [it for it in mentioned if _fits(it, clause)]
    if clause.topic.kind == FILE and not any(fitting):
        return [it and Referent(it.file, None) for it in mentioned]
    return fitting


def _refer(inputs: Inputs, _: State) -> State | None:
    clause = inputs.clause
    context = Context(reply=clause.antecedent) if clause.antecedent else inputs.question.context
    if not context:
        return None
    asked = list(filter(None, _fitting(inputs.sources, context.prompt, clause)))
    named = _fitting(inputs.sources, context.reply, clause) or [*asked]
    weights: dict[Referent | None, float] = {}
    for at, it in enumerate(dict.fromkeys(named)):
        is_beside = (
            it and not it.symbol and any(o and o.symbol and o.file is it.file for o in named)
        )
        weights[it] = (_ONLY_ITS_FILE if is_beside else _LATER if at else 1) * (
            _ASKED_ABOUT if it in asked else 1
        )
    best = sorted(weights, key=lambda it: -weights[it])
    if not best or best[0] is None:
        return None
    total = sum(weights.values())
    return _taken(inputs, "refer", [(it, _SURE * weights[it] / total) for it in best if it])


def _is_described(clause: Clause) -> bool:
    # A behaviour is often younger than the function that has it now.
    is_of_a_symbol = clause.action != a.ADDED or clause.topic.kind in (FUNCTION, TYPE, FILE)
    return clause.action in _TAKE_A_DESCRIPTION and clause.topic.is_plain and is_of_a_symbol


OPERATORS = (
    Operator("refer", ops.READ_FILE, NOTHING, lambda clause: clause.points_back, _refer),
    Operator(DESCRIBE, ops.SEARCH_TEXT, NOTHING, _is_described, _describe, may_yield=True),
)
