"""Sums the cost by source, and by project, model or time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import NamedTuple, TypeVar

from qc.agents.records import SubagentTurn
from qc.agents.usage import Usage
from qc.harness.cost import sources
from qc.harness.cost.prices import UNKNOWN_MODEL
from qc.harness.cost.sessions import Session


@dataclass(frozen=True)
class Share:
    """Holds a source of cost, or a part of one. `share` is of the whole, subagents included."""

    name: str
    cost: float
    share: float
    parts: Sequence[Share] = ()


@dataclass(frozen=True)
class Group:
    """Holds a project, a model, a day or a week. Its turns and contexts are the main chain's."""

    name: str
    cost: float
    turns: int
    mean_context: int
    peak_context: int
    sources: Mapping[str, float]


Costly = TypeVar("Costly", Share, Group)


class Place(NamedTuple):
    project: str
    model: str
    day: date


@dataclass
class Cell:
    costs: defaultdict[sources.Key, float] = field(default_factory=lambda: defaultdict(float))
    contexts: list[int] = field(default_factory=list)


@lru_cache(maxsize=64)
def _day_of(quarter_hour: float) -> date:
    return date.fromtimestamp(quarter_hour * 900)


def cells_of(
    sessions: Iterable[Session], helpers: Iterable[tuple[SubagentTurn, float]], since: float
) -> dict[Place, Cell]:
    cells = defaultdict[Place, Cell](Cell)

    def cell_of(project: str, usage: Usage, time: float) -> Cell:
        return cells[Place(project, usage.model or UNKNOWN_MODEL, _day_of(time // 900))]

    for session in (it for it in sessions if it.requests[-1].pair.time >= since):
        for request, costs in sources.costs_by_source(session):
            if request.pair.time >= since:
                cell = cell_of(request.pair.project, request.usage, request.pair.time)
                cell.contexts.append(request.context)
                for key, cost in costs.items():
                    cell.costs[key] += cost
    for turn, cost in helpers:
        if turn.time >= since:
            cell = cell_of(turn.project, turn.usage, turn.time)
            cell.costs[sources.SUBAGENTS, turn.usage.model] += cost
    return cells


def groups_of(cells: Mapping[Place, Cell], name_of: Callable[[Place], object]) -> list[Group]:
    """Sums the cells that have one name, in the order of the names."""
    merged = defaultdict(list)
    for place, cell in cells.items():
        merged[str(name_of(place))].append(cell)
    groups = []
    for name, own in sorted(merged.items()):
        costs, contexts = defaultdict[str, float](float), [n for it in own for n in it.contexts]
        for (source, _), cost in (item for cell in own for item in cell.costs.items()):
            costs[source] += cost
        sizes = len(contexts), sum(contexts) // max(len(contexts), 1), max(contexts, default=0)
        groups.append(Group(name, sum(costs.values()), *sizes, dict(costs)))
    return groups


def costliest(items: Iterable[Costly]) -> list[Costly]:
    return sorted((it for it in items if it.cost), key=lambda it: -it.cost)


def shares_of(cells: Iterable[Cell]) -> list[Share]:
    parts = defaultdict[str, defaultdict[str, float]](lambda: defaultdict(float))
    for (source, part), cost in (item for cell in cells for item in cell.costs.items()):
        parts[source][part] += cost
    costs = {source: sum(own.values()) for source, own in parts.items()}
    total = sum(costs.values()) or 1

    def named(source: str) -> list[Share]:
        return costliest(Share(n, cost, cost / total) for n, cost in parts[source].items() if n)

    return costliest(Share(it, cost, cost / total, named(it)) for it, cost in costs.items())
