"""Judges sed and awk, whose programs can write files and run commands."""

from __future__ import annotations

import re

from qc.base.ops import EDIT, READ_FILE
from qc.safety.shell.facts import ScriptFacts
from qc.safety.shell.options import SafeOptions
from qc.safety.shell.syntax import is_literal, may_start_with

_SED = SafeOptions(
    "nrEsuze:i::",
    """quiet silent regexp-extended separate unbuffered null-data expression= posix debug sandbox
    in-place version help""",
)
_AWK = SafeOptions("F:v:", "field-separator= assign= posix traditional version", leading=True)


def _regex(delimiter: str) -> str:
    """Builds the pattern of a delimited regex.

    Implementations differ on a delimiter or an escape in brackets, so those do not match.
    """
    plain = rf"(?!{delimiter})"
    member = rf"\[{plain}:[a-z]++:\]|\[(?![:.=])|\\[\w\\.-]|{plain}[^\[\]\\\n]"
    bracket = rf"\[\^?+\]?+(?>(?:{member})*)\]"
    return rf"(?>(?:{plain}(?:[^\\\[\n]|\\.|{bracket}))*)"


# These patterns are compiled on first use: most runs need none of them.
_ADDRESS = rf"(?:\d++(?:~\d++)?|\$|[+~]\d++|/{_regex('/')}/[IM]*+)"
_SEARCHED = _regex(r"\1")
# One command that only prints, or edits its buffers: never `w`, `W`, `e`, or `s` with those flags.
_SED_COMMAND = rf"""[\s;]*+(?:{_ADDRESS}(?:[ ]*+,[ ]*+{_ADDRESS})?)?[ ]*+!?[ ]*+(?:
    \{{
    |(?:[}}=dDgGhHnNpPxzF]|[lqQ][ ]*+\d*+|[:btT][ ]*+\w*+(?![ \t}}])
      |[sy]([/|\#,:@!%~]){_SEARCHED}\1(?>(?:(?!\1)[^\\\n]|\\.)*)\1[gpiImM\d]*+
     )[ ]*+(?=[;\n}}]|\Z)
    |[aic][ ]++\w[^\\\n]*+(?=\n|\Z))"""
_LINE_RANGE = re.compile(r"\d+(?:,(?:\d+|\$))?p")
_AWK_TOKEN = r"""[ \t]*+(?:(?P<name>[A-Za-z_]\w*+)|(?P<value>"(?:[^"\\\n]|\\.)*"|[\d.]++(?!\w))
    |(?P<comment>\#[^\n]*+)|(?P<mark>\|\||\+\+|--|[-+*/%^!<>=&~?:;,$(){}\[\]\n]))"""
_AWK_REGEX = _regex("/") + "/"
_AWK_UNSAFE_NAMES = ("system", "getline", "ARGV", "ARGC", "SYMTAB", "extension")
# After these, some awks start a pattern where others divide.
_AWK_AMBIGUOUS_BEFORE_SLASH = (")", "++", "--", "length", "case", "$")
_AWK_KEYWORDS_BEFORE_VALUE = ("print", "printf", "return", "else", "do", "in", "exit")


def judge_sed(words: list[str], found: ScriptFacts) -> str:
    arguments = _SED.scan(words)
    files = arguments.operands
    scripts = arguments.values("-e", "--expression")
    if arguments.has("-i", "--in-place"):
        files = [word for word in files if word]  # BSD's `-i ''`
        found.require(False)
        found.note_edits(files if scripts or arguments.has("-f") else files[1:])
        return EDIT
    if not scripts:
        scripts, files = files[:1], files[1:]
    else:
        found.require(not arguments.mixed)  # on BSD the first operand would be the script
    found.require(arguments.safe and all(map(_sed_only_prints, scripts)))
    found.note_reads(files)
    return READ_FILE


def _sed_only_prints(script: str) -> bool:
    if not is_literal(script):
        return False
    if _LINE_RANGE.fullmatch(script):
        return True
    next_command = re.compile(_SED_COMMAND, re.VERBOSE).match
    at, end = 0, len(script.rstrip("; \n"))
    while at < end:
        if not (command := next_command(script, at)):
            return False
        at = command.end()
    return True


def judge_awk(words: list[str], found: ScriptFacts) -> str:
    if "inplace" in words[:2] or words[:1] in (["-iinplace"], ["--include=inplace"]):
        found.require(False)
        found.note_edits(words[-1:])
        return EDIT
    arguments = _AWK.scan(words)
    programs, files = arguments.operands[:1], arguments.operands[1:]
    found.require(
        arguments.safe
        and all(map(_awk_only_prints, programs))
        and not any(may_start_with(word, "/inet") for word in files)  # gawk's sockets
    )
    found.note_reads(word for word in files if "=" not in word)
    return READ_FILE


def _awk_only_prints(program: str) -> bool:
    """Rules out a pipe, `system`, `getline`, and `>` outside parentheses in a print."""
    if not is_literal(program):
        return False
    next_token = re.compile(_AWK_TOKEN, re.VERBOSE).match
    program = program.strip()
    at = parentheses = 0
    previous, after_value = "", False
    printing_at: int | None = None  # the depth of parentheses at which a print statement began
    while at < len(program):
        if not (token := next_token(program, at)):
            return False
        at, kind = token.end(), token.lastgroup or ""
        text = token[kind]
        if kind == "comment":
            continue
        if kind == "name":
            if text in _AWK_UNSAFE_NAMES:
                return False
            if text in ("print", "printf"):
                printing_at = parentheses
        elif text == "/" and previous in _AWK_AMBIGUOUS_BEFORE_SLASH:
            if "/" in program[at:]:  # with no slash to close a pattern, it can only divide
                return False
        elif text == "/" and not after_value:
            if not (regex := re.compile(_AWK_REGEX).match(program, at)):
                return False
            at, kind = regex.end(), "value"
        elif text in ("(", ")"):
            parentheses += 1 if text == "(" else -1
        elif text == ">" and printing_at is not None and parentheses <= printing_at:
            return False
        elif text in (";", "}"):
            printing_at = None
        previous = text
        after_value = (
            text not in _AWK_KEYWORDS_BEFORE_VALUE if kind != "mark" else text in (")", "]")
        )
    return True
