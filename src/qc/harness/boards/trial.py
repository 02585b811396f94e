"""Compares the prompts that got their brief with those from which the trial withheld it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from qc.agents.records import Pair
from qc.base.display import counted
from qc.briefs.hook import journal
from qc.briefs.hook.briefed import Briefed, with_work
from qc.harness.brief_kinds import KINDS
from qc.harness.effects import CAPPED_AT, EffectEstimate, effect
from qc.harness.tables import Board, Table
from qc.harness.waste.turns import is_look

Finding = Literal["too little data", "helps", "harms", "no clear effect"]

FEWEST_IN_AN_ARM = 30
FEWEST_SESSIONS = 10

_MEASURES: dict[str, Callable[[Pair], float]] = {
    "looks": lambda pair: sum(map(is_look, (*pair.calls, *pair.delegated))),
    "turns": lambda pair: pair.turns,
    "tokens": lambda pair: pair.input_tokens + pair.output_tokens,
    "seconds": lambda pair: pair.seconds,
}
_METHOD = (
    "Each figure is the mean for one prompt, with values capped at the "
    f"{CAPPED_AT * 100:.0f}th percentile of both halves together. Intervals are over sessions. "
    "Looks include those of subagents; turns and tokens are the main agent's."
)


@dataclass(frozen=True)
class Comparison:
    """Holds the result for one kind of brief. `effects` is empty until both halves have one."""

    kind: str
    sent: int
    withheld: int
    sessions: int
    effects: Mapping[str, EffectEstimate]
    finding: Finding

    def sentence(self) -> str:
        name, setting = KINDS[self.kind]
        endings = {
            "too little data": f": too little data. It takes {FEWEST_IN_AN_ARM} in each half, "
            f"from {FEWEST_SESSIONS} sessions; there are {self.sent:,} sent and "
            f"{self.withheld:,} withheld, from {self.sessions:,}.",
            "helps": " help: keep them.",
            "harms": f" cost more than they save: switch them off with `qc config {setting} off`.",
            "no clear effect": " have no clear effect so far.",
        }
        return name.capitalize() + endings[self.finding]


@dataclass(frozen=True)
class TrialBoard(Board):
    """Holds a comparison for each kind. `unmined` counts briefs whose prompt is not mined yet."""

    kinds: Sequence[Comparison]
    unmined: int

    def sentences(self) -> list[str]:
        said = [comparison.sentence() for comparison in self.kinds]
        if self.unmined:
            said.append(
                f"Left out until `qc mine` has their work: {counted(self.unmined, 'brief')}."
            )
        return said or [
            "There is too little data: no brief has been part of a trial. Start one with "
            "`qc config trial on`, and work as usual."
        ]

    def tables(self) -> list[Table]:
        rows = [
            (it.kind, measure, *_cells(found))
            for it in self.kinds
            for measure, found in it.effects.items()
        ]
        header = ("brief", "measure", "sent", "withheld", "difference", "95%")
        notes = [*self.sentences(), *[_METHOD] * bool(rows)]
        return [Table("Briefs sent against briefs withheld", header, rows, notes)]


def _cells(found: EffectEstimate) -> tuple[str, ...]:
    digits = 0 if found.withheld >= 100 else 2
    interval = " to ".join(f"{bound:+,.{digits}f}" for bound in found.interval or ())
    means = (f"{mean:,.{digits}f}" for mean in (found.sent, found.withheld))
    return *means, f"{found.difference:+,.{digits}f}", interval or "-"


def _finding(effects: Mapping[str, EffectEstimate]) -> Finding:
    """Decides by the first measure that differs clearly: turns, then tokens, then looks."""
    for measure in ("turns", "tokens", "looks"):
        low, high = effects[measure].interval or (0, 0)
        if high < 0 or low > 0:
            return "helps" if high < 0 else "harms"
    return "no clear effect"


def compare(kind: str, briefed: Sequence[Briefed]) -> Comparison:
    arms = [each.entry.arm == journal.SENT for each in briefed]
    families = [each.pair.family for each in briefed]
    sent, withheld, sessions = arms.count(True), arms.count(False), len(set(families))
    effects = {
        name: effect([measure(each.pair) for each in briefed], arms, families)
        for name, measure in _MEASURES.items()
        if sent and withheld
    }
    enough = min(sent, withheld) >= FEWEST_IN_AN_ARM and sessions >= FEWEST_SESSIONS
    finding = _finding(effects) if enough else "too little data"
    return Comparison(kind, sent, withheld, sessions, effects, finding)


def trial_board(project: str | None) -> TrialBoard:
    drawn = [entry for entry in journal.entries(project) if entry.arm and entry.kind in KINDS]
    briefed = with_work(drawn, project)
    kinds = {kind: [each for each in briefed if each.entry.kind == kind] for kind in KINDS}
    comparisons = [compare(kind, of_kind) for kind, of_kind in kinds.items() if of_kind]
    return TrialBoard(comparisons, len(drawn) - len(briefed))
