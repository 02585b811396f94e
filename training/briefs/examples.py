"""Turns replayed prompts into examples for the file ranker, the passage ranker and the decision."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from qc.briefs import files, signals
from qc.briefs.asking import is_question, only_steers
from qc.briefs.code import find_code
from qc.briefs.decision import least_chance, situation
from qc.briefs.files import prospect_of
from qc.briefs.layout import word_code
from qc.briefs.model import BriefModel
from qc.briefs.needs import Need
from qc.briefs.occasion import Occasion
from qc.leads.memories import Memories
from qc.models.network import Network
from qc.op_model.first_look import FirstLookModel
from training.briefs.clues import FOCUSED_LINES, grade_lines
from training.briefs.openings import Corpus, Opening
from training.listwise import Floats

ROOM = 10_000
# A prompt with fewer words cannot stand without its conversation.
_STANDING_WORDS = 6
# As the shared scorer counts: a file is shown if this many of its longer lines are.
_LINES_THAT_SHOW, _LONGER_LINE = 3, 20
# Links come from a search, so the first examples are gathered with these weights.
_FIRST_GUESS = {
    "file.log_share": 0.8, "local_cover": 3.0, "name.cover": 3.0, "section.cover": 2.0,
    "is_head": 0.7, "name.is_asked": 2.0, "is_used_by_shown": 1.0, "uses_shown": 1.5, "size": 0.5,
}  # fmt: skip


class Graded(NamedTuple):
    """Holds a row for each of a prompt's candidates, and how surely each was needed."""

    repository: str
    asks: bool
    rows: Floats
    grades: Floats


class Outcome(NamedTuple):
    """Holds the brief that a prompt would get: its situation, its size and whether it was used."""

    opening: Opening
    situation: list[float]
    least_chance: float
    size: int
    is_used: bool


def linear(features: tuple[str, ...], weights: dict[str, float]) -> Network:
    return Network(features, array("f", [*(weights.get(name, 0) for name in features), 0, 1]))


def _has_subject(opening: Opening) -> bool:
    return not only_steers(opening.occasion.subject)


def _settings(opening: Opening, memories: Memories) -> list[tuple[Occasion, Memories]]:
    """Gives the prompt as it was met, and then as if it opened a session with no history."""
    settings = [(opening.occasion, memories)]
    if len(opening.prompt.split()) >= _STANDING_WORDS:
        settings.append((Occasion(opening.prompt), memories._replace(history=None)))
    return settings


def file_examples(corpus: Corpus) -> Iterator[Graded]:
    unranked = linear(files.FEATURES, {})
    for opening, index, memories in corpus.replay(lambda it: it.opened and _has_subject(it)):
        for setting in _settings(opening, memories):
            found = prospect_of(index, *setting, unranked)
            rows = np.array(found.table.rows, np.float32).reshape(-1, len(files.FEATURES))
            opened = [index.path(file) in opening.opened for file in found.table.files]
            yield Graded(corpus.name, found.asks, rows, np.array(opened, np.float32))


def _grades(need: Need, opening: Opening, lines: list[float]) -> list[float]:
    """Grades passages by their lines, and by whether the agent spoke of their symbol."""
    symbol, grades = need.symbol, []
    is_named = bool(symbol and symbol.name in opening.clues.names)
    trust = 1.0 if need.source.path in opening.opened else 0.3
    for start, end, _, _ in need.passages:
        grade = max(lines[start - 1 : end])
        if symbol and is_named:
            spread = min(FOCUSED_LINES / 2 / (symbol.end - symbol.start + 1), 1)
            grade = max(grade, trust * (1 if start <= symbol.line <= end else spread))
        grades.append(grade)
    return grades


def passage_examples(corpus: Corpus, ranker: Network) -> Iterator[Graded]:
    """Searches for each prompt, and grades every passage that was in play at the end."""
    scorer = linear(signals.FEATURES, _FIRST_GUESS)

    def is_telling(it: Opening) -> bool:
        return _has_subject(it) and bool(it.opened or (it.clues.names and is_question(it.prompt)))

    for number, (opening, index, memories) in enumerate(corpus.replay(is_telling)):
        as_met = number % 2 and not is_question(opening.prompt)
        prospect = prospect_of(index, *_settings(opening, memories)[0 if as_met else -1], ranker)
        if not prospect.unseen:
            continue
        needs = find_code(index, prospect, scorer, ROOM).needs.all.values()
        sources = {need.source for need in needs}
        lines = {it: grade_lines(opening.clues, it.path, it.lines) for it in sources}
        grades = [grade for need in needs for grade in _grades(need, opening, lines[need.source])]
        if any(grades):
            rows = np.concatenate([need.rows for need in needs]).reshape(len(grades), -1)
            yield Graded(corpus.name, prospect.asks, rows, np.array(grades, np.float32))


def outcomes(corpus: Corpus, model: BriefModel) -> Iterator[Outcome]:
    """Makes a brief for every prompt, whether or not one should be sent."""
    first_look = FirstLookModel.prior()
    for opening, index, memories in corpus.replay(_has_subject):
        prospect = prospect_of(index, opening.occasion, memories, model.files)
        if not prospect.unseen:
            continue
        moves = find_code(index, prospect, model.passages, ROOM).moves
        shown: dict[str, set[str]] = {}
        for source, lines in (entry for move in moves for entry in move.lines.items()):
            texts = (source.lines[line - 1].strip() for line in lines)
            shown.setdefault(source.path, set()).update(t for t in texts if len(t) >= _LONGER_LINE)
        is_used = any(len(shown.get(path, ())) >= _LINES_THAT_SHOW for path in opening.opened)
        row = situation(prospect, first_look.predict(opening.prompt, session=opening.session))
        size = len(word_code(moves)) if moves else 0
        yield Outcome(opening, row, least_chance(prospect), size, is_used)
