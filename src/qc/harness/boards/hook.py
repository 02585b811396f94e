"""Scores the hook: each past prompt gets its brief, with only earlier work known."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from functools import lru_cache
from itertools import compress, groupby
from typing import Any

from qc.agents.live_log import Session
from qc.agents.records import Pair
from qc.agents.shown_lines import Lines
from qc.answers.converge.question import parse_question
from qc.answers.records import CONVERGED
from qc.base.display import counted
from qc.base.english.context import Context
from qc.base.errors import InputError
from qc.base.ops import EDIT, LOCATING_OPS, READ_FILE
from qc.base.settings import load_settings
from qc.briefs.compose import Composer, Reader
from qc.briefs.git import GitBrief, choose_views
from qc.briefs.hook.backoff import SELDOM_USED, TRY_EVERY, Use, is_a_guess, losses
from qc.briefs.hook.briefed import Briefed
from qc.briefs.hook.journal import ANSWERED, LED, QUIET, HookRun
from qc.briefs.hook.sent import kind_of
from qc.briefs.hook.triage import triage
from qc.briefs.records import Brief
from qc.harness.metrics import Resampler, calibration, share
from qc.harness.replay import Prediction, Trial, replay
from qc.harness.tables import Board, Table, percent, span
from qc.history.predict.first_look import FirstLook, FirstLookModel
from qc.history.predict.look_features import Opening
from qc.history.predict.look_training import examples_of, fit_first_look
from qc.history.predict.looks import look_of

# A trial has two predictions: the hook's, and that of `qc ask`, which skips no prompt.
HOOK, ASK = "hook", "ask"

CHARACTERS_PER_TOKEN, USUAL_GIT_CHARACTERS = 4, 1000

_GROWTH, _FEWEST_NEW_PAIRS = 1.25, 10
_EDGES = (0.0, 0.3, 0.45, 0.6, 0.7, 0.8, 1.0)
_SHARES_OF_A_BIN = ("stated", "observed", "in_session")


def _last_uses(pairs: Sequence[Pair]) -> dict[str, dict[str, float]]:
    """Finds, for each session family, when each file was last read or edited."""
    uses: dict[str, dict[str, float]] = defaultdict(dict)
    for pair in pairs:
        for call in (*pair.calls, *pair.delegated):
            uses[pair.family] |= dict.fromkeys((*call.reads, *call.edits), pair.time)
    return uses


def _first_looks(pairs: Sequence[Pair]) -> Callable[[Pair], tuple[FirstLook, Session]]:
    """Predicts each first look from earlier pairs only, refitting as their number grows."""
    prompted = (pair for pair in pairs if pair.intent and pair.turns)
    openings = {p.id: it for p, (it, _) in zip(prompted, examples_of(pairs), strict=True)}
    starts = {pair.family: at for at, pair in reversed(list(enumerate(pairs)))}
    fitted = lru_cache(1)(lambda count: fit_first_look(pairs[:count], FirstLookModel.prior()))

    def predict(pair: Pair) -> tuple[FirstLook, Session]:
        known = 0
        while (more := int(known * _GROWTH) + _FEWEST_NEW_PAIRS) <= starts[pair.family]:
            known = more
        context = Context(pair.previous_intent, pair.previous_reply, pair.previous_ops)
        opening = openings.get(pair.id) or Opening(pair.intent, context, (), ())
        session = Session(context=None if context == Context() else context)
        return fitted(known).predict_opening(opening), session

    return predict


def _prediction(brief: Brief) -> Prediction:
    if not brief.text and not brief.views:
        return Prediction(status=QUIET, reason=brief.reason)
    # Each file bears its excerpts, and an equal part of the map.
    spent = Counter(dict.fromkeys(brief.paths, 0))
    for excerpt in brief.excerpts:
        spent[excerpt.path] += len(excerpt.text)
    of_the_map = max(len(brief.text) - spent.total(), 0) // max(len(spent), 1)
    return Prediction(
        files=tuple(spent),
        status=ANSWERED if brief.answer else LED,
        confidence=brief.chance,
        views=brief.views,
        sizes=[size + of_the_map for size in spent.values()],
        only_named=[path for path, size in spent.items() if not size],
    )


class _BackOff:
    """Holds back briefs as the hook would, which judges them when a session begins."""

    def __init__(self) -> None:
        self._uses, self._family, self._held = list[Use](), "", Counter[str]()
        self._losing: Container[str] = ()

    def applied(self, brief: Brief, pair: Pair) -> Brief:
        if pair.family != self._family:
            self._family, self._losing = pair.family, losses(self._uses)
        if not is_a_guess(brief):
            return brief
        if (kind := kind_of(brief)) in self._losing and self._held[kind] < TRY_EVERY - 1:
            self._held[kind] += 1
            return Brief(reason=SELDOM_USED.format(kind))
        self._held[kind] = 0
        size = len(brief.text) + USUAL_GIT_CHARACTERS * bool(brief.views)
        entry = HookRun(LED, kind=kind, views=brief.views, paths=brief.paths)
        if (used := Briefed(entry, pair).is_used) is not None:
            self._uses.append(Use(kind, size, used))
        return brief


def trials(
    project: str, pairs: Sequence[Pair], threshold: float, only: Container[str] | None = None
) -> Iterator[Trial]:
    """Makes the brief for each prompt and tries `qc ask`, or only briefs those with ids in `only`.

    Git's views are chosen but not run, since the uncommitted work of the time is gone.
    """
    uses, predict, back_off = _last_uses(pairs), _first_looks(pairs), _BackOff()
    settings = load_settings()._replace(threshold=threshold)
    sent: dict[str, dict[str, list[Lines]]] = defaultdict(dict)
    for past in replay(project, pairs, lambda pair, _: only is None or pair.id in only):
        pair, repository = past.pair, past.repository
        repository.index()  # A tree that cannot be indexed fails even on a skipped prompt.
        status = ""
        if only is None and (question := parse_question(past.intent)).is_lookup:
            status = repository.answer(question, threshold).status
        prompt, why_not = triage(past.intent)
        brief = Brief(reason=why_not)
        if prompt:
            look, session = predict(pair)
            reader = Reader(session._replace(seen=past.seen), sent[pair.family])
            git = GitBrief(views=choose_views(look) if settings.git_briefs else ())
            brief = Composer(repository, settings, reader).brief(prompt, look, git, past.memories)
            brief = back_off.applied(brief, pair)
        for excerpt in brief.excerpts:
            sent[pair.family].setdefault(excerpt.path, []).append((excerpt.start, excerpt.end))
        said = _prediction(brief)
        yield Trial(
            pair,
            {HOOK: said, ASK: Prediction(status=status)},
            frozenset(said.files).intersection(pair.files),
            frozenset(path for path in said.files if uses[pair.family].get(path, -1) >= pair.time),
        )


def is_used(trial: Trial) -> bool:
    """Says whether the agent first ran a git view that the brief has, or opened a file of it."""
    said = trial.predictions[HOOK]
    asked_for = look_of(trial.pair.calls).views.intersection(said.views)
    return bool(asked_for) or not set(said.files).isdisjoint(trial.pair.files)


def _needless_turns(trial: Trial) -> Iterator[int]:
    """Numbers, from 0, the agent's turns that the brief would have made needless.

    That is its first turn, if it only ran git views that the brief has. For a map it is the turns
    of searching that led straight to a read of files that the map names, before anything was
    edited. That read counts too if the brief shows their code.
    """
    said, calls = trial.predictions[HOOK], trial.pair.calls
    if (look := look_of(calls)).views:
        yield from [0] * (look.is_pure and look.views.issubset(said.views))
        return
    searches, unread = list[int](), set(said.files)
    for number, (_, of_turn) in enumerate(groupby(calls, lambda call: call.turn)):
        turn = list(of_turn)
        if any(call.op == EDIT for call in turn):
            return
        only_looks = LOCATING_OPS.issuperset(call.op for call in turn)
        read = {path for call in turn if call.op == READ_FILE for path in call.reads}
        if read and read <= unread:
            yield from searches + [number] * (only_looks and read.isdisjoint(said.only_named))
        searches = [*searches, number] if only_looks and not read else []
        unread -= read


def turns_replaced(trial: Trial) -> int:
    return len(list(_needless_turns(trial)))


def replaces_first_look(trial: Trial) -> bool:
    return 0 in _needless_turns(trial)


def tokens_wasted(trial: Trial) -> int:
    """Counts the brief's tokens on files that were not opened, and on views not asked for."""
    said, opened = trial.predictions[HOOK], trial.pair.files
    unused = sum(n for path, n in zip(said.files, said.sizes, strict=True) if path not in opened)
    if said.views and look_of(trial.pair.calls).views.isdisjoint(said.views):
        unused += USUAL_GIT_CHARACTERS
    return unused // CHARACTERS_PER_TOKEN


class HookBoard(Board):
    def __init__(self, tried: Sequence[Trial]) -> None:
        if not tried:
            raise InputError("no mined prompt is newer than its repository's first commit")
        self._trials = tried
        self._resampler = Resampler([trial.pair.family for trial in tried])

    def _figure(self, counted: Sequence[bool], among: Sequence[bool]) -> dict[str, Any]:
        both = [a and b for a, b in zip(counted, among, strict=True)]
        return {
            "count": sum(both),
            "of": sum(among),
            "share": share(compress(counted, among)),
            "interval": self._resampler.share(both, among),
        }

    def _calibration(self) -> Iterator[dict[str, Any]]:
        led = [
            t for t in self._trials if (it := t.predictions[HOOK]).files and it.status != ANSWERED
        ]
        stated = [trial.predictions[HOOK].confidence for trial in led]
        at_once = calibration(stated, [trial.hit(HOOK) for trial in led], _EDGES)
        later = calibration(stated, [bool(trial.opened_later) for trial in led], _EDGES)
        for band, wider in zip(at_once, later, strict=True):
            shares = {
                "stated": band.stated,
                "observed": band.observed,
                "in_session": wider.observed,
            }
            yield {"prompts": band.count, **shares}

    def as_dict(self) -> dict[str, Any]:
        tried, said = self._trials, [trial.predictions[HOOK] for trial in self._trials]
        spoke, helped = [it.status != QUIET for it in said], list(map(is_used, tried))
        converged = [trial.predictions[ASK].status == CONVERGED for trial in tried]
        return {
            "spoke": self._figure(spoke, [True] * len(tried)),
            "helped": self._figure(helped, spoke),
            "in_session": self._figure([is_used(t) or bool(t.opened_later) for t in tried], spoke),
            "leads_helped": self._figure(
                helped, [it.status == LED and not it.views for it in said]
            ),
            "git_helped": self._figure(helped, [bool(it.views) for it in said]),
            "answers_helped": self._figure(helped, [it.status == ANSWERED for it in said]),
            "replaced": self._figure(list(map(replaces_first_look, tried)), spoke),
            "turns_replaced": sum(map(turns_replaced, tried)),
            "tokens_wasted": sum(map(tokens_wasted, tried)),
            "converged_on_writes": self._figure(converged, [t.pair.wrote for t in tried]),
            "quiet_because": dict(Counter(it.reason for it in said if it.reason).most_common()),
            "calibration": list(self._calibration()),
        }

    def tables(self) -> list[Table]:
        board = self.as_dict()
        labels = {
            "spoke": "prompts that got a brief",
            "helped": "of those, the agent then looked at what it gave",
            "leads_helped": "  where it was a map, with or without code",
            "git_helped": "  where it showed git's views",
            "answers_helped": "  where it was an answer",
            "in_session": "of those, the session looked, then or later",
            "replaced": "of those, it replaced the first turn",
            "converged_on_writes": "prompts that led to a write, yet converged",
        }
        figures = [
            (label, f"{it['count']:,}", f"{it['of']:,}", percent(it["share"]), span(it["interval"]))
            for name, label in labels.items()
            if (it := board[name])
        ]
        note = (
            "Each prompt is replayed against its repository at that time, with only earlier "
            "sessions learned. Git's views are chosen but not run. "
            '"Then" is by the agent itself before the next prompt; "later" '
            "adds subagents and the rest of the session. The agent never saw the briefs."
        )
        worth = (
            f"The briefs would have replaced {counted(board['turns_replaced'], 'model turn')}, "
            f"and wasted {counted(board['tokens_wasted'], 'token')}."
        )
        quiet = [(reason, f"{count:,}") for reason, count in board["quiet_because"].items()]
        bands = [
            (f"{band['prompts']:,}", *(percent(band[name]) for name in _SHARES_OF_A_BIN))
            for band in board["calibration"]
        ]
        return [
            Table(
                "The hook, replayed", ("", "count", "of", "share", "95%"), figures, [worth, note]
            ),
            Table("Why it stayed quiet", ("reason", "prompts"), quiet),
            Table(
                "The chance that a file of a map is opened",
                ("prompts", "stated", "observed", "then or later"),
                bands,
            ),
        ]
