"""The operators that answer with parsed lines in a single step, through `qc.answers.relations`."""

from __future__ import annotations

from qc.answers.converge.clause import Clause
from qc.answers.converge.operator import Inputs, Operator
from qc.answers.converge.results import (
    VERIFIED,
    file_shares,
    file_weights,
    merged,
    state_of,
    state_of_lookup,
    tally,
)
from qc.answers.converge.state import LINES, NOTHING, State
from qc.answers.converge.templates import Command, Templates, needle
from qc.answers.lookups import DEFINE
from qc.answers.question.names import Name
from qc.answers.question.topic import FUNCTION, KINDS, TYPE
from qc.answers.relations.claims import WITHHELD, completeness
from qc.answers.relations.frames import frame_sites
from qc.answers.relations.hits import probabilities, with_span
from qc.answers.relations.lines import lines_of
from qc.answers.relations.lookup import look_up
from qc.answers.relations.records import Found
from qc.answers.relations.sources import MAX_PARSED_FILES
from qc.answers.relations.wanted import FROM_A_SUBJECT, Wanted
from qc.base import ops
from qc.base.english.lexicon import word_set
from qc.planning import actions as p

# These may mean a call, but have other meanings too.
_AMBIGUOUS_VERBS = word_set("run runs executed triggers triggered create creates created")
_DEFINING = word_set("defined declared defines declares definition declaration")


def _wanted(clause: Clause) -> Wanted:
    names, said = clause.topic.names, set(clause.said)
    is_asked = not said <= KINDS.keys()
    are_names = all(it.is_code or ("_" not in it.name and str(it)[0].isupper()) for it in names)
    kind = clause.topic.kind if clause.topic.kind in (TYPE, FUNCTION) else ""
    is_loose = clause.action == p.CALLERS and not said.isdisjoint(_AMBIGUOUS_VERBS)
    return Wanted(clause.action, kind, is_asked and are_names, is_loose, bool(said & _DEFINING))


def _names(clause: Clause) -> tuple[Name, ...]:
    """Gives what a relation is of. Some take a file, a folder or a module as well as a symbol."""
    topic, action = clause.topic, clause.action
    if topic.path and not topic.line and action in (p.IMPORTERS, p.USES, *FROM_A_SUBJECT):
        return topic.names if topic.names and action != p.IMPORTERS else (Name(topic.path),)
    if action == p.IMPORTERS and not topic.names and topic.text and " " not in topic.text:
        return (Name(topic.text),)
    return topic.names


def _relate(inputs: Inputs, state: State) -> State | None:
    clause, question = state.clause or inputs.clause, inputs.question
    wanted, limit = _wanted(clause), None if question.options.all else question.limit
    is_either = clause.topic.is_either
    lookups = [look_up(inputs.sources, wanted, it, clause.scope, limit) for it in _names(clause)]
    if clause.action == p.USES and lookups == [None] and clause.topic.is_plain:
        # A word that names no symbol may name a library.
        as_library = wanted._replace(relation=p.IMPORTERS)
        library = look_up(inputs.sources, as_library, _names(clause)[0], clause.scope, limit)
        lookups = [library if library and library.found.sites else None]
    if not any(lookups) or (None in lookups and not is_either):
        return None
    states = [state_of_lookup(inputs, lookup) for lookup in lookups if lookup]
    found = states[0] if len(states) == 1 else merged(states, is_either, limit)
    return (
        found._replace(absent=False, confidence=0.0) if found.absent and None in lookups else found
    )


def _list(inputs: Inputs, _: State) -> State | None:
    question, clause = inputs.question, inputs.clause
    each = [lines_of(inputs.sources, text, clause.scope) for text in clause.listed]
    sites = sorted(
        {(site.path, site.line): site for found in each for site in found.sites}.values(),
        key=lambda site: (-site.weight, site.path, site.line),
    )
    parsed = list(dict.fromkeys(site.path for site in sites))
    parsed = parsed if question.options.code else parsed[:MAX_PARSED_FILES]
    described = set(parsed)
    sites = [
        site._replace(symbol=site.file.outline.enclosing(site.line))
        if site.path in described
        else site
        for site in sites
    ]
    withheld = any(it.withheld for it in each)
    found = Found(tuple(sites), not withheld, withheld=withheld, words=clause.listed)
    extent = completeness(inputs.sources, found, clause.scope, thorough=True)
    state = state_of(inputs, "list", found, file_shares(found, 1.0))
    if sites:
        return state._replace(confidence=1.0, reason=tally(found, "line", extent, clause.scope))
    no_file = f"{extent.no_file} {clause.scope}".strip()
    doubt = f"{no_file} has {' or '.join(map(repr, clause.listed))}{extent.caveat}"
    return state._replace(doubt=doubt, absent=extent.is_shown, confidence=float(extent.is_shown))


def _frame(inputs: Inputs, _: State) -> State | None:
    question, clause, states, withheld = inputs.question, inputs.clause, [], False
    for frame in clause.frames:
        found = frame_sites(inputs.sources, frame, clause.scope)
        withheld |= found.withheld
        if not found.sites:
            continue
        first, weights = found.sites[0], file_weights(found)
        chance = VERIFIED * first.sureness * weights[0] / sum(weights)
        state = state_of(inputs, "frame", found, probabilities(chance, weights))
        if frame.end:
            spans = zip(state.hits, found.sites, strict=False)
            code = question.options.code
            hits = (with_span(hit, it.file, frame.line, frame.end, code) for hit, it in spans)
            state = state._replace(hits=tuple(hits))
        doubt = found.note or f"{frame.path!r} may be another file than this"
        states.append(state._replace(confidence=chance, doubt=doubt, reason=f"it names {first}"))
    if not states:
        first_frame = clause.frames[0]
        doubt = f"no indexed file {first_frame.path!r} has a line {first_frame.line}"
        return State(LINES, (), (1.0,), 0, "frame", doubt=WITHHELD if withheld else doubt)
    # The innermost frame that is surely this tree's answers for the trace.
    states.sort(key=lambda state: state.confidence < VERIFIED / 2)
    verdict = {name: getattr(states[0], name) for name in ("confidence", "doubt", "reason")}
    return merged(states, True, question.limit)._replace(**verdict)


def _search_for_names(templates: Templates, clause: Clause, *_: object) -> Command | None:
    names = clause.listed or [name.name for name in _names(clause)]
    texts = [needle(text.rpartition("/")[2]) for text in names]
    texts += [text.replace("_", "") for text in texts if not clause.listed]
    return templates.count(texts) if any(map(needle, texts)) else None


def _find_frame(templates: Templates, clause: Clause, *_: object) -> Command | None:
    name = needle(clause.frames[0].path.rpartition("/")[2])
    return templates.named([name]) if name else None


def _relation(name: str, *actions: str) -> Operator:
    def suits(clause: Clause) -> bool:
        return clause.action in actions and bool(_names(clause))

    return Operator(name, ops.SEARCH_TEXT, NOTHING, suits, _relate, _search_for_names, LINES)


OPERATORS = (
    _relation(DEFINE, p.PLACE, p.DEFINITION),
    *(_relation(it, it) for it in p.RELATIONS),
    Operator(
        "list",
        ops.SEARCH_TEXT,
        NOTHING,
        lambda it: bool(it.listed),
        _list,
        _search_for_names,
        LINES,
    ),
    Operator(
        "frame", ops.READ_FILE, NOTHING, lambda it: bool(it.frames), _frame, _find_frame, LINES
    ),
)
