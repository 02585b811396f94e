"""The operators that rank a lookup's candidate files, then read the best and pick their lines."""

from __future__ import annotations

from collections.abc import Sequence

from qc.answers.converge.clause import Clause
from qc.answers.converge.conditions import other_deed
from qc.answers.converge.operator import Inputs, Operator
from qc.answers.converge.spellings import main_spellings
from qc.answers.converge.state import FILES, LINES, NARROWED, State
from qc.answers.converge.templates import Command, Templates
from qc.answers.lookups import BY_PATH, FIND, MATCH
from qc.answers.lookups.files import Candidate, describe_files, rank_files
from qc.answers.lookups.lines import Reading
from qc.answers.lookups.pinpoint import FEWEST_READ, Pinpointed, judge, pinpoint, worth_reading
from qc.answers.question import cues
from qc.answers.question.arguments import last_name
from qc.answers.records import Hit
from qc.answers.relations.hits import hit_at, probabilities, with_span
from qc.answers.relations.sources import MAX_PARSED_FILES, file_at
from qc.answers.retrieve.contrast import PATH_SIGNAL, contrast
from qc.answers.retrieve.evidence import Evidence
from qc.answers.retrieve.phrases import PASTED_WORDS
from qc.base import ops
from qc.base.english.lexicon import word_set
from qc.base.nearness import nearness
from qc.index.symbols import Symbol
from qc.planning.actions import DEFINITION, DOCS, LOCATE, OTHER, TESTS, TEXT

_NO_TEST, _WRONG_ROLE, _SURE = 0.1, 0.5, 0.7
_OF_AN_ORIGIN = word_set(
    "from source origin originate originates raise raises raised throw throws thrown print prints "
    "printed emits emitted produces produced generates generated"
)


def evidence_for(inputs: Inputs, state: State) -> Evidence:
    """Describes the files of a state that an opening operator gave."""
    return describe_files(
        inputs.index, inputs.query, dict(zip(state.files, state.scores, strict=True))
    )


def _nearer_first(inputs: Inputs, ranked: list[Candidate]) -> list[Candidate]:
    """Shifts a little of the chance to the files near the asker."""
    path, folder = inputs.index.path, inputs.sources.folder
    weights = [it.share * nearness(path(it.file), folder) for it in ranked]
    total = sum(weights)
    for candidate, weight in zip(ranked, weights, strict=True):
        candidate.share = weight / total
    return sorted(ranked, key=lambda candidate: -candidate.share)


def _narrow(inputs: Inputs, state: State) -> State:
    network, keep = inputs.lookups.files, max(FEWEST_READ, inputs.question.limit)
    evidence = evidence_for(inputs, state)
    if inputs.sources.folder and state.source != FIND:  # `find` has weighed that already.
        ranked = rank_files(evidence, network, len(state.files), state.source)
        kept = tuple(_nearer_first(inputs, ranked)[:keep])
    else:
        kept = tuple(rank_files(evidence, network, keep, state.source))
    signals: tuple[tuple[str, float], ...] = ()
    if inputs.question.explain and len(kept) > 1:
        first, second = kept[:2]
        by_path = ((PATH_SIGNAL, first.score - second.score),)
        is_by_path = state.source == FIND
        signals = by_path if is_by_path else contrast(network, first.features, second.features)
    return state._replace(
        precision=NARROWED,
        paths=tuple(inputs.index.path(candidate.file) for candidate in kept),
        scores=tuple(candidate.share for candidate in kept),
        files=(),
        ranked=kept,
        signals=signals,
    )


def _count_terms(templates: Templates, clause: Clause, state: State, _: str) -> Command:
    texts = state.source not in BY_PATH and main_spellings(clause.arguments)
    return templates.count_in(texts, state.paths) if texts else templates.sizes(state.paths)


def _hits(
    inputs: Inputs, reading: Reading, lines: list[int], source: str, chance: float, place: int
) -> list[Hit]:
    file, code = reading.file, inputs.question.options.code

    def hit(line: int, symbol: Symbol | None = None, code: bool = False) -> Hit:
        return hit_at(file, line, reading.column(line), reading.shown(line), chance, symbol, code)

    if source in BY_PATH and lines == [1]:
        return [with_span(hit(1), file, 1, len(file.lines), code) if code else hit(1)]
    if place >= MAX_PARSED_FILES and not code:
        return [hit(line) for line in lines]
    return [hit(line, file.outline.enclosing(line), code) for line in lines]


def _holders(inputs: Inputs, paths: Sequence[str]) -> set[str]:
    """Finds the files that have the topic as it was typed, if the first is one of them."""
    text = inputs.clause.topic.text.lower().encode(errors="replace")
    files = filter(None, (file_at(inputs.sources, path) for path in paths))
    holders = {it.path for it in files if text in it.text.lower()}
    return holders if paths[0] in holders else set()


def _wrong_role(clause: Clause, source: str, found: Pinpointed) -> str:
    """Says what the first line is, if that is not the kind of line that was asked for."""
    file, line = found.readings[0].file, found.lines[0][0]
    is_of_an_origin = clause.action == TEXT and not _OF_AN_ORIGIN.isdisjoint(clause.said)
    if source == MATCH and cues.TEST not in clause.arguments.cues:
        from qc.answers.values.surroundings import is_in_prose, is_in_tests

        if (is_of_an_origin or clause.action == LOCATE) and is_in_tests(file, line):
            return "a test"
        if is_of_an_origin and is_in_prose(file, line):
            return "a comment"
    if clause.action == DOCS and "documented" in clause.said and file.is_code:
        return "code"
    is_of_a_deed = clause.action in (LOCATE, TEXT) and other_deed(DEFINITION, clause.said)
    if is_of_a_deed or (is_of_an_origin and " " in clause.topic.text):
        names = map(last_name, clause.arguments.symbols)
        if any(it.line == line for name in names for it in file.outline.definitions(name)):
            return "only the definition of a name"
    return ""


def _is_another_text(inputs: Inputs, first: Reading) -> bool:
    """Says whether a file has a message's words only apart, or within another message."""
    if not first.match.words:
        return len(inputs.clause.text.split()) >= PASTED_WORDS
    return inputs.phrase.is_contradicted(first.text, first.match)


def _pinpoint(inputs: Inputs, state: State) -> State | None:
    query, model, source = inputs.query, inputs.lookups, state.source
    read = worth_reading(state.ranked, source)
    if not (found := pinpoint(inputs.sources, inputs.phrase, query, source, read, model)):
        return None
    chance, doubt = judge(query, source, state.total, found, model)
    if inputs.clause.action == TESTS and not found.is_a_test:
        chance, doubt = min(chance, _NO_TEST), "the likeliest place is no test"
    elif found.lines[0] and (role := _wrong_role(inputs.clause, source, found)):
        chance, doubt = min(chance, _WRONG_ROLE), f"the likeliest place is {role}"
    elif inputs.clause.action == TEXT and _is_another_text(inputs, found.readings[0]):
        chance, doubt = min(chance, _WRONG_ROLE), "the likeliest place has a similar text"
    paths = (*(reading.file.path for reading in found.readings), *state.paths[len(read) :])
    shares = (*found.shares, *state.scores[len(read) :])
    hits = list[Hit]()
    for place, share in enumerate(probabilities(chance, shares)[: inputs.question.limit]):
        if place < len(found.lines) and (lines := found.lines[place]):
            hits += _hits(inputs, found.readings[place], lines, source, share, place)
        else:
            hits.append(Hit(paths[place], None, "", share))
    if inputs.clause.action == DOCS and chance >= _SURE and (holders := _holders(inputs, paths)):
        hits = [it for it in hits if it.path in holders]
    sureness = chance if hits[0].line else 0.0
    total = state.total + state.unscanned
    return State(LINES, paths, shares, total, source, tuple(hits), sureness, doubt)


def _show_lines(templates: Templates, clause: Clause, state: State, _: str) -> Command:
    texts = state.source not in BY_PATH and main_spellings(clause.arguments)
    return templates.lines_in(texts, state.paths) if texts else templates.head(state.paths[0])


def _is_a_lookup(clause: Clause) -> bool:
    return clause.action != OTHER


OPERATORS = (
    Operator("narrow", ops.SEARCH_TEXT, FILES, _is_a_lookup, _narrow, _count_terms),
    # It waits for ranked files. Lines always beat files, so otherwise `narrow` would never run.
    Operator("pinpoint", ops.READ_FILE, NARROWED, _is_a_lookup, _pinpoint, _show_lines),
)
