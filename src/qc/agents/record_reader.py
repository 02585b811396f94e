"""Defines the base class of the log readers, which parses lines and tracks session and folder."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable

from qc.agents.conversation import Conversation
from qc.agents.envelopes import human_text, starts_machine_turn
from qc.agents.fields import as_folder, as_name, as_text, made_id
from qc.agents.lines import Record, parse_line
from qc.agents.turns import Origin, Turn


class RecordReader(ABC):
    """Parses one agent's logs. The lines may start anywhere in a log, and come in parts."""

    @staticmethod
    @abstractmethod
    def recognises(record: Record) -> bool:
        """Says whether only this agent's logs hold such a record."""

    def __init__(self, path: str, log: Conversation) -> None:
        """Starts on a log. Its file's name stands for the session until a record gives one."""
        self.log = log
        self.origin = Origin(as_name(os.path.basename(path).partition(".")[0]) or "unnamed", "")

    @abstractmethod
    def take(self, record: Record) -> None:
        """Reports to the conversation what one record says."""

    def read(self, lines: Iterable[bytes]) -> None:
        for line in lines:
            for record in parse_line(line, self.log.skipped):
                self.take(record)

    def locate(self, session: object, folder: object) -> None:
        """Sets the current session and working folder. An empty value keeps the previous one."""
        self.origin = self.origin._replace(
            session=as_name(session) or self.origin.session,
            folder=as_folder(folder) or self.origin.folder,
        )
        self.log.start = self.log.start or self.origin.folder

    def message(self, turn_id: str, stamp: object, text: str, after: str = "") -> None:
        """Takes text in the user's role, which a person or the client may have written."""
        if (prompt := human_text(text)) is None:
            self.log.notice_fallback(text)
        if prompt or starts_machine_turn(text):
            self.log.begin(turn_id, self.origin, stamp, prompt or "", after)

    def turn(self, stamp: object) -> Turn:
        """Returns the current turn. Work before any prompt is given one without a prompt."""
        turn_id = "" if self.log.turn else made_id(self.origin.session, as_text(stamp))
        return self.log.turn or self.log.begin(turn_id, self.origin, stamp)
