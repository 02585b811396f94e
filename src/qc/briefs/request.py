"""Describes what a brief is made for: the prompt, and what its reader holds or may not see."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from qc.agents.live_log import Changes, Session, no_changes
from qc.agents.shown_lines import WHOLE_FILE, Lines
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.base.english.asking import only_steers
from qc.base.english.context import Context
from qc.base.nearness import is_within


def _anything(_path: str) -> bool:
    return True


class BriefRequest(NamedTuple):
    """Holds a prompt and its session.

    `seen` lists the files that the session has opened, the latest last. `held` gives the lines of
    each file that the model has before it, whether it read them or was `told` them. Those that it
    was told are current, and `changes` gives what is left of those that it read. `allowed` says
    whether a path may be named. The reader is in `folder` of the tree and began in `start`.
    """

    prompt: str
    context: Context | None = None
    seen: Sequence[str] = ()
    held: Mapping[str, Sequence[Lines]] = {}
    allowed: Callable[[str], bool] = _anything
    folder: str = ""
    start: str = ""
    scope: Scope = EVERYWHERE
    told: Mapping[str, Sequence[Lines]] = {}
    changes: Changes = no_changes

    @classmethod
    def of(
        cls,
        prompt: str,
        session: Session,
        sent: Mapping[str, Sequence[Lines]] | None = None,
        allowed: Callable[[str], bool] = _anything,
    ) -> BriefRequest:
        """Joins what a session has read to what earlier briefs have `sent` it."""
        held = {path: session.parts.get(path, (WHOLE_FILE,)) for path in session.seen}
        sent = sent or {}
        held |= {path: (*held.get(path, ()), *spans) for path, spans in sent.items()}
        context, changes = session.context, session.changes
        return cls(prompt, context, session.seen, held, allowed, told=sent, changes=changes)

    @property
    def is_command(self) -> bool:
        """Recognises a slash command. A path is not one."""
        first = next(iter(self.prompt[:200].split()), "")
        return first.startswith("/") and "/" not in first[1:] and "." not in first

    @property
    def subject(self) -> str:
        """Gives the words that may be about code: of a slash command, its arguments."""
        return "".join(self.prompt.split(None, 1)[1:]) if self.is_command else self.prompt

    @property
    def topic(self) -> str:
        """Gives the words by which files are ranked. A command's name may be all that there is."""
        return self.prompt.lstrip()[1:] if self.is_command else self.prompt

    @property
    def only_steers(self) -> bool:
        """Recognises a "yes, go ahead", unless it lets work begin that the last turn described."""
        return only_steers(self.topic) and not (self.is_fresh and self.context)

    @property
    def is_fresh(self) -> bool:
        """Says whether the model has opened no file yet, so that it must look before it answers."""
        return not self.seen

    def may_quote(self, path: str) -> bool:
        """Says whether a file's text may be shown. An agent may be confined to where it began."""
        return is_within(self.start, path)

    def lines_held(self, path: str) -> Sequence[Lines]:
        """Gives the ranges that the model has as they are now, which a brief may leave out."""
        if (unchanged := self.changes(path)) is None:
            return self.held.get(path, ())
        return (*unchanged, *self.told.get(path, ()))

    def holds_whole(self, path: str) -> bool:
        return WHOLE_FILE in self.lines_held(path)

    def has_read_whole(self, path: str) -> bool:
        """Says whether the model has some version of a file, and so is unlikely to open it."""
        return WHOLE_FILE in self.held.get(path, ())
