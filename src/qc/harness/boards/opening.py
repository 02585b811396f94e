"""Writes the top of `qc eval`'s report: the verdict, the largest savings, and what to do next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from qc.base.display import counted
from qc.base.settings import load_settings
from qc.harness.boards.cost import CostBoard
from qc.harness.boards.trial import TrialBoard
from qc.harness.boards.verdict import Verdict
from qc.harness.cost.savings import Advice
from qc.harness.report import PageSection
from qc.harness.tables import paragraph, percent

_LARGEST = 3


def _installing(verdict: Verdict, cost: CostBoard) -> Iterator[Advice]:
    """Prices the turns that the hook would spare, each as one cached read of the context."""
    if verdict.worth_installing and (estimate := verdict.estimate) and cost.replayed:
        each = cost.replayed.resent / max(estimate.real_turns, 1)
        low, high = estimate.net_interval or (estimate.net_turns_saved,) * 2
        yield Advice(
            "install-hook",
            each * estimate.net_turns_saved,
            (each * low, each * high),
            "A brief would spare some of the agent's first looks.",
            "Run `qc install`.",
            "The replayed prompts stand for the recent ones.",
            "A brief that goes unused costs its tokens, which the saving allows for.",
        )


def _savings(advice: Sequence[Advice], cost: CostBoard) -> PageSection:
    if not cost.replayed:
        return PageSection("The largest savings", ["Unknown: no turn could be priced."])
    largest = sorted(advice, key=lambda it: -it.saving)[:_LARGEST]
    return PageSection(
        f"The largest savings, as shares of {cost.replayed.words()}",
        [f"{it.headline()} {it.step}" for it in largest] or ["Nothing would save 1%."],
    )


def _next_steps(
    verdict: Verdict, cost: CostBoard, trial: TrialBoard, is_installed: bool
) -> list[str]:
    steps = [it.sentence() for it in trial.kinds if it.finding == "harms"][:1]
    if verdict.estimate and verdict.worth_installing is not False and not trial.kinds:
        left = ["`qc install`"] * (not is_installed)
        left += ["`qc config trial on`"] * (not load_settings().trial)
        steps += [f"Run {', then '.join(left)} to measure the briefs live."] * bool(left)
    elif verdict.left_out and not verdict.estimate:
        steps.append(
            "If a project's folder has moved, run `qc mine --map OLD=NEW`, and this again."
        )
    elif trial.kinds and not steps:
        steps.append("Read `qc eval trial`, which measures the briefs that were sent.")
    if old := cost.unpriced.not_mined_again:
        steps.append(
            f"Run `qc mine`: {percent(old / cost.turns)} of the turns could not be priced, and it "
            "fills in those whose logs still exist."
        )
    more = "replays every prompt, and shows" if verdict.older else "shows"
    return [*steps, f"`qc eval cost` gives the details and risks. `--all` {more} every board."]


def opening(
    verdict: Verdict, cost: CostBoard, trial: TrialBoard, is_installed: bool
) -> list[PageSection]:
    totals = f"{counted(cost.prompts, 'prompt')} and {counted(cost.turns, 'model turn')}"
    if cost.is_partial:
        priced = percent(1 - cost.unpriced.turns / cost.turns)
        spent = f"; the {priced} that could be priced cost {cost.spent()}" if cost.cost else ""
    else:
        spent = f", which cost {cost.spent()}"
    advice = [*cost.advice, *(() if is_installed else _installing(verdict, cost))]
    return [
        PageSection(
            "Verdict", [*verdict.headline(is_installed), f"The history holds {totals}{spent}."]
        ),
        _savings(advice, cost),
        PageSection("What to do next", _next_steps(verdict, cost, trial, is_installed)),
    ]


def format_opening(sections: list[PageSection]) -> str:
    lines = []
    for section in sections:
        lines += [section.title, *(paragraph(line, "  ", "    ") for line in section.lines)]
    return "\n".join(lines)
