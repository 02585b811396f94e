"""Counts what no cost includes, and says why."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from qc.agents.records import Pair, SubagentTurn
from qc.base.ops import DELEGATE
from qc.harness.cost.prices import UNKNOWN_MODEL, Prices, rounded
from qc.harness.tables import percent


@dataclass(frozen=True)
class Unpriced:
    """Counts the main-chain turns that no cost includes, and their tokens where those are known.

    `not_mined_again` were stored by an earlier release, and the log of those `without_counts` gave
    none. `models` have no price. `subagents` counts prompts whose subagents' logs were not mined.
    """

    turns: int
    tokens: int
    not_mined_again: int
    without_counts: int
    models: Sequence[str]
    subagents: int

    def sentences(self, among: int) -> list[str]:
        said = []
        if self.turns:
            share, tokens = percent(self.turns / among), rounded(self.tokens)
            said.append(
                f"{self.turns:,} of the turns ({share}, {tokens} tokens) could not be priced."
            )
        if self.not_mined_again:
            said.append(
                f"An earlier release mined {self.not_mined_again:,} of them: `qc mine` fills in "
                "those whose logs still exist."
            )
        if self.without_counts:
            said.append(f"For {self.without_counts:,}, the log gives no count of the input.")
        if self.models:
            said.append(f"No price matches {', '.join(self.models)}.")
        if self.subagents:
            said.append(f"The subagents of {self.subagents:,} of the prompts left no counts.")
        return said


def unpriced_of(pairs: Sequence[Pair], helpers: Sequence[SubagentTurn], prices: Prices) -> Unpriced:
    why, tokens, models = Counter[str](), 0, set()
    for pair in pairs:
        if not pair.replies:
            why["old"] += pair.turns
            tokens += pair.input_tokens + pair.output_tokens
        for reply in pair.replies:
            if not reply.usage.context:
                why["old" if reply.input_tokens else "no count"] += 1
            elif not prices.of(reply.usage.model):
                why["no price"] += 1
                models.add(reply.usage.model)
            else:
                continue
            tokens += reply.input_tokens + reply.output_tokens
    models |= {it.usage.model for it in helpers if not prices.of(it.usage.model)}
    counted_in = {turn.family for turn in helpers}
    delegating = (it for it in pairs if it.intent and DELEGATE in it.ops)
    # Those of a prompt that has no counts itself may yet be mined with it.
    priced = (it for it in delegating if any(reply.usage.context for reply in it.replies))
    unlogged = sum(it.family not in counted_in for it in priced)
    names = sorted(model or UNKNOWN_MODEL for model in models)
    return Unpriced(why.total(), tokens, why["old"], why["no count"], names, unlogged)
