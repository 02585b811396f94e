"""The operators that find the first candidate files. To add one, list it in `OPERATORS`."""

from __future__ import annotations

from qc.answers.converge.clause import Clause
from qc.answers.converge.operator import Inputs, Operator
from qc.answers.converge.spellings import MAX_TERMS, main_spellings
from qc.answers.converge.state import FILES, NARROWED, NOTHING, State
from qc.answers.converge.templates import Command, Templates, needle
from qc.answers.lookups import FIND, LOCATE, MATCH, READ
from qc.answers.question import cues
from qc.answers.retrieve.described import files_described
from qc.answers.retrieve.evidence import SHORTLIST, shortlist, with_named
from qc.answers.retrieve.named import relative_to_root
from qc.answers.retrieve.phrases import PASTED_WORDS
from qc.answers.retrieve.query import Query
from qc.base import ops
from qc.base.english.chunks import FLAG, QUOTE, WORD
from qc.base.formats import segment as f
from qc.base.nearness import nearness
from qc.planning import actions as a

_NEAR_FILES = 10
_WRITTEN = 255
_FILES_SCANNED = 20
# With less of the weight than this, a quoted text is a detail of the question.
_LEAST_QUOTED = 0.4


def is_ranked(clause: Clause) -> bool:
    """Says whether a ranked search does the action, for a topic that no earlier step resolved."""
    is_of_words = clause.action in (a.PLACE, a.DEFINITION, a.TESTS)
    is_of_a_place = clause.action == a.VALUE and "where" in clause.said and clause.topic.is_plain
    return clause.action in a.RANKED or ((is_of_words or is_of_a_place) and not clause.points_back)


def _keep(inputs: Inputs) -> int:
    return max(SHORTLIST, inputs.question.limit)


def _files(inputs: Inputs, source: str, coarse: dict[int, float], total: int) -> State | None:
    paths, scores = tuple(map(inputs.index.path, coarse)), tuple(coarse.values())
    return State(FILES, paths, scores, total, source, files=tuple(coarse)) if coarse else None


def _names_a_file(clause: Clause) -> bool:
    given = clause.arguments
    is_one_word = given.text.isalpha() and given.text.islower()
    is_cued = not given.cues.isdisjoint((cues.FILE, cues.CHANGELOG))
    is_described = not given.paths and (is_cued or is_one_word)
    return is_ranked(clause) and (len(given.paths) == 1 or is_described) and not given.quotes


def _find(inputs: Inputs, _: State) -> State | None:
    fits = files_described(inputs.index, inputs.query)
    if folder := inputs.sources.folder:
        fits = {n: fit * nearness(inputs.index.path(n), folder) for n, fit in fits.items()}
    best = sorted(fits, key=lambda file: (-fits[file], inputs.index.raw_path(file)))
    return _files(inputs, FIND, {n: fits[n] for n in best[: _keep(inputs)]}, len(fits))


def _list_by_name(templates: Templates, clause: Clause, *_: object) -> Command | None:
    given = clause.arguments
    typed = [path.strip("/").rpartition("/")[2] for path in given.paths[:1]]
    names = [name for name in map(needle, typed or main_spellings(given)) if name]
    return templates.named(names) if names else None


def _names_a_whole_path(clause: Clause) -> bool:
    given = clause.arguments
    return _names_a_file(clause) and "/" in "".join(given.paths) and not given.subject


def _read(inputs: Inputs, _: State) -> State | None:
    file = inputs.index.find(relative_to_root(inputs.index.root, inputs.query.arguments.paths[0]))
    return None if file is None else _files(inputs, READ, {file: 1.0}, 1)


def _show_head(templates: Templates, clause: Clause, _: State, root: str) -> Command:
    return templates.head(relative_to_root(root, clause.arguments.paths[0]))


def _quotes_a_text(clause: Clause) -> bool:
    given = clause.arguments
    return is_ranked(clause) and (bool(given.quotes) or cues.MESSAGE in given.cues)


def _match(inputs: Inputs, _: State) -> State | None:
    index, query, phrase = inputs.index, inputs.query, inputs.phrase
    # A message has blanks, so the file that holds it may lack some of its words.
    likely, whole, total = shortlist(index, query, _FILES_SCANNED)[0], dict[int, float](), 0
    if phrase.is_quoted:
        quoted = [at for at, term in enumerate(query.terms) if term.type in (QUOTE, FLAG)]
        if quoted and sum(query.request.weights[at] for at in quoted) < _LEAST_QUOTED:
            return None
        required = sum(1 << at for at in quoted)
        whole, total = shortlist(index, query, _keep(inputs), required, _WRITTEN)
        likely |= whole
    found = {}
    for file in sorted(likely, key=lambda file: -likely[file]):
        match = phrase.read(file)[1]
        if match.covered >= 0.5 or (match.words >= PASTED_WORDS and not phrase.is_quoted):
            found[file] = likely[file] * match.covered
    # Tests and docs quote a message whole, while its source may build it from pieces.
    if not phrase.is_quoted and "source" not in (f.FILE_KINDS[index.kind(n)] for n in found):
        return None
    state = _files(inputs, MATCH, found, len(found))
    if state and whole and next(reversed(whole)) in found:
        # The list was cut before the matches ran out, so the rest of it is taken to match.
        return state._replace(unscanned=total - len(whole))
    return state


def _count_quotes(templates: Templates, clause: Clause, *_: object) -> Command | None:
    quotes = clause.arguments.quotes[:MAX_TERMS]
    return templates.count(quotes) if any(map(needle, quotes)) else None


def _acronyms(query: Query) -> int:
    """Gives the terms that a file must have: "CORS" is all that "CORS configured" is about."""
    main = [at for at, term in enumerate(query.terms) if term.weight >= 1]
    if len(main) > 2:
        return 0
    written = (at for at in main if query.terms[at].type == WORD and query.terms[at].word.isupper())
    return sum(1 << at for at in written if query.frequencies[at][1])


def _locate(inputs: Inputs, _: State) -> State | None:
    query, folder = inputs.query, inputs.sources.folder
    coarse, total = shortlist(inputs.index, query, _keep(inputs), _acronyms(query))
    if folder and not query.arguments.scope and total > len(coarse):
        # The files at hand must not lose their place on the list to equal ones further away.
        here = query._replace(arguments=query.arguments._replace(scope=folder))
        coarse |= shortlist(inputs.index, here, _NEAR_FILES)[0]
        coarse = dict(sorted(coarse.items(), key=lambda item: -item[1]))
    return _files(inputs, LOCATE, with_named(inputs.index, inputs.query, coarse), total)


def _recall(inputs: Inputs, _: State) -> State | None:
    from qc.answers.leads.memories import Memories  # A lookup does without them.
    from qc.answers.leads.ranking import rank_leads

    index, asked = inputs.index, inputs.question
    memories = inputs.models.memories or Memories.load(index.root)
    leads = rank_leads(
        index,
        inputs.clause.arguments,
        memories,
        asked.limit,
        asked.context,
        asked.seen,
        asked.explain,
    )
    paths, chances = leads.paths, leads.chances
    if (folder := inputs.sources.folder) and paths:
        weights = {
            it: chance * nearness(it, folder) for it, chance in zip(paths, chances, strict=True)
        }
        paths = tuple(sorted(paths, key=lambda path: -weights[path]))
    found = State(NARROWED, paths, chances, leads.total, "recall")
    return found._replace(signals=leads.signals) if leads.paths else None


# `locate` fits any lookup, so it loses ties.
SEARCH = Operator("locate", ops.SEARCH_TEXT, NOTHING, is_ranked, _locate)
OPERATORS = (
    Operator("read", ops.READ_FILE, NOTHING, _names_a_whole_path, _read, _show_head),
    Operator("find", ops.FIND_FILE, NOTHING, _names_a_file, _find, _list_by_name),
    Operator("match", ops.SEARCH_TEXT, NOTHING, _quotes_a_text, _match, _count_quotes),
    SEARCH,
    Operator("recall", ops.FIND_FILE, NOTHING, lambda it: it.action == a.OTHER, _recall),
)
