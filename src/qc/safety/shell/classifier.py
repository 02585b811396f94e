"""Classifies a script. It only reads if all its commands do, and its op is its main command's."""

from __future__ import annotations

from dataclasses import dataclass

from qc.base.literals import Effect, Op
from qc.base.ops import BUILD, EDIT, INSPECT, OTHER, READ, READ_FILE, RUN_SCRIPT, WRITE
from qc.base.records import Record
from qc.safety.shell.builtins import BUILTINS, is_harmless_assignment, is_harmless_export
from qc.safety.shell.facts import SKIPPED, Judge, ScriptFacts
from qc.safety.shell.filters import judge_awk, judge_sed
from qc.safety.shell.find import judge_fd, judge_find
from qc.safety.shell.git import judge_git
from qc.safety.shell.options import SafeOptions
from qc.safety.shell.parser import parse
from qc.safety.shell.pipeline import Pipeline
from qc.safety.shell.programs import program_op
from qc.safety.shell.readers import READERS
from qc.safety.shell.searchers import SEARCHERS
from qc.safety.shell.syntax import (
    MAX_NESTING,
    Command,
    Expansion,
    ShellSyntaxError,
    is_literal,
    may_start_with,
)
from qc.safety.shell.wrappers import WRAPPERS, unwrap_runner

SYSTEM_FOLDERS = ("/bin", "/usr/bin", "/sbin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin")

_DISCARDS = ("/dev/null", "/dev/stdout", "/dev/stderr")
_SOCKETS = ("/dev/tcp/", "/dev/udp/")
_SHELL = SafeOptions("lceuxvo:", "login norc noprofile", leading=True)
# Syntax that dash and bash interpret differently.
_BASH_ONLY = ("$'", "&>", "[[", "((", "+=")
_TEE = SafeOptions("aip", "append ignore-interrupts")


@dataclass(frozen=True)
class Classification(Record):
    """Says what a command is for (`op`), and whether it provably only reads (`effect`).

    `patterns` are what it searches for. `reads` and `edits` are the files that it names literally,
    relative to the folder in which it starts unless absolute. `programs` are those that it runs.
    """

    op: Op
    effect: Effect
    patterns: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    edits: tuple[str, ...] = ()
    piped: bool = False
    programs: tuple[str, ...] = ()


def classify(command: str) -> Classification:
    """Says what a shell command is for, and whether it provably only reads.

    Never runs anything and never raises: what does not parse is `other` and `write`.
    """
    found = ScriptFacts()
    try:
        op = _judge_script(command, found)
    except ShellSyntaxError:
        return Classification(OTHER, WRITE)
    return Classification(
        op or OTHER,  # type: ignore[arg-type]  # The tables of programs hold only op-kinds.
        WRITE if found.doubts else READ,
        _distinct(found.patterns),
        _distinct(found.reads),
        _distinct(found.edits),
        found.piped,
        _distinct(found.programs),
    )


def stays_in_folder(command: str) -> bool:
    """Says whether the command provably only reads, and runs all in its starting folder."""
    found = ScriptFacts()
    try:
        _judge_script(command, found)
    except ShellSyntaxError:
        return False
    return not found.doubts and not found.moves


def _distinct(words: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(is_literal, words))) if words else ()


def _judge_script(text: str, found: ScriptFacts) -> str:
    script = parse(text, found.depth)
    found.require(not script.opaque)
    folders: dict[tuple[int, ...], str | None] = {(): found.folder}
    pipelines: list[Pipeline] = []
    captured_op = SKIPPED
    for command in script.commands:
        scope = command.scope
        while scope not in folders:
            scope = scope[:-1]
        found.folder = folders[scope]
        doubts, patterns = found.doubts, len(found.patterns)
        op = _judge_command(command, found)
        folders[command.scope] = found.folder
        found.piped |= command.piped
        if command.captured:
            captured_op = captured_op or op
            continue
        if not command.piped or not pipelines:
            pipelines.append(Pipeline())
        pipelines[-1].mutates |= found.doubts > doubts
        if not pipelines[-1].add(op, command.words):
            del found.patterns[patterns:]  # a filter of output searches no files
    found.folder = folders[()]
    return (max(pipelines, key=Pipeline.weight).op if pipelines else SKIPPED) or captured_op


def _judge_command(command: Command, found: ScriptFacts) -> str:
    words = command.words
    for name, value in command.assignments:
        if not words:
            found.require(is_harmless_assignment(name, value))
        elif name != "IFS" or words[0] != "read":
            found.require(is_harmless_export(name, value))
    reads = len(found.reads)
    op = _judge_words(words, found)
    for operator, target in command.redirects:
        if operator in ("<<", "<<<"):
            continue
        if operator in ("<", "<&"):
            found.require(not may_start_with(target, *_SOCKETS))
            if op == READ_FILE and operator == "<":
                found.note_reads([target])
        elif not _discards(operator, target):
            found.require(False)
            # Literal text written to a file is an edit. A program's output is not.
            if op in (SKIPPED, EDIT) or (words == ["cat"] and len(found.reads) == reads):
                found.note_edits([target])
                op = EDIT
    return op


def _discards(operator: str, target: str) -> bool:
    if isinstance(target, Expansion):
        return target.prefix == "/dev/fd/" and target.startswith(">(") and target.endswith(")")
    return target in _DISCARDS or (operator == ">&" and target in ("1", "2", "-"))


def _judge_words(words: list[str], found: ScriptFacts) -> str:
    if not words:
        return SKIPPED
    found.depth += 1
    if found.depth > MAX_NESTING:
        raise ShellSyntaxError(f"nested more than {MAX_NESTING} deep")
    folder, slash, name = words[0].rpartition("/")
    found.require(is_literal(words[0]) and (not slash or folder in SYSTEM_FOLDERS))
    found.programs.append(name)
    rest = words[1:]
    if judge := _JUDGES.get(name):
        op = judge(rest, found)
    elif name == "command" and rest[:1] in (["-v"], ["-V"]):
        op = INSPECT
    elif unwrap := WRAPPERS.get(name):
        wrapped = unwrap(rest, found)
        op = _judge_words(wrapped, found) if wrapped else INSPECT if name == "env" else SKIPPED
    elif wrapped := unwrap_runner(name, rest, found):
        op = _judge_words(wrapped, found)
        op = RUN_SCRIPT if op == OTHER else op
    else:
        found.require(False)
        local = bool(slash) and folder not in SYSTEM_FOLDERS
        op = program_op(name, rest, found) or (RUN_SCRIPT if local else OTHER)
    found.depth -= 1
    return op


def _judge_shell(words: list[str], found: ScriptFacts) -> str:
    arguments = _SHELL.scan(words)
    if not arguments.has("-c") or not arguments.operands:
        found.require(False)
        return BUILD if arguments.has("-n") else RUN_SCRIPT
    script = arguments.operands[0]
    found.require(
        arguments.safe
        and is_literal(script)
        and all(option == "pipefail" for option in arguments.values("-o"))
    )
    folder = found.folder
    op = _judge_script(script[:], found)
    found.folder = folder
    return op


def _judge_posix_shell(words: list[str], found: ScriptFacts) -> str:
    found.require(not any(syntax in word for word in words for syntax in _BASH_ONLY))
    return _judge_shell(words, found)


def _judge_tee(words: list[str], found: ScriptFacts) -> str:
    arguments = _TEE.scan(words)
    files = [word for word in arguments.operands if not _discards(">", word)]
    found.require(arguments.safe and not files)
    found.note_edits(files)
    return EDIT if files else SKIPPED


_JUDGES: dict[str, Judge] = {
    **READERS,
    **SEARCHERS,
    **BUILTINS,
    **dict.fromkeys(("sed", "gsed"), judge_sed),
    **dict.fromkeys(("awk", "gawk", "mawk", "nawk"), judge_awk),
    **dict.fromkeys(("bash", "zsh"), _judge_shell),
    **dict.fromkeys(("sh", "dash"), _judge_posix_shell),
    **dict.fromkeys(("fd", "fdfind"), lambda words, found: judge_fd(words, found, _judge_words)),
    "find": lambda words, found: judge_find(words, found, _judge_words),
    "git": judge_git,
    "tee": _judge_tee,
}
