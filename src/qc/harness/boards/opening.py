"""Writes the top of `qc eval`'s report: what the hook saves, the worst waste, and next steps."""

from __future__ import annotations

from qc.base.display import counted, printable
from qc.harness.boards.trial import TrialBoard
from qc.harness.boards.verdict import Verdict
from qc.harness.boards.waste import WasteBoard
from qc.harness.report import PageSection
from qc.harness.tables import percent
from qc.harness.waste.classes import FIRST_LOOK

_LINE_CHARS = 160
_LARGEST = 3
_STEPS = 4


def _next_steps(verdict: Verdict, waste: WasteBoard, trial: TrialBoard) -> list[str]:
    steps = [it.sentence() for it in trial.kinds if it.finding == "harms"][:1]
    if verdict.estimate and verdict.worth_installing is not False and not trial.kinds:
        steps.append("Run `qc install`, then `qc config trial on` to measure the briefs live.")
    elif verdict.left_out and not verdict.estimate:
        steps.append(
            "If a project's folder has moved, run `qc mine --map OLD=NEW`, and this again."
        )
    elif trial.kinds and not steps:
        steps.append("Read `qc eval trial`, which measures the briefs that were sent.")
    if waste.wasted:
        # The remedy for first looks is the hook, which the verdict has already covered.
        steps += [it.remedy for it in waste.classes if it.turns and it.name != FIRST_LOOK.name][:1]
        lines = [
            f"In {it.project}, add to CLAUDE.md or AGENTS.md: {it.line}" for it in waste.remedies
        ]
        steps += [line for line in lines if len(line) <= _LINE_CHARS][:1]
        steps.append("See examples and every remedy with `qc eval waste`.")
    return steps[:_STEPS] or ["Keep working, run `qc mine`, and ask again."]


def opening(verdict: Verdict, waste: WasteBoard, trial: TrialBoard) -> list[PageSection]:
    wastes = [
        f"{percent(it.share)} {it.name} ({counted(it.turns, 'turn')}): {it.description}"
        for it in waste.classes[:_LARGEST]
        if it.turns
    ]
    return [
        PageSection("Verdict", verdict.headline()),
        PageSection("The largest wastes (ceilings)", wastes or ["None."]),
        PageSection("What to do next", _next_steps(verdict, waste, trial)),
    ]


def format_opening(sections: list[PageSection]) -> str:
    lines = []
    for section in sections:
        lines += [section.title, *(f"  {printable(line)}" for line in section.lines)]
    return "\n".join(lines)
