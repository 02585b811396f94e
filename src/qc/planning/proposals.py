"""Proposes a question's likeliest plans: an action for each clause of one of its splits."""

from heapq import nlargest
from typing import NamedTuple

from qc.planning.actions import ACTIONS, OTHER, RANKED
from qc.planning.model import ActionModel
from qc.planning.split import Part, Splitter
from qc.planning.tokens import tokens_of

# A request stands at the start or the end of a paste, so the middle is not read.
_HEAD_CHARACTERS, _TAIL_CHARACTERS = 400, 150
_ACTIONS_PER_SPLIT = 5
_LEAST_CHANCE = 0.004


class Proposal(NamedTuple):
    chance: float
    clauses: tuple[tuple[str, Part], ...]


def clipped(text: str) -> str:
    if len(text) <= _HEAD_CHARACTERS + _TAIL_CHARACTERS:
        return text
    head, tail = text[:_HEAD_CHARACTERS], text[-_TAIL_CHARACTERS:]
    return f"{head.rpartition(' ')[0] or head}\n{tail.partition(' ')[2] or tail}"


def _lookups(chances: list[float]) -> dict[str, float]:
    """Leaves out `OTHER`. The ranked actions share one search, so the likeliest takes them all."""
    by_action = dict(zip(ACTIONS, chances, strict=True))
    del by_action[OTHER]
    ranked = {action: by_action.pop(action) for action in RANKED}
    return by_action | {max(ranked, key=ranked.__getitem__): sum(ranked.values())}


def propose(
    text: str, model: ActionModel, splitter: Splitter | None = None
) -> tuple[float, list[Proposal]]:
    """Gives the chance that every clause is a lookup, and if so the likeliest plans, best first."""
    lookup, proposals, known = 0.0, list[Proposal](), dict[Part, dict[str, float]]()
    for split in (splitter or Splitter.shipped()).splits(tokens_of(clipped(text))):
        plans, whole = [Proposal(split.chance, ())], split.chance
        for part in split.parts:
            chances = known.get(part) or known.setdefault(part, _lookups(model.chances(part)))
            best = nlargest(_ACTIONS_PER_SPLIT, chances, key=chances.__getitem__)
            longer = [
                Proposal(plan.chance * chances[action], (*plan.clauses, (action, part)))
                for plan in plans
                for action in best
            ]
            plans = nlargest(_ACTIONS_PER_SPLIT, longer, key=lambda plan: plan.chance)
            whole *= sum(chances.values())
        lookup += whole
        proposals += plans
    shares = (it._replace(chance=it.chance / lookup) for it in proposals if it.chance)
    likely = (it for it in shares if it.chance >= _LEAST_CHANCE)
    return min(lookup, 1.0), sorted(likely, key=lambda it: -it.chance)
