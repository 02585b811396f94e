"""Estimates what qc would have been worth: turns replaced, less the cost of tokens wasted.

It rests on the briefs that the hook would have sent, and on what the agent went on to look at.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from qc.agents.records import Pair
from qc.base.display import counted
from qc.base.ops import LOCATING_OPS
from qc.briefs.hook.journal import ANSWERED, LED
from qc.harness.boards.hook import HOOK, is_used, tokens_wasted, turns_replaced
from qc.harness.metrics import Interval, Resampler
from qc.harness.replay import Trial
from qc.harness.tables import Board, Table, percent

# In public logs, a read-only turn costs as much as 17,000 input tokens. A needless token costs as
# much as 10, since it is sent again for the rest of the session.
WASTED_TOKENS_PER_TURN = 1700
# With fewer briefs than this, the estimate says little either way.
_FEWEST_BRIEFS = 10
# Fewer of the newest sessions do not stand for the older ones.
_FEWEST_SESSIONS = 3

_SHOWN_PROJECTS = 5
_METHOD = (
    "Each prompt is replayed through the hook against its repository at that time, with only "
    "earlier sessions learned. A brief replaces a first turn that asked only for git's views "
    "that it held, or the searches that led straight to a read of files that it named, "
    "and that read too if it showed their code. "
    "Tokens are wasted on files that were not opened and on views that were not asked for, and "
    f"{WASTED_TOKENS_PER_TURN:,} of them cost as much as a turn. The agent never saw the briefs, "
    "and an excerpt may not have been enough, so this is an estimate; `qc eval trial` measures."
)


def _net_turns(trial: Trial) -> float:
    return turns_replaced(trial) - tokens_wasted(trial) / WASTED_TOKENS_PER_TURN


def opening_search(pair: Pair) -> int:
    """Counts the turns spent locating and reading files before the agent did anything else."""
    end = min((c.turn for c in pair.calls if c.op not in LOCATING_OPS), default=float("inf"))
    return len({call.turn for call in pair.calls if call.turn < end})


def _outcome(turns: int) -> str:
    return f"{counted(abs(turns), 'model turn')} {'lost' if turns < 0 else 'saved'}"


@dataclass(frozen=True)
class BriefTotals:
    """Totals one kind of brief. Of the `prompts` that got one, `right` went on to use it.

    `turns_lost` is `tokens_wasted`, converted to turns.
    """

    prompts: int
    right: int
    turns_saved: int
    tokens_wasted: int
    turns_lost: int

    @classmethod
    def of(cls, briefed: Sequence[Trial]) -> BriefTotals:
        replaced, wasted = sum(map(turns_replaced, briefed)), sum(map(tokens_wasted, briefed))
        lost = round(wasted / WASTED_TOKENS_PER_TURN)
        return cls(len(briefed), sum(map(is_used, briefed)), replaced, wasted, lost)


@dataclass(frozen=True)
class Estimate:
    """Estimates the turns saved on the replayed `prompts`, which really took `real_turns`.

    `answers` are the briefs for lookups, `leads` the maps, and `git` the rest.
    """

    prompts: int
    real_turns: int
    answers: BriefTotals
    leads: BriefTotals
    git: BriefTotals
    turns_replaced: int
    tokens_wasted: int
    net_turns_saved: int
    net_interval: Interval | None
    sessions: int

    @classmethod
    def of(cls, replayed: Sequence[Trial]) -> Estimate:
        gains = list(map(_net_turns, replayed))
        mean = Resampler([one.pair.family for one in replayed]).share(gains)
        said = [(one, one.predictions[HOOK]) for one in replayed]
        return cls(
            len(replayed),
            sum(one.pair.turns for one in replayed),
            BriefTotals.of([one for one, it in said if it.status == ANSWERED]),
            BriefTotals.of([one for one, it in said if it.status == LED and not it.views]),
            BriefTotals.of([one for one, it in said if it.status == LED and it.views]),
            sum(map(turns_replaced, replayed)),
            sum(map(tokens_wasted, replayed)),
            round(sum(gains)),
            (mean[0] * len(gains), mean[1] * len(gains)) if mean else None,
            len({one.pair.family for one in replayed}),
        )

    @property
    def briefs(self) -> int:
        return self.answers.prompts + self.leads.prompts + self.git.prompts

    def balance(self) -> str:
        return (
            f"{counted(self.briefs, 'brief')} would have replaced "
            f"{percent(self.turns_replaced / max(self.real_turns, 1))} of the turns and wasted "
            f"{counted(self.tokens_wasted, 'token')}"
        )

    def sentence(self) -> str:
        net, spread = self.net_turns_saved, ""
        if self.net_interval:
            low, high = map(round, self.net_interval)
            spread = f"; 95% interval of the saving {low:,} to {high:,}"
        return (
            f"Estimate, net of the wasted tokens: {_outcome(net)} "
            f"({percent(abs(net) / max(self.real_turns, 1))}{spread})."
        )

    def table(self) -> Table:
        kinds = {"lookups' answers": self.answers, "likely code": self.leads, "git": self.git}
        rows = [
            (name, *(f"{count:,}" for count in asdict(tally).values()))
            for name, tally in kinds.items()
        ]
        header = ("brief", "prompts", "used", "turns replaced", "tokens wasted", "turns lost")
        return Table("Behind the estimate", header, rows, [_METHOD])


@dataclass(frozen=True)
class LeftOut:
    project: str
    prompts: int
    reason: str


@dataclass(frozen=True)
class Verdict(Board):
    """Sums up what qc would have been worth.

    `estimate` is None if nothing could be replayed. `older` counts the prompts that could have
    been, and were skipped for speed. The other counts are of the logs alone.
    """

    prompts: int
    real_turns: int
    opening_hunt_turns: int
    estimate: Estimate | None
    left_out: Sequence[LeftOut]
    older: int = 0

    def _is_thin(self, estimate: Estimate) -> bool:
        is_narrow = bool(self.older) and estimate.sessions < _FEWEST_SESSIONS
        return is_narrow or estimate.briefs < _FEWEST_BRIEFS

    @property
    def worth_installing(self) -> bool | None:
        """Says whether the hook would have saved turns, or None if the replay cannot tell."""
        if not self.estimate or self._is_thin(self.estimate):
            return None
        low, high = self.estimate.net_interval or (0, 0)
        return None if low < 0 < high else self.estimate.net_turns_saved > 0

    def headline(self, is_installed: bool = False) -> list[str]:
        """Says in a sentence or two whether the hook is worth installing, and why."""
        worth = "worth keeping" if is_installed else "worth installing"
        if not self.estimate:
            return [f"Whether the hook is {worth} is unknown: no prompt could be replayed."]
        doubt = "early" if self._is_thin(self.estimate) else "close"
        doubt = f"It is too {doubt} to tell"
        if self.older:
            doubt = "The newest prompts do not show"
        opening = {
            True: f"The hook looks {worth} here",
            False: f"The hook does not look {worth} here",
            None: f"{doubt} whether the hook is {worth}",
        }[self.worth_installing]
        net = _outcome(self.estimate.net_turns_saved)
        return [f"{opening}: an estimated {net}.", self._balance(self.estimate)]

    def _balance(self, estimate: Estimate) -> str:
        which = f"{'the newest ' * bool(self.older)}{estimate.prompts / self.prompts:.0%}"
        which = "all" if estimate.prompts >= self.prompts else which
        return f"Replayed on {which} of the prompts, its {estimate.balance()}."

    def sentences(self) -> list[str]:
        said = [
            f"The history holds {counted(self.prompts, 'prompt')} and "
            f"{counted(self.real_turns, 'model turn')}. Finding and reading files before any other "
            f"work took {self.opening_hunt_turns:,} of the turns "
            f"({percent(self.opening_hunt_turns / max(self.real_turns, 1))})."
        ]
        if self.estimate:
            said += self._balance(self.estimate), self.estimate.sentence()
        if missing := sum(project.prompts for project in self.left_out):
            what = "The estimate leaves them out" if self.estimate else "So there is no estimate"
            said.append(
                f"{missing:,} of the prompts, in {counted(len(self.left_out), 'project')}, could "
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
    work: Sequence[Pair],
    replayed: Sequence[Trial],
    failures: Mapping[str, str],
    older: Sequence[Pair] = (),
) -> Verdict:
    """Builds the verdict from the hook's trials.

    `failures` says, for each project that could not be replayed, why not.
    """
    prompts = [pair for pair in work if pair.intent]
    done = {one.pair.id for one in replayed} | {pair.id for pair in older}
    missing = Counter(pair.project for pair in prompts if pair.id not in done)
    return Verdict(
        len(prompts),
        sum(pair.turns for pair in work),
        sum(map(opening_search, prompts)),
        Estimate.of(replayed) if replayed else None,
        [
            LeftOut(project, count, failures.get(project, "older than its first commit"))
            for project, count in missing.most_common()
        ],
        len(older),
    )
