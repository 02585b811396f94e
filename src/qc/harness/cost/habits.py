"""Prices what recurs in sessions: hooks' text, briefs that go unused, and wasted turns."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from qc.agents.conversation import OWN_HOOK
from qc.base.settings import load_settings
from qc.briefs.hook import backoff, journal
from qc.briefs.hook.briefed import with_work
from qc.harness.brief_kinds import KINDS
from qc.harness.cost.prices import rounded
from qc.harness.cost.savings import LEAST_SAVING, Advice
from qc.harness.cost.sessions import CHARACTERS_PER_TOKEN, Request, Session
from qc.harness.waste.classes import CLASSES, FIRST_LOOK, WasteClass, Work, find_waste
from qc.harness.waste.remedies import WITH_COMMANDS, remedies_for

# The characters in a token of prose and of dense code.
_CHARACTERS_RANGE = (5, 3)
_FEWEST_INJECTIONS, _FEWEST_TURNS = 3, 20
_HEEDED = 0.5
_BY_LENGTH = (
    f"A token is {CHARACTERS_PER_TOKEN} characters, or {min(_CHARACTERS_RANGE)} to "
    f"{max(_CHARACTERS_RANGE)} for the range, and is sent again until the next compaction."
)


def _range(share: float, less: float = 0.0) -> tuple[float, float]:
    low, high = (share * CHARACTERS_PER_TOKEN / it - less for it in _CHARACTERS_RANGE)
    return low, high


def spared(request: Request) -> float:
    """Prices doing without a turn. Its output and its calls' results would still be needed."""
    return request.carried * request.rates.cache_read


def heavy_hooks(sessions: Sequence[Session], total: float) -> Iterator[Advice]:
    texts = defaultdict(list)
    for session in sessions:
        for at, request in enumerate(session.requests):
            for hook, tokens in request.injected:
                # The log may show more than the request can have held.
                sent = min(tokens, request.context - request.carried)
                texts[hook].append((sent, sent * session.token_costs[at]))
    for hook, found in texts.items():
        tokens, cost = map(sum, zip(*found, strict=True))
        if len(found) < _FEWEST_INJECTIONS or (share := cost / total) < LEAST_SAVING:
            continue
        is_own = hook == OWN_HOOK
        yield Advice(
            "hook-text",
            share,
            _range(share),
            f'The hook "{hook}" added about {rounded(tokens / len(found))} tokens, '
            f"{len(found):,} times.",
            "Run `qc config trial on` to see whether the briefs pay, or lower `qc config "
            "brief_budget`."
            if is_own
            else "Shorten what that hook prints, or remove it from the agent's settings.",
            f"All of its text goes. {_BY_LENGTH}",
            "The turns that the briefs spare come back."
            if is_own
            else "The agent no longer knows what the hook told it.",
            {"hook": hook, "injections": len(found), "tokens": round(tokens)},
        )


def losing_briefs(sessions: Sequence[Session], total: float) -> Iterator[Advice]:
    """Prices the kinds of brief that the hook has backed off, net of the turns that they spared."""
    openings = {
        request.pair.id: (session, at)
        for session in sessions
        for at, request in reversed([*enumerate(session.requests)])
    }
    settings = load_settings()
    for project in sorted({session.first.pair.project for session in sessions}):
        for kind, loss in backoff.losses_in(project).items():
            name, setting = KINDS.get(kind, ("", ""))
            # A subagent's brief is no part of the main chain's cost.
            if kind == journal.SUBAGENT or not getattr(settings, setting, False):
                continue
            entries = journal.entries(project, journal.LED)
            sent = [it for it in entries if it.kind == kind and it.arm != journal.WITHHELD]
            cost = gain = 0.0
            for briefed in (it for it in with_work(sent, project) if it.pair.id in openings):
                session, at = openings[briefed.pair.id]
                cost += briefed.entry.size / CHARACTERS_PER_TOKEN * session.token_costs[at] / total
                if briefed.is_used is not False:
                    turn = session.requests[at]
                    gain += backoff.TURNS_SPARED * turn.context * turn.rates.cache_read / total
            if _range(cost, gain)[0] > 0:
                yield Advice(
                    "losing-brief",
                    cost - gain,
                    _range(cost, gain),
                    f"In {os.path.basename(project)}, {loss.used} of the last {loss.briefs} {name} "
                    "were used.",
                    f"The hook now sends one in {backoff.TRY_EVERY} there. `qc config {setting} "
                    "off` stops them in every project.",
                    f"A brief that is used spares {backoff.TURNS_SPARED} turns. {_BY_LENGTH}",
                    "The setting also stops the briefs that pay.",
                    {"project": project, "kind": kind, **loss._asdict()},
                )


def _step(kind: WasteClass, turns: Sequence[Request], projects: Mapping[str, Work]) -> str:
    """Names the very command, if the project with most of these turns has lately had one."""
    if kind in WITH_COMMANDS:
        ((project, _),) = Counter(turn.pair.project for turn in turns).most_common(1)
        since = min(turn.pair.time for turn in turns)
        work = [it for it in projects[project] if it and it[0].pair.time >= since]
        for remedy in remedies_for(project, work):
            if remedy.name == kind.name:
                return f"Add to {os.path.basename(project)}'s CLAUDE.md or AGENTS.md: {remedy.line}"
    return kind.remedy


def wasted_turns(
    sessions: Sequence[Session], total: float, projects: Mapping[str, Work]
) -> Iterator[Advice]:
    """Prices the classes of waste, but for first looks: those take a replay of the hook."""
    found = find_waste(projects)
    requests = {(it.pair.id, it.number): it for session in sessions for it in session.requests}
    for kind in (it for it in CLASSES if it is not FIRST_LOOK):
        keys = ((turn.pair.id, turn.number) for turn in found[kind.name])
        turns = [requests[key] for key in keys if key in requests]
        ceiling = sum(map(spared, turns)) / total
        if len(turns) >= _FEWEST_TURNS and _HEEDED * ceiling >= LEAST_SAVING:
            yield Advice(
                kind.name,
                _HEEDED * ceiling,
                (0.0, ceiling),
                f"{len(turns):,} times, a turn {kind.description}.",
                _step(kind, turns, projects),
                "A turn that is spared saves one cached read of the context. The logs cannot show "
                "whether an agent heeds a remedy: the saving takes half, the range none to all.",
                "Some of these turns needed the result of the one before, and a standing "
                "instruction costs tokens in every session.",
                {"turns": len(turns)},
            )
