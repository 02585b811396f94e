"""Reads one shell word: its quotes, escapes, globs and expansions."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod

from qc.safety.shell.syntax import MAX_NESTING, Expansion, Script, ShellSyntaxError
from qc.safety.shell.variables import Variables

_UNQUOTED = re.compile(r"""[^ \t\n;&|<>()'"\\$`*?\[{]+""")
_IN_DOUBLE_QUOTES = re.compile(r'(?:[^"\\$`]++|\\[^"\\$`\n])*')
_IN_HEREDOC = re.compile(r"(?:[^\\$`]++|\\.?)*", re.DOTALL)
_IN_BRACES = re.compile(r"""[^}'"\\$`]*""")
_IN_ARITHMETIC = re.compile(r"[^()$`]*")
_BACKTICKS = re.compile(r"`((?:[^`\\]++|\\.)*)`", re.DOTALL)
_ANSI_C = re.compile(r"\$'((?:[^'\\]++|\\.)*)'", re.DOTALL)
_ANSI_C_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_BACKTICK_ESCAPE = re.compile(r"\\([\\`$])")
# The forms that only look a value up. Subscripts, offsets and indirection evaluate what they are
# given, `@P` runs it, and `=` assigns.
_PARAMETER = re.compile(
    r"""\$(?:[A-Za-z_]\w*+|[\d@*#?$!-]
    |\{\#?(?:\w++|[@*#?])(?:\[(?:[@*]|\d++)\])?
        (?:(?::?[-+?]|[#%/^,])(?:[^{}'"\\$`()\n]++|\$\w++|\\[\w./ ])*|(?::[ ]?-?\d++){1,2})?\})""",
    re.VERBOSE | re.ASCII,
)
# A name in arithmetic is evaluated in turn, and its value may hold `a[$(command)]`.
_CONSTANT_ARITHMETIC = re.compile(r"[\d\s()+\-*/%<>=!&|^~?:,]*")
_NUMERIC_PARAMETERS = ("$?", "$#", "$$", "$RANDOM")
_FOLDER_LOOKUP = re.compile(
    r"""(?:\$PWD|\$\(pwd\)|\$\(git rev-parse --show-toplevel\))(?=/|"(?:[/ ]|\Z))"""
)
_RANGE = re.compile(r"\{(?:[-+]?\d++|\w)\.\.")
# Braces expand first, and as text: `{Z..a}` makes a backslash and a backtick, `{$,}x` a variable.
_BRACES_MAKE_SYNTAX = re.compile(r"\{[^\d{]\.\.|[$`]")


class WordReader(ABC):
    """The half of the parser that reads inside a word. Methods move `at` past what they read."""

    def __init__(self, text: str, script: Script, variables: Variables, depth: int) -> None:
        self.variables = variables
        self.text = text
        self.script = script
        self.depth = depth
        self.at = 0

    @abstractmethod
    def read_substitution(self) -> None:
        """Parses commands up to and including the closing parenthesis."""

    @abstractmethod
    def reader_for(self, text: str) -> WordReader:
        """Returns a reader of text that is embedded in this one's, and adds to the same script."""

    @abstractmethod
    def read_script(self) -> None:
        """Parses the whole text."""

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise ShellSyntaxError(f"nested more than {MAX_NESTING} deep")

    def read_word(self) -> str:
        text = self.text
        parts: list[str] = []
        known = brace = -1  # how many parts precede the first expansion, and the first brace
        many = splits = alternatives = False
        first = self.at
        while self.at < len(text):
            if plain := _UNQUOTED.match(text, self.at):
                self.at = plain.end()
                parts.append(plain[0])
                alternatives = alternatives or (brace >= 0 and "," in plain[0])
                continue
            char = text[self.at]
            if char == "'":
                part = self._read_single_quoted()
            elif char == '"':
                part = self._read_double_quoted()
            elif char == "\\":
                part = (text[self.at + 1 : self.at + 2] or char).replace("\n", "")
                self.at += 2
            elif char in "*?[":
                self.at += 1
                part = Expansion(char, many=True)
                part.relative = True
            elif char == "{":
                self.at += 1
                part = char
                brace = len(parts) if brace < 0 else brace
            elif text.startswith("$'", self.at):
                part = self._read_ansi_c()
            elif text.startswith('$"', self.at):  # translated by a message catalogue
                self.at += 1
                self.script.opaque = True
                continue
            elif char in "$`":
                part = self._read_expansion(quoted=False)
                splits = splits or (isinstance(part, Expansion) and not part.prefix)
            elif text.startswith(("<(", ">("), self.at):
                start = self.at
                self.at += 2
                self.read_substitution()
                part = Expansion(text[start : self.at], "/dev/fd/")
            else:
                break
            if isinstance(part, Expansion):
                many = many or part.many
                splits = splits or (part.many and char == '"')
                known = len(parts) if known < 0 else known
            parts.append(part)
        word = "".join(parts) if len(parts) != 1 else parts[0][:]
        if brace >= 0 and self._expands_braces(first, alternatives):
            return Expansion(
                word, "".join(parts[: brace if known < 0 else min(known, brace)]), True
            )
        if known < 0:
            return word
        if splits:
            return Expansion(word, many=True)
        return _joined(parts, known, many)

    def _expands_braces(self, start: int, alternatives: bool) -> bool:
        source = self.text[start : self.at].replace("\\\n", "")
        if not alternatives and not _RANGE.search(source):
            return False
        if _BRACES_MAKE_SYNTAX.search(source):
            self.script.opaque = True
        return True

    def read_heredoc_expansions(self) -> None:
        while self._skip(_IN_HEREDOC):
            self._read_expansion()

    def read_arithmetic(self) -> None:
        """Reads on from an opening `((` to its `))`."""
        self.descend()
        start, unclosed = self.at, 2
        while unclosed:
            char = self._skip(_IN_ARITHMETIC)
            if not char:
                raise ShellSyntaxError("unclosed ((")
            if char in "$`":
                self._read_expansion()
            else:
                self.at += 1
                unclosed += 1 if char == "(" else -1
                if unclosed == 1 and not self.text.startswith(")", self.at):
                    self.script.opaque = True  # two subshells after all
        if not _CONSTANT_ARITHMETIC.fullmatch(self.text, start, self.at):
            self.script.opaque = True
        self.depth -= 1

    def _skip(self, pattern: re.Pattern[str]) -> str:
        """Passes over what the pattern matches, and returns the next character, if any."""
        if skipped := pattern.match(self.text, self.at):
            self.at = skipped.end()
        return self.text[self.at : self.at + 1]

    def _read_single_quoted(self) -> str:
        start = self.at + 1
        self.at = self.text.find("'", start) + 1
        if not self.at:
            raise ShellSyntaxError("unclosed '")
        return self.text[start : self.at - 1]

    def _read_double_quoted(self) -> str:
        text = self.text
        parts: list[str] = []
        known, many = -1, False
        self.at += 1
        while True:
            start = self.at
            char = self._skip(_IN_DOUBLE_QUOTES)
            parts.append(text[start : self.at])
            if char == '"':
                self.at += 1
                return "".join(parts) if known < 0 else _joined(parts, known, many)
            if not char:
                raise ShellSyntaxError('unclosed "')
            if char == "\\":
                parts.append(text[self.at + 1 : self.at + 2].replace("\n", ""))
                self.at += 2
                continue
            part = self._read_expansion()
            if isinstance(part, Expansion):
                known = len(parts) if known < 0 else known
                many = many or ("@" in part and not part.startswith("$("))
            parts.append(part)

    def _read_ansi_c(self) -> str:
        quoted = _ANSI_C.match(self.text, self.at)
        if not quoted:
            raise ShellSyntaxError("unclosed $'")
        self.at = quoted.end()
        if _ANSI_C_ESCAPES.keys() >= set(_ESCAPE.findall(quoted[1])):
            return _ESCAPE.sub(lambda escape: _ANSI_C_ESCAPES[escape[1]], quoted[1])
        return Expansion(quoted[1], quoted[1].partition("\\")[0])

    def _read_expansion(self, quoted: bool = True) -> str:
        """Reads what starts with `$` or a backtick."""
        text, start = self.text, self.at
        if parameter := _PARAMETER.match(text, start):
            self.at = parameter.end()
            if parameter[0] in _NUMERIC_PARAMETERS:
                return Expansion(parameter[0], "0")
            if (value := self.variables.recall(parameter[0].strip("${}"), quoted)) is not None:
                return value
        elif text[start] == "`":
            self._read_backticks()
        elif text.startswith("$((", start):
            self.at += 3
            self.read_arithmetic()
        elif text.startswith("$(", start):
            self.at += 2
            self.read_substitution()
        elif text.startswith("${", start):
            self._read_unusual_parameter()
        else:
            self.at += 1
            # Old arithmetic, zsh's modifiers, or a continuation that joins `$` to what follows.
            if text.startswith(("[", "~", "=", "^", "+", "\\\n"), self.at):
                self.script.opaque = True
            return "$"
        return Expansion(
            text[start : self.at], "/" * bool(quoted and _FOLDER_LOOKUP.match(text, start))
        )

    def _read_backticks(self) -> None:
        quoted = _BACKTICKS.match(self.text, self.at)
        if not quoted:
            raise ShellSyntaxError("unclosed `")
        self.at = quoted.end()
        if "\\" in quoted[1]:  # what a backslash means here depends on the quotes around
            self.script.opaque = True
        self.reader_for(_BACKTICK_ESCAPE.sub(r"\1", quoted[1])).read_script()

    def _read_unusual_parameter(self) -> None:
        self.script.opaque = True
        self.descend()
        self.at += 2
        while (char := self._skip(_IN_BRACES)) != "}":
            if not char:
                raise ShellSyntaxError("unclosed ${")
            if char == "'":
                self._read_single_quoted()
            elif char == '"':
                self._read_double_quoted()
            elif char == "\\":
                self.at += 2
            else:
                self._read_expansion()
        self.at += 1
        self.depth -= 1


def _joined(parts: list[str], known: int, many: bool) -> Expansion:
    """Joins a word's parts. `known` counts the literal parts before the first expansion."""
    first = parts[known]
    assert isinstance(first, Expansion)
    lead = "".join(parts[:known])
    word = Expansion("".join(parts), lead or first.prefix, many)
    word.relative = first.relative and not lead
    return word
