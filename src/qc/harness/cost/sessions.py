"""Lines up the priced requests of each conversation, and says what each sent again or missed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from qc.agents.records import ModelTurn, Pair
from qc.agents.usage import Usage
from qc.harness.cost.prices import Prices, Rates

CHARACTERS_PER_TOKEN = 4
HOUR = 3600
# The starting context of a session whose start is not in the history, in tokens.
USUAL_START = 30_000


@dataclass(slots=True)
class Request:
    """Holds one turn of the main chain.

    Of its context, `carried` tokens were sent before, and `missed` of those were not found in the
    cache. `fresh_rate` is what an uncached token cost in it. `idle` is the seconds since the
    request before. `injected` gives the tokens that each hook added.
    """

    pair: Pair
    number: int
    time: float
    usage: Usage
    rates: Rates
    context: int
    cost: float
    fresh_rate: float
    follows_compaction: bool
    injected: Sequence[tuple[str, float]]
    idle: float = 0.0
    carried: int = 0
    missed: int = 0

    @property
    def is_miss(self) -> bool:
        return 2 * self.missed > self.carried

    @property
    def carry_rate(self) -> float:
        """Gives the price of one more token among those that it sent again."""
        return self.fresh_rate if self.is_miss else self.rates.cache_read


@dataclass
class Session:
    """Holds a conversation with its resumes. It `is_whole` if its first request is among them."""

    requests: list[Request]
    is_whole: bool

    @property
    def first(self) -> Request:
        return self.requests[0]

    @property
    def ended(self) -> float:
        return self.requests[-1].time

    @cached_property
    def cost(self) -> float:
        return sum(request.cost for request in self.requests)

    @cached_property
    def model(self) -> str:
        return Counter(request.usage.model for request in self.requests).most_common(1)[0][0]

    @cached_property
    def start(self) -> float:
        """Counts the tokens before the first prompt: system prompt, tools and instructions."""
        first = self.first
        added = len(first.pair.intent) / CHARACTERS_PER_TOKEN + sum(n for _, n in first.injected)
        least = min(it.context for it in self.requests if it is first or it.follows_compaction)
        return min(max(first.context - added, 0) if self.is_whole else USUAL_START, least)

    @cached_property
    def token_costs(self) -> list[float]:
        """Gives for each request what one more token in it costs, up to the next compaction."""
        costs, later = [], 0.0
        for request in reversed(self.requests):
            costs.append(request.fresh_rate + later)
            later = 0.0 if request.follows_compaction else later + request.carry_rate
        return costs[::-1]


def _request(pair: Pair, number: int, reply: ModelTurn, rates: Rates, compacted: bool) -> Request:
    usage = reply.usage
    uncached = usage.input + usage.cache_write
    return Request(
        pair,
        number,
        pair.time + reply.ended,
        usage,
        rates,
        usage.context,
        rates.cost(usage),
        rates.uncached(usage) / uncached if uncached else rates.input,
        compacted,
        [(hook, size / CHARACTERS_PER_TOKEN) for hook, size in reply.injected],
    )


def _requests(pairs: Sequence[Pair], prices: Prices) -> list[Request]:
    requests, compacted = [], False
    for pair in pairs:
        for number, reply in enumerate(pair.replies):
            compacted |= reply.follows_compaction
            if reply.usage.context and (rates := prices.of(reply.usage.model)):
                requests.append(_request(pair, number, reply, rates, compacted))
                compacted = False
    return requests


def _link(session: Session) -> None:
    """Compares each request with the one before. A compaction keeps only the starting context."""
    before = None
    for request in session.requests:
        if before:
            request.idle = request.time - before.time
            kept = int(session.start) if request.follows_compaction else before.context
            request.carried = min(kept, request.context)
            request.missed = max(request.carried - request.usage.cache_read, 0)
        before = request


def sessions_of(pairs: Iterable[Pair], prices: Prices) -> list[Session]:
    """Groups pairs, which are in time order. A resume goes on from its parent; a fork does not."""
    logs = defaultdict(list)
    for pair in pairs:
        if pair.turns:
            logs[pair.family, pair.session].append(pair)
    sessions, latest = [], dict[str, Session | None]()
    for (family, _), own in logs.items():
        is_first, parent = family not in latest, latest.setdefault(family, None)
        if not (requests := _requests(own, prices)):
            continue
        if parent and parent.ended <= requests[0].time:
            parent.requests += requests
        else:
            latest[family] = session = Session(requests, is_first and requests[0].pair is own[0])
            sessions.append(session)
    for session in sessions:
        _link(session)
    return sessions
