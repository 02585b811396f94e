"""Decides what the hook says about a prompt: an answer, a few leads, or nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from qc.answer import CONVERGED, Answer, Hit
from qc.clients.live_log import Session
from qc.converge.question import Models, parse_question
from qc.formats.segment import NAME
from qc.hooks.journal import ANSWERED, LED, QUIET, SHOWN
from qc.index.view import Index
from qc.intent.arguments import last_name, whole_stem
from qc.leads.ranking import chance_of_any
from qc.repository import Repository

MAX_FILES = 5
MAX_LINES = 12
EVEN_ODDS = 0.5
# Of leads being opened by the agent itself before the next prompt. Many more are opened by a
# subagent or a turn later: from here up, it is better than even that the session opens one.
MIN_CHANCE = 0.36
# Some of the best files will turn out to be named, read or denied.
_FILES_CONSIDERED = 10
_MAX_SYMBOLS = 8
# Below these, a file is not worth its line beside an answer, or among leads.
_RUNNER_UP = 0.05
_FAINT = 0.02


class Advice(NamedTuple):
    """Holds what the hook would say. `chance` is that of the answer, or of any one lead.

    When the hook is quiet, `hits` are the leads that it weighed.
    """

    outcome: str
    answer: Answer
    reason: str = ""
    hits: tuple[Hit, ...] = ()
    chance: float = 0.0


def names(prompt: str, path: str) -> bool:
    """Says whether the file's name stands in the prompt, and not as a part of a longer one."""
    before, *others = prompt.lower().split(path.rpartition("/")[2].lower())
    for after in others:
        if not any(c.isascii() and (c.isalnum() or c in "_-") for c in before[-1:] + after[:1]):
            return True
        before = after
    return False


def _sole_definers(index: Index, symbols: tuple[str, ...]) -> Iterator[str]:
    for symbol in symbols[:_MAX_SYMBOLS]:
        files = index.searcher.files_with(whole_stem(last_name(symbol)), 1 << NAME)
        if len(files) == 1:
            yield index.path(files[0])


def _answer(answer: Answer, outcome: str, wanted: Callable[[str], bool]) -> Advice:
    hits = [hit for hit in answer.hits if hit.line and hit.probability >= _RUNNER_UP]
    hits = [hit for hit in hits or answer.hits[:1] if wanted(hit.path)]
    files = [*dict.fromkeys(hit.path for hit in hits)][:MAX_FILES]
    kept = tuple(hit for hit in hits if hit.path in files)[:MAX_LINES]
    return Advice(outcome, answer, "", kept, answer.confidence)


def advise(
    repository: Repository,
    prompt: str,
    session: Session,
    allowed: Callable[[str], bool],
    *,
    threshold: float,
    may_show: bool = False,
    models: Models | None = None,
) -> Advice:
    """Weighs a prompt. With `may_show`, an answer is for the person, who has read nothing."""
    question = parse_question(prompt, _FILES_CONSIDERED, session.context, session.seen)
    if question.lookup < threshold:
        # It could never converge, and as a task it may still have good leads.
        question = question._replace(lookup=0.0)
    answer = repository.answer(question, threshold, models=models)

    def is_news(path: str) -> bool:
        return path not in session.seen and allowed(path)

    if answer.status == CONVERGED:
        outcome, wanted = (SHOWN, allowed) if may_show else (ANSWERED, is_news)
        # The runner-up must not pass for the answer.
        if not wanted(answer.hits[0].path):
            return Advice(QUIET, answer, "the answer is in a file that is read or denied")
        return _answer(answer, outcome, wanted)

    firsts = {hit.path: hit for hit in reversed(answer.hits)}
    ranked = sorted(firsts.values(), key=lambda hit: (-hit.probability, hit.path))
    leads = [hit for hit in ranked if is_news(hit.path) and not names(prompt, hit.path)]
    hits = tuple(hit for hit in leads[:MAX_FILES] if hit.probability >= _FAINT)
    chances = [hit.probability for hit in hits]
    if question.is_lookup:
        # A lookup has one right file, so its files' chances exclude each other.
        chance, least = question.lookup * min(sum(chances), 1), EVEN_ODDS
    else:
        chance, least = chance_of_any(chances), MIN_CHANCE
        symbols = question.arguments.symbols
        # The one file that defines a name in the prompt is opened more often than it claims.
        definers = set(_sole_definers(repository.index(), symbols) if symbols else ())
        if any(hit.path in definers for hit in hits):
            chance = max(chance, least)
    outcome, reason = (LED, "") if hits and chance >= least else (QUIET, "no likely lead")
    return Advice(outcome, answer, reason, hits, chance)
