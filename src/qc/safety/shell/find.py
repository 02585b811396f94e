"""Judges find and fd, which can delete, write and run other programs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.base.ops import FILE_OP, FIND_FILE, SEARCH_TEXT
from qc.safety.shell.facts import Judge, ScriptFacts
from qc.safety.shell.options import SafeOptions
from qc.safety.shell.syntax import SOME_PATH, Expansion, is_literal


def _names(text: str) -> frozenset[str]:
    return frozenset(f"-{name}" for name in text.split())


_BARE = _names(
    """H L P E a and o or not print print0 ls prune quit true false empty depth xdev mount follow
    daystart noleaf nouser nogroup readable writable executable ignore_readdir_race nowarn"""
)
_PATTERNS = _names("name iname path ipath wholename iwholename regex iregex")
_VALUED = _PATTERNS | _names(
    """type xtype maxdepth mindepth size perm user group uid gid links inum samefile lname ilname
    mtime atime ctime mmin amin cmin newer anewer cnewer newermt newerat newerct newerBt used
    newermm Btime Bmin
    fstype regextype printf"""
)
_RUNNING = _names("exec execdir ok okdir")
_EXTENSION_GLOB = re.compile(r"\*[\w-]*\.\w+")
_FD = SafeOptions(
    "HIusigFaLp0d:t:e:E:S:c:j:1q",
    """hidden no-ignore no-ignore-vcs unrestricted case-sensitive ignore-case glob regex
    fixed-strings absolute-path follow full-path print0 max-depth= min-depth= exact-depth= type=
    extension= exclude= size= changed-within= changed-before= owner= color= threads= max-results=
    prune quiet search-path= base-directory= strip-cwd-prefix one-file-system version help""",
)
_FD_RUNNING = ("-x", "-X", "--exec", "--exec-batch")


def judge_find(words: list[str], found: ScriptFacts, judge_command: Judge) -> str:
    op = FIND_FILE
    excluding = False
    rest = iter(words)
    for word in rest:
        if isinstance(word, Expansion):
            found.require(_stays_operand(word))
        elif word in _VALUED:
            value = next(rest, "")
            if isinstance(value, Expansion) and value.many:
                found.require(_stays_operand(value))
            if word in _PATTERNS and not excluding:
                found.patterns.append(value)
        elif word in _RUNNING:
            found.require(word.startswith("-exec"))
            found.moves |= word.endswith("dir")
            inner = judge_command(_executed_words(rest, found), found)
            op = inner if inner in (SEARCH_TEXT, FILE_OP) else op
        elif word == "-delete":
            found.require(False)
            op = FILE_OP
        elif word == "-prune" and found.patterns:
            found.patterns.pop()
        else:
            found.require(word in _BARE or not word.startswith("-"))
        excluding = word in ("!", "-not")
    return op


def _stays_operand(word: Expansion) -> bool:
    """Says whether a word can never expand to an action such as `-delete`, as `*.py` cannot."""
    return word.prefix[:1] not in ("", "-", ";", "+", "{") or bool(
        word.relative and _EXTENSION_GLOB.fullmatch(word)
    )


def _executed_words(rest: Iterator[str], found: ScriptFacts) -> list[str]:
    words: list[str] = []
    for word in rest:
        if word == ";" or (word == "+" and words[-1:] == ["{}"]):
            break
        found.require(word != "+")
        if isinstance(word, Expansion):  # as `;` it would end the command, and actions may follow
            found.require(_stays_operand(word))
        words.append(word)
    return [_with_path(word) for word in words]


def _with_path(word: str) -> str:
    """Substitutes a found path for `{}`. Such a path never starts with a dash, so is no option."""
    if "{}" not in word:
        return word
    prefix = (word.partition("{}")[0] or SOME_PATH) if is_literal(word) else ""
    return Expansion(word, prefix, many=True)


def judge_fd(words: list[str], found: ScriptFacts, judge_command: Judge) -> str:
    end = next((at for at, word in enumerate(words) if word in _FD_RUNNING), len(words))
    arguments = _FD.scan(words[:end])
    found.require(arguments.safe)
    found.patterns += arguments.operands[:1]
    if end == len(words):
        return FIND_FILE
    found.moves |= arguments.has("--base-directory")
    command = words[end + 1 :]
    found.require(all(is_literal(word) and word != ";" for word in command))
    command = [Expansion(word, many=True) if "{" in word else word for word in command]
    inner = judge_command([*command, Expansion("{}", many=True)], found)
    return inner if inner in (SEARCH_TEXT, FILE_OP) else FIND_FILE
