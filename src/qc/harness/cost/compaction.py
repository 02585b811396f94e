"""Replays sessions as if they had been compacted: at a cap, or before a long break."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

from qc.agents.client import Compaction
from qc.agents.installs import load_setup
from qc.agents.registry import CLIENTS, HOOKS
from qc.base.display import counted
from qc.harness.cost.prices import rounded
from qc.harness.cost.savings import LEAST_SAVING, Advice
from qc.harness.cost.sessions import HOUR, Request, Session

CAPS = tuple(1000 * cap for cap in (100, 150, 200, 250, 300, 400, 500, 600, 800))
SUMMARY_TOKENS, EXTRA_TURNS = 6000, 5
# The tokens that the agent reads again after a compaction: as expected, at worst and at best.
REBUILT = (55_000, 80_000, 30_000)
FEWEST_TURNS_BETWEEN = 50
# In public logs, a compaction takes about this long.
_SECONDS = 98
# Of caps whose savings differ by less than this, the largest is named.
_SAME_SAVING = 0.01
_FEWEST_RESUMES = 3
_CHARGE = (
    f"Each compaction is charged a read of the context, a summary of {SUMMARY_TOKENS:,} tokens, a "
    f"rewrite of the cache, {EXTRA_TURNS} more turns, and {min(REBUILT):,} to {max(REBUILT):,} "
    "tokens read again, which gives the range."
)
_LOSES_DETAIL = "A summary loses detail, and a replay cannot see whether answers get worse."


@dataclass(frozen=True)
class Replay:
    """Sums up one cap. `sessions` reached it, and they have `turns` in all."""

    cap: int
    saving: float
    compactions: int
    sessions: int
    turns: int


class _Compactor:
    """Prices a compaction of one session."""

    def __init__(self, session: Session, rebuilt: int) -> None:
        requests = session.requests
        self.left = session.start + SUMMARY_TOKENS + rebuilt
        self._output = sum(request.usage.output for request in requests) / len(requests)

    def charge(self, request: Request, context: float, read_rate: float) -> float:
        """Prices everything up to the point at which `left` tokens are in the cache."""
        rates = request.rates
        summary = context * read_rate + SUMMARY_TOKENS * rates.output
        turn = self.left * rates.cache_read + self._output * rates.output
        return summary + self.left * request.fresh_rate + EXTRA_TURNS * turn


def _resending(request: Request, tokens: float) -> float:
    """Prices so many of the tokens that a request sent again. A cache holds the earliest ones."""
    hit = request.carried - request.missed
    missed = max(tokens - hit, 0) if request.is_miss else min(request.missed, tokens)
    return missed * request.fresh_rate + (tokens - missed) * request.rates.cache_read


def replay_session(session: Session, trigger: int, rebuilt: int) -> tuple[float, int]:
    """Gives the cost saved, and the number of compactions, if no request may pass `trigger`."""
    if all(request.context <= trigger for request in session.requests):
        return 0.0, 0
    compactor, saved, count, held = _Compactor(session, rebuilt), 0.0, 0, 0.0
    for request in session.requests:
        # Where the real context shrank, the replayed one is no larger.
        held, new = min(held, request.carried), request.context - request.carried
        if held + new > trigger and held > compactor.left:
            saved -= compactor.charge(request, held, request.carry_rate)
            held, count = compactor.left, count + 1
            saved += _resending(request, request.carried) - held * request.rates.cache_read
        elif held < request.carried:
            saved += _resending(request, request.carried) - _resending(request, held)
        held += new
    return saved, count


def replay(
    sessions: Sequence[Session], total: float, cap: int, headroom: int, rebuilt: int
) -> Replay:
    results = [(it, *replay_session(it, cap - headroom, rebuilt)) for it in sessions]
    reached = [session for session, _, count in results if count]
    return Replay(
        cap,
        sum(saved for _, saved, _ in results) / total,
        sum(count for *_, count in results),
        len(reached),
        sum(len(session.requests) for session in reached),
    )


def _best_cap(agent: str, sessions: Sequence[Session], total: float) -> Iterator[Advice]:
    client = CLIENTS.get(agent)
    setting = client.compaction if client else Compaction()
    tried = [[replay(sessions, total, cap, setting.headroom, it) for it in REBUILT] for cap in CAPS]
    # Even at worst, a cap must pay and must not compact too often.
    sound = [
        (usual, worst, best)
        for usual, worst, best in tried
        if usual.saving >= LEAST_SAVING
        and worst.saving > 0
        and usual.turns >= FEWEST_TURNS_BETWEEN * usual.compactions
    ]
    if not sound:
        return
    top = max(usual.saving for usual, *_ in sound)
    usual, *_ = chosen = [it for it in sound if it[0].saving >= top - _SAME_SAVING][-1]
    if agent in HOOKS and 0 < load_setup(agent, ()).compaction_cap() <= usual.cap:
        return
    peak = max(request.context for session in sessions for request in session.requests)
    savings = [it.saving for it in chosen]
    yield Advice(
        "compact-earlier",
        usual.saving,
        (min(savings), max(savings)),
        f"{counted(usual.sessions, 'session')} of {client.title if client else agent} outgrew a "
        f"window of {rounded(usual.cap)} tokens, up to {rounded(peak)}.",
        setting.step(usual.cap),
        f"The same work is replayed under each cap. {_CHARGE}",
        f"{counted(usual.compactions, 'more compaction')}, one in "
        f"{usual.turns // usual.compactions:,} turns of those sessions, of about {_SECONDS} s "
        f"each. {_LOSES_DETAIL}",
        {"agent": agent, **asdict(usual), "caps": [asdict(it) for it, *_ in tried]},
    )


def compact_earlier(sessions: Sequence[Session], total: float) -> Iterator[Advice]:
    by_agent = defaultdict(list)
    for session in sessions:
        by_agent[session.first.pair.agent].append(session)
    for agent, own in by_agent.items():
        yield from _best_cap(agent, own, total)


def _spared_by_compacting(session: Session, request: Request, rebuilt: int) -> float:
    compactor, read = _Compactor(session, rebuilt), request.rates.cache_read
    instead = compactor.charge(request, request.carried, read) + compactor.left * read
    return _resending(request, request.carried) - instead


def cold_resumes(sessions: Sequence[Session], total: float) -> Iterator[Advice]:
    """Prices compacting before each break after which a large context was sent afresh."""
    cold = [
        (session, request)
        for session in sessions
        for request in session.requests
        if request.idle >= HOUR
        and request.is_miss
        and _spared_by_compacting(session, request, max(REBUILT)) > 0
    ]
    usual, worst, best = (
        sum(_spared_by_compacting(*it, rebuilt) for it in cold) / total for rebuilt in REBUILT
    )
    if len(cold) < _FEWEST_RESUMES or usual < LEAST_SAVING:
        return
    least = min(request.carried for _, request in cold)
    yield Advice(
        "cold-resume",
        usual,
        (worst, best),
        f"{len(cold):,} times a large session went on after its cache had expired.",
        f"With over {rounded(least)} tokens of context, compact before a break of an hour, or "
        "start a new session after it.",
        f"Each is replayed as a compaction before the break. {_CHARGE} The smaller requests that "
        "would follow are not counted.",
        f"It takes knowing of the break beforehand. {_LOSES_DETAIL}",
        {"resumes": len(cold), "least_context": least},
    )
