"""Reads the end of a running session's log, for the files that it opened and its last turn.

The miner's readers and the shell parser take longer to import than a whole `ask` may take, so this
knows only the usual ways to open a file. To miss one costs no more than a needless lead.
"""

from __future__ import annotations

import os

from qc.base import quickjson
from qc.base.frozen import Frozen
from qc.clients.envelopes import human_text
from qc.intent.context import Context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    Taker = Callable[[Any], Iterator[str]]

TAIL_BYTES = 4 << 20
MAX_RECORDS = 400
_HEAD_BYTES = 512
_MAX_COMMAND_CHARACTERS = 2000
_TURN_CHARACTERS = 2000

_READERS = frozenset(("cat", "sed", "head", "tail", "nl", "bat", "less", "more"))
_PATCH_HEADINGS = ("*** Update File: ", "*** Add File: ")
_SEPARATORS = str.maketrans("|;&", "\n\n\n", "'\"")


class Session(Frozen):
    """`seen` is relative to the tree, the most recently opened last."""

    seen: tuple[str, ...] = ()
    context: Context | None = None


def _ends(path: str) -> tuple[bytes, bytes]:
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
    except (OSError, ValueError):
        return b"", b""
    try:
        size = os.fstat(descriptor).st_size
        tail = os.pread(descriptor, min(size, TAIL_BYTES), max(size - TAIL_BYTES, 0))
        return os.pread(descriptor, _HEAD_BYTES, 0), tail
    except OSError:
        return b"", b""
    finally:
        os.close(descriptor)


def _newest(tail: bytes, mark: bytes, take: Taker) -> Iterator[tuple[int, str]]:
    """What `take` finds in the records that hold `mark`, from the last back, and where."""
    start = len(tail)
    for _ in range(MAX_RECORDS):
        if (at := tail.rfind(mark, 0, start)) < 0:
            return
        start, end = tail.rfind(b"\n", 0, at) + 1, tail.find(b"\n", at) + 1 or len(tail)
        if b'"tool_use_id"' in tail[start : min(start + _HEAD_BYTES, end)]:
            continue  # A tool's result, which may be long.
        try:
            record = quickjson.loads(tail[start:end].decode(errors="replace").lstrip("\ufeff\0"))
            found = [] if record.get("isSidechain") else [*take(record)]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            continue  # The format is the client's own, and the last line may be half written.
        yield from ((start, text) for text in reversed(found) if isinstance(text, str))


def _read_by(command: str, folder: str) -> Iterator[str]:
    """Every word that might be a file: those that are not will match nothing."""
    for part in command[:_MAX_COMMAND_CHARACTERS].translate(_SEPARATORS).split("\n"):
        program, *words = part.split() or [""]
        if program == "cd" and words:
            folder = os.path.join(folder, words[0])
        elif program in _READERS:
            yield from (os.path.join(folder, word) for word in words if word[0] not in "-<>")


def _claude_files(record: Any) -> Iterator[str]:
    folder = record.get("cwd") or ""
    if record["type"] == "attachment":
        yield os.path.join(folder, record["attachment"]["filename"])
    elif record["type"] == "assistant":
        for block in record["message"]["content"]:
            given = block.get("input") or {}
            if path := given.get("file_path") or given.get("notebook_path"):
                yield os.path.join(folder, path)
            elif block.get("name") == "Bash":
                yield from _read_by(given["command"], folder)


def _codex_files(record: Any) -> Iterator[str]:
    call = record["payload"]
    if call["type"] == "function_call":
        given = quickjson.loads(call["arguments"])
        command = given.get("cmd") or given.get("command") or ""
        script = command[-1] if isinstance(command, list) else command
        yield from _read_by(script, given.get("workdir") or "")
        return
    # A patch, or JavaScript that holds patches and commands as string literals.
    text = call["input"].replace("\\n", "\n")
    for heading in _PATCH_HEADINGS:
        for rest in text.split(heading)[1:]:
            yield rest.partition("\n")[0].strip()
    for rest in text.replace('"cmd":', "cmd:").split("cmd:")[1:]:
        if literal := rest.replace('\\"', "").lstrip():
            yield from _read_by(literal[1:].partition(literal[0])[0], "")


def _said_by(role: str) -> Taker:
    def take(record: Any) -> Iterator[str]:
        if record["type"] == "event_msg":
            if record["payload"]["type"] == role:
                yield record["payload"]["message"]
        elif record["type"] == role and not record.get("isMeta"):
            content = record["message"]["content"]
            if isinstance(content, list):
                content = "\n".join(block["text"] for block in content if block["type"] == "text")
            yield content

    return take


def _last_turn(tail: bytes, person: str, agent: str, prompt: str) -> Context | None:
    replies = _newest(tail, f'"{agent}"'.encode(), _said_by(agent))
    replied_at, reply = next(((at, text) for at, text in replies if text), (-1, ""))
    for at, text in _newest(tail, f'"{person}"'.encode(), _said_by(person)):
        # The log may already hold the prompt in hand.
        if (typed := human_text(text)) and (typed != prompt or at < replied_at):
            return Context(typed[:_TURN_CHARACTERS], reply[-_TURN_CHARACTERS:])
    return Context(reply=reply[-_TURN_CHARACTERS:]) if reply else None


def _within(root: str, paths: Iterator[str]) -> tuple[str, ...]:
    prefix, real_folders, inside = f"{root}/", {}, {}
    for path in map(os.path.normpath, dict.fromkeys(paths)):
        if not path.startswith(prefix):
            above, name = os.path.split(path)
            if above not in real_folders:
                real_folders[above] = os.path.realpath(above)
            path = f"{real_folders[above]}/{name}"
        if path.startswith(prefix):
            inside[path[len(prefix) :]] = True
    return tuple(inside)


def read_session(log: str, root: str, folder: str, prompt: str) -> Session:
    """`folder` is where the agent works. A log that cannot be read shows an empty session."""
    head, tail = _ends(log)
    if b'"payload"' in head:
        marks, files = (b'"function_call"', b'"custom_tool_call"'), _codex_files
        context = _last_turn(tail, "user_message", "agent_message", prompt)
    else:
        marks, files = (b'"tool_use"', b'"filename"'), _claude_files
        context = _last_turn(tail, "user", "assistant", prompt)
    found = sorted((x for mark in marks for x in _newest(tail, mark, files)), key=lambda x: -x[0])
    paths = (os.path.join(folder, path) for _, path in found if path.isprintable())
    return Session(_within(root, paths)[::-1], context)
