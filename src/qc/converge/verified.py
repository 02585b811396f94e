"""The operators that go from nothing to verified lines in one move, by `qc.relations`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice

from qc.answer import MAX_LINES_PER_FILE, Hit
from qc.base import ops
from qc.base.plurals import counted
from qc.converge.hits import hit_of, probabilities, with_span
from qc.converge.operator import Inputs, Operator
from qc.converge.question import Question
from qc.converge.state import LINES, NOTHING, State
from qc.converge.templates import Command, Templates, needle
from qc.intent import phrasing as p
from qc.lookups import sources
from qc.relations import Found, lines_of
from qc.relations.absence import not_searched
from qc.relations.frames import frame_sites
from qc.relations.lookup import Lookup, look_up
from qc.relations.sources import MAX_PARSED_FILES

# The share of lone, exactly spelled sites that are what was asked for.
_VERIFIED = 0.99
# A plain word may be meant as a topic, though something has it as its name.
_PLAIN_WORD = 0.9
# A file that may not be read could hold a likelier definition.
_WITHHELD = 0.9
_NOUNS = {p.CALLERS: "call", p.USES: "use", p.SUBTYPES: "subtype", p.IMPORTERS: "import"}


def _state(inputs: Inputs, source: str, found: Found, chances: Sequence[float]) -> State:
    """Makes the state of some sites, given the probability of each of their files."""
    options, by_file = inputs.question.options, found.by_file()
    files, lines = (None, None) if options.all else (inputs.question.limit, MAX_LINES_PER_FILE)
    hits = tuple(
        hit_of(site, chance, options.code)
        for sites, chance in islice(zip(by_file.values(), chances, strict=True), files)
        for site in sites[:lines]
    )
    total = len(by_file) + found.unread
    return State(LINES, tuple(by_file), tuple(chances) or (1.0,), total, source, hits)


def _weights(found: Found) -> list[float]:
    return [sites[0].weight for sites in found.by_file().values()]


def _shares(found: Found, total: float) -> list[float]:
    weights = _weights(found)
    scale = total / (sum(weights) or 1)
    return [weight * scale for weight in weights]


def _tally(found: Found, noun: str) -> str:
    count = f"{counted(len(found.sites), noun)} in {counted(len(found.by_file()), 'file')}"
    if found.unread:
        return f"{count}; {counted(found.unread, 'more file')} may have some"
    return count if found.complete else f"at least {count}"


def _with_users(inputs: Inputs, state: State, word: str) -> State:
    """Follows a bare name's definitions with the other files that have it."""
    files = inputs.sources.proposed(word, inputs.question.scope)
    others = [it for it in files if it.path not in state.paths and inputs.sources.allow(it.path)]
    room, checked, hits = inputs.question.limit - len(state.paths), 0, list[Hit]()
    for file in others[: MAX_PARSED_FILES + room]:
        if len(hits) >= room:
            break
        checked += 1
        hits += [Hit(file.path)] * file.has(word)
    total = len(state.paths) + len(hits) + len(others) - checked
    return state._replace(hits=(*state.hits, *hits), total=total)


def _definition(inputs: Inputs, lookup: Lookup) -> State:
    found, weights = lookup.found, _weights(lookup.found)
    first, share = found.sites[0], weights[0] / sum(weights)
    is_word = not lookup.name.is_code and lookup.name.name.islower()
    chance = _VERIFIED * share * first.sureness
    chance *= (_PLAIN_WORD if is_word else 1) * (_WITHHELD if found.withheld else 1)
    state = _state(inputs, sources.DEFINE, found, probabilities(chance, weights))
    rivals = f"{first.name} is defined in {counted(len(weights), 'file')}"
    doubt = rivals if share < first.sureness else found.note or "no parser bears the line out"
    reason = "; ".join(filter(None, (f"{first.name} is defined at {first}", found.note)))
    state = state._replace(confidence=chance, doubt=doubt, reason=reason)
    return _with_users(inputs, state, first.name) if lookup.relation == p.PLACE else state


def _one_name(inputs: Inputs, lookup: Lookup) -> State:
    found, relation = lookup.found, lookup.relation
    source = sources.DEFINE if relation in (p.PLACE, p.DEFINITION) else relation
    if absence := lookup.absence:
        instead = Found(absence.sites)
        state = _state(inputs, source, instead, [0.0] * len(instead.by_file()))
        return state._replace(scores=(1.0,), doubt=absence.reason)
    if source == sources.DEFINE:
        return _definition(inputs, lookup)
    chance = _VERIFIED * found.sites[0].sureness
    reason = "; ".join(
        filter(None, (f"{lookup.name}: {_tally(found, _NOUNS[relation])}", found.note))
    )
    doubt = f"another type has a {lookup.name.name} too, and the line may mean that one"
    state = _state(inputs, source, found, _shares(found, chance))
    return state._replace(confidence=chance, doubt=doubt, reason=reason)


def _merged(states: Sequence[State], is_either: bool, limit: int | None) -> State:
    """Joins several names' results. Each name's best file comes before any name's second."""
    sure = [state for state in states if state.confidence]
    deciding = min(sure if is_either and sure else states, key=lambda state: state.confidence)
    used, chances, places = sure or states, dict[str, float](), dict[str, int]()
    for state in used:
        for place, (path, chance) in enumerate({h.path: h.probability for h in state.hits}.items()):
            chances[path] = chances.get(path, 0.0) + chance / len(used)
            places[path] = min(place, places.get(path, place))
    paths = sorted(places, key=places.__getitem__)[:limit]
    every = {(hit.path, hit.line): hit for state in used for hit in state.hits}
    lined = {path for path, line in every if line}
    hits = tuple(
        hit.replace(probability=chances[path])
        for path in paths
        for hit in every.values()
        if hit.path == path and (hit.line or path not in lined)
    )
    unlisted = sum(state.total - len({hit.path for hit in state.hits}) for state in used)
    reason = "; ".join(state.reason or state.doubt for state in states)
    total = len(places) + unlisted
    return deciding._replace(paths=tuple(paths), total=total, hits=hits, reason=reason)


def _relate(inputs: Inputs, _: State) -> State | None:
    question = inputs.question
    wanted, limit = question.wanted, None if question.options.all else question.limit
    assert wanted
    lookups = [look_up(inputs.sources, wanted, it, question.scope, limit) for it in wanted.names]
    if not any(lookups) or (None in lookups and not wanted.is_either):
        return None
    states = [_one_name(inputs, lookup) for lookup in lookups if lookup]
    state = states[0] if len(states) == 1 else _merged(states, wanted.is_either, limit)
    return state._replace(confidence=state.confidence * question.wanted_chance)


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
    found = Found(tuple(sites), all(it.complete for it in each))
    state = _state(inputs, "list", found, _shares(found, 1.0))
    place = f" {question.scope}" if any(question.scope) else ""
    doubt = f"no indexed file{place} has {' or '.join(map(repr, question.listed))}"
    doubt += not_searched(inputs.sources, question.listed[0])[0] if not sites else ""
    doubt = doubt if found.complete or sites else "a file that may have it was not read"
    return state._replace(confidence=float(bool(sites)), doubt=doubt, reason=_tally(found, "line"))


def _frame(inputs: Inputs, _: State) -> State | None:
    question, states = inputs.question, []
    for frame in question.frames:
        if not (found := frame_sites(inputs.sources, frame, question.scope)).sites:
            continue
        first, weights = found.sites[0], _weights(found)
        chance = _VERIFIED * first.sureness * weights[0] / sum(weights)
        state = _state(inputs, "frame", found, probabilities(chance, weights))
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
        return State(LINES, (), (1.0,), 0, "frame", doubt=doubt)
    # The innermost frame that is surely this tree's answers for the trace.
    states.sort(key=lambda state: state.confidence < _VERIFIED / 2)
    verdict = {name: getattr(states[0], name) for name in ("confidence", "doubt", "reason")}
    return _merged(states, True, question.limit)._replace(**verdict)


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
    _relation(sources.DEFINE, p.PLACE, p.DEFINITION),
    *(_relation(it, it) for it in (p.CALLERS, p.USES, p.SUBTYPES, p.IMPORTERS)),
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
