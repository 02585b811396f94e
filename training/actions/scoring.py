"""Measures how well questions are split, and their actions named."""

from collections.abc import Sequence

from qc.base.english.lexicon import FUNCTION_WORDS
from qc.base.settings import Settings
from qc.harness.metrics import share
from qc.planning.actions import OTHER, RANKED
from qc.planning.model import ActionModel
from qc.planning.proposals import Proposal, propose
from qc.planning.split import TOPIC, Part, Splitter
from training.actions.fitting import true_parts
from training.actions.prompts import Prompt
from training.actions.wordings import Tagged
from training.weights import Figures


def _actions(actions: Sequence[str]) -> list[str]:
    return [RANKED[0] if action in RANKED else action for action in actions]


def _topic(part: Part) -> list[str]:
    return [it.typed for it in part.tagged(TOPIC) if it.word not in FUNCTION_WORDS]


def _rank(question: Tagged, proposals: Sequence[Proposal]) -> int | None:
    each = (tuple(_actions([action for action, _ in it.clauses])) for it in proposals)
    distinct, wanted = list(dict.fromkeys(each)), tuple(_actions(question.actions))
    return distinct.index(wanted) if wanted in distinct else None


def score(
    questions: Sequence[Tagged], prompts: Sequence[Prompt], splitter: Splitter, model: ActionModel
) -> Figures:
    threshold = Settings().threshold
    read = [(it, *propose(it.text, model, splitter)) for it in questions]
    lookups = [row for row in read if OTHER not in row[0].actions]
    ranks = [_rank(question, proposals) for question, _, proposals in lookups]
    real = (propose(it.text, model, splitter)[0] for it in prompts if it.wrote)
    return {
        "first plan has the actions": share(rank == 0 for rank in ranks),
        "one of three has them": share(rank is not None and rank < 3 for rank in ranks),
        "first plan has the topics": share(
            [_topic(part) for part, _ in true_parts(question, splitter)]
            == [_topic(part) for plan in proposals[:1] for _, part in plan.clauses]
            for question, _, proposals in lookups
        ),
        "lookups taken for one": share(lookup >= threshold for _, lookup, _ in lookups),
        "other wordings taken for one": share(
            lookup >= threshold for question, lookup, _ in read if OTHER in question.actions
        ),
        "real prompts that led to a write taken for one": share(it >= threshold for it in real),
    }
