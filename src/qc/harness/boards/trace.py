"""Shows what each router makes of one sentence, when it has learned from the whole history."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from qc.agents.records import Pair
from qc.base.english.context import Context
from qc.base.errors import InputError
from qc.harness.routers import EMBEDDING, ROUTERS
from qc.harness.routers.embedding import EmbeddingUnavailableError, Encoder
from qc.harness.routers.nearest import EmbeddingRouter, NearestRouter, Neighbour
from qc.harness.tables import Board, Table, shorten

NEIGHBOURS = 5

_PULLED_WIDTH = 36
_TEXT_WIDTH = 72


@dataclass(frozen=True)
class TraceRow:
    name: str
    op: str | None
    pulled: str
    matched: str


@dataclass(frozen=True)
class Trace(Board):
    intent: str
    routers: Sequence[TraceRow]
    nearest: dict[str, list[Neighbour]]

    def tables(self) -> list[Table]:
        rows = [
            (r.name, r.op or "-", shorten(r.pulled, _PULLED_WIDTH), shorten(r.matched, _TEXT_WIDTH))
            for r in self.routers
        ]
        title = f'Routing "{shorten(self.intent, _TEXT_WIDTH)}"'
        tables = [Table(title, ("router", "op", "pulls", "matches"), rows)]
        for name, neighbours in self.nearest.items():
            past = [
                (f"{n.similarity:.2f}", n.op, shorten(n.intent, _TEXT_WIDTH)) for n in neighbours
            ]
            notes = [] if past else ["No past prompt is similar."]
            tables.append(
                Table(f"Past prompts, by {name}", ("similarity", "op", "prompt"), past, notes)
            )
        return tables


def trace(
    intent: str,
    pairs: Sequence[Pair],
    context: Context | None = None,
    make_encoder: Callable[[], Encoder] = Encoder,
) -> Trace:
    if not intent.strip():
        raise InputError('the sentence is empty; try: qc eval trace "run the tests"')
    rows, nearest = [], {}
    for name, train in ROUTERS.items():
        try:
            router = EmbeddingRouter(pairs, make_encoder()) if name == EMBEDDING else train(pairs)
        except EmbeddingUnavailableError as error:
            rows.append(TraceRow(name, None, "", str(error)))
            continue
        why = router.explain(intent, context)
        rows.append(TraceRow(name, router(intent, context), why.pulled, why.matched))
        if isinstance(router, NearestRouter):
            nearest[name] = router.neighbours(intent, NEIGHBOURS)
    return Trace(intent, rows, nearest)
