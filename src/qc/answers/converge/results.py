"""Turns what `qc.answers.relations` found into a state of verified lines, with its confidence."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from math import prod

from qc.answers.converge.clause import Clause
from qc.answers.converge.conditions import against_absence
from qc.answers.converge.operator import Inputs
from qc.answers.converge.state import LINES, NOTHING, State
from qc.answers.lookups import DEFINE
from qc.answers.records import MAX_LINES_PER_FILE, Hit
from qc.answers.relations.claims import WITHHELD, Completeness, completeness
from qc.answers.relations.hits import hit_of, probabilities
from qc.answers.relations.records import Found
from qc.answers.relations.scope import Scope
from qc.answers.relations.wanted import Lookup
from qc.base.display import counted
from qc.planning import actions as p

# The share of lone, exactly spelled sites that are what was asked for.
VERIFIED = 0.99
# A plain word may be meant as a topic, though something has it as its name.
_PLAIN_WORD = 0.9
# A file that may not be read could hold a likelier definition.
_WITHHELD = 0.9
# A near spelling is hardly what is meant if a skipped file has the very name.
_NAME_IS_ELSEWHERE = 0.3
_NOUNS = {
    p.CALLERS: "call", p.USES: "use", p.SUBTYPES: "subtype", p.IMPORTERS: "import",
    p.CALLEES: "call", p.OUTLINE: "symbol", p.TESTS: "use", p.IMPACT: "use",
}  # fmt: skip
_PARSED = (p.PLACE, p.DEFINITION, *p.RELATIONS)
# These list one file or function, which is of no use in part.
_NEVER_CUT = (p.CALLEES, p.OUTLINE)


def state_of(inputs: Inputs, source: str, found: Found, chances: Sequence[float]) -> State:
    """Makes the state of some sites, given the probability of each of their files."""
    options, by_file = inputs.question.options, found.by_file()
    is_whole = options.all or source in _NEVER_CUT
    files, lines = (None, None) if is_whole else (inputs.question.limit, MAX_LINES_PER_FILE)
    shown = (
        hit_of(site, chance, options.code)
        for sites, chance in islice(zip(by_file.values(), chances, strict=True), files)
        for site in sites[:lines]
    )
    hits = tuple(sorted(shown, key=lambda hit: not hit.certain))
    total = len(by_file) + found.unread
    # Rival definitions are candidates, while a set of sites is one answer however large it is.
    scores = tuple(chances) if source == DEFINE and chances else (1.0,)
    return State(LINES, tuple(by_file), scores, total, source, hits)


def file_weights(found: Found) -> list[float]:
    return [sites[0].weight for sites in found.by_file().values()]


def file_shares(found: Found, total: float) -> list[float]:
    weights = file_weights(found)
    scale = total / (sum(weights) or 1)
    return [weight * scale for weight in weights]


def tally(found: Found, noun: str, extent: Completeness, scope: Scope) -> str:
    certain = [site for site in found.sites if site.is_certain]
    count = f"{counted(len(certain), noun)} in {counted(len({it.path for it in certain}), 'file')}"
    count = f"{'' if extent.is_shown else 'at least '}{count} {scope}".strip()
    if uncertain := len(found.sites) - len(certain):
        count += f"; {counted(uncertain, 'more line')} may or may not be one"
    return count + extent.caveat


def _with_users(inputs: Inputs, state: State, word: str) -> State:
    """Lists the best of the other files that have a name which nothing defines."""
    tree, question, scope = inputs.sources, inputs.question, inputs.clause.scope
    room, hits = question.limit - len(state.paths), list[Hit]()
    if any(scope) or not word.isidentifier():
        total = len(files := tree.proposed(word, scope))
    else:
        files, total = tree.likeliest(word, 3 * question.limit)
    for file in (it for it in files if it.path not in state.paths):
        if len(hits) >= room:
            break
        if tree.allow(file.path) and file.has(word):
            hits.append(Hit(file.path))
        else:
            total -= 1
    total = max(total, len(state.paths) + len(hits))
    return state._replace(hits=(*state.hits, *hits), total=total)


def _definition(inputs: Inputs, lookup: Lookup) -> State:
    found, weights = lookup.found, file_weights(lookup.found)
    first, share = found.sites[0], weights[0] / sum(weights)
    is_word = not lookup.name.is_code and lookup.name.name.islower()
    chance = VERIFIED * share * first.sureness
    chance *= (_PLAIN_WORD if is_word else 1) * (_WITHHELD if found.withheld else 1)
    caveat = f"; {WITHHELD}" if found.withheld else ""
    if first.name != lookup.name.name:  # That implies that the name itself is defined nowhere.
        exact = Found(withheld=found.withheld, words=(lookup.name.name,))
        extent = completeness(inputs.sources, exact, inputs.clause.scope, relation=p.DEFINITION)
        chance, caveat = chance * (_NAME_IS_ELSEWHERE if extent.holding else 1), extent.caveat
    state = state_of(inputs, DEFINE, found, probabilities(chance, weights))
    rivals = f"{first.name} is defined in {counted(len(weights), 'file')}"
    doubt = rivals if share < first.sureness else found.note or "no parser bears the line out"
    reason = "; ".join(filter(None, (f"{first.name} is defined at {first}", found.note)))
    return state._replace(confidence=chance, doubt=doubt + caveat, reason=reason + caveat)


def state_of_lookup(inputs: Inputs, lookup: Lookup) -> State:
    found, relation = lookup.found, lookup.relation
    source = DEFINE if relation in (p.PLACE, p.DEFINITION) else relation
    if absence := lookup.absence:
        instead = Found(absence.sites)
        state = state_of(inputs, source, instead, [0.0] * len(instead.by_file()))
        state = state._replace(scores=(1.0,), doubt=absence.reason, absent=absence.is_certain)
        state = state._replace(confidence=VERIFIED * absence.is_certain)
        return _with_users(inputs, state, lookup.name.name) if relation == p.PLACE else state
    if source == DEFINE:
        return _definition(inputs, lookup)
    chance = VERIFIED * found.sites[0].sureness
    scope, thorough = inputs.clause.scope, inputs.question.options.all
    extent = Completeness()
    if found.words or relation not in _NEVER_CUT:  # Otherwise no other file could add to it.
        extent = completeness(inputs.sources, found, scope, relation=relation, thorough=thorough)
    count = tally(found, _NOUNS[relation], extent, scope)
    reason = "; ".join(filter(None, (f"{lookup.name}: {count}", found.note)))
    doubt = f"the source does not say whether these lines mean {lookup.name}{extent.caveat}"
    if found.sites[0].is_certain or relation == p.IMPORTERS:
        doubt = found.note or doubt
    state = state_of(inputs, source, found, file_shares(found, chance))
    return state._replace(confidence=chance, doubt=doubt, reason=reason)


def _outcome(state: State) -> str:
    is_found = state.confidence and not state.absent
    return state.reason if is_found else state.doubt


def merged(states: Sequence[State], is_either: bool, limit: int | None) -> State:
    """Joins several results. Each one's best file comes before any one's second."""
    sure = [state for state in states if state.confidence and not state.absent]
    pool = sure if is_either and sure else states
    deciding = min(pool, key=lambda it: (it in sure, it.confidence))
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
    hits = tuple(sorted(hits, key=lambda hit: not hit.certain))
    unlisted = sum(state.total - len({hit.path for hit in state.hits}) for state in used)
    reason = "; ".join(dict.fromkeys(filter(None, map(_outcome, states))))
    total = len(places) + unlisted
    absent = all(state.absent for state in states)
    joined = deciding._replace(paths=tuple(paths), total=total, hits=hits, reason=reason)
    if sure and deciding.absent and not is_either:  # One name may be mistyped.
        joined = joined._replace(confidence=0.0)
    return joined._replace(absent=absent, doubt=deciding.doubt if sure else reason)


def _doubt_of_absence(clause: Clause, state: State) -> str | None:
    """Says why a clause's "none" answers nothing, or gives None if it stands."""
    if clause.is_about_a_message:
        return state.doubt
    if words := against_absence(clause.action, clause.said):
        return f"qc cannot check {words!r}; {state.doubt}"
    if clause.scope.is_of_documents and clause.action in _PARSED:
        return f"{state.doubt}; but qc does not parse the code in documents"
    return None


def _with_doubt(clause: Clause, state: State) -> State:
    """Says why a clause got no lines, or why its "none" answers nothing."""
    if state.absent and (doubt := _doubt_of_absence(clause, state)) is not None:
        return state._replace(absent=False, confidence=0.0, doubt=doubt)
    if state.precision == LINES:
        return state
    if state.precision > NOTHING:
        return state._replace(doubt="no line of the likeliest file bears it out")
    if state.clause:
        doubt = f"nothing that qc can check fits {state.clause}; {state.reason}"
    elif clause.points_back:
        doubt = "no earlier turn says which symbol or file is meant"
    elif clause.action in p.RANKED:
        doubt = f"no indexed file {f'{clause.scope} ' * any(clause.scope)}matches"
    else:
        doubt = f"nothing that qc can check fits {clause}"
    return State(doubt=doubt)


def of_clauses(clauses: Sequence[Clause], ends: Sequence[State], limit: int | None) -> State:
    """Joins the clauses' results, which are an answer only if each of them is."""
    states = list(map(_with_doubt, clauses, ends))
    if len(states) == 1:
        return states[0]
    chances = [state.confidence * (state.precision == LINES) for state in states]
    joined = merged(states, False, limit)
    if len({it.action for it in clauses}) == 1 and not joined.absent:  # As for several names.
        chances = [chance * (not it.absent) for chance, it in zip(chances, states, strict=True)]
    weakest = chances.index(min(chances))
    is_answered = all(chances) and not joined.absent
    return joined._replace(
        precision=LINES,
        confidence=prod(chances),
        doubt=joined.reason if joined.absent else f"{clauses[weakest]}: {states[weakest].doubt}",
        reason=joined.reason if is_answered else "",
        commits=tuple(dict.fromkeys(it for state in states for it in state.commits)),
        conversations=tuple(it for state in states for it in state.conversations),
    )
