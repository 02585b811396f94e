"""Finds words of a clause that ask for something other than what its action gives.

The split tags a condition of several words, but may leave a short one among the action's words:
"yesterday", "not", "private". The action model also takes a question that no action answers, such
as "what does X import", for the nearest one. The patterns read a clause with `T` for its topic, `P`
for a place, and `N` for any other word with a capital.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from qc.answers.question.topic import KINDS, typed_text
from qc.base.english.lexicon import FUNCTION_WORDS, word_set
from qc.planning import actions as a
from qc.planning.split import ACTION, OPENING, OUTSIDE, TOPIC, WITHIN, Part
from qc.planning.tokens import PATH

_A_PERIOD = (
    r"yesterday|tonight|week|weekend|month|year|sprint|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|january|february|march|april|june|july|august|september|october|november|december"
)
# A negation after "which", "who" or "where" turns the question round. "I don't recall" does not.
_NEGATED = (
    r"(?:which|who|where|what)\b(?: \w+){0,5}? (?<!\bi )(?<!\bor )(?<!\bim )(?<!\bif )"
    r"(?:not|never|dont|doesnt|didnt|isnt|arent|hasnt|havent)(?! (?:sure|remember|recall|know))"
)
_FORMER = r"old|older|previous|previously|former|formerly|original|originally|used to|before$"
_SOME_OF_THEM = (
    r"(?:private|protected|static|async|abstract|deprecated|failing|skipped|slow|flaky)"
    r"(?= \w+s (?:of|in|on|for|does)\b|$)|unused (?=\w+s in)|longest|largest|biggest"
)
# The topic is the one that imports or inherits, and the relations find what does so to it.
_REVERSED = (
    r"(?:does|do|did) (?:the )?[TP] (?:\w+ )??(?:import|include|require|use|depend|inherit|extend"
    r"|implement|override|satisfy|embed|derive)(?!.* T)"
    r"|(?:base|parent|super) ?(?:class|type)\w* of|dependencies of"
    r"|T (?:import|use|depend|inherit|extend|implement)s?(?: from| on)? what"
    r"|(?:is|are|whats) (?:imported|used|required|inherited|extended|implemented) by (?:the )?T$"
    r"|(?<![TP] )imports (?:in|inside) (?:the )?[TP]$"
)
# "Who added logging to X" is not about all of X.
_A_PART = (
    r"(?:added|introduced|removed|changed|wrote) (?:the |an? )?"
    r"(?!\w*(?:ly|thing|code|line|file|stuff|version|commit|change|last|first)s? |the )"
    r"[a-z]{3,}(?: [a-z]{4,})? (?:to|in|on|from|for) (?:the )?T"
)
_SYMBOLS = (a.PLACE, a.DEFINITION, *a.RELATIONS)
_CONDITIONS = (
    ((a.MENTIONS, *a.HISTORY), _A_PERIOD),
    ((a.MENTIONS, a.VARIABLE, a.ROUTE, *a.HISTORY, *a.PROJECT), _NEGATED),
    ((a.MENTIONS,), r"^who|commits?|git"),
    ((*a.VALUES, *a.PROJECT), _FORMER),
    (
        (a.VALUE,),
        r"recommended|overridden to|(?:allowed|valid|possible|accepted|legal) (?:values|options)",
    ),
    ((a.VERSION,), r"the next|upcoming|future|planned|did §number|dropped"),
    (a.HISTORY, r"today|else|most(?! recent)|how (?:many|often)|second|penultimate"),
    (a.HISTORY, r"who (?:review|approv|merg|report|request|co-?author)\w*|biggest|largest"),
    ((a.CHANGED, a.COMMITS), r"before|after|until|since(?! when)|previous|changed to"),
    ((a.CHANGED, a.ADDED), rf"(?:first|last) called|who (?:revert\w*|broke)|{_A_PART}"),
    ((a.ADDED, a.REMOVED), r"^what (?:\w+ ){1,3}(?:added to|removed from|deleted from) (?:the )?T"),
    ((a.CHANGED,), r"oldest|earliest|when (?:was|is) the (?:last|latest) T$"),
    ((a.CALLERS, a.USES, a.SUBTYPES, a.IMPORTERS), _REVERSED),
    ((a.CALLERS, a.USES, a.SUBTYPES, a.OUTLINE, a.TESTS), _SOME_OF_THEM),
    ((a.CALLERS,), r"(?:indirect|transitive|recursive)\w*"),
    ((a.USES, a.MENTIONS), r"catch(?:es)? T|is (?:caught|thrown)"),
    ((a.OUTLINE,), r"[TP] (?:import|include|require|need|depend|alias|pull in)"),
    ((a.SUBTYPES,), r"are (?:public|final)"),
    ((a.CALLEES,), r"T (?:take|accept|return|raise|throw)|T call (?:\w+ )+T"),
    (_SYMBOLS, r"N (?:\w+ed )(?:for|by|on|in) T"),
)
_ONCE_USED = r"did (?:i|we) (?:\w+ )?use|(?:have|had) (?:i|we) (?:\w+ )?used"
# These only rule out a claim that there is none, and read the action's words alone.
_AGAINST_ABSENCE = (
    # In "where did Bo mention kafka", the one who spoke may have been taken for the subject.
    ((a.MENTIONS,), r"did(?:$| (?:mention|say|write) (?!about|any)\w+)"),
    # The files as they are now cannot show that something never was.
    ((a.MENTIONS, a.VERSION, a.USES, a.IMPORTERS), _ONCE_USED),
)

# What is done to a name where it is defined, and to a variable where it is read.
_DEFINING = word_set(
    "defined declared implemented located found written stored kept placed created initialized "
    "initialised specified coded hidden buried situated housed introduced made built set "
    "configured assigned decided determined hardcoded controlled adjusted changed"
)
_READING = word_set(
    "read used parsed handled consumed checked loaded accessed referenced fetched picked looked "
    "honoured honored respected processed registered added exported needed required"
)
_DONE_AT = {
    **dict.fromkeys((a.PLACE, a.DEFINITION, a.VALUE), _DEFINING),
    a.VARIABLE: _DEFINING | _READING,
}
_WHERE_DONE = (
    r"\b(?:wheres|where (?:\w+ ){0,4}(?:is|are|does|do)) (?:the )?(?:\w+ )?"
    r"(\w+ed|thrown|caught|sent|unset)(?: from| at| in(?: \w+){0,3})?$"
)
_CONNECTIVES = word_set("before after instead via without when while unless if")
_MARKS = {TOPIC: "T", WITHIN: "P", OUTSIDE: "P"}


def _marked(part: Part) -> list[tuple[str, int]]:
    """Lists the words that the patterns read, each with the place of its first token."""
    marked = list[tuple[str, int]]()
    for tag, run in groupby(range(len(part.tags)), part.tags.__getitem__):
        places = list(run)
        if tag in _MARKS:
            marked.append((_MARKS[tag], places[0]))
        for at in places if tag in (ACTION, OPENING) else ():
            token, word = part.tokens[at], part.words[at]
            is_named = at and token.typed.istitle() and word not in FUNCTION_WORDS
            if not token.is_punctuation:
                marked.append(("N" if is_named and word not in KINDS else word, at))
    return marked


def _first(
    conditions: Sequence[tuple[Sequence[str], str]], action: str, words: Iterable[str]
) -> re.Match[str] | None:
    patterns = "|".join(pattern for actions, pattern in conditions if action in actions)
    return re.search(rf"\b(?:{patterns})\b", " ".join(words)) if patterns else None


def against_absence(action: str, said: Sequence[str]) -> str:
    """Gives the words that "there is none" would not answer."""
    return found[0] if (found := _first(_AGAINST_ABSENCE, action, said)) else ""


def other_deed(action: str, said: Sequence[str]) -> str:
    """Gives the verb of "where is X raised", unless that is done where the action looks."""
    found = action in _DONE_AT and re.search(_WHERE_DONE, " ".join(said))
    return found[1] if found and found[1] not in _DONE_AT[action] else ""


def _after_a_name(part: Part) -> str:
    """Gives the end of "who calls open before close", which a split may take for a description."""
    at = part.tags.index(TOPIC) + 1 if TOPIC in part.tags else len(part.tags)
    is_joined = TOPIC in part.tags[at + 1 :] and part.words[at] in _CONNECTIVES
    return typed_text(part.tokens[at:]).rstrip("?.") if is_joined else ""


def hidden_condition(action: str, part: Part) -> str:
    """Gives the first such words as they were typed, or nothing."""
    marked = _marked(part)
    if found := _first(_CONDITIONS, action, (word for word, _ in marked)):
        first = found.string.count(" ", 0, found.start())
        after = first + len(found[0].split())
        end = marked[after][1] if after < len(marked) else None
        return typed_text(part.tokens[marked[first][1] : end]).rstrip("?.,")
    if action == a.IMPORTERS and f"imports of {PATH}" in " ".join(part.words):
        return "imports of"  # They may be the file's own.
    is_of_a_name = action in a.RELATIONS and action != a.TESTS
    return other_deed(action, part.said) or (_after_a_name(part) if is_of_a_name else "")
