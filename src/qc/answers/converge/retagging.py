"""Mends a split by rule, where the action shows which words its topic and its place must be."""

from collections.abc import Sequence

from qc.answers.relations.scope import place_named
from qc.base.english.lexicon import FUNCTION_WORDS, word_set
from qc.planning import actions as a
from qc.planning import tokens as t
from qc.planning.split import ACTION, CONDITION, TOPIC, WITHIN, Part

NEGATIONS = word_set("not never doesnt dont isnt arent without")
CHANGELOGS = ("release notes", "release history", "version history", "change log")
_TAKE_ANY_WORDS = (a.MENTIONS, a.ADDED, a.REMOVED, a.COMMITS, a.TESTS, a.VALUE)
_LISTING = ("and", "or", ",")
_IN_A_PLACE = ("in the", "in my", "in our")
# A commit is given with its author and its date, and a mention with its place.
_ALSO_TOLD = {
    **dict.fromkeys(a.HISTORY, word_set("and when who by whom in which what commit , ? .")),
    a.MENTIONS: word_set("and where if so , ? ."),
}


def _with_closing_place(part: Part) -> list[str]:
    """Tags a closing "in the user guide", which a split may take for the topic or the action."""
    tags, end = list(part.tags), len(part.words) - part.tokens[-1].is_punctuation
    for at in (end - 3, end - 4):
        if TOPIC not in tags[: max(at, 0)] or " ".join(part.words[at : at + 2]) not in _IN_A_PLACE:
            continue
        named = part.words[at + 2 : end]
        is_known = " ".join(named) in (*CHANGELOGS, "changelog", "readme", "docs")
        is_described = all(it not in FUNCTION_WORDS and place_named(it) == it for it in named)
        if is_known or (len(named) > 1 and is_described and TOPIC not in tags[at:]):
            tags[at:end] = ACTION, ACTION, *[WITHIN] * len(named)
    return tags


def retagged(action: str, part: Part) -> Part:
    """Makes one reading of the splits that differ only where this action's topic must go on."""
    tags = _with_closing_place(part) if action == a.MENTIONS else list(part.tags)
    for at in range(2, len(tags)):  # "cart.py or gift.py"
        is_listed = part.words[at - 1] in _LISTING and tags[at - 2] == TOPIC
        if is_listed and part.tokens[at].is_code and part.tokens[at - 2].is_code:
            tags[at - 1] = tags[at] = TOPIC
    is_owner = part.words[-3:-1] == ("defined", "in") and part.tokens[-1].typed.istitle()
    if is_owner and TOPIC in tags[:-3]:
        tags[-1] = WITHIN  # "where is close defined in Pool"
    if TOPIC in tags and (first := tags.index(TOPIC)) > 1:
        if part.words[first - 1] == "s" and part.tokens[first - 2].typed[:1].isupper():
            tags[first - 2 : first] = TOPIC, TOPIC  # "Pool's close"
        elif part.words[first] in NEGATIONS and action in a.PROJECT:
            tags[first] = ACTION  # "which workflow does not run pytest"
    if any(it.isascii() and it.isalpha() for it in part.said):  # "did I mention 日本語"
        tags = [
            TOPIC if "\u3040" <= it[0] <= "\u9fff" else tag
            for it, tag in zip(part.words, tags, strict=True)
        ]
    # These weigh every word of their topic, so a "condition" or a vague place is more of it.
    if (
        action in _TAKE_ANY_WORDS
        and TOPIC in tags
        and not any(it.is_code for it in part.tagged(TOPIC))
    ):
        tags = [TOPIC if tag == CONDITION else tag for tag in tags]
    if action == a.VALUE and not any(it.is_code for it in part.tagged(WITHIN)):
        tags = [
            TOPIC if tag == WITHIN and place_named(word) == word else tag
            for word, tag in zip(part.words, tags, strict=True)
        ]
    places = [at for at, tag in enumerate(tags) if tag == TOPIC]
    is_description = any(part.words[at] in ("that", "which") for at in places[1:])
    if is_description or (places and action == a.MENTIONS):
        end = places[-1] + 1
        while is_description and end < len(tags) and part.words[end - 1] in FUNCTION_WORDS:
            end += 1
        tags[places[0] : end] = [TOPIC] * (end - places[0])
    return part._replace(tags=tuple(tags))


def _by_file(action: str, part: Part) -> list[Part]:
    """Makes a clause for each file of "the outline of a.py and b.py"."""
    if action not in a.RELATIONS:
        return [part]
    topic = [at for at, tag in enumerate(retagged(action, part).tags) if tag == TOPIC]
    files = [at for at in topic if part.words[at] == t.PATH]
    is_list = all(at in files or part.words[at] in _LISTING for at in topic)
    if len(files) < 2 or not is_list:
        return [part]

    def only(file: int) -> Part:
        kept = [at for at in range(len(part.tags)) if at == file or at not in topic]
        tags = tuple(TOPIC if at == file else part.tags[at] for at in kept)
        return Part(
            tuple(part.tokens[at] for at in kept), tuple(part.words[at] for at in kept), tags
        )

    return list(map(only, files))


def mended(proposed: Sequence[tuple[str, Part]]) -> list[tuple[str, Part]]:
    """Gives each listed file a clause, and takes "and when" for no clause of its own."""
    kept = list[tuple[str, Part]]()
    for action, part in proposed:
        if not (kept and _ALSO_TOLD.get(kept[-1][0], set()) >= set(part.words)):
            kept += [(action, each) for each in _by_file(action, part)]
    return kept
