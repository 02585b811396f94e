"""Says where the cost of each request went.

A log gives the size of each request, and not its content. So growth from one request to the next is
put down to what came between: the model's output, hooks' text, and then the results of its calls or
else a prompt. Each later request pays for those tokens again, at the price of a cache read. What a
miss cost beyond that is a source of its own. The sources of a request add up to its cost.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from qc.agents.records import Pair
from qc.base.ops import OTHER
from qc.harness.cost.sessions import HOUR, Request, Session

START, RESULTS, OUTPUT, MISSES = "starting-context", "tool-results", "output", "cache-misses"
SUBAGENTS, HOOKS, PROMPTS, EARLIER = "subagents", "hooks", "prompts", "earlier-conversation"
DESCRIPTIONS = {
    START: "system prompt, tools and instructions, in every request",
    RESULTS: "what the tools gave back, sent with every later request",
    OUTPUT: "the model's own text, thinking and calls",
    MISSES: "context that had to be sent at full price again",
    SUBAGENTS: "all of their requests",
    HOOKS: "text that hooks added, sent with every later request",
    PROMPTS: "prompts, with their attachments and the client's notices",
    EARLIER: "summaries after compacting, and what a fork began with",
}
# The shortest time for which providers keep a cache, in seconds.
_SHORTEST_LIFE = 300

Key = tuple[str, str]  # A source, and the part of it.


def miss_cause(before: Request, request: Request, lasts_an_hour: bool) -> str:
    if request.follows_compaction:
        return "a compaction"
    if request.idle >= HOUR:
        return "an idle hour"
    if request.usage.model != before.usage.model:
        return "a change of model"
    if request.idle >= _SHORTEST_LIFE and not lasts_an_hour:
        return "five idle minutes"
    return "nothing that the log shows" if request.number else "a prompt"


def _ops_by_turn(pair: Pair) -> dict[int, list[str]]:
    ops = defaultdict[int, list[str]](list)
    for call in pair.calls:
        ops[call.turn].append(call.op)
    for number, reply in enumerate(pair.replies):
        ops[number] += [OTHER] * len(reply.chores)
    return ops


def _added(
    session: Session, before: Request | None, request: Request, ops: list[str]
) -> dict[Key, float]:
    """Splits the tokens that are new in a request. Parallel calls share their results evenly."""
    known = [((HOOKS, hook), tokens) for hook, tokens in request.injected]
    rest = [(RESULTS, op) for op in ops] or [(PROMPTS, "")]
    if before is None:
        known.insert(0, ((START, ""), session.start))
        rest = rest if session.is_whole else [(EARLIER, "")]
    elif request.follows_compaction:
        rest = [(EARLIER, "")]
    else:
        known.append(((OUTPUT, "sent again"), before.usage.output))
    added, left = defaultdict[Key, float](float), float(request.context - request.carried)
    for key, tokens in known:
        added[key] = min(tokens, left)
        left -= added[key]
    for key in rest:
        added[key] += left / len(rest)
    return added


def _shrunk(held: dict[Key, float], start: float, tokens: int) -> dict[Key, float]:
    """Keeps the starting context, and an equal share of everything else."""
    rest = {key: size for key, size in held.items() if key[0] != START}
    start = min(start, tokens)
    share = (tokens - start) / (sum(rest.values()) or 1)
    return {(START, ""): start} | {key: size * share for key, size in rest.items() if share}


def costs_by_source(session: Session) -> Iterator[tuple[Request, dict[Key, float]]]:
    held: dict[Key, float] = {}
    before, ops, lasts_an_hour = None, dict[int, list[str]](), False
    for request in session.requests:
        usage, read = request.usage, request.rates.cache_read
        if before and request.carried < before.context:
            held = _shrunk(held, session.start, request.carried)
        costs = {key: tokens * read for key, tokens in held.items()}
        rest = request.cost - request.carried * read
        rest -= costs.setdefault((OUTPUT, "generated"), usage.output * request.rates.output)
        if before and request.missed:
            key = MISSES, miss_cause(before, request, lasts_an_hour)
            rest -= costs.setdefault(key, request.missed * (request.fresh_rate - read))
        if new := request.context - request.carried:
            called = ops.get(before.number if before else 0, [])
            for key, tokens in _added(session, before, request, called).items():
                costs[key] = costs.get(key, 0.0) + rest * tokens / new
                held[key] = held.get(key, 0.0) + tokens
        yield request, costs
        if not before or before.pair is not request.pair:
            ops = _ops_by_turn(request.pair)
        before, lasts_an_hour = request, lasts_an_hour or bool(usage.hour_write)
