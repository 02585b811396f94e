"""Shows what the history cost, where that went, and what would save most of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from qc.agents.records import Pair, SubagentTurn
from qc.agents.usage import Usage
from qc.base.display import counted
from qc.base.errors import InputError
from qc.harness.cost import sources
from qc.harness.cost.advice import Basis, advise
from qc.harness.cost.breakdown import Group, Share, cells_of, costliest, groups_of, shares_of
from qc.harness.cost.change import Change, change_since, prompt_costs
from qc.harness.cost.prices import INPUT_TOKENS, Prices, Rates, amount, rounded
from qc.harness.cost.savings import Advice
from qc.harness.cost.sessions import Session, sessions_of
from qc.harness.cost.unpriced import Unpriced, unpriced_of
from qc.harness.tables import Board, Table, monday_of, percent, tail

_KINDS = ("input", "cache_write", "cache_read", "output")
_SHOWN_PARTS, _SHOWN_GROUPS, _LEAST_PART = 5, 8, 0.001
_COLUMNS = {
    sources.START: "start",
    sources.RESULTS: "results",
    sources.OUTPUT: "output",
    sources.MISSES: "misses",
    sources.SUBAGENTS: "subagents",
    sources.HOOKS: "hooks",
}


@dataclass(frozen=True)
class CostBoard(Board):
    """Holds costs in `unit`. `tokens` are the main chain's, and `cost` includes subagents."""

    unit: str
    prompts: int
    turns: int
    compactions: int
    cost: float
    tokens: Mapping[str, int]
    subagent_tokens: Mapping[str, int]
    unpriced: Unpriced
    advice: Sequence[Advice]
    replayed: Basis | None
    change: Change | None
    sources: Sequence[Share]
    projects: Sequence[Group]
    models: Sequence[Group]
    weeks: Sequence[Group]
    days: Sequence[Group]

    @property
    def is_partial(self) -> bool:
        return self.unpriced.turns > self.turns / 100

    def spent(self) -> str:
        unit = "input tokens" if self.unit == INPUT_TOKENS else "at your prices"
        return f"{amount(self.cost, self.unit)} {unit}"

    def _totals(self) -> Table:
        chains = {"main chain": self.tokens, "subagents": self.subagent_tokens}
        rows = [(name, *(f"{it[kind]:,}" for kind in _KINDS)) for name, it in chains.items()]
        work = f"{counted(self.prompts, 'prompt')} and {counted(self.turns, 'model turn')}"
        unpriced = self.unpriced.sentences(self.turns)
        if not any(self.tokens.values()) and not any(self.subagent_tokens.values()):
            return Table("What it cost", (), [], [" ".join([f"There are {work}.", *unpriced])])
        spent = f"cost {'at least ' * self.is_partial}{self.spent()}"
        note = f"{work}, with {counted(self.compactions, 'compaction')}, {spent}."
        if self.unit == INPUT_TOKENS:
            rates = Rates()
            note += (
                f" For every model a cache read counts {rates.cache_read:g}, a write "
                f"{rates.cache_write:g}, or {rates.hour_write:g} if kept for an hour, and an "
                f"output token {rates.output:g}; --price gives money."
            )
        notes = [note, " ".join(unpriced)]
        header = ("tokens", "fresh input", "cache write", "cache read", "output")
        return Table("What it cost", header, rows, [*filter(None, notes)])

    def advice_tables(self) -> list[Table]:
        if not self.replayed:
            return []
        basis = f"{self.replayed.words()}, on {', '.join(self.replayed.models)}"
        if not self.advice:
            return [Table("What would save most", (), [], [f"Nothing would save 1% of {basis}."])]
        note = f"Savings are shares of {basis}. They overlap, so they do not add up."
        return [
            Table("What would save most", (), [], [note]),
            *(
                Table(
                    it.headline(),
                    (),
                    [],
                    [],
                    {"Do": it.step, "Risk": it.risk, "Assumes": it.assumptions},
                )
                for it in self.advice
            ),
        ]

    def _sources(self) -> Table:
        rows = []
        for source in self.sources:
            shown = [it for it in source.parts[:_SHOWN_PARTS] if it.share >= _LEAST_PART]
            shown += [it for it in source.parts if it.name == "qc" and it not in shown]
            after = "after " if source.name == sources.MISSES else ""
            named = [(source.name, source, sources.DESCRIPTIONS[source.name])]
            named += [(f"  {after}{part.name}", part, "") for part in shown]
            rows += [(n, amount(it.cost, self.unit), percent(it.share), d) for n, it, d in named]
        return Table("Where the cost goes", ("source", "cost", "share", ""), rows)

    def _grouped(self, by: str, shown: Sequence[Group], among: int) -> Table:
        rows = [
            (
                tail(it.name),
                amount(it.cost, self.unit),
                rounded(it.mean_context) if it.turns else "-",
                *(f"{it.sources.get(name, 0) / (it.cost or 1):.0%}" for name in _COLUMNS),
            )
            for it in shown
        ]
        notes = [f"--json lists all {among:,}."] if among > len(shown) else []
        return Table(f"By {by}", (by, "cost", "context", *_COLUMNS.values()), rows, notes)

    def breakdown(self) -> list[Table]:
        tables = [
            self._sources(),
            self._grouped("project", self.projects[:_SHOWN_GROUPS], len(self.projects)),
            self._grouped("model", self.models[:_SHOWN_GROUPS], len(self.models)),
            self._grouped("week", self.weeks[-_SHOWN_GROUPS:], len(self.weeks)),
        ]
        return [table for table in tables if table.rows]

    def tables(self) -> list[Table]:
        said = self.change.sentences(self.unit) if self.change else []
        change = [Table("Before and since", (), [], said)] if said else []
        return [*change, self._totals(), *self.advice_tables(), *self.breakdown()]


def _tokens(usages: Sequence[Usage]) -> dict[str, int]:
    return {kind: sum(getattr(usage, kind) for usage in usages) for kind in _KINDS}


def _change(
    pairs: Iterable[Pair],
    sessions: Iterable[Session],
    helpers: Iterable[tuple[SubagentTurn, float]],
    since: float,
) -> Change:
    costs = [(it.pair.family, it.pair.time, it.cost) for own in sessions for it in own.requests]
    costs += [(turn.family, turn.time, cost) for turn, cost in helpers]
    prompts = [(pair.family, pair.time) for pair in pairs if pair.intent]
    return change_since(prompt_costs(prompts, costs), since)


def _announced(sessions: Sequence[Session], progress: Callable[[str], None]) -> Iterator[Session]:
    for number, session in enumerate(sessions, 1):
        progress(f"pricing session {number:,} of {len(sessions):,}")
        yield session


def cost_board(
    pairs: Sequence[Pair],
    subagent_turns: Sequence[SubagentTurn] = (),
    prices: Prices | None = None,
    since: float | None = None,
    progress: Callable[[str], None] = lambda text: None,
) -> CostBoard:
    """Prices the work from `since` on, and compares it with the earlier `pairs`."""
    prices, start = prices or Prices(), since or 0
    chosen = [pair for pair in pairs if pair.time >= start]
    turns = sum(pair.turns for pair in chosen)
    if not turns and not any(pair.turns for pair in pairs):
        raise InputError("the history has no model turn in that time")
    sessions = sessions_of(pairs, prices)
    helpers = [
        (it, rates.cost(it.usage)) for it in subagent_turns if (rates := prices.of(it.usage.model))
    ]
    replies = [reply for pair in chosen for reply in pair.replies]
    delegated = [turn for turn in subagent_turns if turn.time >= start]
    cells = cells_of(_announced(sessions, progress), helpers, start)
    shares = shares_of(cells.values())
    return CostBoard(
        prices.unit,
        sum(bool(pair.intent) for pair in chosen),
        turns,
        sum(reply.follows_compaction for reply in replies),
        sum(source.cost for source in shares),
        _tokens([reply.usage for reply in replies]),
        _tokens([turn.usage for turn in delegated]),
        unpriced_of(chosen, delegated, prices),
        *advise(pairs, sessions, start),
        None if since is None else _change(pairs, sessions, helpers, since),
        shares,
        costliest(groups_of(cells, lambda place: place.project)),
        costliest(groups_of(cells, lambda place: place.model)),
        groups_of(cells, lambda place: monday_of(place.day)),
        groups_of(cells, lambda place: place.day),
    )
