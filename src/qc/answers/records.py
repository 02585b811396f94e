"""Defines what `ask` returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Final

from qc.base.literals import Op, Status
from qc.base.nearness import path_from
from qc.base.records import Record

CONVERGED: Final = "converged"
STALLED: Final = "stalled"
DEFERRED: Final = "deferred"
OUT_OF_TIME = "out of time"

MAX_LINES_PER_FILE = 5
HASH_DIGITS = 10


@dataclass(frozen=True)
class Hit(Record):
    """A place in the repository. `probability` is the calibrated chance that the file is needed.

    `symbol` is what the line defines or lies in, and `start` and `end` are its lines, with its
    comment. `column` counts bytes from 1. `code` is the source of those lines, if it was asked for.
    A hit is not `certain` if the line may refer to a namesake. `note` says where a call leads, or
    through what the line reaches the subject.
    """

    path: str
    line: int | None = None
    text: str = ""
    probability: float = 0.0
    symbol: str | None = None
    kind: str | None = None
    start: int | None = None
    end: int | None = None
    column: int | None = None
    code: str | None = None
    certain: bool = True
    note: str | None = None

    @property
    def remark(self) -> str:
        """Words the note and any doubt, to follow the line's text."""
        remarks = filter(None, (None if self.certain else "uncertain", self.note))
        return f"  [{text}]" if (text := ": ".join(remarks)) else ""

    def vimgrep(self) -> str:
        """Formats the hit as `path:line:column:text`, for an editor's list of places."""
        return f"{self.path}:{self.line or 1}:{self.column or 1}:{self.text}{self.remark}"


@dataclass(frozen=True)
class Commit(Record):
    """A commit that answers a question about history. `date` is the author's, in ISO 8601."""

    hash: str
    author: str
    date: str
    subject: str


@dataclass(frozen=True)
class Conversation(Record):
    """A mined conversation that mentions a topic, at `date`. The command `resume` reopens it."""

    date: str
    text: str
    resume: str


@dataclass(frozen=True)
class Step(Record):
    """One move of the search, with the unix command that it stands for.

    `delta` is how far it lowered the distance, and `passed_over` names the operators that were
    tried beside it and lowered it less. If it ranked files and was asked to explain, `signals`
    gives each signal with the score that it won the first file over the second.
    """

    operator: str
    op: Op
    command: str
    delta: float
    precision: str
    candidates: int
    passed_over: tuple[str, ...] = ()
    signals: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True)
class TriedPlan(Record):
    """One reading of the question, such as `callers(settle) + tests(settle)`.

    `proposed` is its chance by the wording, and `borne_out` its chance after the search, which
    ended at `distance` with this `outcome`. `distance` is None if it was not run.
    """

    plan: str
    proposed: float
    borne_out: float
    distance: float | None
    outcome: str
    won: bool


@dataclass(frozen=True)
class Answer(Record):
    """The outcome of one intent. `hits` holds the best files whatever the status.

    `confidence` is the chance that the intent is a lookup, was read rightly, and is answered.
    `op` is the op-kind that the op model expects, `total` the number of files that matched
    before `limit` cut the list, and `fallback` the model's reply if one was asked.
    `absent` is true only if qc has shown that there is none, and the status is then "stalled".
    `commits` answer a question about history, best first, and `conversations` hold a mention.
    """

    status: Status
    reason: str
    confidence: float
    hits: tuple[Hit, ...] = ()
    trace: tuple[Step, ...] = ()
    op: Op | None = None
    total: int = 0
    fallback: str | None = None
    absent: bool = False
    commits: tuple[Commit, ...] = ()
    conversations: tuple[Conversation, ...] = ()
    plans: tuple[TriedPlan, ...] = ()

    def __str__(self) -> str:
        """Gives what `qc ask` shows, remarks included, without colour."""
        from qc.answers.printing import lines_of

        return "\n".join(lines_of(self))

    def as_dict(self) -> dict[str, Any]:
        lists = ("hits", "trace", "commits", "conversations", "plans")
        nested = {name: [it.as_dict() for it in getattr(self, name)] for name in lists}
        return super().as_dict() | nested


def seen_from(folder: str, answer: Answer) -> Answer:
    """Gives the hits' paths from a folder of the tree, so that whoever is there can open them."""
    if not folder:
        return answer
    return answer.replace(
        hits=tuple(it.replace(path=path_from(folder, it.path)) for it in answer.hits)
    )


def note_on_omitted_lines(hits: tuple[Hit, ...]) -> str:
    """Warns when some file has as many hits as one may have, and so perhaps more matches."""
    spans = zip(hits, hits[MAX_LINES_PER_FILE - 1 :], strict=False)
    is_full = any(first.path == last.path for first, last in spans)
    return f"at most {MAX_LINES_PER_FILE} lines of a file are shown" if is_full else ""
