"""Finds words of a clause that ask for something other than what its action gives.

The split tags a condition of several words, but may leave a short one among the action's words:
"yesterday", "not", "private". The action model also takes a question that no action answers, such
as "what does X import", for the nearest one. The patterns read a clause with `T` for its topic, `P`
for a place, and `N` for any other word with a capital.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile

from qc.answers.question.topic import KINDS, typed_text
from qc.base.english.lexicon import FUNCTION_WORDS, VERB_CLASSES, word_set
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
    r"(?:public|private|protected|static|async|abstract|final|deprecated|failing|skipped|slow"
    r"|flaky)$|longest|largest|biggest"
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
    (a.HISTORY, r"apart from|other than|besides|except"),
    ((a.DEPENDENCIES,), r"package manager"),
    ((a.IMPORTERS, a.CALLERS), r"(?<=which )T (?:import|call)s? \w+$"),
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
    ((a.OUTLINE,), r"decorators|annotations|arguments|parameters|exceptions"),
    ((a.CALLEES,), r"T (?:take|accept|return|raise|throw)|T call (?:\w+ )+T"),
    (_SYMBOLS, r"N (?:\w+ed )(?:for|by|on|in) T"),
)
_ONCE_USED = r"did (?:i|we) (?:\w+ )?use|(?:have|had) (?:i|we) (?:\w+ )?used"
# These only rule out a claim that there is none, and read the action's words alone.
_AGAINST_ABSENCE = (
    # In "where did Bo mention kafka", the one who spoke may have been taken for the subject.
    ((a.MENTIONS,), r"did(?:$| (?:mention|say|write) (?!about|any)\w+)"),
    # An extension, as in Swift or Kotlin, is no subtype.
    ((a.SUBTYPES,), r"extensions?"),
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
_LIMITING = word_set("in inside within under from with on during")
_ARTICLES = word_set("the a an my our this")
# What a relation lists.
_RESULTS = word_set(
    "methods functions members fields attributes properties classes types symbols files modules "
    "structs callers users usages subclasses implementations importers specs"
)
# Before one of those, these leave nothing out.
_OF_ALL_RESULTS = word_set(
    "many other remaining existing direct concrete child incoming outgoing inbound outbound "
    "downstream unit test function method member source code level got wrote written "
    "whose wat wich whatever enumerate name gimme plus actual real current known available "
    "derived related leftover repository project call import usage blast ripple side enum listing "
    "showing finding nothing anything something"
)
# After a preposition, these are the whole project or a manner of speaking.
_NO_LIMITS = word_set(
    "repo repository project codebase code tree source sources git history log whole entire "
    "anywhere anything anyone whom itself use turn way hood full end general total particular "
    "passing writing notes docs past earlier test suite spec call default environment env "
    "seconds bytes days router app commit one record"
)
_COURTESY = word_set("please pls thanks only here again")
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


def _is_content(word: str) -> bool:
    return word.isalnum() and word not in FUNCTION_WORDS and word not in ("T", "P")


def _modifier(words: Sequence[str]) -> range:
    """Finds the word that keeps only some results, as in "public methods of X"."""
    for at, (word, noun, after) in enumerate(zip(words, words[1:], words[2:], strict=False)):
        is_plural = noun.endswith("s") and _is_content(noun) and after in ("of", "in", "on", "for")
        is_harmless = word in _OF_ALL_RESULTS or word in VERB_CLASSES
        if (is_plural or noun in _RESULTS) and _is_content(word) and not is_harmless:
            return range(at, at + 1)
    return range(0)


def _limit(words: Sequence[str]) -> range:
    """Finds a phrase that limits the clause or its results, as "in the tutorial" does."""
    for at in (at for at, word in enumerate(words) if word in _LIMITING):
        start = at + 1 + (not _ARTICLES.isdisjoint(words[at + 1 : at + 2]))
        nouns = list(takewhile(_is_content, words[start:]))
        rest = words[start + len(nouns) :]
        is_closing = "T" in words[:at] and _COURTESY.issuperset(rest)
        is_opening = not at and start > 1 and rest[:1] not in (["T"], ["P"])
        is_of_results = at and words[at - 1] in _RESULTS and len(nouns) > 1 and "T" in rest
        is_a_limit = nouns and nouns[0] not in _NO_LIMITS and nouns[-1] != "notes"
        if is_a_limit and (is_closing or is_opening or is_of_results):
            return range(at, start + (1 if is_of_results else len(nouns)))
    return range(0)


def _unaccounted(action: str, words: Sequence[str]) -> range:
    """Finds words that stand where they narrow the answer, and that the action has no use for."""
    if action in a.PROJECT:
        return range(0)
    return (action in a.RELATIONS and _modifier(words)) or _limit(words)


def hidden_condition(action: str, part: Part) -> str:
    """Gives the first such words as they were typed, or nothing."""
    marked = _marked(part)
    words = [word for word, _ in marked]
    if found := _first(_CONDITIONS, action, words):
        first = found.string.count(" ", 0, found.start())
        span = range(first, first + len(found[0].split()))
    else:
        span = _unaccounted(action, words)
    if span:
        end = marked[span.stop][1] if span.stop < len(marked) else None
        return typed_text(part.tokens[marked[span.start][1] : end]).rstrip("?.,")
    if action == a.IMPORTERS and f"imports of {PATH}" in " ".join(part.words):
        return "imports of"  # They may be the file's own.
    is_of_a_name = action in a.RELATIONS and action != a.TESTS
    return other_deed(action, part.said) or (_after_a_name(part) if is_of_a_name else "")
