"""Parses bash into a flat list of simple commands.

Where shells differ or the syntax is exotic, the parser never guesses: it refuses the script, or
marks it opaque, which makes it count as a write. For speed, one regex consumes each run of plain
words, and here-documents are skipped by searching for their end.
"""

from __future__ import annotations

import re

from qc.safety.shell import tokens
from qc.safety.shell.syntax import MAX_LENGTH, Command, Expansion, Script, ShellSyntaxError
from qc.safety.shell.variables import Variables
from qc.safety.shell.words import WordReader

_CLOSERS = {
    "(": ")",
    "{": "}",
    "if": "fi",
    "case": "esac",
    **dict.fromkeys(("for", "select", "while", "until"), "done"),
}
_UNCONDITIONAL = ("", ";", "\n")
_INNER_KEYWORDS = {"then": "fi", "elif": "fi", "else": "fi", "do": "done"}


def parse(text: str, depth: int = 0) -> Script:
    """Parses a script, or raises `ShellSyntaxError`.

    `depth` is how deep the text itself is nested.
    """
    if len(text) > MAX_LENGTH:
        raise ShellSyntaxError(f"longer than {MAX_LENGTH} characters")
    if "\0" in text:
        raise ShellSyntaxError("holds a NUL")
    for tracking in (True, False):
        parser = _Parser(text, Script(), Variables(tracking), depth)
        parser.read_script()
        if parser.variables.still_hold(parser.script.commands):
            break
    return parser.script


class _Parser(WordReader):
    def __init__(self, text: str, script: Script, variables: Variables, depth: int) -> None:
        super().__init__(text, script, variables, depth)
        self.captured = False
        self.scope: tuple[int, ...] = ()
        self.heredocs: list[tuple[Command, str, bool, bool]] = []

    def reader_for(self, text: str) -> WordReader:
        reader = _Parser(text, self.script, self.variables, self.depth)
        reader.descend()
        reader.captured = True
        reader.scope = (*self.scope, self.at)
        return reader

    def read_script(self) -> None:
        self._read_list("", piped=False)

    def read_substitution(self) -> None:
        start, outer = self.at, (self.captured, self.heredocs)
        self.captured, self.heredocs = True, []
        self._read_compound("(", piped=False)
        # Versions of bash disagree on where the bodies of these here-documents lie.
        if self.heredocs or (outer[1] and self.text.find("\n", start, self.at) >= 0):
            self.script.opaque = True
        self.captured, self.heredocs = outer

    def _read_list(self, closer: str, piped: bool) -> None:
        """Reads commands up to `closer`: a keyword, `)`, or "" for the end of the text."""
        operator = ""
        while True:
            in_pipe = piped or operator in ("|", "|&")
            compound = False
            if keyword := tokens.KEYWORD.match(self.text, self.at):
                self.at = keyword.end()
                if keyword[1] == closer:
                    return
                if keyword[1] in ("!", "time") or _INNER_KEYWORDS.get(keyword[1]) == closer:
                    continue
                if keyword[1] == "function":
                    self._expect(tokens.FUNCTION_HEAD, "a function's name")
                    self.script.opaque = True
                    continue
                self._read_compound(keyword[1], in_pipe)
                compound = True
            command = Command(in_pipe, self.captured, self.scope)
            ending = self._read_command(command, compound)
            if ending == "(":
                self._read_function_head(command)
                continue
            if ending == "\n" and self.heredocs:
                self._read_heredocs()
            if command.words or command.redirects or command.assignments:
                self.script.commands.append(command)
                if command.assignments and not closer and operator in _UNCONDITIONAL:
                    self._bind(command, ending)
            elif not compound:
                if ending == "\n":
                    continue
                if operator in ("|", "|&", "&&", "||") or ending not in (closer, ";;"):
                    raise ShellSyntaxError(f"a command is missing before {ending!r}")
            if ending == closer:
                return
            if closer == "esac" and ending in (";;", ";&", ";;&"):
                if not self._read_case_patterns():
                    return
            elif ending in ("", ")", ";;", ";&", ";;&"):
                raise ShellSyntaxError(f"expected {closer!r}, not {ending!r}")
            if ending == "&":  # what a background list assigns is lost
                self.variables.known.clear()
            operator = ending

    def _bind(self, command: Command, ending: str) -> None:
        """Records a plain top-level assignment, whose value the later commands can rely on."""
        if ending in (";", "\n", "&&") and not (
            command.words or command.redirects or self.captured
        ):
            for name, value in command.assignments:
                self.variables.bind(name, [value])

    def _read_command(self, command: Command, after_compound: bool) -> str:
        """Fills the command in, and returns the operator that ends it."""
        text, words = self.text, command.words
        while True:
            if not words:
                if after_compound and tokens.KEYWORD.match(text, self.at):
                    return ";"
                if assignment := tokens.ASSIGNMENT.match(text, self.at):
                    command.assignments.append(self._read_assignment(assignment))
                    continue
            token = tokens.TOKEN.match(text, self.at)
            assert token is not None  # its last branch matches anything
            self.at = token.end()
            kind = token.lastgroup
            if kind == "plain":
                words += token[kind].split()
            elif kind == "operator":
                if after_compound and words:
                    raise ShellSyntaxError("a word follows a compound command")
                return token[kind]
            elif kind == "quoted":
                words.append(token[kind][1:-1])
            elif kind == "redirect":
                self._read_redirect(command, token[kind])
            elif kind == "word":
                words.append(self._read_argument())

    def _read_assignment(self, head: re.Match[str]) -> tuple[str, str]:
        self.at = head.end()
        name, appends, opens_array = head.groups()
        value = self._read_array() if opens_array else self.read_word()
        self.variables.note_setting(name)
        return name, Expansion(value) if appends else value

    def _read_argument(self) -> str:
        if bracket := tokens.BRACKET.match(self.text, self.at):
            self.at = bracket.end()
            return bracket[0]
        start = self.at
        word = self.read_word()
        if self.at == start:
            raise ShellSyntaxError("expected a word")
        if word.startswith("{") and self.text.startswith(("<", ">"), self.at):
            self.script.opaque = True  # `{name}>file` assigns to the name
        return word

    def _read_redirect(self, command: Command, token: str) -> None:
        operator = token.lstrip("0123456789")
        if token[0] not in "0<" and operator[0] == "<":
            self.script.opaque = True  # after `2<file`, a write to /dev/stderr reopens that file
        if operator in ("<<", "<<-"):
            delimiter = self._expect(tokens.HEREDOC_DELIMITER, "a here-document's delimiter")
            name = delimiter[delimiter.lastindex or 0]
            self.heredocs.append((command, name, operator == "<<-", delimiter[4] is not None))
            command.redirects.append(("<<", ""))
            return
        if self._skip(tokens.GAP) == "#":
            raise ShellSyntaxError("a redirection has no target")
        if operator[-1] == "&" and self.text.startswith("-", self.at):
            self._expect(tokens.CLOSE_DESCRIPTOR, "a space after -")
            command.redirects.append((operator, "-"))
        else:
            command.redirects.append((operator, self._read_argument()))

    def _read_heredocs(self) -> None:
        text = self.text
        for command, delimiter, strips_tabs, expands in self.heredocs:
            start = self.at
            end, self.at = tokens.find_line(text, start, delimiter, strips_tabs)
            body = text[start:end]
            # Bash ends a body at a continued delimiter, and within `$(` at one that `)` follows.
            if end == len(text) or (expands and "\\\n" in body):
                self.script.opaque = True
            if self.captured and delimiter in body:
                self.script.opaque = True
            if expands and ("$" in body or "`" in body):
                self.variables.known.clear()  # the body may lie after later assignments
                self.reader_for(body).read_heredoc_expansions()
            command.redirects.append(("<<", body))
        self.heredocs = []

    def _read_compound(self, keyword: str, piped: bool) -> None:
        if keyword == "((":
            self.read_arithmetic()
            return
        if keyword == "[[":
            self._read_conditional(piped)
            return
        if keyword not in _CLOSERS:
            raise ShellSyntaxError(f"unexpected {keyword!r}")
        self.descend()
        scope, variable = self.scope, ""
        if keyword == "(":
            self.scope = (*scope, self.at)
        elif keyword in ("for", "select"):
            variable = self._read_loop_head(piped)
            if keyword == "select":  # it may leave its variable empty
                self.script.opaque = True
        elif keyword in ("while", "until"):
            self.script.loops = True
        elif keyword == "case":
            self._skip(tokens.GAP)
            self._read_argument()
            self._expect(tokens.IN, "in")
        if keyword != "case" or self._read_case_patterns():
            self._read_list(_CLOSERS[keyword], piped)
        self.variables.known.pop(variable, None)
        self.scope = scope
        self.depth -= 1

    def _read_loop_head(self, piped: bool) -> str:
        """Returns the name of the loop's variable."""
        head = self._expect(tokens.LOOP_HEAD, "a loop's variable")
        command = Command(piped, self.captured, self.scope)
        if not head[1]:
            self.script.loops = True
            self.read_arithmetic()
        else:
            values = []
            while head[2] and self._skip(tokens.GAP) not in ";\n#":
                values.append(self._read_argument())
            values = values or [Expansion("$@")]
            self.variables.note_setting(head[1])
            self.variables.bind(head[1], values)
            command.assignments = [(head[1], value) for value in values]
            self.script.commands.append(command)
        if self._skip(tokens.GAP) == ";":
            self.at += 1
        return head[1] or ""

    def _read_case_patterns(self) -> bool:
        """Reads up to a branch's commands. Returns False when `esac` comes instead."""
        char = self._skip_lines()
        if end := tokens.ESAC.match(self.text, self.at):
            self.at = end.end()
            return False
        self.at += char == "("
        while True:
            if self._skip(tokens.GAP) == "#":
                raise ShellSyntaxError("expected a pattern")
            self._read_argument()
            char = self._skip(tokens.GAP)
            self.at += 1
            if char == ")":
                return True
            if char != "|":
                raise ShellSyntaxError("expected ) after a pattern")

    def _read_conditional(self, piped: bool) -> None:
        command = Command(piped, self.captured, self.scope)
        command.words.append("[[")
        unclosed = 0
        while (char := self._skip(tokens.GAP)) not in "#;":
            if char == "\n":
                self._skip_lines()
            elif operator := tokens.TEST_OPERATOR.match(self.text, self.at):
                self.at = operator.end()
                unclosed += (char == "(") - (char == ")")
            elif unclosed or not tokens.END_OF_TEST.match(self.text, self.at):
                command.words.append(self._read_argument())
            else:
                self.at += 2
                self.script.commands.append(command)
                return
        raise ShellSyntaxError("unclosed [[")

    def _read_array(self) -> str:
        start = self.at
        while (char := self._skip_lines()) != ")":
            self._read_argument()
            if char == "[":  # a subscript is arithmetic
                self.script.opaque = True
        self.at += 1
        if self.text[self.at : self.at + 1] not in " \t\n;&|)":
            raise ShellSyntaxError("text follows an array")
        return Expansion(self.text[start - 1 : self.at], many=True)

    def _read_function_head(self, command: Command) -> None:
        """Follows a `(` that came after words: `name()`, or the array of `declare name=(`."""
        self.script.opaque = True
        if len(command.words) > 1 and command.words[-1].endswith("="):
            self._read_array()
            self.script.commands.append(command)
            if self._skip(tokens.GAP) == ";":
                self.at += 1
        elif len(command.words) == 1:
            self._expect(tokens.CLOSING_PARENTHESIS, ")")
        else:
            raise ShellSyntaxError("unexpected (")

    def _skip_lines(self) -> str:
        if self.heredocs:  # their bodies would start among these lines
            self.script.opaque = True
        return self._skip(tokens.GAP_AND_LINES)

    def _expect(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        found = pattern.match(self.text, self.at)
        if not found:
            raise ShellSyntaxError(f"expected {what}")
        self.at = found.end()
        return found
