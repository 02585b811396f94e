"""Plans the excerpts that a brief could add. To add one, give it a `Plan` in `opening_plans`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from qc.answers.question.arguments import Arguments, last_name, whole_stem
from qc.answers.records import Hit
from qc.answers.relations import Sources
from qc.answers.relations.sources import NAMING
from qc.answers.retrieve.named import all_named
from qc.base.formats import segment as f
from qc.briefs.code.candidates import Candidate, Candidates
from qc.briefs.code.draft import CUT_CHARACTERS, REMARK_CHARACTERS, Draft, Move
from qc.briefs.code.mentions import MOST_LINES, Mentions, find_mentions, spellings, statement
from qc.briefs.code.sources import Source, source_of
from qc.safety.secrets.redaction import mask

# Gives the move as it stands for a draft, or None if it has nothing to add.
Plan = Callable[[Draft], Move | None]

# What it weighs that the prompt names a definition, a name's lines, or a file.
_DEFINITION, _MENTIONS, _NAMED_FILE = 0.3, 0.3, 0.5
_MOST_NAMES, _MOST_DEFINERS, _MOST_NAMED_FILES = 4, 3, 3
# A definition that is asked for is shown this far, whatever its passages weigh.
_DEFINITION_CHARACTERS = 1800
# A passage or a symbol is shown whole if the rest is this short, or this small a share of it.
_SMALL_GAP, _SMALL_REST, _SMALL_SHARE = 30, 120, 0.2
# A symbol is also shown whole if it reaches this share of the cutoff, or more if it is long.
_SHORT_SYMBOL, _LONG_SYMBOL, _MATTERS, _LONG_MARKUP = 1500, 4000, 0.8, 1.5
_MOST_EMPHASIS = 4
_OUTLINE_CHARACTERS = 2500
# A hit that is this much less likely than the first is no part of the answer.
_RUNNER_UP = 0.2


def _line_weights(candidate: Candidate, cutoff: float, draft: Draft) -> dict[int, float]:
    """Shares out the weight of each passage that may reach the cutoff, among its new lines."""
    weights, source = {}, candidate.source
    for at, (weight, bonus) in enumerate(zip(candidate.weights, candidate.bonus, strict=True)):
        if weight * _MOST_EMPHASIS + bonus >= cutoff * (size := candidate.passages[at].size):
            shares = candidate.shares(at)
            for line in draft.new_lines(source, shares):
                weights[line] = weight * shares[line] + bonus * source.sizes[line] / size
    return weights


def _filled(source: Source, chosen: set[int], lines: Sequence[int], small: int) -> list[int]:
    """Gives the rest of some lines if the chosen are nearly all of them, and else none."""
    if chosen.isdisjoint(lines):
        return []
    rest = [line for line in lines if line not in chosen]
    missing = sum(source.sizes[line] for line in rest)
    whole = sum(source.sizes[line] for line in lines)
    return rest if missing <= max(small, _SMALL_SHARE * whole) else []


def _is_wanted_whole(candidate: Candidate, cutoff: float) -> bool:
    """Says whether a symbol matters so much that a model would read it again if it had holes."""
    size, weight = (
        sum(passage.size for passage in candidate.passages),
        sum(candidate.weights + candidate.bonus),
    )
    if size <= _SHORT_SYMBOL:
        return weight >= _MATTERS * cutoff * _SHORT_SYMBOL
    return size <= _LONG_SYMBOL and weight >= _MATTERS * cutoff * size * _LONG_MARKUP


def show_section(candidate: Candidate, cutoff: float, draft: Draft) -> Move | None:
    """Shows a symbol's signature and its lines that reach the `cutoff`, or all of it."""
    source, symbol, weights = (
        candidate.source,
        candidate.symbol,
        _line_weights(candidate, cutoff, draft),
    )
    relevant = [line for line, weight in weights.items() if weight >= cutoff * source.sizes[line]]
    if not relevant:
        return None
    chosen = set(draft.new_lines(source, [symbol.line] if symbol else []))
    room = draft.room - draft.size_of(source, [*chosen] or relevant[:1]) - REMARK_CHARACTERS
    relevant.sort(key=lambda line: -weights[line] / source.sizes[line])
    for line in relevant:
        # A line without the condition that governs it would mislead.
        condition = source.condition_of(line)
        governed = [line, *draft.new_lines(source, [condition] if condition else [])]
        if (size := sum(source.sizes[n] for n in governed if n not in chosen)) <= room:
            room -= size
            chosen.update(governed)
    new = [draft.new_lines(source, range(it.start, it.end + 1)) for it in candidate.passages]
    everything = [line for lines in new for line in lines]
    whole = everything, _LONG_SYMBOL if _is_wanted_whole(candidate, cutoff) else _SMALL_REST
    for lines, small in (*((lines, _SMALL_GAP) for lines in new), whole):
        rest = _filled(source, chosen, lines, small)
        if (size := sum(source.sizes[line] for line in rest)) <= room:
            room -= size
            chosen.update(rest)
    for before, line, after in zip(everything, everything[1:], everything[2:], strict=False):
        # A closing bracket costs little more than the mark of its absence.
        if source.sizes[line] <= CUT_CHARACTERS and before in chosen and after in chosen:
            chosen.add(line)
    if not (lines := sorted(chosen)):
        return None
    cuts = sum(a in chosen and b not in chosen for a, b in pairwise(everything))
    remarks = 0 if len(lines) >= len(everything) else CUT_CHARACTERS + 2 * cuts
    is_heading = symbol and symbol.kind == "section"  # Its name is prose, and may hold a secret.
    target = symbol.name if symbol and not is_heading else f"{source.path}:{lines[0]}"
    target += candidate.origin and f" from {candidate.origin}"
    gains = {line: weights.get(line, 0) for line in lines}
    delta = sum(gains.values())
    size = draft.size_of(source, lines) + remarks
    return Move(candidate.operator, target, delta, size, {source: lines}, "", candidate, gains)


def _list_mentions(
    mentions: Mentions, sources: Sequence[Source], weight: float, draft: Draft
) -> Move | None:
    lines, held, size = {}, [], 0
    for match, source in zip(mentions.listed, sources, strict=True):
        if new := draft.new_lines(source, match.lines):
            lines[source] = new
            symbols = {source.symbol_at(line) for line in new} - {None}
            size += draft.size_of(source, new) + REMARK_CHARACTERS * len(symbols)
        if seen := [line for line in match.lines if draft.request.holds(match.path, line)]:
            held.append(match._replace(lines=seen))
    said = statement(mentions, held, draft.request)
    if not lines and held:
        return None
    return Move("match", mentions.text, weight, size + len(said) + 1, lines, said)


def _read_file(source: Source, weight: float, draft: Draft) -> Move | None:
    """Shows a file whole, or else the first line of each of its symbols."""
    lines, operator = draft.new_lines(source, range(1, len(source.lines) + 1)), "read"
    if draft.size_of(source, lines) > draft.room:
        heads = sorted(symbol.line for symbol, _ in source.sections if symbol)
        lines, operator, weight = draft.new_lines(source, heads), "outline", weight / 5
        if draft.size_of(source, lines) > _OUTLINE_CHARACTERS:
            return None
    size = draft.size_of(source, lines)
    return Move(operator, source.path, weight, size, {source: lines}) if lines else None


def _ask_for(candidates: Candidates, file: int, line: int, weight: float, operator: str) -> None:
    """Gives a bonus to a line's passage, and if the line opens a symbol, to the start of that."""
    if not (reading := candidates.read(file)) or not (place := reading.source.place(line)):
        return
    candidate, chosen = candidates.candidate(reading, place[0]), [place[1]]
    if candidate.symbol and candidate.symbol.line == line:
        room = _DEFINITION_CHARACTERS
        chosen += [at for at, it in enumerate(candidate.passages) if (room := room - it.size) >= 0]
    candidate.ask_for(chosen, weight)
    candidate.operator = operator


def _define(candidates: Candidates, name: str, weight: float) -> None:
    index = candidates.index
    files = index.searcher.files_with(whole_stem(name), NAMING)
    in_code = [file for file in files if f.FILE_KINDS[index.kind(file)] in ("source", "header")]
    if len(files := in_code or files) > 2 * _MOST_DEFINERS:
        return
    found = [
        (file, symbol.line)
        for file in sorted(files, key=index.path)
        if (reading := candidates.read(file))
        for symbol in reading.source.outline.definitions(name)
        if not symbol.is_local
    ]
    for file, line in found if len(found) <= _MOST_DEFINERS else ():
        _ask_for(candidates, file, line, weight / len(found), "define")


def _mentions_plan(
    candidates: Candidates, text: str, weight: float, *, typed: bool = True
) -> Plan | None:
    """Plans to list a name's lines, or those of its qualified form if they are too many."""
    files = Sources(candidates.index, candidates.request.allowed)
    is_name = last_name(text).isidentifier() and " " not in text
    for spelling in dict.fromkeys((last_name(text) if is_name else text, text)):
        mentions = find_mentions(files, spelling, candidates.request.scope)
        if not mentions or sum(len(match.lines) for match in mentions.listed) > MOST_LINES:
            continue
        # A quoted text that is absent was most often never meant as code.
        if not (mentions.listed or (typed and (is_name or mentions.matches))):
            return None
        sources = [source_of(match.path, match.text) for match in mentions.listed]
        return partial(_list_mentions, mentions, sources, weight)
    return None


def opening_plans(
    candidates: Candidates, arguments: Arguments, hits: Sequence[Hit]
) -> Iterator[Plan]:
    """Marks the sections that the prompt asks for outright, and yields the other opening moves.

    `hits` are the lines of its answer, if it is a lookup that converged.
    """
    index, texts = candidates.index, [*arguments.symbols, *arguments.quotes]
    if texts:
        masked = mask(arguments.text)  # A statement repeats its text, which must be no secret.
        texts = [text for text in texts if text in masked]
    likely = [hit for hit in hits if hit.probability >= _RUNNER_UP * hits[0].probability]
    for hit in likely:
        if (file := index.find(hit.path)) is not None:
            _ask_for(
                candidates, file, hit.line or 1, hit.probability / len(likely) ** 0.5, "pinpoint"
            )
    # The more names there are, as in a pasted log, the less is any one of them the subject.
    share = min(2 / len(texts), 1) if texts else 0
    for text in texts[:_MOST_NAMES]:
        if last_name(text).isidentifier():
            _define(candidates, last_name(text), share * _DEFINITION)
        if plan := _mentions_plan(candidates, text, share * _MENTIONS):
            yield plan
        for other in spellings(last_name(text)) if text.isidentifier() and len(texts) <= 2 else ():
            if plan := _mentions_plan(candidates, other, _MENTIONS / 3, typed=False):
                yield plan
    named = [file for file, sureness in all_named(index, arguments.paths).items() if sureness == 1]
    for file in named if len(named) <= _MOST_NAMED_FILES else ():
        if reading := candidates.read(file):
            yield partial(_read_file, reading.source, _NAMED_FILE / len(named))
