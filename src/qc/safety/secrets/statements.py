"""Masks the strings of a statement that names a credential, unless they have another job there.

A string has another job when it is a key, the value of some other name, one of a list of names, or
what a call looks up or prints. This covers defaults, fallbacks, wrappers and comparisons in any
language. A comment or a block's first line names the credential for the lines that it heads.
"""

from __future__ import annotations

from collections.abc import Iterator

from qc.safety.secrets.names import Name, is_fact, restates, threshold_of, words_of
from qc.safety.secrets.source import CODE, SETTINGS, STRING, Source
from qc.safety.secrets.values import PLAIN, REDACTED, Span, compiled, rate

# A string, a bracket, a separator, a line that goes on, or one that does not.
_PART = rf"""(?<![\w\\]){STRING} | (?P<mark>[()\[\]{{}},;] | [ ](?:\#|//|&&|and)[ ] | \n)
    (?<!=\n)(?<!\|\|\n)(?<!\?\?\n)(?<![=|?][ ]\n)(?!(?<=\n)\s*+(?:\|\||[?.:]|or\b))"""
_MAX_STATEMENT_CHARS = 400
_MAX_DEPTH = 6
_GOES_ON = r"""\\{0,7}+["'`]?[ ]?(?:[\])(.,{?|=\n]|:[^:]|or[ ]|->|/i?\)) | [ ]{[ ]get"""
_BEFORE_VALUE = (
    r"""(?:[(\[{,=?:]|\|_?\||\b(?:or|else|return|then|default|of)|=>|->)\s*+(?:r\#|@)?$"""
)
_LABEL = r"""([\w-]++)\\*+["']?[ ]*+(?:=>?|:|[!=]==?)[ ]*+[\[({]?$"""
_LABEL_OF_VALUE = r"(?i:default|value|fallback|^with$|text$|initial|^or$)"
_CALLEE = r"([A-Za-z_]\w*+)!?(?:<\w*+>)?$"
_TAKES_NO_SECRET = r"""^(?:get(?![ ]bytes)|read|load|fetch|ask|prompt|required?|min|max|label
    |describe|toast|alert|varchar|env|var|config|lookup|find|query|select|has|pop|input|open|join
    |split|[lr]?strip|replace|(?:start|end)s(?:with)?|contains|includes?|index|match|test|format
    |s?print\w*+|log|debug|info|warn\w*+|tr?|translate|get(?:text|attr|pass|pwnam)|equal[ ]to|decode
    |digest|create[ ]hash|to[ ]string|add[ ](?:class|event)|on|attr|prop|render|redirect|reverse
    |param|column|gen[ ]salt|data|header|watch|register|setting|resolve|access|retrieve|import
    |filter|exclude)\b| ^$ | (?:error|exception|field|name|attribute|env|selector|key)f?$"""
# These take a name first, and then its default.
_TAKES_DEFAULT = r"(?i:get|env|fetch|config|pop|setting|default|string)"
_NAME_OR_FORMAT = r"""[A-Z]++(?:_[A-Z\d]++)++ | [\#.:/_-][a-z_-]++ | [\w -]*+[:=|].{0,40} | \d{1,5}
    | (?i:(?:(?:new|old|current|confirm|api|user|db)[ _-]?)?(?:password|token|key|pin|pwd|pass)s?\d?
      | ascii|hex|rot13|b?crypt.*|bf|(?:\w+_)?(?:utf|sha|md|base|latin|[hr]s)-?\d++\$*+)"""
# What follows the name when it and one string are a pair, as in `strcpy(password, "X")`.
_PAIRED = r"""(?P<closed>["'])?(?P<nested>(?:/i?)?\)++)?,[ ]?(["'])[^"'\n]++\3\)"""
_COMPARED = rf"""{STRING}(?:[ ]?[!=]==?[ ]?|\.(?i:equals)\(|,[ ]forKey:[ ])[\w$.>\["'(-]*+$"""
_COMMENT = r"""(?:^|[ \t])(?:\#|//|--|;|/\*+|<!--)[ ](?:[\w',-]++[ ]){0,4}$"""
_ENDS_TITLE = r"""(?:[ ](?:for|of|to|from|with|used)\b.*|[ ]?[(,].*|[ .:]*+(?:\*/|-->)?[ ]*+)$"""
# An assignment, and its bare value or the string that it ends with.
_SETTING = rf"""[ \t]*+(?:-[ ])?(?P<name>[\w$."' \[\]*-]{{1,60}}?)[ ]*+(?::=|=>?|:)[ ]*+
    (?:(?P<bare>[\w!@$%^&*+-]++(?:[ ]\w++)*+) | (?:[\w. ]*+\((?:.{{1,80}}?,[ ])?)?{STRING}\)?)
    [;,]?[ ]*+(?:$|\n|\#|//|--|/\*)"""
_OPENS_BLOCK = r"""(?:["']?:|\]|\(.{0,60}?\)[\w :>{-]*+)[ ]*+\n"""
_ITEM = rf"""[ \t]++(?:-|return)[ ](?:{STRING}|(?P<bare>[^\s"':]++));?[ ]*+$"""


def _is_value(text: str) -> bool:
    return bool(rate(text)) and not compiled(_NAME_OR_FORMAT).fullmatch(text)


def _has_other_job(before: str, after: str, callee: str | None, *, is_listed: bool) -> bool:
    """Judges a string by what stands around it, and by the call whose argument it is."""
    is_choice = compiled(r"\?[ ].*:[ ]$|\?[ ]$").search(before)
    is_key = compiled(r"[ ]?(?::|=>|=[^=])|[ ](?:not[ ])?in[ ]").match(after) and not is_choice
    is_subscript = compiled(r"[\w\])]\[$").search(before)
    if is_key or is_subscript or not compiled(_BEFORE_VALUE).search(before):
        return True
    if not is_choice and (label := compiled(_LABEL).search(before)):
        is_entry = not callee and not is_listed and label[0][len(label[1])] in "\"'"
        is_own = compiled(_LABEL_OF_VALUE).search(label[1])
        return not is_own and (not is_entry or is_fact(label[1]))
    if is_listed:
        return True
    if callee is None or not compiled(_TAKES_NO_SECRET).search(words_of(callee)):
        return False
    if before.rstrip().endswith(","):
        return not compiled(_TAKES_DEFAULT).search(callee) or threshold_of(callee) == PLAIN
    return before.rstrip().endswith("(")


def _callee(source: Source, bracket: int) -> str | None:
    found = compiled(_CALLEE).search(source.before(bracket, 40))
    return found[1] if found and source.text[bracket] == "(" else None


def _in_statement(source: Source, name: Name) -> Iterator[Span]:
    """Reads from the name to the end of its statement, or of the field that it is assigned in."""
    text = source.text
    is_assigned = compiled(r"""\\*+["']?\]?[ ]*+(?::|\W{0,2}=)""").match(text, name.end)
    before = source.before(name.start, 60)
    if text.startswith(f'("{REDACTED}")', name.end) or before.endswith("-"):
        return
    is_in_sentence = before.endswith(" ") and not source.is_code_at(name.start)
    if before.endswith(('? "', "? '")):
        return  # It is one of two choices.
    if not is_assigned and (is_in_sentence or not compiled(_GOES_ON).match(text, name.end)):
        return
    if pair := compiled(_PAIRED).match(text, name.end):
        if pair["nested"]:
            is_value = bool(compiled(r"(?i:type|fill|equal)").search(before))
        else:  # Two short names, as in `("password", "email")`, are a list.
            is_value = not pair["closed"] or bool(compiled(r"[a-z][ ][a-z]").search(name.words))
        if is_value and _is_value(text[pair.end(3) : pair.end() - 2]):
            yield pair.end(3), pair.end() - 2
            return
    callees: list[str | None] = []
    has_left = is_listed = False
    for part in compiled(_PART).finditer(text, name.end, name.end + _MAX_STATEMENT_CHARS):
        mark, start = part["mark"], part.start()
        if mark is None:
            before, after = text[max(start - 60, 0) : start], source.after(part.end(), 8)
            callee = callees[-1] if callees else None
            is_string = part["quote"] != "`" or source.syntax == CODE
            if (
                is_string
                and _is_value(part["string"])
                and not restates(part["string"], name.words)
                and not _has_other_job(before, after, callee, is_listed=is_listed)
            ):
                yield part.span("string")
        elif mark in "([{":
            if mark == "{" and not source.after(part.end()).strip() and not name.is_plural:
                return  # A block of other statements begins.
            if len(callees) == _MAX_DEPTH:
                return
            callees.append(_callee(source, start))
        elif callees:
            if mark in ")]}":
                callees.pop()
        elif mark in ")]}" and not is_assigned:
            has_left, is_listed = True, False
        elif mark == "," and not (is_assigned or has_left):
            is_listed = True
        else:
            return


def _of_setting(source: Source, start: int) -> Iterator[Span]:
    """Gives the value of the assignment that begins here, whatever its name."""
    found = compiled(_SETTING).match(source.text, start, start + _MAX_STATEMENT_CHARS)
    if found and not is_fact(found["name"]):
        group = "bare" if found["bare"] else "string"
        if _is_value(found[group]) and not (found["bare"] and source.is_code_at(start)):
            yield found.span(group)


def _headed_by(source: Source, name: Name) -> Iterator[Span]:
    """Finds the values that a comment or a block's first line calls a credential."""
    text, before, after = source.text, source.before(name.start), source.after(name.end)
    below = name.end + len(after) + 1
    comment = compiled(_COMMENT).search(before)
    if comment and name.words != "pass" and compiled(_ENDS_TITLE).match(after):
        is_beside = before[: comment.start()].strip()
        yield from _of_setting(source, name.start - len(before) if is_beside else below)
    elif compiled(_OPENS_BLOCK).match(text, name.end):
        depth = len(before) - len(before.lstrip())
        for line in text[below : below + _MAX_STATEMENT_CHARS].split("\n"):
            if not line.strip() or not (after[0] == "]" or line[: depth + 1].isspace()):
                break
            if item := compiled(_ITEM).match(line):
                group = "bare" if item["bare"] else "string"
                is_sure = item["string"] or (source.syntax == SETTINGS and "passw" in name.words)
                if is_sure and _is_value(item[group]):
                    yield below + item.start(group), below + item.end(group)
            elif name.is_plural and source.syntax == SETTINGS:
                yield from _of_setting(source, below)
            below += len(line) + 1


def find(source: Source, name: Name) -> Iterator[Span]:
    yield from _in_statement(source, name)
    yield from _headed_by(source, name)
    before = source.before(name.start, 100)
    compared = compiled(_COMPARED).search(source.text, name.start - len(before), name.start)
    if compared and _is_value(compared["string"]):
        yield compared.span("string")
