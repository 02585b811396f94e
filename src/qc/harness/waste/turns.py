"""Splits the work done for a prompt into the model's turns."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from qc.agents.records import Call, ModelTurn, Pair
from qc.base.ops import BUILD, EDIT, GIT, INSPECT, LOCATING_OPS, READ, TEST

_LOOKING_OPS = LOCATING_OPS | {INSPECT, GIT}
_CHORES = {"todo": "(updates its to-do list)", "wait": "(waits)", "other": "(does a chore)"}
# A longer reply means that the machine was asleep.
_LONGEST_REPLY_SECONDS = 1200.0


class Turn(NamedTuple):
    """Holds one reply of the main agent, not a subagent. `number` counts from 0 for each prompt."""

    pair: Pair
    number: int
    calls: tuple[Call, ...]
    chores: tuple[str, ...]
    tokens: int
    seconds: float

    @property
    def only_looks(self) -> bool:
        return bool(self.calls) and all(map(is_look, self.calls))

    @property
    def only_edits(self) -> bool:
        return bool(self.calls) and all(call.op == EDIT for call in self.calls)

    @property
    def only_checks(self) -> bool:
        return bool(self.calls) and all(call.op in (TEST, BUILD) for call in self.calls)

    @property
    def summary(self) -> str:
        """Says what the turn did: its commands, or else its tools with their files."""
        said = [
            call.command or " ".join((call.tool, *call.patterns, *call.edits, *call.reads))
            for call in self.calls
        ]
        return "; ".join(said or dict.fromkeys(_CHORES[chore] for chore in self.chores))


def is_look(call: Call) -> bool:
    return call.effect == READ and call.op in _LOOKING_OPS


def turns_of(pair: Pair) -> list[Turn]:
    """Lists a pair's turns. Where the history has only its total cost, each gets an equal part."""
    calls = defaultdict(list)
    for call in pair.calls:
        calls[call.turn].append(call)
    turns = []
    for number in range(pair.turns):
        reply = pair.replies[number] if number < len(pair.replies) else _average_turn(pair)
        tokens = reply.input_tokens + reply.output_tokens
        seconds = min(reply.seconds, _LONGEST_REPLY_SECONDS)
        turns.append(Turn(pair, number, tuple(calls[number]), reply.chores, tokens, seconds))
    return turns


def _average_turn(pair: Pair) -> ModelTurn:
    count = pair.turns
    return ModelTurn(pair.input_tokens // count, pair.output_tokens // count, pair.seconds / count)
