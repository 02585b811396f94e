"""Shows what the history cost, where that went, and what would save most of it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import NamedTuple, TypeVar

from qc.agents.records import Pair, SubagentTurn
from qc.agents.usage import Usage
from qc.base.display import counted
from qc.base.errors import InputError
from qc.base.ops import DELEGATE
from qc.harness.cost import sources
from qc.harness.cost.change import Change, change_since, prompt_costs
from qc.harness.cost.compaction import cold_resumes, compact_earlier
from qc.harness.cost.habits import heavy_hooks, losing_briefs, spared, wasted_turns
from qc.harness.cost.prices import INPUT_TOKENS, Prices, Rates, amount, rounded
from qc.harness.cost.savings import Advice, recent_sessions
from qc.harness.cost.sessions import Session, sessions_of
from qc.harness.cost.startup import grown_starts
from qc.harness.tables import Board, Table, monday_of, percent, tail
from qc.harness.waste.classes import work_by_project

_KINDS = ("input", "cache_write", "cache_read", "output")
_SHOWN_PARTS, _SHOWN_GROUPS, _LEAST_PART = 5, 8, 0.001
_UNKNOWN_MODEL = "unknown"
_COLUMNS = {
    sources.START: "start",
    sources.RESULTS: "results",
    sources.OUTPUT: "output",
    sources.MISSES: "misses",
    sources.SUBAGENTS: "subagents",
    sources.HOOKS: "hooks",
}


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


@dataclass(frozen=True)
class Basis:
    """Describes the recent sessions on which the advice rests. `cost` is their main chain's.

    `resent` is the share of that cost that went on sending context again.
    """

    sessions: int
    since: str
    models: Sequence[str]
    cost: float
    resent: float

    def words(self) -> str:
        return f"the cost of {counted(self.sessions, 'session')} since {self.since}"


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


Costly = TypeVar("Costly", Share, Group)


class _Place(NamedTuple):
    project: str
    model: str
    day: date


@dataclass
class _Cell:
    costs: defaultdict[sources.Key, float] = field(default_factory=lambda: defaultdict(float))
    contexts: list[int] = field(default_factory=list)


@lru_cache(maxsize=64)
def _day_of(quarter_hour: float) -> date:
    return date.fromtimestamp(quarter_hour * 900)


def _cells(
    sessions: Iterable[Session], helpers: Iterable[tuple[SubagentTurn, float]], since: float
) -> dict[_Place, _Cell]:
    cells = defaultdict[_Place, _Cell](_Cell)

    def cell_of(project: str, usage: Usage, time: float) -> _Cell:
        return cells[_Place(project, usage.model or _UNKNOWN_MODEL, _day_of(time // 900))]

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


def _groups(cells: Mapping[_Place, _Cell], name_of: Callable[[_Place], object]) -> list[Group]:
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


def _costliest(items: Iterable[Costly]) -> list[Costly]:
    return sorted((it for it in items if it.cost), key=lambda it: -it.cost)


def _shares(cells: Iterable[_Cell]) -> list[Share]:
    parts = defaultdict[str, defaultdict[str, float]](lambda: defaultdict(float))
    for (source, part), cost in (item for cell in cells for item in cell.costs.items()):
        parts[source][part] += cost
    costs = {source: sum(own.values()) for source, own in parts.items()}
    total = sum(costs.values()) or 1

    def named(source: str) -> list[Share]:
        return _costliest(Share(n, cost, cost / total) for n, cost in parts[source].items() if n)

    return _costliest(Share(it, cost, cost / total, named(it)) for it, cost in costs.items())


def _tokens(usages: Sequence[Usage]) -> dict[str, int]:
    return {kind: sum(getattr(usage, kind) for usage in usages) for kind in _KINDS}


def _unpriced(pairs: Sequence[Pair], helpers: Sequence[SubagentTurn], prices: Prices) -> Unpriced:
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
    names = sorted(model or _UNKNOWN_MODEL for model in models)
    return Unpriced(why.total(), tokens, why["old"], why["no count"], names, unlogged)


def _advise(
    pairs: Sequence[Pair], sessions: Sequence[Session], since: float
) -> tuple[list[Advice], Basis | None]:
    recent = recent_sessions([it for it in sessions if it.first.pair.time >= since])
    if not (total := sum(session.cost for session in recent)):
        return [], None
    projects = {session.first.pair.project for session in recent}
    work = work_by_project(pair for pair in pairs if pair.project in projects)
    found = (
        *compact_earlier(recent, total),
        *grown_starts(sessions, recent, total),
        *cold_resumes(recent, total),
        *heavy_hooks(recent, total),
        *losing_briefs(recent, total),
        *wasted_turns(recent, total, work),
    )
    basis = Basis(
        len(recent),
        str(date.fromtimestamp(min(session.first.time for session in recent))),
        sorted({session.model or _UNKNOWN_MODEL for session in recent}),
        total,
        sum(spared(request) for session in recent for request in session.requests) / total,
    )
    return sorted(found, key=lambda advice: -advice.saving), basis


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
    cells = _cells(_announced(sessions, progress), helpers, start)
    shares = _shares(cells.values())
    return CostBoard(
        prices.unit,
        sum(bool(pair.intent) for pair in chosen),
        turns,
        sum(reply.follows_compaction for reply in replies),
        sum(source.cost for source in shares),
        _tokens([reply.usage for reply in replies]),
        _tokens([turn.usage for turn in delegated]),
        _unpriced(chosen, delegated, prices),
        *_advise(pairs, sessions, start),
        None if since is None else _change(pairs, sessions, helpers, since),
        shares,
        _costliest(_groups(cells, lambda place: place.project)),
        _costliest(_groups(cells, lambda place: place.model)),
        _groups(cells, lambda place: monday_of(place.day)),
        _groups(cells, lambda place: place.day),
    )
