"""Finds the values that are given to a credential's name. Even a plain word is a secret there.

A value may directly follow the name: assigned, compared, after a flag, or in a field of its own. If
none does, the name's row, statement and sentence are searched. An expression is never a secret.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.safety.secrets import lists, sentences, statements
from qc.safety.secrets.harmless import DESCRIPTION
from qc.safety.secrets.names import Name, find_names, restates, words_of
from qc.safety.secrets.source import CODE, DOCUMENT, MESSAGE, SETTINGS, STRING, Source
from qc.safety.secrets.values import MIXED, NEVER, PLAIN, RANDOM, STRONG, Span, compiled, rate

# A bare word ends where the next field begins, or a script that is written without spaces.
_BARE = r"""(?P<bare>(?:[^\s"'`;&|\\<,\u2000-\uffff]
    | [&,;](?=[^\s"'`&;\\])(?![\w. -]{1,40}+[=:])){1,4096}+)"""
_WRAPPER = r"""(?:\(\s{0,80}+ | \[\]byte\(
    | (?:new[ ])?(?:String|Some|Secret\w{0,20}+|Buffer|bytes|str)(?:(?:::|\.)(?:from|new|of))?\()"""
_VALUE = rf"(?:{_WRAPPER}?{STRING}|{_BARE})"
_TYPE = r"""(?:\??:[ ]?[\w&'.\[\]<>|? ]{1,40}? | [ ](?:[sS]tring|As[ ]String) | \[\w{0,20}+\])
    (?=[ ]=[ ])"""
# What stands between a name and its value.
_LINK = rf"""(?P<closed>\\{{0,7}}+(?!'s[ ])["'`]\]?|\]|\*\*)?+ (?:
    (?P<tag>>\s{{0,80}}+(?:<!\[CDATA\[)?(?=[^<\n]{{1,4096}}+\s{{0,80}}+</))
  | (?:{_TYPE})?[ \t]{{0,40}}+
    (?P<sign>:{{1,3}}=|=>|[!=]==?|[?|&.+]{{0,2}}=|<<?-|:(?![:/])-?|[：是为は])
    (?:\*\*(?=[ ]))? (?:[ ][|>][+-]?(?=[ ]?\n))?  # Markdown's bold, or YAML's block of text
    (?P<gap>[ \t]{{0,40}}+(?:\\?\n[ \t]{{1,80}}+)?)
  | (?P<call>(?:\.(?:equals|Equals|toBe|toEqual))?\(\s{{0,80}}+)
  | (?P<comma>,\s{{0,80}}+)
  | (?P<verb>(?:[ ](?:for|of|on|to)(?:[ ][\w.@'-]{{1,40}}+){{1,4}}?)?
      (?:[ ](?:is|was|to|(?:should|will)[ ]be)(?:[ ](?:now|still|just|set[ ]to))?:?
        | 's | : | [ ]-> | [ ][-–—])[ ])
  | (?P<blank>[ \t]{{1,40}}+) ){_VALUE}"""
# What brings in a default, or the value of a name that stands in a field of its own.
_DEFAULT = rf"""(?:\$\{{[\w.]++:[-=]? | \|[ ]default[ ](?=["']) | <string>
  | \b(?i:default(?:_?value)?|value|fallback)["']?[ ]*+(?P<field>=>?|:|>)[ ]*+ ){_VALUE}"""
_MAY_HAVE_DEFAULT = r"""\\{0,7}+["'<)] | [ ]?\n | [ ]\|"""
# A bracket, a separator, a line that goes on, or one that does not.
_STATEMENT_PART = r"""[()\[\]{},;] | \n(?!\s*+["'<]?(?i:value|default|string>))"""
_MAX_STATEMENT_CHARS = 400

_TAKES_NAME_AND_VALUE = r"""(?i:env|get|set|put|define|fetch|fill|type|add|append|config
    |stringvar)\w*+
    \((?:[ ]?|[&\w."']++,[ ])\\*+["'][\w.:\#]*+$"""
_LOOKS_UP = r"(?i:get|read|load|fetch|ask|prompt|require(?!pass))"
_MEMBER = r"(?:(?:\??\.|::|->)[A-Za-z_]\w*+)"
_EXPRESSION = rf"[A-Za-z_$@][\w$]*+{_MEMBER}*+!?[(\[] | [=>:({{\[?+] | id="
_REFERENCE = rf"[-!&*@:]++[A-Za-z_][\w.-]*+$ | [A-Za-z_]\w*+{_MEMBER}++!?$"
_REST_OF_SETTING = r"(?:\S|[ ](?![ ]*+(?:[\#;]|[\w.-]++=|$|\n))){1,4096}+"
_STARTS_LINE = r"[\s\#;>*+-]*+(?:(?i:env|arg|export|set|setx|setenv)[ ](?:-\w++[ ])?)?[\w.]*+"
_AFTER_USER = r"""(?i:(?:\b(?:with|(?:use|using)(?:[ ]the)?|(?:user|username|login)[ ](?!and
    |or)\S++(?:[ ]and)?)
    | @\S++(?:[ ]and)? | , | \b(?:sudo|root|default|temp|temporary))[ ])$"""
_AFTER_WORD = r"(?i:\b(?:the|my|new|old|admin|root|db|wifi|sudo)[ ])$"
_ENDS_CLAUSE = r"""[.,;!)}]*+(?:\s*+$|["'`]) | [.,;)][ ]
    | [ ](?:and|but|not|for|on|if|so|then|now|please|to|in|at|[-(\#/|]|\w++[:=])"""
_HOLDS_IT = r"""(?:token|credentials?|creds?|pepper|bearer|passwords)$
    | (?:password|passwd|secret|api[ ]?key)[ ](?!reset|change|valid|hash|polic|\w+with)\w++$"""
# These are also ordinary words of a sentence.
_EVERYDAY_NAMES = ("pass", "pwd", "secret", "pin")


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
        if self._threshold == MIXED and self._is_plainly_given():
            self._threshold = PLAIN
        threshold = self._threshold_of_link()
        if not self._is_bare or threshold == NEVER:
            return self._span(threshold)
        is_below = "\n" in (found["gap"] or "")
        if is_below and compiled(r":[ ][|>]").match(found[0]):
            return self._span(threshold, is_whole_line=True)
        if is_below and (source.after(found.end()).strip() or found["bare"].endswith(":")):
            return None  # It is the first key of a block.
        starts_line = compiled(r"[\s-]*+[\w.]*+").fullmatch(self._before)
        is_variable = source.syntax == DOCUMENT and self._name.isupper() and found["gap"]
        if (source.syntax == SETTINGS or is_variable) and found["sign"] and starts_line:
            return self._span(threshold, is_whole_line=True)
        return self._span(max(threshold, self._threshold_of_bare_word()))

    def as_default(self) -> Span | None:
        found, source = self._found, self._source
        if self._is_bare and (source.is_code_at(found.start("bare")) or found["field"] == "="):
            return None
        is_whole_line = source.syntax == SETTINGS and not source.before(found.start()).strip()
        return self._span(PLAIN, is_whole_line=is_whole_line)

    def _is_plainly_given(self) -> bool:
        """Says whether a vaguer name, such as `token`, is set to a value that it alone explains."""
        found = self._found
        value = found["bare"] or found["string"]
        is_set = found["sign"] not in (None, "==", "===", "!=", "!==") or self._is_flag
        is_set = is_set or (found["verb"] == " is " and self._source.syntax == MESSAGE)
        # The first value of a pair is the user's name.
        is_name = "(" in found[0] or compiled(
            r"[A-Z_]++|[\d.x]++|.*(?:[_./:]|passw).*|[A-Za-z]+?(?:[A-Z][a-z]++)++|\S++[ ]\S++"
        ).fullmatch(value)
        return is_set and not is_name and bool(compiled(_HOLDS_IT).search(words_of(self._name)))

    def _threshold_of_link(self) -> int:
        """Says what a value must rate, by how surely the link gives it to the name."""
        found, name = self._found, self._name
        if found["comma"]:
            is_pair = self._is_flag or compiled(_TAKES_NAME_AND_VALUE).search(self._before[-40:])
            return PLAIN if is_pair and found["closed"] and not self._is_bare else NEVER
        if found["call"]:
            has_more = compiled(r",[ ]?[\"']").match(found.string, found.end())
            return NEVER if self._is_bare or has_more or compiled(_LOOKS_UP).match(name) else PLAIN
        if found["tag"]:
            is_label = found["closed"] and self._source.after(found.end(), 1) == " "
            return PLAIN if "<" in self._before and not is_label else NEVER
        if found["sign"]:
            is_one_choice = self._before.rstrip("\"'").endswith(("? ", "case "))
            return STRONG if is_one_choice or (name, found["sign"]) == ("PASS", ":") else PLAIN
        if found["blank"] and found["closed"]:
            return NEVER if found["closed"] == "`" and self._is_bare else MIXED
        if self._is_flag or (found["bare"] or "").rstrip(".,").isdigit():
            return PLAIN
        if name.lower() == "pass" and compiled(r"\buser[ ]\S++[ ](?:and[ ])?$").search(
            self._before
        ):
            return PLAIN
        if self._threshold > PLAIN or (name.lower() == "pass" and found["verb"] != " is "):
            return STRONG
        is_everyday = name.lower() in _EVERYDAY_NAMES and self._source.syntax != SETTINGS
        # Documents put the names of things in backticks.
        is_cited = found["quote"] == "`" and self._source.syntax != MESSAGE
        if is_cited and compiled(r"[\w-]++(?<!_)").fullmatch(found["string"]):
            is_stated = found["verb"] == " is " and name.lower() in ("password", "passphrase")
            is_cited = not (is_stated or compiled(_AFTER_USER).search(self._before))
        return MIXED if is_cited or (found["blank"] and is_everyday) else PLAIN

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
        if compiled(DESCRIPTION).fullmatch(word) or not ends_clause or rest[:2] == "'t":
            return MIXED
        return PLAIN if word.isdigit() or self._states_word(rest, is_alone=is_alone) else MIXED

    def _states_word(self, rest: str, *, is_alone: bool) -> bool:
        """Says whether a sentence or a line gives the plain word that ends it as the password."""
        found, name, syntax = self._found, self._name, self._source.syntax
        if found["blank"]:
            is_directive = is_alone and (syntax == MESSAGE or "_" in name)
            if syntax == SETTINGS and not rest.strip():
                is_directive = not compiled(r"[\#;:=]").search(self._before)
            return self._is_flag or is_directive or bool(compiled(_AFTER_USER).search(self._before))
        if (verb := found["verb"]) and not verb.endswith(": "):
            is_changed = compiled(r"(?i:set|chang|updat|rotat)").search(self._before)
            is_everyday = name.lower() in _EVERYDAY_NAMES and not self._before.endswith("my ")
            if is_everyday or (verb.endswith(" to ") and not is_changed):
                return False
        ends_remark = found["verb"] == " is " and not rest.strip()
        is_worded = syntax == MESSAGE and compiled(_AFTER_WORD).search(self._before)
        may_be_code = ("=" in (found["sign"] or "") and not is_worded) or rest[:1] == ";"
        return (name.isupper() or not may_be_code) and (syntax != CODE or is_alone or ends_remark)

    def _span(self, threshold: int, *, is_whole_line: bool = False) -> Span | None:
        """Gives the value's span, if it rates high enough and is no expression or label."""
        found, text = self._found, self._source.text
        start, end = found.span("bare" if self._is_bare else "string")
        if self._is_bare:
            word = found["bare"].removesuffix("]]>").rstrip(".,:)]}")
            line = compiled(_REST_OF_SETTING).match(text, start) if is_whole_line else None
            if self._before.endswith(("'", '"', "<")):  # A quote or a tag closes the phrase.
                line = line or compiled(r"""\w++(?:[ ][a-z]++){2,}+(?=["'<])""").match(text, start)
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
        return (start, end) if is_secret and not restates(value, self._name) else None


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
        if name.is_password and (cells := list(lists.in_rows(source, name.start, name.end))):
            yield from cells
            continue
        link = compiled(_LINK).match(text, name.end)
        is_assigned = bool(link and link["sign"])
        if link and (span := _Candidate(source, name, link).as_linked()):
            covered = range(*span)
            yield span
            if source.after(span[1], 1) != " " or not link["bare"]:  # Else a phrase may go on.
                continue
        elif name.threshold == PLAIN and (
            is_assigned or compiled(_MAY_HAVE_DEFAULT).match(text, name.end)
        ):
            end = _statement_end(text, name.end, is_assigned)
            defaults = compiled(_DEFAULT).finditer(text, name.end, end)
            yield from filter(None, (_Candidate(source, name, it).as_default() for it in defaults))
        if name.is_password:
            yield from statements.find(source, name)
            yield from sentences.find(source, name)
