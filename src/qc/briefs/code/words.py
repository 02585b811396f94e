"""Lists the lines of a prompt's rare words, and of two words that the code has side by side.

Those are what a model would search for if the prompt has no name.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence, Set
from itertools import chain, islice, pairwise

from qc.answers.leads.pairs import WordPair
from qc.answers.question.arguments import stems_of
from qc.answers.relations.scope import EVERYWHERE
from qc.answers.relations.sources import IN_CODE, IN_TEXT, SourceFile, Sources
from qc.answers.retrieve.query import Query
from qc.base.formats import segment as f
from qc.briefs.code.files import FileRanking
from qc.briefs.code.mentions import Lines, aside, count_of, listing
from qc.briefs.code.parts import WORD, Part, places
from qc.briefs.records import CodeMap, Occurrences

_MOST_LISTED, _MOST_FILES, _FILES_LISTED, _MOST_LINES = 3, 4, 6, 20
# Of a pair's files, this many may be read to see whether its words are side by side.
_MOST_READ = 12


def _own_code(sources: Sources, numbers: Sequence[int]) -> list[SourceFile]:
    files = sources.ranked(sources.index, numbers, EVERYWHERE)
    return [it for it in files if it.is_code and not aside(it) and sources.allow(it.path)]


def _has_in_order(line: bytes, pair: WordPair) -> bool:
    words = stems_of(line[:400].decode(errors="replace"))
    return pair.stems in pairwise(stem for stems in words for stem in stems[:-1] or stems)


def _pairs(sources: Sources, pairs: Sequence[WordPair]) -> Iterator[tuple[str, Lines]]:
    """Yields the pairs that stand together in a name or a string. In comments that is chance."""
    for pair in (it for it in pairs if len(it.marks) <= 4 * _MOST_READ):
        roles = {it: pair.lines_in(it.number) for it in _own_code(sources, [*pair.marks])}
        if len(roles) <= _MOST_READ and sum(map(len, roles.values())) <= 4 * _MOST_LINES:
            lines = {it: [n for n in roles[it] if _has_in_order(it.line(n), pair)] for it in roles}
            if any(roles[it][n] > f.COMMENT for it in lines for n in lines[it]):
                yield pair.words, {it: own for it, own in lines.items() if own}


def _rare_words(
    sources: Sources, query: Query, likely: Container[int]
) -> Iterator[tuple[str, Lines]]:
    """Yields the plain words that few files have, and a `likely` one outside its comments."""
    searcher, plain = sources.index.searcher, set(query.arguments.subject)
    rare = [
        (-weight, term.word, term.stem)
        for term, weight, (_, in_source, _, _) in zip(
            query.terms, query.request.weights, query.frequencies, strict=True
        )
        if term.word in plain and term.weight >= 1 and 0 < in_source <= _MOST_FILES
        if any(it in likely for it in searcher.files_with(term.stem, IN_CODE | 1 << f.STRING))
    ]
    for word, stem in {word: stem for _, word, stem in sorted(rare)}.items():
        files = _own_code(sources, searcher.files_with(stem, IN_TEXT))
        yield word, {it: [line for line, _ in searcher.lines_with(stem, it.number)] for it in files}


def words_in(sources: Sources, ranking: FileRanking, likely: Set[int]) -> Iterator[Part]:
    """Lists the places of a few words that a `likely` file has. A quoted text has its own row."""
    query, quoted = ranking.query, " ".join(ranking.query.arguments.quotes)
    pairs = [it for it in ranking.pairs if it.words not in quoted and likely & it.marks.keys()]
    found = chain(_pairs(sources, pairs), _rare_words(sources, query, likely))
    few = (it for it in found if 0 < count_of(it[1]) <= _MOST_LINES and len(it[1]) <= _FILES_LISTED)
    for words, lines in islice(few, _MOST_LISTED):
        if ranking.prompt.may_repeat(words):
            listed = listing(lines, len(lines))
            data = CodeMap(mentions=(Occurrences(words, listed),))
            yield Part(WORD, words, 1 / len(lines), f"`{words}` {places(listed)}", data=data)
