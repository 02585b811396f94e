"""Finds the project's past prompts that hold a phrase."""

import re
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice

from qc.agents.records import Pair
from qc.answers.findings import Inquiry
from qc.answers.mentions.phrase import Phrase, composed, fold
from qc.answers.records import Conversation
from qc.base.errors import QcError
from qc.base.home import file_identity
from qc.base.project import project_root
from qc.history.search import resume_command
from qc.history.store import fulltext
from qc.history.store.database import history_path
from qc.history.store.reading import History
from qc.safety.secrets.paths import is_secret_path

_SHOWN = 3
_MOST_READ = 200
_BEFORE, _CHARACTERS = 40, 160
_ASKING = (
    r"\b(?:did|have|had) (?:i|we) (?:\w+ )?"
    r"(?:mention|discuss|talk|say|said|write|written|note|bring|brought|decide)"
)
_SENTENCE_END = r"[.!?\n]\s"


class _Reader(threading.local):
    """Keeps the history open until its file changes, as opening it takes longer than a search."""

    def __init__(self) -> None:
        self._opened = ExitStack()
        self._identity: object = None
        self._history: History | None = None

    def history(self) -> History | None:
        if (identity := file_identity(history_path())) != self._identity:
            self._identity = self._history = None
            self._opened.close()
            self._history = self._opened.enter_context(History.open_unchanged())
            self._identity = identity
        return self._history


_reader = _Reader()


def _is_the_question(prompt: str, start: int, end: int, said: Sequence[str]) -> bool:
    """Says whether a match only asks where the phrase was mentioned, now or at an earlier time."""
    before = re.split(_SENTENCE_END, fold(prompt[max(start - 200, 0) : start]))[-1]
    after = re.split(_SENTENCE_END, fold(prompt[end : end + 200]))[0]
    around, asking = (set(re.findall(r"\w+", it)) for it in (f"{before} {after}", " ".join(said)))
    is_repeated = asking <= around and (
        len(asking) > 2 or len(around) <= len(asking) + bool(asking)
    )
    return is_repeated or bool(re.search(_ASKING, before))


def _excerpt(prompt: str, at: int) -> tuple[str, str]:
    """Cuts a prompt around an offset. The second text keeps the words at its ends whole."""
    start = max(at - _BEFORE, 0) if len(prompt) > _CHARACTERS else 0
    end = start + _CHARACTERS
    shown = "…" * bool(start) + " ".join(prompt[start:end].split()) + "…" * (end < len(prompt))
    head, tail = re.split(r"\s", prompt[:start])[-1], re.split(r"\s", prompt[end:], maxsplit=1)[0]
    return shown, head + prompt[start:end] + tail


def _names_a_hidden_file(text: str, pair: Pair, allow: Callable[[str], bool]) -> bool:
    """Looks for a denied or secret path, and for the name of such a file that the agent opened."""
    calls = (*pair.calls, *pair.delegated)
    files = (it for call in calls for it in (*call.reads, *call.edits))
    words = (it.rstrip(".").removeprefix("./") for it in re.findall(r"[\w./~-]+", text))
    typed = [it for it in words if "." in it or "/" in it]
    opened = [it for it in files if it.rpartition("/")[2] in text]
    return any(not allow(it) or is_secret_path(it) for it in (*typed, *opened))


def _conversations(
    history: History, inquiry: Inquiry, phrase: Phrase
) -> Iterator[tuple[Pair, Conversation]]:
    """Yields each session's newest prompt that has the phrase, newest first."""
    roots = [root for word in phrase.words for root in fulltext.words_of(word.root)]
    query = [fulltext.Phrase((root,), is_prefix=True) for root in roots]
    project, seen = project_root(inquiry.sources.index.root), set[str]()
    for pair_id, stored in history.prompts_with(query, project, _MOST_READ):
        prompt = composed(stored.encode(errors="replace"))
        spans = ((it.start, it.end) for it in phrase.matches(prompt))
        span = next((it for it in spans if not _is_the_question(prompt, *it, inquiry.said)), None)
        if span and (pair := history.pair(pair_id)) and pair.family not in seen:
            seen.add(pair.family)
            shown, whole = _excerpt(prompt, span[0])
            is_hidden = _names_a_hidden_file(whole, pair, inquiry.sources.allow)
            day = time.strftime("%Y-%m-%d", time.localtime(pair.time))
            yield pair, Conversation(day, "" if is_hidden else shown, resume_command(pair))


def conversations_with(inquiry: Inquiry, phrases: Sequence[Phrase]) -> tuple[Conversation, ...]:
    """Lists the last few sessions that have one of the phrases. The history holds no secrets."""
    try:
        history = _reader.history()
        each = (_conversations(history, inquiry, it) for it in phrases if history)
        found = sorted(
            (it for own in each for it in islice(own, _SHOWN)), key=lambda it: it[0].time
        )
    except (QcError, sqlite3.DatabaseError):
        return ()  # The answer stands without the history, whose faults `qc audit` reports.
    newest = {pair.family: conversation for pair, conversation in found}
    return tuple(reversed(newest.values()))[:_SHOWN]
