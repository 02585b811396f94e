"""The operators that answer with parsed lines in a single step, through `qc.answers.relations`."""

from __future__ import annotations

from collections.abc import Callable

from qc.answers.converge.operator import Inputs, Operator
from qc.answers.converge.question import Question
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
from qc.answers.question import phrasing as p
from qc.answers.relations import Found, completeness, lines_of
from qc.answers.relations.claims import WITHHELD
from qc.answers.relations.frames import frame_sites
from qc.answers.relations.graph import RELATIONS
from qc.answers.relations.hits import probabilities, with_span
from qc.answers.relations.lookup import look_up
from qc.answers.relations.sources import MAX_PARSED_FILES
from qc.base import ops


def _relate(inputs: Inputs, _: State) -> State | None:
    question = inputs.question
    wanted, limit = question.wanted, None if question.options.all else question.limit
    assert wanted
    lookups = [look_up(inputs.sources, wanted, it, question.scope, limit) for it in wanted.names]
    if not any(lookups) or (None in lookups and not wanted.is_either):
        return None
    states = [state_of_lookup(inputs, lookup) for lookup in lookups if lookup]
    state = states[0] if len(states) == 1 else merged(states, wanted.is_either, limit)
    absent = state.absent and all(lookups)
    return state._replace(confidence=state.confidence * question.wanted_chance, absent=absent)


def _list(inputs: Inputs, _: State) -> State | None:
    question = inputs.question
    each = [lines_of(inputs.sources, text, question.scope) for text in question.listed]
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
    found = Found(tuple(sites), not withheld, withheld=withheld, words=question.listed)
    extent = completeness(inputs.sources, found, question.scope, thorough=True)
    state = state_of(inputs, "list", found, file_shares(found, 1.0))
    if sites:
        return state._replace(confidence=1.0, reason=tally(found, "line", extent, question.scope))
    no_file = f"{extent.no_file} {question.scope}".strip()
    doubt = f"{no_file} has {' or '.join(map(repr, question.listed))}{extent.caveat}"
    return state._replace(doubt=doubt, absent=extent.is_shown)


def _frame(inputs: Inputs, _: State) -> State | None:
    question, states, withheld = inputs.question, [], False
    for frame in question.frames:
        found = frame_sites(inputs.sources, frame, question.scope)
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
        first_frame = question.frames[0]
        doubt = f"no indexed file {first_frame.path!r} has a line {first_frame.line}"
        return State(LINES, (), (1.0,), 0, "frame", doubt=WITHHELD if withheld else doubt)
    # The innermost frame that is surely this tree's answers for the trace.
    states.sort(key=lambda state: state.confidence < VERIFIED / 2)
    verdict = {name: getattr(states[0], name) for name in ("confidence", "doubt", "reason")}
    return merged(states, True, question.limit)._replace(**verdict)


def _wants(*relations: str) -> Callable[[Question], bool]:
    def suits(question: Question) -> bool:
        wanted = question.wanted
        return wanted is not None and wanted.relation in relations and not question.listed

    return suits


def _search_for_names(templates: Templates, question: Question, *_: object) -> Command | None:
    names = [name.name for name in question.wanted.names] if question.wanted else []
    texts = [needle(text.rpartition("/")[2]) for text in question.listed or names]
    texts += [text.replace("_", "") for text in texts if not question.listed]
    return templates.count(texts) if any(map(needle, texts)) else None


def _find_frame(templates: Templates, question: Question, *_: object) -> Command | None:
    name = needle(question.frames[0].path.rpartition("/")[2])
    return templates.named([name]) if name else None


def _relation(name: str, *relations: str) -> Operator:
    suits = _wants(*relations)
    return Operator(name, ops.SEARCH_TEXT, NOTHING, suits, _relate, _search_for_names, LINES)


OPERATORS = (
    _relation(DEFINE, p.PLACE, p.DEFINITION),
    *(_relation(it, it) for it in (p.CALLERS, p.USES, p.SUBTYPES, p.IMPORTERS, *RELATIONS)),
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
