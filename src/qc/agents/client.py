"""Defines the description of one agent: where its logs are, and how it takes a hook."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

Environment = Mapping[str, str]


class Envelopes(NamedTuple):
    """Lists the text that a client itself logs in the user's role, which is no prompt."""

    wrappers: tuple[str, ...] = ()  # Tags around context that is added to a real prompt.
    preambles: tuple[str, ...] = ()  # Openings of context that ends at one of `request_headings`.
    request_headings: tuple[str, ...] = ()
    new_work: tuple[str, ...] = ()  # Openings of text that gives the agent something else to do.
    notices: tuple[str, ...] = ()  # Openings of text that does not interrupt the current work.
    whole_notices: tuple[str, ...] = ()  # Notices that count only as a whole message.


class HookSetup(NamedTuple):
    """Says where and how `qc install` adds the hook to an agent."""

    user_file: str  # In the user's folder.
    project_file: str  # In a project.
    prompt_event: str
    start_event: str
    timeout: int  # In the client's own unit. The hook's own deadline comes far sooner.
    mcp_add: str  # The command before qc's own. It may hold `{scope}` and `{env}`.
    mcp_remove: str
    project_scope: str = "local"  # Its word for one project, as the `{scope}` of `mcp_add`.
    allows_comments: bool = False  # In its settings.
    setup: str = ""  # `MODULE:CLASS` of its `setup.Setup`, imported only when it is needed.
    note: str = ""  # Shown after installing.
    subagent_event: str = ""  # Comes before a call of one of `subagent_tools`.
    subagent_tools: tuple[str, ...] = ()
    cap: int = 10_000  # The most text that reaches the model whole.
    cap_in_bytes: bool = False
    # Given an event's fields and the environment: whether this client sent it, and whether a
    # person would then see the reason for which a prompt is stopped.
    sent: Callable[[Mapping[str, object], Environment], bool] = lambda fields, environ: False
    can_show: Callable[[Mapping[str, object], Environment], bool] = lambda fields, environ: True

    @property
    def events(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.prompt_event, self.start_event, self.subagent_event)))


class Compaction(NamedTuple):
    """Says how a user makes the agent compact within a window of so many tokens.

    The agent compacts when its context comes within `headroom` tokens of that window.
    """

    step: Callable[[int], str] = lambda cap: f"Run /compact when the context nears {cap:,} tokens."
    headroom: int = 0


class Client(NamedTuple):
    """Describes one agent. `name` is stored in the history and typed in commands."""

    name: str
    title: str
    folder: str  # The user's folder, unless `folder_variable` names another.
    folder_variable: str
    log_folders: tuple[str, ...]  # In the user's folder.
    reader: str  # `MODULE:CLASS`, imported only when a log is read.
    # Lists further logs, or folders of them, to which the agent's variables or settings point.
    moved_logs: Callable[[], Iterable[str]] = tuple
    revision: int = 1  # Raised when the reader gets more out of a log, so that logs are read again.
    resume: str = ""  # The command that reopens `{session}`.
    log_note: str = ""  # Shown in the help of `qc mine`.
    envelopes: Envelopes = Envelopes()
    hook: HookSetup | None = None
    compaction: Compaction = Compaction()
    # It starts with the first of these groups of files or folders that a project has.
    instruction_files: tuple[tuple[str, ...], ...] = (("AGENTS.md",),)
    start_variable: str = ""  # Tells a hook or a server the folder in which the session began.
    # Given the folders of a session, lists the files that may hold rules. See `read_rules`.
    rule_files: Callable[[Iterable[str], Environment], Iterable[str]] | None = None

    def user_path(self, *parts: str, environ: Environment = os.environ) -> str:
        chosen = environ.get(self.folder_variable) or self.folder
        return os.path.join(os.path.abspath(os.path.expanduser(chosen)), *parts)

    def log_places(self) -> list[str]:
        return [*map(self.user_path, self.log_folders), *self.moved_logs()]
