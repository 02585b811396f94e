"""Finds the values that are given to a credential's name. Even a plain word is a secret there.

A value may be assigned, compared, passed after a flag or to a setter, stated in a sentence, or be
the default of an expression. The expression itself is never a secret.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.safety.secrets.names import Name, find_names, words_of
from qc.safety.secrets.source import CODE, MESSAGE, SETTINGS, Source
from qc.safety.secrets.values import MIXED, NEVER, PLAIN, RANDOM, STRONG, Span, compiled, rate

# Quotes may be escaped, as in a notebook or in JSON within a shell's string.
_STRING = r"""(?:[bBrRuUfLN@]{1,2}+)?(?P<quote>\\{0,7}+(?:\"\"\"|\'\'\'|["'`]))
    (?P<string>(?:(?!(?P=quote))(?:\\.|[^\n])){0,4096}+)(?P=quote)"""
# A bare word ends where the next field begins, or a script that is written without spaces.
_BARE = r"""(?P<bare>(?:[^\s"'`;&|\\<,\u2000-\uffff]
    | [&,;](?=[^\s"'`&;\\])(?![\w. -]{1,40}+[=:])){1,4096}+)"""
_WRAPPER = r"""(?:\(\s{0,80}+ | \[\]byte\(
    | (?:new[ ])?(?:String|Some|Secret\w{0,20}+|Buffer|bytes|str)(?:(?:::|\.)(?:from|new|of))?\()"""
_VALUE = rf"(?:{_WRAPPER}?{_STRING}|{_BARE})"
_TYPE = r"""(?:\??:[ ]?[\w&'.\[\]<>|? ]{1,40}? | [ ](?:[sS]tring|As[ ]String) | \[\w{0,20}+\])
    (?=[ ]=[ ])"""
# What stands between a name and its value.
_LINK = rf"""(?P<closed>\\{{0,7}}+(?!'s[ ])["'`]\]?|\]|\*\*)?+ (?:
    (?P<tag>>\s{{0,80}}+(?:<!\[CDATA\[)?(?=[^<\s]{{1,4096}}+\s{{0,80}}+</))
  | (?:{_TYPE})?[ \t]{{0,40}}+
    (?P<sign>:{{1,3}}=|=>|[!=]==?|(?:\?\??|\|\||\.)?=|<-|:(?![:/])-?|[：是为は])
    (?:\*\*(?=[ ]))? (?:[ ][|>][+-]?(?=[ ]?\n))?  # Markdown's bold, or YAML's block of text
    (?P<gap>[ \t]{{0,40}}+(?:\\?\n[ \t]{{1,80}}+)?)
  | (?P<call>(?:\.(?:equals|Equals|toBe|toEqual))?\(\s{{0,80}}+)
  | (?P<comma>,\s{{0,80}}+)
  | (?P<verb>(?:[ ](?:for|of|on|to)(?:[ ][\w.@'-]{{1,40}}+){{1,4}}?)?
      (?:[ ](?:is|was|to|(?:should|will)[ ]be)(?:[ ](?:now|still|just|set[ ]to))?:?
        | 's | : | [ ]-> | [ ][-–—])[ ])
  | (?P<blank>[ \t]{{1,40}}+) ){_VALUE}"""
# What brings in a default, or the value of a name that stands in a field of its own.
_DEFAULT = rf"""(?:
    (?:\b(?:or|else)\b | \|\| | \?[?:] | \|_\| | \|[ ]default | \?[^:\n]{{1,80}}+(?<=[ ]): | \bwith:
      | (?:[oO]r_?(?:[eE]lse|[dD]efault)|unwrap_or|[dD]efault)\() \s*+(?=\S?["'`])
  | \$\{{[\w.]++:[-=]?
  | \b(?i:default(?:_?value)?|value|fallback)["']?[ ]*+(?P<field>=>?|:|>)[ ]*+
  | <string> ){_VALUE}"""
_MAY_HAVE_DEFAULT = r"""\\{0,7}+["'<)] | [ ]?\n | [ ](?:\|\||\?[?:]|or[ ])"""
# A bracket, a separator, a line that goes on, or one that does not.
_STATEMENT_PART = r"""[()\[\]{},;] | (?:=|\|\||\?\?|\bor)[ ]?\n(?=[ \t])
    | \n(?!\s*+(?:\|\||[?.]|or\b|["'<]?(?i:value|default|string>)))"""
_MAX_STATEMENT_CHARS = 400

_TAKES_NAME_AND_VALUE = r"""(?i:env|get|set|put|define|fetch|fill|type|add|append|config)\w*+
    \((?:[ ]?|[\w"']++,[ ])\\*+["'][\w.:\#]*+$"""
_LOOKS_UP = r"(?i:get|read|load|fetch|ask|prompt|require(?!pass))"
_MEMBER = r"(?:(?:\??\.|::|->)[A-Za-z_]\w*+)"
_EXPRESSION = rf"[A-Za-z_$@][\w$]*+{_MEMBER}*+!?[(\[] | [=>:({{\[?+] | id="
_REFERENCE = rf"[-!&*@:]++[A-Za-z_][\w.-]*+$ | [A-Za-z_]\w*+{_MEMBER}++!?$"
_REST_OF_SETTING = r"(?:\S|[ ](?![ ]*+(?:[\#;]|[\w.-]++=|$|\n))){1,4096}+"
_STARTS_LINE = r"[\s\#;>*+-]*+(?:(?i:env|arg|export|set|setx|setenv)[ ](?:-\w++[ ])?)?[\w.]*+"
_AFTER_USER = r"""(?i:(?:\b(?:with|use|using|(?:user|username|login)[ ](?!and|or)\S++(?:[ ]and)?)
    | @\S++(?:[ ]and)?)[ ])$"""
# Words that follow "password" or "the password is" in ordinary sentences.
_DESCRIPTION = r"""(?i:[a-z-]+(?:ed|ing|ly|ble|tion|ment|ity|ive|ful|less|ous|ent)
    |(?:in|un)?(?:correct|valid|secure|safe|known)|wrong|right|fine|ok|okay|good|bad|weak|strong
    |short|long|blank|set|gone|same|old|shown|given|sent|kept|lost|stale|public|private|clear
    |plain(?:text)?|there|here|too|also|now|then|that|it|an|and|or|already|one|them|the|again|below
    |above|first|instead|please|yet|use|policy|recovery|strength|support|\W.*
    |my|our|your|his|her|its|their|this|what|where|how|for|from|with|via|over|under|more|less|very
    |just|still|case|part|being|another|either|neither|hard|easy|new|out|off
    |(?:field|reset|hash|change|form|input|check|manager|page|flow|rule|length|login|auth|file|value
      |error|link|email|screen|box|store|step|test|work|fail|match|user|name|option|argument
      |parameter|param|header|variable|hasher|validator|string|key|token)e?s?)"""
_ENDS_CLAUSE = r"""[.,;!)}]*+(?:\s*+$|["'`]) | [.,;)][ ]
    | [ ](?:and|but|for|on|if|so|then|now|please|to|in|at|[-(\#/|]|\w++[:=])"""
# These are also ordinary words of a sentence.
_EVERYDAY_NAMES = ("pass", "pwd", "secret", "pin")


def _restates(value: str, name: str) -> bool:
    """Recognises a label or another name for the thing, as in `DB_PASSWORD = "db_password"`."""
    if compiled(r"[A-Z]++(?:_[A-Z]++\d?)++").fullmatch(value):
        return True
    return {*words_of(value[:200]).split()} <= {*words_of(name).split(), "password"}


class _Candidate:
    """Holds a credential's name, and the value that `_LINK` or `_DEFAULT` found for it."""

    def __init__(self, source: Source, name: Name, found: re.Match[str]) -> None:
        self._source, self._found, self._threshold = source, found, name.threshold
        self._name, self._before = source.text[name.start : name.end], source.before(name.start)
        self._is_bare = found["bare"] is not None
        self._is_flag = self._name[0] == "-" or bool(compiled(r"--[\w.]++$").search(self._before))

    def as_linked(self) -> Span | None:
        """Gives the span of a value that directly follows the name, if it is a secret."""
        found, source = self._found, self._source
        threshold = self._threshold_of_link()
        if not self._is_bare or threshold == NEVER:
            return self._span(threshold)
        is_below = "\n" in (found["gap"] or "")
        if is_below and (source.after(found.end()).strip() or found["bare"].endswith(":")):
            return None  # It is the first key of a block.
        starts_line = compiled(r"[\s-]*+[\w.]*+").fullmatch(self._before)
        if source.syntax == SETTINGS and found["sign"] and starts_line:
            if self._name.lower() == "token":  # Settings have no parser's tokens.
                self._threshold = PLAIN
            return self._span(threshold, is_whole_line=True)
        return self._span(max(threshold, self._threshold_of_bare_word()))

    def as_default(self) -> Span | None:
        found, source = self._found, self._source
        if self._is_bare and (source.is_code_at(found.start("bare")) or found["field"] == "="):
            return None
        is_whole_line = source.syntax == SETTINGS and not source.before(found.start()).strip()
        return self._span(PLAIN, is_whole_line=is_whole_line)

    def _threshold_of_link(self) -> int:
        """Says what a value must rate, by how surely the link gives it to the name."""
        found, name = self._found, self._name
        if found["comma"]:
            is_pair = found["closed"] and compiled(_TAKES_NAME_AND_VALUE).search(self._before[-40:])
            return PLAIN if is_pair and not self._is_bare else NEVER
        if found["call"]:
            has_more = compiled(r",[ ]?[\"']").match(found.string, found.end())
            return NEVER if self._is_bare or has_more or compiled(_LOOKS_UP).match(name) else PLAIN
        if found["tag"]:
            return PLAIN if "<" in self._before else NEVER
        if found["sign"]:
            is_one_choice = self._before.rstrip("\"'").endswith(("? ", "case "))
            return STRONG if is_one_choice or (name, found["sign"]) == ("PASS", ":") else PLAIN
        if found["blank"] and found["closed"]:
            return NEVER if found["closed"] == "`" and self._is_bare else MIXED
        if self._is_flag or (found["bare"] or "").rstrip(".,").isdigit():
            return PLAIN
        if self._threshold > PLAIN or (name.lower() == "pass" and found["verb"] != " is "):
            return STRONG
        # Documents put the names of things in backticks.
        is_cited = found["quote"] == "`" and self._source.syntax != MESSAGE
        return MIXED if is_cited or (found["blank"] and name.lower() in _EVERYDAY_NAMES) else PLAIN

    def _threshold_of_bare_word(self) -> int:
        """Says what a word without quotes must rate, by how surely it is a value at all."""
        found, source, before = self._found, self._source, self._before
        word = found["bare"].rstrip(".,:)]}!")
        rest = source.after(found.start("bare") + len(word))
        is_alone = bool(compiled(_STARTS_LINE).fullmatch(before)) and not rest.strip()
        is_as_in_shell = found.string[found.start() : found.start("bare")] == "="
        if source.is_code_at(found.start()):
            is_script = is_as_in_shell and is_alone and self._name.isupper() and not word.isupper()
            return PLAIN if is_script else RANDOM
        if found["tag"] or compiled(r"\$\{[\w.]*+$").search(before):
            return PLAIN
        if self._is_flag and (found["sign"] or source.syntax == MESSAGE):
            return PLAIN
        if is_as_in_shell:
            is_argument = rest[:1] == ")" or (rest[:1] == "," and "(" in before)
            return MIXED if is_argument else PLAIN
        if source.syntax == SETTINGS and is_alone and "#" not in before:
            return PLAIN
        is_told = source.syntax == MESSAGE and found["verb"] in (" is ", "'s ") and rest[:1] == " "
        ends_clause = compiled(_ENDS_CLAUSE).match(rest) or (is_told and self._name.islower())
        if compiled(_DESCRIPTION).fullmatch(word) or not ends_clause:
            return MIXED
        return PLAIN if word.isdigit() or self._states_word(rest, is_alone=is_alone) else MIXED

    def _states_word(self, rest: str, *, is_alone: bool) -> bool:
        """Says whether a sentence or a line gives the plain word that ends it as the password."""
        found, name, syntax = self._found, self._name, self._source.syntax
        if found["blank"]:
            is_directive = is_alone and (syntax == MESSAGE or "_" in name)
            return self._is_flag or is_directive or bool(compiled(_AFTER_USER).search(self._before))
        if (verb := found["verb"]) and not verb.endswith(": "):
            is_changed = compiled(r"(?i:set|chang|updat|rotat)").search(self._before)
            if name.lower() in _EVERYDAY_NAMES or (verb.endswith(" to ") and not is_changed):
                return False
        may_be_code = "=" in (found["sign"] or "") or rest[:1] == ";"
        return (name.isupper() or not may_be_code) and (syntax != CODE or is_alone)

    def _span(self, threshold: int, *, is_whole_line: bool = False) -> Span | None:
        """Gives the value's span, if it rates high enough and is no expression or label."""
        found, text = self._found, self._source.text
        start, end = found.span("bare" if self._is_bare else "string")
        if self._is_bare:
            word = found["bare"].removesuffix("]]>").rstrip(".,:)]}")
            line = compiled(_REST_OF_SETTING).match(text, start) if is_whole_line else None
            end = line.end() if line else start + len(word)
            if compiled(_EXPRESSION).match(word):
                threshold = RANDOM if is_whole_line and "=" not in word else NEVER
            elif compiled(_REFERENCE).match(word):
                threshold = max(threshold, STRONG)
        elif compiled(r"^[\s,;)+.]|[\s(+]$").search(found["string"]):
            return None  # The quote closed a string, as in `"password: " + typed + "!"`.
        if scheme := compiled(r"(?i:bearer|basic|token|bot)[ ](?=\S++$)").match(text, start, end):
            start = scheme.end()
        value = text[start:end]
        if words_of(self._name).endswith("pin") and not value.isdigit():
            threshold = max(threshold, STRONG)
        is_secret = rate(value) >= max(threshold, self._threshold)
        return (start, end) if is_secret and not _restates(value, self._name) else None


def _statement_end(text: str, start: int, is_assigned: bool) -> int:
    """Finds where the statement ends in which a name ends at `start`."""
    depth, limit = 0, start + _MAX_STATEMENT_CHARS
    for part in compiled(_STATEMENT_PART).finditer(text, start, limit):
        mark = part[0]
        depth += (mark in "([{") - (mark in ")]}")
        if depth <= 0 and (mark in (";", "\n") or (is_assigned and (mark == "," or depth < 0))):
            return part.start()
    return limit


def find(source: Source) -> Iterator[Span]:
    text, covered = source.text, range(0)
    for name in find_names(source):
        if name.start in covered:
            continue
        link = compiled(_LINK).match(text, name.end)
        is_assigned = bool(link and link["sign"])
        if link and (span := _Candidate(source, name, link).as_linked()):
            covered = range(*span)
            yield span
        elif name.threshold == PLAIN and (
            is_assigned or compiled(_MAY_HAVE_DEFAULT).match(text, name.end)
        ):
            end = _statement_end(text, name.end, is_assigned)
            defaults = compiled(_DEFAULT).finditer(text, name.end, end)
            yield from filter(None, (_Candidate(source, name, it).as_default() for it in defaults))
