"""Defines what `brief` returns."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from qc.answers.records import Answer
from qc.base.records import Record


@dataclass(frozen=True)
class Excerpt(Record):
    """Holds consecutive lines of a file as a brief shows them, with secrets masked.

    `symbol` names the definition that the first of them is in, if there is one.
    """

    path: str
    start: int
    end: int
    text: str
    symbol: str | None = None


@dataclass(frozen=True)
class Span(Record):
    """Gives a symbol's lines, its comment included. `name` is "" if it may not be shown."""

    name: str
    start: int
    end: int


@dataclass(frozen=True)
class MappedFile(Record):
    """Gives a likely file's length in `lines`, and the symbols in it that bear on the prompt."""

    path: str
    lines: int
    symbols: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Occurrences(Record):
    """Says where a name, a text or a rare word of the prompt is, as paths with their lines.

    It is `complete` if there is no other line, so one with no `places` then occurs nowhere.
    """

    text: str
    places: tuple[tuple[str, tuple[int, ...]], ...] = ()
    complete: bool = False


@dataclass(frozen=True)
class Dependent(Record):
    """Is a line that a change to `subject` may touch: a "caller", "user", "importer" or "test"."""

    subject: str
    relation: str
    path: str
    line: int
    symbol: Span | None = None


@dataclass(frozen=True)
class CodeMap(Record):
    """Says where to read. Paths are from the top of the tree, and the likeliest file is first."""

    files: tuple[MappedFile, ...] = ()
    mentions: tuple[Occurrences, ...] = ()
    dependents: tuple[Dependent, ...] = ()

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class BriefStep(Record):
    """Describes one part of a brief.

    `delta` is the weight that qc gave it, and `characters` what it cost. `passed_over` names the
    best of the symbols that were left out for it, each with its own Δ.
    """

    operator: str
    target: str
    delta: float
    characters: int
    passed_over: tuple[str, ...] = ()


@dataclass(frozen=True)
class Brief(Record):
    """Holds the output of a model's likely first look. `text` is "" if there is nothing to say.

    `commands` are the git commands that were run for it, and `views` what they show. `reason` says
    why a `map` was given or not, and `chance` how likely the agent is to open a file of that map.
    A question that qc settled has its `answer`.
    """

    text: str = ""
    excerpts: tuple[Excerpt, ...] = ()
    commands: tuple[str, ...] = ()
    trace: tuple[BriefStep, ...] = ()
    views: tuple[str, ...] = ()
    reason: str = ""
    chance: float = 0.0
    map: CodeMap = CodeMap()
    answer: Answer | None = None

    @property
    def paths(self) -> tuple[str, ...]:
        """Lists the files that it points to, outside git's views."""
        hits, places = self.answer.hits if self.answer else (), self.map.mentions
        paths = [it.path for it in hits] + [it.path for it in self.map.files]
        paths += [it.path for it in self.excerpts] + [it.path for it in self.map.dependents]
        return tuple(dict.fromkeys(paths + [path for it in places for path, _ in it.places]))

    def as_dict(self) -> dict[str, Any]:
        return {
            **super().as_dict(),
            "excerpts": [excerpt.as_dict() for excerpt in self.excerpts],
            "trace": [step.as_dict() for step in self.trace],
            "map": self.map.as_dict(),
            "answer": self.answer and self.answer.as_dict(),
        }
