"""Estimates what qc would have been worth: prompts answered or helped with, and turns saved.

It rests on what the hook would have said, and on the files that the agent went on to open.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from qc.base.ops import LOCATING_OPS, READ_FILE
from qc.base.plurals import counted
from qc.harness.boards.hook import HOOK
from qc.harness.metrics import Interval, Resampler
from qc.harness.replay import Trial
from qc.harness.tables import Board, Table, percent
from qc.history.records import Pair
from qc.hooks.journal import ANSWERED, LED, QUIET

# The agent opens what it was given, finds it useless, and starts as it would have anyway.
TURNS_LOST_TO_A_MISS = 1

_SHOWN_PROJECTS = 5
_METHOD = (
    "Each prompt is replayed through the hook against its repository at that time, with only "
    "earlier sessions learned. A hit saves the opening turns in which the agent only searched and "
    "listed before it opened the file; a right answer to a prompt that needed nothing else saves "
    "all turns but one. Any other time that qc spoke costs a turn. The agent never saw the advice, "
    "so this is an estimate, and the few lines that the hook adds are not priced."
)


def _used(trial: Trial) -> set[str]:
    """Gives the hook's files that the agent opened. An answer stands or falls with its first."""
    said = trial.predictions[HOOK]
    return set(said.files[:1] if said.status == ANSWERED else said.files) & set(trial.pair.files)


def turns_saved(trial: Trial) -> int:
    pair, said, used = trial.pair, trial.predictions[HOOK], _used(trial)
    if said.status == QUIET or not said.files:
        return 0
    if not used:
        return -TURNS_LOST_TO_A_MISS
    if said.status == ANSWERED and not pair.wrote and LOCATING_OPS.issuperset(pair.ops):
        return max(pair.turns - 1, 0)
    searching = LOCATING_OPS - {READ_FILE}
    search_end = min(
        call.turn
        for call in pair.calls
        if call.op not in searching or not used.isdisjoint((*call.reads, *call.edits))
    )
    return len({call.turn for call in pair.calls if call.turn < search_end})


def opening_search(pair: Pair) -> int:
    """Counts the turns spent locating and reading files before the agent did anything else."""
    end = min((c.turn for c in pair.calls if c.op not in LOCATING_OPS), default=float("inf"))
    return len({call.turn for call in pair.calls if call.turn < end})


def _outcome(turns: int) -> str:
    return f"{counted(abs(turns), 'model turn')} {'lost' if turns < 0 else 'saved'}"


@dataclass(frozen=True)
class Tally:
    """Counts one kind of advice and its effect on turns.

    `right` of the `prompts` had a file that the agent then opened.
    """

    prompts: int
    right: int
    turns_saved: int
    turns_lost: int

    @classmethod
    def of(cls, trials: Sequence[Trial], status: str) -> Tally:
        spoken = [t for t in trials if (it := t.predictions[HOOK]).files and it.status == status]
        gains = list(map(turns_saved, spoken))
        saved, right = sum(gain for gain in gains if gain > 0), sum(bool(_used(t)) for t in spoken)
        return cls(len(spoken), right, saved, saved - sum(gains))


@dataclass(frozen=True)
class Estimate:
    """Estimates the turns saved on the replayed `prompts`, which really took `real_turns`."""

    prompts: int
    real_turns: int
    answers: Tally
    leads: Tally
    net_turns_saved: int
    net_interval: Interval | None

    @classmethod
    def of(cls, replayed: Sequence[Trial]) -> Estimate:
        gains = list(map(turns_saved, replayed))
        mean = Resampler([one.pair.family for one in replayed]).share(gains)
        return cls(
            len(replayed),
            sum(one.pair.turns for one in replayed),
            Tally.of(replayed, ANSWERED),
            Tally.of(replayed, LED),
            sum(gains),
            (mean[0] * len(gains), mean[1] * len(gains)) if mean else None,
        )

    def sentences(self) -> list[str]:
        answers, leads, net = self.answers, self.leads, self.net_turns_saved
        spread = kinder = ""
        if leads.turns_lost:
            kinder = (
                " That charges a turn for every unused lead, which the logs cannot confirm. If the "
                f"agent passes over them for free: {_outcome(net + leads.turns_lost)}."
            )
        if self.net_interval:
            low, high = map(round, self.net_interval)
            spread = f"; 95% interval of the saving {low:,} to {high:,}"
        return [
            f"Of {counted(self.prompts, 'prompt')} replayed, qc would have answered "
            f"{answers.prompts:,} ({answers.right:,} rightly) and offered leads on "
            f"{leads.prompts:,} ({leads.right:,} with a file that the agent then opened).",
            f"Estimate, net of wrong answers and unused leads: {_outcome(net)}, of "
            f"{self.real_turns:,} ({percent(abs(net) / max(self.real_turns, 1))}{spread}).{kinder}",
        ]

    def table(self) -> Table:
        rows = [
            (name, *(f"{count:,}" for count in asdict(tally).values()))
            for name, tally in (("answers", self.answers), ("leads", self.leads))
        ]
        header = ("qc gave", "prompts", "right", "turns saved", "turns lost")
        return Table("Behind the estimate", header, rows, [_METHOD])


@dataclass(frozen=True)
class LeftOut:
    project: str
    prompts: int
    reason: str


@dataclass(frozen=True)
class Verdict(Board):
    """Sums up what qc would have been worth.

    `estimate` is None if nothing could be replayed. The other counts are of the logs alone.
    """

    prompts: int
    real_turns: int
    opening_hunt_turns: int
    estimate: Estimate | None
    left_out: Sequence[LeftOut]

    def sentences(self) -> list[str]:
        said = [
            f"The history holds {counted(self.prompts, 'prompt')} and "
            f"{counted(self.real_turns, 'model turn')}. Finding and reading files before any other "
            f"work took {self.opening_hunt_turns:,} of the turns "
            f"({percent(self.opening_hunt_turns / max(self.real_turns, 1))})."
        ]
        if self.estimate:
            said += self.estimate.sentences()
        if missing := sum(project.prompts for project in self.left_out):
            what = "The estimate leaves them out" if self.estimate else "So there is no estimate"
            said.append(
                f"{counted(missing, 'prompt')} in {counted(len(self.left_out), 'project')} could "
                f"not be replayed. {what}. A replay needs the project's git history; if its folder "
                "has moved, run `qc mine --map OLD=NEW`."
            )
        return said

    def tables(self) -> list[Table]:
        tables = [self.estimate.table()] if self.estimate else []
        if self.left_out:
            rows = [(p.project, f"{p.prompts:,}", p.reason) for p in self.left_out]
            more = len(rows) - _SHOWN_PROJECTS
            notes = [f"And {more:,} more, which --json lists."] if more > 0 else []
            header = ("project", "prompts", "why")
            tables.append(Table("Not replayed", header, rows[:_SHOWN_PROJECTS], notes))
        return tables


def verdict(
    prompts: Sequence[Pair], replayed: Sequence[Trial], failures: Mapping[str, str]
) -> Verdict:
    """Builds the verdict from the hook's trials.

    `failures` says, for each project that could not be replayed, why not.
    """
    done = {one.pair.id for one in replayed}
    missing = Counter(pair.project for pair in prompts if pair.id not in done)
    return Verdict(
        len(prompts),
        sum(pair.turns for pair in prompts),
        sum(map(opening_search, prompts)),
        Estimate.of(replayed) if replayed else None,
        [
            LeftOut(project, count, failures.get(project, "older than its first commit"))
            for project, count in missing.most_common()
        ],
    )
