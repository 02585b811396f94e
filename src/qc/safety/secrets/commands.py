"""Finds the secrets on command lines, among the words that the shell parser makes of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import dropwhile, pairwise

from qc.base.formats.exclusions import EXCLUSIONS
from qc.safety.secrets.names import threshold_of
from qc.safety.secrets.source import CODE, Source
from qc.safety.secrets.tools import RUNNERS, SETTERS, USAGES, VALUED_FLAGS, Usage
from qc.safety.secrets.values import MIXED, REDACTED, Span, compiled, is_literal, rate
from qc.safety.shell.parser import parse
from qc.safety.shell.syntax import Command, ShellSyntaxError

# A secret, and the word that holds it.
_Found = tuple[str, str]

_BETWEEN_NAMES = bytes(b if chr(b).isalnum() or chr(b) in "-_." else 32 for b in range(256))
_PROGRAMS = frozenset(name.encode() for name in (*USAGES, *SETTERS))
_WRITERS = (b"echo", b"printf", b"cat", b"tee")
_AROUND_A_WORD = "`'\"[](),"
_LOGICAL_LINE = re.compile(r"(?:\\\n|[^\n])++")
_PASSWORD_FILE = r"(?<![a-z])(?:pass(?:words?)?|pw|secret|token|key)(?:\.txt)?$|secrets?/[\w-]++$"
_WRITES = r"(?:>[ ]?|\btee[ ](?:-a[ ])?)[\"']?(?!/dev/)([\w./~$-]{1,200}+)"
_SUBSTITUTION = r"s([/|\#,@])(?:\\.|(?!\1).)*+\1((?:\\.|(?!\1).)*+)\1"
_SETTING = r"""\s*+(?:export[ ])?["']?[\w./:-]*?[\w-]["']?[ ]*+(?:=|:[ ])[ ]*+["']?(.*?)["']?,?"""
_MAX_LINE_CHARS = 8192
_MAX_SETTING_CHARS = 1024
_MAX_ARGUMENTS = 60
_MAX_DEPTH = 3


def _names(text: str) -> set[bytes]:
    narrow = text.encode("ascii", "replace").replace(b".exe", b"")
    return set(narrow.translate(_BETWEEN_NAMES).split())


@lru_cache(maxsize=1024)
def _is_secret_file(path: str) -> bool:
    """Matches a path to the index's secret names, with the standard library alone."""
    path = f"/{path[-200:].lower()}"
    for rule in reversed(EXCLUSIONS["secret"]):
        name = rule.lstrip("!").removeprefix("**").lstrip("/")
        # Most rules are ruled out by their longest fixed part, and so are never compiled.
        if max(name.split("*"), key=len) in path and fnmatchcase(
            path, f"*/{name}{'*' * name.endswith('/')}"
        ):
            return not rule.startswith("!")
    return bool(compiled(_PASSWORD_FILE).search(path))


def _is_cued(text: str) -> bool:
    """Says, without parsing, whether the text names a tool and the words that its usage needs."""
    names = _names(text)
    writes = (">" in text or b"tee" in names) and not names.isdisjoint(_WRITERS)
    if writes and any(map(_is_secret_file, compiled(_WRITES).findall(text))):
        return True
    if b"sed" in names and compiled(r"sed[ ](?:-\w++[ ])?-i").search(text):
        return True
    for program in map(bytes.decode, _PROGRAMS & names):
        if program in SETTERS and re.search(r"(?i:pass|secret|token|key)\S{0,20} ", text):
            return True
        for usage in USAGES.get(program, ()):
            if names >= _names(usage.after):
                return True
    return False


def _bare(word: str) -> str:
    """Strips what prose or a list in code puts around a word."""
    is_wrapped = word.startswith(("[", "`")) or word.endswith((",", "]", "`"))
    return word.strip(_AROUND_A_WORD) if is_wrapped and REDACTED not in word else word


def _commands(text: str) -> list[Command]:
    """Parses a line. Prose and code are seldom valid shell, so theirs are split at blanks."""
    try:
        return parse(text).commands
    except ShellSyntaxError:
        command = Command(False, False, ())
        command.words = [word.strip("'\"") for word in text.split()]
        return [command]


def _flag_values(words: Sequence[str], usage: Usage) -> Iterator[_Found]:
    for at, word in enumerate(words):
        for flag in (*usage.flags.split(), *usage.attached.split()):
            # Short flags may be bundled, with the one that takes a value last.
            others = 6 if usage.separator else 3
            is_bundled = len(flag) == 2 and re.fullmatch(f"-[a-zA-Z]{{1,{others}}}{flag[1]}", word)
            attaches = re.match("-[^-]|/.*:", flag) or f"{flag}=" in word
            if word.startswith(flag) and word != flag and attaches:
                if not re.fullmatch(r"-(?:k[a-z]+|pa\w+|port|cert\w*)", word):
                    yield word[len(flag) :].removeprefix("="), word
            elif (word == flag or is_bundled) and flag in usage.flags.split():
                yield from ((value, value) for value in words[at + 1 : at + 2] if value[:1] != "-")


def _by_usage(words: Sequence[str], usage: Usage, is_sure: bool) -> Iterator[_Found]:
    """`is_sure` says that these words are a command, and not prose that mentions one."""
    start = max((words.index(word) + 1 for word in usage.after.split()), default=0)
    operands = [
        word
        for before, word in pairwise(("", *words[start:]))
        if not word.startswith(("-", "/")) and before not in VALUED_FLAGS
    ]
    found = list(_flag_values(words, usage))
    if usage.operands:
        found += [(word, word) for word in operands]
    elif usage.operand is not None:
        chosen = operands[usage.operand :][:1]
        found += [(word, word) for word in chosen if "=" not in word[:-2]]
    for value, word in found:
        secret = value.partition(usage.separator)[2] if usage.separator else value
        if usage.separator == "/":
            secret = secret.rpartition("@")[0] or secret * (not value.startswith("@"))
        is_flagged = usage.operand is None and not usage.operands
        is_marked = is_flagged and (usage.separator or usage.attached or secret.isdigit())
        if not value.count("://") and (is_sure or is_marked or rate(secret) >= MIXED):
            yield secret, word


def _printed_by(command: Command) -> list[str]:
    words = list(dropwhile(RUNNERS.__contains__, command.words))
    if words[:1] not in (["echo"], ["printf"], ["yes"]):
        return []
    given = [word for word in words[1:] if not re.fullmatch("-[neE]+", word)]
    return given[1:] if words[0] == "printf" and len(given) > 1 else given


def _input_of(command: Command, before: Command | None) -> Iterator[_Found]:
    texts = [target for operator, target in command.redirects if operator.startswith("<<")]
    if command.piped and before:
        texts += _printed_by(before)
    yield from ((line, line) for text in texts for line in text.split("\n"))


def _in_command(command: Command, before: Command | None, is_code: bool) -> Iterator[_Found]:
    """Looks for a tool at every word, since `sudo`, `ssh`, `npx` or a sentence may come first."""
    words = list(map(_bare, command.words))
    for at, word in enumerate(words):
        program = "" if word == "/etc/passwd" else word.rpartition("/")[2].removesuffix(".exe")
        rest, is_run = words[at + 1 : at + _MAX_ARGUMENTS], not at or words[0] in RUNNERS
        for usage in USAGES.get(program, ()):
            if set(rest).issuperset(usage.after.split()):
                # What `sshpass` runs has flags of its own.
                own = rest[:2] if program == "sshpass" else rest
                yield from _by_usage(own, usage, is_run and not is_code)
                if usage.stdin:
                    yield from _input_of(command, before)
        is_setting = program in SETTERS and len(rest) > 1 and "--get" not in rest
        if is_setting and rate(rest[-1]) >= threshold_of(rest[-2][-80:]):
            yield rest[-1], rest[-1]


def _written_to_secret_files(command: Command, before: Command | None) -> Iterator[_Found]:
    """Finds the values that a command puts into a secret file, whatever their names."""
    words = list(dropwhile(RUNNERS.__contains__, command.words))
    files = [target for operator, target in command.redirects if operator[0] == ">"]
    is_edit = words[:1] == ["sed"] and any(word.startswith("-i") for word in words)
    if not any(map(_is_secret_file, words[1:] if is_edit or words[:1] == ["tee"] else files)):
        return
    texts = [*_printed_by(command), *(line for line, _ in _input_of(command, before))]
    if is_edit:
        texts = [found[2] for word in words if (found := compiled(_SUBSTITUTION).match(word))]
    for line in (line for text in texts for line in re.split(r"\n|\\n", text)):
        setting = compiled(_SETTING).fullmatch(line[:_MAX_SETTING_CHARS].rstrip())
        value = setting[1] if setting else line.strip()
        if (
            rate(value)
            and not value.startswith(("#", "["))
            and not (setting and value.isdigit() and len(value) < 6)
        ):
            yield value, value


def _secrets(text: str, is_code: bool, depth: int = 0) -> Iterator[_Found]:
    before = None
    for command in _commands(text):
        yield from _in_command(command, before, is_code)
        yield from _written_to_secret_files(command, before)
        if not (command.piped and command.words[:1] in (["base64"], ["tr"])):
            before = command
        for word in command.words if depth < _MAX_DEPTH else ():
            if " " in word and _is_cued(word):  # A command for another shell, as after `sh -c`.
                yield from _secrets(word, is_code, depth + 1)


def _locate(text: str, secret: str, word: str) -> Iterator[Span]:
    """Finds where a secret stands, allowing for quotes and escapes that the shell removes."""
    before, _, after = word.rpartition(secret)
    hidden = "[\\\\'\"]*"
    parts = [hidden.join(map(re.escape, part)) for part in (before, secret, after)]
    pattern = (
        f"(?:(?<![\\w-])|(?<=\\\\n)){parts[0]}{hidden}({parts[1]}){hidden}{parts[2]}(?![\\w-])"
    )
    if word == secret and rate(secret) > MIXED:
        pattern = f"({parts[1]})"
    return (match.span(1) for match in re.finditer(pattern, text))


def _with_document(text: str, line: re.Match[str]) -> str:
    """Extends a line that opens a here-document to that document's end."""
    if opening := re.search(r"(?<!<)<<-? ?['\"]?(\w+)", line[0]):
        end = text.find(f"\n{opening[1]}", line.end(), line.end() + _MAX_LINE_CHARS)
        if end >= 0:
            return text[line.start() : end + 1 + len(opening[1])]
    return line[0][:_MAX_LINE_CHARS]


def find(source: Source) -> Iterator[Span]:
    text, is_code = source.text, source.syntax == CODE
    if not _is_cued(text):
        return
    for line in _LOGICAL_LINE.finditer(text):
        if _is_cued(line[0]):
            whole = _with_document(text, line)
            for secret, word in set(_secrets(whole, is_code)):
                spans = _locate(whole, secret, word) if is_literal(secret) else ()
                yield from ((line.start() + start, line.start() + end) for start, end in spans)
