"""Runs many commands at once, without a shell, and leaves nothing of them behind."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Final, cast

from qc._ext import backends
from qc.base.errors import InputError
from qc.base.literals import Outcome
from qc.base.records import Record

Word = str | bytes | os.PathLike[str] | os.PathLike[bytes]

__all__ = ["Result", "run"]

EXITED: Final = "exited"
SIGNALLED: Final = "signalled"
SPAWN_FAILED: Final = "spawn-failed"
TIMED_OUT: Final = "timed-out"
TRUNCATED: Final = "truncated"
NOT_STARTED: Final = "not-started"

DEFAULT_TIMEOUT_SECONDS = 60.0
DEFAULT_MAX_OUTPUT_BYTES = 16 << 20
# Each worker holds two descriptors, and macOS gives a process 256.
MAX_WORKERS = 64
FEWEST_DEFAULT_WORKERS = 8

# Starting this fails as any missing program does.
NOWHERE = b"/nonexistent/program"

# This is called every so often during a long `run`. If it raises, the commands are killed.
waiting_check: ContextVar[Callable[[], None]] = ContextVar("waiting_check", default=lambda: None)

_FIXED_RETURN_CODES: dict[Outcome, int] = {
    TIMED_OUT: -9,
    TRUNCATED: -9,
    SPAWN_FAILED: 127,
    NOT_STARTED: 125,
}


@dataclass(frozen=True)
class Result(Record):
    """Records what became of one command.

    | `outcome`    | Meaning                                     | `returncode`     |
    |--------------|---------------------------------------------|------------------|
    | exited       | it ended by itself                          | its exit code    |
    | signalled    | a signal from elsewhere ended it            | minus the signal |
    | timed-out    | killed at `timeout` or at `deadline`        | -9               |
    | truncated    | killed as an output passed `max_output`     | -9               |
    | spawn-failed | it could not be started; `stderr` says why  | 127              |
    | not-started  | `deadline` passed before its turn           | 125              |

    A command that was killed keeps the output that it had written.
    """

    outcome: Outcome
    returncode: int
    stdout: bytes
    stderr: bytes


def run(
    commands: Iterable[Sequence[Word]],
    *,
    workers: int | None = None,
    timeout: float | None = DEFAULT_TIMEOUT_SECONDS,
    deadline: float | None = None,
    max_output: int = DEFAULT_MAX_OUTPUT_BYTES,
    cwd: Word | None = None,
    env: Mapping[str, str] | None = None,
) -> list[Result]:
    """Runs each argv list, at most `workers` at a time, and returns their results in order.

    `timeout` is the seconds allowed to each command and `deadline` those allowed to the whole call;
    None lifts either. `max_output` caps the bytes of each stream. `env` replaces the environment.
    A command reads /dev/null, and has its own process group, which is killed when it is done.
    """
    if workers is None:
        workers = max(FEWEST_DEFAULT_WORKERS, os.cpu_count() or 1)
    if not isinstance(workers, int) or workers < 1:
        raise InputError(f"workers must be a whole number, 1 or more, not {workers!r}")
    if not isinstance(max_output, int) or max_output < 0:
        raise InputError(f"max_output must be a number of bytes, 0 or more, not {max_output!r}")
    folder = None if cwd is None else _encode(cwd)
    if folder is not None and not os.path.isdir(folder):
        raise InputError(f"cwd must be a folder, and {os.fsdecode(folder)!r} is not one")

    variables = _variables(env)
    argvs = [_argv(command) for command in commands]
    search_path = variables.get(b"PATH", os.fsencode(os.defpath))
    programs = {name: _locate(name, search_path, folder) for name in {argv[0] for argv in argvs}}

    run_jobs = backends.spawn.run
    if not backends.spawn.is_supported():
        run_jobs = backends.load("spawn", "python").run
    reports = run_jobs(
        tuple((programs[argv[0]], argv) for argv in argvs),
        tuple(map(b"=".join, variables.items())),
        folder,
        min(workers, MAX_WORKERS),
        _seconds("timeout", timeout),
        _seconds("deadline", deadline),
        min(max_output, sys.maxsize),
        waiting_check.get(),
    )
    return [_result(argv[0], *report) for argv, report in zip(argvs, reports, strict=True)]


def _seconds(name: str, value: float | None) -> float:
    if value is None:
        return float("inf")
    if not isinstance(value, int | float) or value != value:
        raise InputError(f"{name} must be a number of seconds or None, not {value!r}")
    return value


def _encode(word: Word) -> bytes:
    try:
        encoded = os.fsencode(word)
    except (TypeError, UnicodeError) as error:
        raise InputError(f"{word!r} cannot be passed to a program: {error}") from None
    if b"\0" in encoded:
        raise InputError(f"{word!r} cannot be passed to a program: it holds a NUL")
    return encoded


def _encode_all(words: Collection[Word]) -> list[bytes]:
    """Encodes plain strings at one go, which is several times as quick as one by one."""
    with suppress(TypeError, UnicodeError):
        joined = "\0".join(cast("Collection[str]", words))
        if len(encoded := os.fsencode(joined).split(b"\0")) == len(words):
            return encoded
    return list(map(_encode, words))


def _argv(command: Sequence[Word]) -> tuple[bytes, ...]:
    if isinstance(command, str | bytes) or not hasattr(command, "__len__") or not len(command):
        raise InputError(f"a command must be a list of words, like ['ls', '-l'], not {command!r}")
    return tuple(_encode_all(command))


def _variables(env: Mapping[str, str] | None) -> dict[bytes, bytes]:
    if env is None:
        return dict(os.environb)
    variables = dict(zip(_encode_all(env.keys()), _encode_all(env.values()), strict=True))
    if b"" in variables or b"=" in b"".join(variables):
        raise InputError("the name of an environment variable cannot be empty or hold '='")
    return variables


def _locate(name: bytes, search_path: bytes, folder: bytes | None) -> bytes:
    """Finds the program's absolute path (macOS mishandles a relative one beside `cwd`).

    Relative entries of PATH are passed over, so that a searched tree cannot supply its own `rg`.
    """
    if os.path.isabs(name):
        return name
    if b"/" in name:
        return os.path.join(os.path.realpath(folder or b"."), name)
    for entry in search_path.split(b":"):
        program = os.path.join(entry, name)
        if os.path.isabs(entry) and os.access(program, os.X_OK) and os.path.isfile(program):
            return program
    return NOWHERE


def _result(name: bytes, outcome: str, code: int, stdout: bytes, stderr: bytes) -> Result:
    if outcome == SPAWN_FAILED:
        stderr = b"%s: %s\n" % (name, os.fsencode(os.strerror(code)))
    for fixed, returncode in _FIXED_RETURN_CODES.items():
        if outcome == fixed:
            return Result(fixed, returncode, stdout, stderr)
    return Result(SIGNALLED if code < 0 else EXITED, code, stdout, stderr)
