"""Decides whether a prompt gets a map, from the chance that the agent would open a file of it."""

from __future__ import annotations

from math import log, log1p

from qc.base.english.shape import shape_of
from qc.base.english.words import words
from qc.base.ops import LOCATING_OPS
from qc.briefs.code.files import MOST_FILES, FileRanking
from qc.briefs.git import choose_views
from qc.history.predict.first_look import FirstLook
from qc.kernels.floats import float32s
from qc.kernels.models.network import Network, sigmoid

# A needless map costs a quarter of a turn, and one that is used spares most of a turn. Before the
# agent has opened a file, even a miss tells it how the project is laid out.
LATER_CHANCE, FIRST_CHANCE = 0.3, 0.15
# Git's views already name the changed files, and may be all that the agent needs.
BESIDE_GIT_CHANCE = 0.45

_OF_THE_BEST = (
    "named", "cited", "strength", "content", "block_cover", "window", "file_name_share", "is_doc",
    "context.named", "context.match", "history.recent", "history.similar", "lookup.share",
    "focus_defined", "lines",
    "terms", "words", "weight", "rarest", "best", "runner_up", "any_named", "history.any",
    "history.nearest", "seen.count", "context.any", "cited.any",
)  # fmt: skip
_OF_THE_LISTED = (
    "context.named", "history.recent", "history.often", "lookup.share", "is_doc",
    "commits.recent", "focus_defined", "string_line",
)  # fmt: skip
_VERB_CLASSES = ("locate", "inspect", "mutate", "execute", "vcs")
FEATURES = (
    "look.code", "look.git", "first_share", "listed_share", "unseen_share", "first_chance",
    "listed_chances", "is_fresh", "asks",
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
        _log_odds(unseen[0].chance),
        log(sum(it.chance for it in unseen[:MOST_FILES]) + 0.01),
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
    if not any(map(ranking.is_new, ranking.ranked)):
        return 0.0
    return sigmoid(network.score(float32s(situation(ranking, look)))[0])


def least_chance(ranking: FileRanking, look: FirstLook) -> float:
    """Gives the chance of use from which a brief is sent."""
    if choose_views(look):
        return BESIDE_GIT_CHANCE
    return FIRST_CHANCE if ranking.request.is_fresh else LATER_CHANCE
