"""Decides whether a prompt gets code, from the chance that the agent would open what is shown."""

from __future__ import annotations

from math import inf, log, log1p

from qc.base.english.shape import shape_of
from qc.base.english.words import words
from qc.base.ops import LOCATING_OPS
from qc.briefs.code.files import FileRanking
from qc.history.predict.first_look import FirstLook
from qc.kernels.floats import float32s
from qc.kernels.models.network import Network, sigmoid

# A turn costs as much as 17,000 tokens and a needless token as 10, so a task's brief breaks even
# near even odds. A question with no session behind it needs several turns, and may be spared all.
TASK_CHANCE, FRESH_QUESTION_CHANCE = 0.63, 0.28

_OF_THE_BEST = (
    "named", "cited", "strength", "content", "block_cover", "window", "file_name_share", "is_doc",
    "context.named", "context.match", "history.recent", "history.similar", "lookup.share", "seen",
    "seen.lately", "focus_defined", "lines",
    "terms", "words", "weight", "rarest", "best", "runner_up", "any_named", "history.any",
    "history.nearest", "seen.count", "context.any", "cited.any",
)  # fmt: skip
_OF_THE_LISTED = (
    "seen.lately", "context.named", "history.recent", "history.often", "lookup.share", "is_doc",
    "commits.recent", "focus_defined", "string_line",
)  # fmt: skip
_VERB_CLASSES = ("locate", "inspect", "mutate", "execute", "vcs")
FEATURES = (
    "look.code", "look.git", "first_share", "listed_share", "unseen_share", "is_fresh", "asks",
    "is_command", "has_symbol", "has_link", "prompt_lines", "is_reply", "last_turn_edited",
    "last_turn_read", "last_turn_calls", "reply_cites_code", "first_words",
    *_VERB_CLASSES, *_OF_THE_BEST, *(f"listed.{name}" for name in _OF_THE_LISTED),
)  # fmt: skip
_LISTED = 4


def _log_odds(chance: float) -> float:
    return log((chance + 0.01) / (1.01 - chance))


def situation(ranking: FileRanking, look: FirstLook) -> list[float]:
    """Computes `FEATURES` for a prompt that has an unseen file."""
    request, unseen = ranking.request, ranking.unseen
    prompt, context = request.subject, request.context
    verb_class = shape_of(words(prompt)).verb_class
    return [
        _log_odds(look.code),
        _log_odds(look.git),
        _log_odds(unseen[0].share),
        _log_odds(sum(it.share for it in unseen[:_LISTED])),
        sum(it.share for it in unseen),
        request.is_fresh,
        ranking.asks,
        request.is_command,
        bool(ranking.query.arguments.symbols),
        "://" in prompt,
        log1p(prompt.count("\n")),
        bool(context and "?" in context.reply[-200:]),
        bool(context and "edit" in context.ops),
        log1p(sum(op in LOCATING_OPS for op in context.ops)) if context else 0,
        log1p(len(context.ops)) if context else 0,
        log1p(context.reply.count("`")) if context else 0,
        min(len(prompt.split()), 12),
        *(verb_class == name for name in _VERB_CLASSES),
        *map(unseen[0].feature, _OF_THE_BEST),
        *(max(it.feature(name) for it in unseen[:_LISTED]) for name in _OF_THE_LISTED),
    ]


def chance_of_use(ranking: FileRanking, look: FirstLook, network: Network) -> float:
    if not ranking.unseen:
        return 0.0
    return sigmoid(network.score(float32s(situation(ranking, look)))[0])


def least_chance(ranking: FileRanking) -> float:
    """Gives the chance of use from which a brief is sent."""
    if ranking.asks and ranking.request.is_fresh and not ranking.request.context:
        return FRESH_QUESTION_CHANCE
    # A document that leads without being named only resembles the prompt, as old plans do.
    best = next(iter(ranking.unseen), None)
    return inf if best and best.feature("is_doc") and best.feature("named") < 1 else TASK_CHANCE
