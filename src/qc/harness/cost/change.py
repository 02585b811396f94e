"""Compares the cost of a prompt since a date with that in the month before."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from qc.harness.cost.prices import amount
from qc.harness.cost.savings import DAY, RECENT_DAYS
from qc.harness.effects import CAPPED_AT, effect
from qc.harness.metrics import Interval

Finding = Literal["too little data", "fell", "rose", "no clear change"]

FEWEST_PROMPTS, FEWEST_SESSIONS = 30, 5


@dataclass(frozen=True)
class Period:
    prompts: int
    sessions: int
    cost_per_prompt: float | None = None


@dataclass(frozen=True)
class Change:
    """Holds both periods. `interval` is the 95% one of the relative change."""

    finding: Finding
    before: Period
    since: Period
    interval: Interval | None = None

    def sentences(self, unit: str) -> list[str]:
        before, since = self.before, self.since
        sizes = (
            f"{before.prompts:,} prompts in {before.sessions:,} sessions before, and "
            f"{since.prompts:,} in {since.sessions:,} since"
        )
        if not (self.interval and before.cost_per_prompt and since.cost_per_prompt):
            return [
                f"There is too little data to say whether the cost of a prompt fell: {sizes}. It "
                f"takes {FEWEST_PROMPTS} in {FEWEST_SESSIONS} on each side."
            ]
        verb = "shows no clear change" if self.finding == "no clear change" else self.finding
        low, high = self.interval
        return [
            f"The cost of a prompt {verb}: from {amount(before.cost_per_prompt, unit)} to "
            f"{amount(since.cost_per_prompt, unit)}, or "
            f"{since.cost_per_prompt / before.cost_per_prompt - 1:+.0%} "
            f"(95% interval {low:+.0%} to {high:+.0%}).",
            f"That is {sizes}, with their subagents. Costs are capped at the "
            f"{CAPPED_AT * 100:.0f}th percentile, and the interval is over sessions. The work may "
            "have changed too.",
        ]


class PromptCost(NamedTuple):
    time: float
    family: str
    cost: float


def prompt_costs(
    prompts: Iterable[tuple[str, float]], costs: Iterable[tuple[str, float, float]]
) -> list[PromptCost]:
    """Charges each cost, given with its family and time, to the prompt that came last before it."""
    times = defaultdict(list)
    for family, time in sorted(prompts):
        times[family].append(time)
    sums = defaultdict[tuple[float, str], float](float)
    for family, time, cost in costs:
        if reached := bisect_right(times[family], time):
            sums[times[family][reached - 1], family] += cost
    return [PromptCost(*key, cost) for key, cost in sorted(sums.items())]


def change_since(prompts: Sequence[PromptCost], since: float) -> Change:
    """Takes the prompts in time order."""
    last = max((it.time for it in prompts if it.time < since), default=since)
    chosen = [it for it in prompts if it.time >= last - RECENT_DAYS * DAY]
    sides = [[it for it in chosen if (it.time >= since) == later] for later in (False, True)]
    sizes = [(len(side), len({it.family for it in side})) for side in sides]
    if any(count < FEWEST_PROMPTS or sessions < FEWEST_SESSIONS for count, sessions in sizes):
        return Change("too little data", Period(*sizes[0]), Period(*sizes[1]))
    times, families, costs = zip(*chosen, strict=True)
    found = effect(costs, [time >= since for time in times], families)
    low, high = (bound / (found.withheld or 1) for bound in found.interval or (0, 0))
    finding: Finding = "fell" if high < 0 else "rose" if low > 0 else "no clear change"
    return Change(
        finding, Period(*sizes[0], found.withheld), Period(*sizes[1], found.sent), (low, high)
    )
