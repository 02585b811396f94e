"""Finds the word or phrase that a sentence gives as a credential, before or after it names one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from qc.safety.secrets.harmless import DESCRIPTION
from qc.safety.secrets.names import Name
from qc.safety.secrets.source import DOCUMENT, MESSAGE, Source
from qc.safety.secrets.values import Span, compiled, rate

_QUOTED = r"""(?<![\w=])(?P<quote>["'`“‘]|\*\*)(?P<quoted>[^"'`“”‘’*\n]{3,120}+)
    (?:["'`”’]|\*\*)(?!\w)"""
_VALUE = rf"(?:{_QUOTED}|(?<![^\s(])(?P<bare>\w[\w!@\#$%^&*-]{{2,128}}+))"
# What follows a credential's name when it is not part of a longer one, as in "password reset".
_ENDS_NAME = r"""[.,:;?!)]|[ ]*+(?:$|\n)
    | [ ](?i:\w+n't|might|may|must|from|is|was|for|of|on|to|in|at|as|i|we|you|it|that|which|has|got
      |should|will|and|when|if|so|but|just|use|type|enter|try|here|now|too|again|changed|used|[-–—])
      (?!\w) | [ ]\("""
_ENDS_CLAUSE = r"""[.!?]*+(?:[ ]*+(?:$|\n)|[,;)]|(?<=[.!?])[ ])
    | [ ](?:and|but|if|so|then|now|please|btw|not|or|though|when|for|[-–—(])(?!\w)"""

# As in "X is my password", "use X as the password" and "type X when it asks for a password".
_STATED_BEFORE = rf"""(?i:{_VALUE}
    (?: (?P<copula>,?[ ](?:(?:<-|[-–—])[ ])?(?:is|was|that's|should[ ]be)[ ]
        (?:(?:still|now|also)[ ])?(?=the|my|our|his|her))
      | [ ](?:as|for|at|in|into)[ ] | [ ](?:when|if)[ ](?:[\w']++[ ]){{1,4}}?(?:for|wants|needs)[ ])
    (?:(?:the|my|our|its|his|her|their|your|a)[ ](?:[\w'-]++[ ]){{0,3}})?)$"""
_STARTS_CLAUSE = r"(?i:^|[.,:;!?-][ ]|\b(?:and|but|so|btw|fyi|think|ok)[ ])$"
_GIVES = r"(?i:\b(?:used?|using|try|tried|typed?|enter(?:ed)?|with|give[ ]it|put|set|paste))[ ]$"

# The words that lead from a credential's name to its value, and what the sentence must also hold.
_ABOUT_IT = r"(?:[ ](?:for|of|on|to|in|at|from|i|we|you|that)\b[^,.;\n]*|[ ]\w++(?:[ ]to)?)?"
_ANY_WORDS = r"[^.?!\n=|{]{0,80}?(?:[.?!][ ](?:[\w']++[ ]){0,2}?)?"
_IT_IS = r"(?:\b(?:it'?s|(?:it|which|that|one|mine)[ ](?:is|was)|that's)|,[ ]still)"
_ASKS = r"\b(?:ask|prompt|need|want|wrong)|[,.?][ ]\w++[ ]$"
_CHANGED_TO = rf"{_ABOUT_IT}[ ](?:to|as)[ ]", r"\b(?:re)?set\b|chang|updat|rotat"
# A password "is missing", but what it is changed to is a value, whatever the word's ending.
_NOUN = r"(?i:(?!string$)[a-z]{3,}(?:(?<!th)ing|tion|ment|ity))"
_LEADS = (
    (rf"{_ABOUT_IT}[ ](?:is|was|be)[ ]", ""),
    (rf"{_ANY_WORDS}{_IT_IS}[ ]", ""),
    (rf"{_ABOUT_IT}(?::\s{{1,8}}+|\n\n)", ""),
    (rf"{_ANY_WORDS}:[ ]", "phrase"),
    _CHANGED_TO,
    (rf"{_ANY_WORDS}\b(?:use|try|type|enter)[ ]", _ASKS),
    (r"[ ]\(", r"\bmy[ ]\w++[ ]\($"),
    (r"[ ]", r"\b(?:use|using|with|try)[ ](?:the[ ])?\w*phrase[ ]$"),
)
_FILLER = r"(?:(?:now|still|just|simply|literally|actually|the[ ]word)[ ])?"
_MORE_WORDS = r"(?:[ ](?!(?:but|if|so|then|now|please|btw|when|for)\b)[a-z]++){2,11}+"
_REACH = 100


def _is_plain_value(word: str) -> bool:
    return bool(rate(word)) and not compiled(rf"{DESCRIPTION}|[A-Z_]++|\dxx").fullmatch(word)


def _is_quoted_value(source: Source, found: re.Match[str]) -> bool:
    """Accepts a quoted value. Documents put the names of things in backticks."""
    value = found["quoted"]
    is_cited = found["quote"] == "`" and (source.syntax != MESSAGE or "_" in value)
    return not is_cited and _is_plain_value(value) and not compiled(r"[(=/|]|^\W").search(value)


def _before_name(source: Source, name: Name) -> Iterator[Span]:
    start = name.start - len(source.before(name.start, _REACH))
    if found := compiled(_STATED_BEFORE).search(source.text, start, name.start):
        cue = _STARTS_CLAUSE if found["copula"] else _GIVES
        before = source.before(found.start(), 20)
        is_given = compiled(cue).search(before) or (before[-2:] == ", " and " for the " in found[0])
        if found["quoted"]:
            if (is_given or found["copula"]) and _is_quoted_value(source, found):
                yield found.span("quoted")
        elif is_given and source.syntax == MESSAGE and _is_plain_value(found["bare"]):
            yield found.span("bare")


def _leads_to_value(
    source: Source, name: Name, start: int, leads: Iterable[tuple[str, str]] = _LEADS
) -> bool:
    sentence = source.before(name.start, 60) + source.text[name.start : start]
    return any(
        compiled(f"(?i:{lead}{_FILLER})").fullmatch(source.text, name.end, start)
        and compiled(f"(?i:{cue})").search(sentence)
        for lead, cue in leads
    )


def _unquoted(source: Source, name: Name, found: re.Match[str]) -> Span | None:
    """Gives the word, or the phrase that it begins, if that ends a clause and describes nothing."""
    text, word = source.text, found["bare"].rstrip("!")
    more = compiled(_MORE_WORDS).match(text, found.end())
    words = [word, *(more[0].split() if more else ())]
    # A passphrase may hold any words, but a remark begins with one that describes.
    is_phrase = "phrase" in name.words or (text[name.start].isupper() and text[name.end] == ":")
    is_phrase = is_phrase and (word == "the" or _is_plain_value(word))
    is_value = _is_plain_value(word) or (
        compiled(_NOUN).fullmatch(word)
        and _leads_to_value(source, name, found.start(), [_CHANGED_TO])
    )
    if more and sum(map(_is_plain_value, words)) >= (2 if is_phrase else max(3, len(words) - 1)):
        end = more.end()
    elif is_value and source.syntax == MESSAGE and found.start() > name.end + 1:
        end = found.end()
    else:
        return None
    return (found.start(), end) if compiled(_ENDS_CLAUSE).match(text, end) else None


def _after_name(source: Source, name: Name) -> Iterator[Span]:
    text = source.text
    is_entry = source.syntax == DOCUMENT and text[name.start].isupper()
    takes_unquoted = source.syntax == MESSAGE or "phrase" in name.words or is_entry
    for found in compiled(_VALUE).finditer(text, name.end, name.end + 3 * _REACH):
        lead = text[name.end : found.start()]
        if len(lead) > _REACH:
            return
        if found["quoted"]:
            is_near = (
                source.syntax == MESSAGE
                and compiled(r"[\w ,']{0,40}+").fullmatch(lead)
                and compiled(r"""["'“‘][^A-Z]""").match(found[0])
            )
            is_given = is_near or _leads_to_value(source, name, found.start())
            if is_given and _is_quoted_value(source, found):
                yield found.span("quoted")
            return
        span = _unquoted(source, name, found) if takes_unquoted else None
        if span and _leads_to_value(source, name, found.start()):
            yield span
            return


def find(source: Source, name: Name) -> Iterator[Span]:
    if name.words in ("pass", "pin", "pwd"):  # These are also ordinary words.
        return
    if source.before(name.start, 1) not in ("", " ") or source.is_code_at(name.start):
        return
    ends_name = compiled(_ENDS_NAME).match(source.text, name.end)
    if ends_name or compiled(r"[ ](?:field|box)\b").match(source.text, name.end):
        yield from _before_name(source, name)
    if ends_name or "phrase" in name.words:
        yield from _after_name(source, name)
