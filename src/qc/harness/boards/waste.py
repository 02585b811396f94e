"""Shows where the model's turns went: each class of waste, by project and by week."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from qc.agents.records import Pair
from qc.base.display import counted
from qc.base.errors import InputError
from qc.harness.boards.hook import replaces_first_look
from qc.harness.replay import Trial
from qc.harness.tables import Board, Table, monday_of, percent, shorten, tail
from qc.harness.waste.classes import CLASSES, FIRST_LOOK, WasteClass, find_waste, work_by_project
from qc.harness.waste.remedies import Remedy, by_worth, remedies_for
from qc.harness.waste.turns import Turn

_EXAMPLES = 2
_EXAMPLE_CHARS = 60
_SHOWN_PROJECTS = 5
_SHOWN_REMEDIES = 5
_CEILING = (
    "Each figure is a ceiling: the logs show what the turns cost, not whether an agent would heed "
    "the remedy. Classes overlap. Tokens include cached input, and time is the model's alone."
)


@dataclass(frozen=True)
class WasteExample:
    project: str
    session: str
    time: float
    prompt: str
    did: str


@dataclass(frozen=True)
class Cost:
    """Sums the turns of one class. `share` is of all main-chain turns."""

    name: str
    turns: int
    share: float
    tokens: int
    seconds: float


@dataclass(frozen=True)
class Waste(Cost):
    description: str
    remedy: str
    examples: Sequence[WasteExample]


@dataclass(frozen=True)
class Part:
    """Holds the classes of one project or one week, which is named by its Monday."""

    name: str
    turns: int
    classes: Sequence[Cost]


@dataclass(frozen=True)
class Replaced:
    """Counts the first looks that could be `replayed`, and the `turns` that briefs would save."""

    replayed: int
    turns: int


@dataclass(frozen=True)
class WasteBoard(Board):
    """Holds the classes of waste, the largest first.

    `wasted` counts the turns in any class. `averaged` counts turns whose cost is an average, since
    their log was deleted before qc began to store each turn's details.
    """

    turns: int
    wasted: int
    averaged: int
    classes: Sequence[Waste]
    replaced_by_briefs: Replaced
    remedies: Sequence[Remedy]
    projects: Sequence[Part]
    weeks: Sequence[Part]

    def _notes(self) -> list[str]:
        replaced = self.replaced_by_briefs
        notes = [
            f"{self.wasted:,} of the {counted(self.turns, 'turn')} "
            f"({percent(self.wasted / self.turns)}) are in some class. {_CEILING}"
        ]
        if replaced.replayed:
            notes.append(
                f"A brief would have replaced {replaced.turns:,} of the "
                f"{counted(replaced.replayed, 'first look')} that could be replayed."
            )
        elif any(it.turns for it in self.classes if it.name == FIRST_LOOK.name):
            notes.append(
                "How many first looks a brief would replace is unknown: a replay needs the "
                "project's git history. If its folder has moved, run `qc mine --map OLD=NEW`."
            )
        if self.averaged:
            notes.append(
                f"For {counted(self.averaged, 'turn')} the history has only the prompt's total "
                "cost, which is spread evenly, and no to-do updates, waits or refusals. `qc mine` "
                "fills them in where the logs still exist."
            )
        return notes

    def overview(self) -> Table:
        rows = [
            (it.name, *_cost_cells(it), percent(it.share), it.description) for it in self.classes
        ]
        header = ("class", "turns", "tokens", "minutes", "share", "a turn that")
        return Table("Where the turns went", header, rows, self._notes())

    def details(self) -> list[Table]:
        found = [it for it in self.classes if it.turns]
        examples = [
            (it.name, shorten(one.prompt, _EXAMPLE_CHARS // 2), shorten(one.did, _EXAMPLE_CHARS))
            for it in found
            for one in it.examples
        ]
        lines = [
            f"{tail(it.project)}, at most {counted(it.turns, 'turn')}: {it.line}"
            for it in self.remedies[:_SHOWN_REMEDIES]
        ]
        tables = [
            self._by_project(),
            Table("Examples", ("class", "prompt", "the turn"), examples),
            Table("Remedies", ("class", "remedy"), [(it.name, it.remedy) for it in found]),
            Table("Lines for CLAUDE.md or AGENTS.md", (), [], lines),
        ]
        return [table for table in tables if table.rows or table.notes]

    def _by_project(self) -> Table:
        rows = [
            (tail(project.name), it.name, *_cost_cells(it), percent(it.share))
            for project in self.projects[:_SHOWN_PROJECTS]
            for it in project.classes[:3]
            if it.turns and len(self.projects) > 1
        ]
        notes = ["`--project` shows one in full, and `--json` all of them."] if rows else []
        header = ("project", "class", "turns", "tokens", "minutes", "share")
        return Table("The largest projects' three largest classes", header, rows, notes)

    def tables(self) -> list[Table]:
        return [self.overview(), *self.details()]


def _cost_cells(cost: Cost) -> tuple[str, str, str]:
    return f"{cost.turns:,}", f"{cost.tokens:,}", f"{cost.seconds / 60:,.0f}"


def _cost(name: str, turns: Sequence[Turn], among: int) -> Cost:
    tokens, seconds = sum(turn.tokens for turn in turns), sum(turn.seconds for turn in turns)
    return Cost(name, len(turns), len(turns) / among, tokens, round(seconds, 1))


def _example(turn: Turn) -> WasteExample:
    pair = turn.pair
    return WasteExample(pair.project, pair.session, pair.time, pair.intent, turn.summary)


def _waste(kind: WasteClass, turns: Sequence[Turn], among: int) -> Waste:
    """Takes its examples from the latest prompts, preferring those that can be shown whole."""
    ranked = sorted(turns, key=lambda turn: (len(turn.summary) <= _EXAMPLE_CHARS, turn.pair.time))
    of_pair = {turn.pair.id: turn for turn in ranked if turn.pair.intent}
    examples = [_example(turn) for turn in [*reversed(of_pair.values())][:_EXAMPLES]]
    cost = vars(_cost(kind.name, turns, among))
    return Waste(**cost, description=kind.description, remedy=kind.remedy, examples=examples)


def _week(pair: Pair) -> str:
    return str(monday_of(date.fromtimestamp(pair.time)))


def _parts(
    pairs: Sequence[Pair], found: Mapping[str, Sequence[Turn]], part_of: Callable[[Pair], str]
) -> list[Part]:
    totals, turns = Counter[str](), defaultdict(list)
    for pair in pairs:
        totals[part_of(pair)] += pair.turns
    for name, of_class in found.items():
        for turn in of_class:
            turns[part_of(turn.pair), name].append(turn)
    parts = []
    for part, total in (+totals).most_common():
        costs = [_cost(name, turns[part, name], total) for name in found]
        parts.append(Part(part, total, sorted(costs, key=lambda cost: -cost.turns)))
    return parts


def waste_board(
    pairs: Sequence[Pair],
    replay: Callable[[Sequence[Pair]], Sequence[Trial]],
    since: float | None = None,
) -> WasteBoard:
    """Counts from `since` on. Earlier `pairs` only say which files earlier sessions read.

    `replay` is given the prompts that began with a look, and gives the hook's trials of them.
    """
    start = since or 0
    chosen = [pair for pair in pairs if pair.time >= start]
    if not (total := sum(pair.turns for pair in chosen)):
        raise InputError("the history has no model turn in that time")
    projects = work_by_project(pairs)
    found = {
        name: [turn for turn in turns if turn.pair.time >= start]
        for name, turns in find_waste(projects).items()
    }
    remedies = (
        remedy
        for project, work in projects.items()
        for remedy in remedies_for(project, [t for t in work if t and t[0].pair.time >= start])
    )
    looked = {turn.pair.id: turn.pair for turn in found[FIRST_LOOK.name]}
    replayed = [trial for trial in replay([*looked.values()]) if trial.pair.id in looked]
    classes = [_waste(kind, found[kind.name], total) for kind in CLASSES]
    return WasteBoard(
        total,
        len({(turn.pair.id, turn.number) for turns in found.values() for turn in turns}),
        sum(pair.turns for pair in chosen if not pair.replies),
        sorted(classes, key=lambda waste: -waste.turns),
        Replaced(len(replayed), sum(map(replaces_first_look, replayed))),
        by_worth(remedies),
        _parts(chosen, found, lambda pair: pair.project),
        sorted(_parts(chosen, found, _week), key=lambda week: week.name),
    )
