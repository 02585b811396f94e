"""Fills in a proposed plan's clauses: each one's topic, place, and any condition."""

import re
from collections.abc import Sequence

from qc.answers.converge.clause import Clause
from qc.answers.question.names import Name, read_name
from qc.answers.question.topic import KINDS, Topic, points_back, read_topic, typed_text
from qc.answers.relations.scope import Scope, place_named
from qc.base.english.lexicon import FUNCTION_WORDS, word_set
from qc.planning import actions as a
from qc.planning import tokens as t
from qc.planning.split import ACTION, CONDITION, OUTSIDE, TOPIC, WITHIN, Part
from qc.planning.tokens import Token

_PLURAL_POINTERS = word_set("them they their these those")
# With no topic, these are about the project itself.
_NEED_NO_TOPIC = (a.CHANGED, a.ADDED, a.COMMITS, *a.PROJECT)
_TAKE_ANY_WORDS = (a.MENTIONS, a.ADDED, a.REMOVED, a.COMMITS, a.TESTS, a.VALUE)
_NEGATIONS = word_set("not never doesnt dont isnt arent without")
_RELATING = ("call", "use", "using", "import", "test", "referenc", "extend", "implement", "invok")
_DEFINING = ("def", "decl", "impl", "sour", "sign", "body", "code", "定", "определ")
_CODE = (t.NAME, t.CONSTANT, t.PATH, t.QUOTE)
_LINES = r"(?i)\blines? (\d+)(?: ?(?:-|to) ?(\d+))?"
_LISTING = ("and", "or", ",")
_EXCLUDING = word_set("except excluding ignoring")
_IN_A_PLACE = ("in the", "in my", "in our")
_CHANGELOGS = ("release notes", "release history", "version history", "change log")
_MAX_EXCLUSION_WORDS, _LONGEST_NAMES = 4, 300
_BEFORE_AN_EXCLUSION = word_set(
    "but not in under from outside of excluding ignoring except other than apart for the , ("
)


def _places(tokens: Sequence[Token]) -> list[str]:
    named = (it for it in tokens if it.word not in FUNCTION_WORDS and not it.is_punctuation)
    words = [it.typed for it in named]
    if " ".join(words).lower() in _CHANGELOGS:
        return ["changelog"]
    words = [it for it in words if it.lower() not in KINDS and it.lower() != "files"] or words[:1]
    return list(filter(None, map(place_named, words)))


def _searched_text(text: str, part: Part, is_alone: bool) -> str:
    """Gives the clause as typed, less a closing "not in tests"."""
    start, end = (0, len(text)) if is_alone else (part.tokens[0].start, part.tokens[-1].end)
    if OUTSIDE in part.tags and TOPIC not in part.tags[(at := part.tags.index(OUTSIDE)) :]:
        floor = max(at - _MAX_EXCLUSION_WORDS, 1)
        while at > floor and part.words[at - 1] in _BEFORE_AN_EXCLUSION:
            at -= 1
        end = part.tokens[at].start or end
    return text[start:end].strip(" ,;+&")


def _is_a_name(topic: Topic) -> bool:
    """Says whether "where is X" is of a symbol, and not of a file, a text or a subject."""

    def is_proper(name: Name) -> bool:
        return name.is_code or ("_" not in name.name and str(name)[0].isupper())

    names = topic.names
    if not names or topic.is_quoted or names[0].name.startswith("--"):
        return False
    return topic.kind in ("type", "function") or all(map(is_proper, names))


def _with_closing_place(part: Part) -> list[str]:
    """Tags a closing "in the user guide", which a split may take for the topic or the action."""
    tags, end = list(part.tags), len(part.words) - part.tokens[-1].is_punctuation
    for at in (end - 3, end - 4):
        if TOPIC not in tags[: max(at, 0)] or " ".join(part.words[at : at + 2]) not in _IN_A_PLACE:
            continue
        named = part.words[at + 2 : end]
        is_known = " ".join(named) in (*_CHANGELOGS, "changelog", "readme", "docs")
        is_described = all(it not in FUNCTION_WORDS and place_named(it) == it for it in named)
        if is_known or (len(named) > 1 and is_described and TOPIC not in tags[at:]):
            tags[at:end] = ACTION, ACTION, *[WITHIN] * len(named)
    return tags


def _retagged(action: str, part: Part) -> Part:
    """Makes one reading of the splits that differ only where this action's topic must go on."""
    tags = _with_closing_place(part) if action == a.MENTIONS else list(part.tags)
    for at in range(2, len(tags)):  # "cart.py or gift.py"
        is_listed = part.words[at - 1] in _LISTING and tags[at - 2] == TOPIC
        if is_listed and part.tokens[at].is_code and part.tokens[at - 2].is_code:
            tags[at - 1] = tags[at] = TOPIC
    if TOPIC in tags and (first := tags.index(TOPIC)) > 1:
        if part.words[first - 1] == "s" and part.tokens[first - 2].typed[:1].isupper():
            tags[first - 2 : first] = TOPIC, TOPIC  # "Pool's close"
        elif part.words[first] in _NEGATIONS and action in a.PROJECT:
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


def _unchecked(action: str, part: Part) -> str:
    """Gives a condition that no operator checks. A negation is one, whatever the split says."""
    words = [word if tag == ACTION else "" for word, tag in zip(part.words, part.tags, strict=True)]
    for at, word in enumerate(words if action in a.RELATIONS and OUTSIDE not in part.tags else ()):
        is_negated = word in _NEGATIONS and any(
            it.startswith(_RELATING) for it in words[at + 1 : at + 3]
        )
        if is_negated or word in _EXCLUDING or words[at : at + 2] == ["not", "in"]:
            return typed_text(part.tokens[at:]).rstrip("?.")
    # A name that follows the topic is no courtesy.
    after = part.tags.index(TOPIC) if TOPIC in part.tags else len(words)
    names = [
        it for it, word in zip(part.tokens[after:], words[after:], strict=True) if word in _CODE
    ]
    return typed_text(part.tagged(CONDITION) or names)


def _clause(action: str, part: Part, text: str, scope: Scope) -> Clause:
    part = _retagged(action, part)
    topic, places = read_topic(part), _places(part.tagged(WITHIN))
    within, condition = "".join(places[:1]), _unchecked(action, part)
    is_pointing = points_back(part)
    if is_pointing:
        topic = Topic(kind=topic.kind)
    elif not topic.text and within and action in (a.OUTLINE, a.TESTS, *a.HISTORY):
        # In "what changed in src/app.py" the place is the topic.
        tags = tuple(TOPIC if tag == WITHIN else tag for tag in part.tags)
        topic, within = read_topic(part._replace(tags=tags)), ""
    if action == a.CHANGED and topic.path and (lines := re.search(_LINES, typed_text(part.tokens))):
        path = f"{topic.path}:{'-'.join(filter(None, lines.groups()))}"
        topic, condition = Topic(path, path=path), ""
        part = part._replace(words=tuple("" if it.startswith("line") else it for it in part.words))
    is_member = any(name.qualifier and not name.typed for name in topic.names)
    if action == a.LOCATE and is_member and set(part.said) <= {*KINDS, "the", "of", "on", "s"}:
        action = a.PLACE  # "Pool's close method"
    if action in (a.PLACE, a.DEFINITION) and not is_pointing:
        action = a.DEFINITION if any(it.startswith(_DEFINING) for it in part.said) else a.PLACE
        owner = read_name(within) if within[:1].isupper() and "." not in within else None
        if owner and len(topic.names) == 1 and not topic.names[0].qualifier:
            name = topic.names[0]._replace(qualifier=(*owner.qualifier, owner.name), typed="")
            topic, within = topic._replace(names=(name,)), ""
        if not (_is_a_name(topic) if action == a.PLACE else topic.names):
            action = a.LOCATE
        elif topic.kind in ("type", "function"):
            action = a.DEFINITION
    if action in a.RANKED:  # The ranker weighs every word, and reads a typed folder for itself.
        within, condition = "", ""
    elif len(places) > 1:
        condition = condition or typed_text(part.tagged(WITHIN))
    scope = scope._replace(within=within, outside=(*scope.outside, *_places(part.tagged(OUTSIDE))))
    is_pointing = action not in a.PROJECT and (
        is_pointing or not (topic.text or action in _NEED_NO_TOPIC)
    )
    return Clause(action, text, topic, part.said, scope, condition, is_pointing)


def lone_names(text: str, scope: Scope) -> Clause | None:
    """Reads a text that is one name, or `A|B`. It asks for the symbol, even if it is "Command"."""
    if " " in text.replace(" | ", "|") or len(text) > _LONGEST_NAMES:
        return None
    tokens = tuple(t.tokens_of(text))
    topic = read_topic(Part(tokens, tuple(it.word for it in tokens), (TOPIC,) * len(tokens)))
    is_lone = all(it.word == "|" for it in tokens[1::2]) and _is_a_name(topic)
    return Clause(a.PLACE, text, topic, scope=scope) if is_lone else None


def _sharing_topics(clauses: list[Clause], parts: Sequence[Part]) -> tuple[Clause, ...]:
    """Gives "it", or a clause with no topic, the topic of the clause before it or else after it."""
    shared = list(clauses)
    for at, (clause, part) in enumerate(zip(clauses, parts, strict=True)):
        others = (*reversed(clauses[:at]), *clauses[at + 1 :])
        is_lacking = clause.points_back or not (clause.topic.text or clause.action in a.PROJECT)
        if is_lacking and (other := next((it for it in others if it.topic.text), None)):
            # After one name, "them" is that clause's results.
            is_results = len(other.topic.names) < 2 and not _PLURAL_POINTERS.isdisjoint(part.words)
            condition = "them" if is_results and other.action in a.RELATIONS else clause.condition
            text = f"{clause.text} {other.topic.text}"
            is_named = clause.action in a.RANKED and _is_a_name(other.topic)
            shared[at] = clause._replace(
                action=a.PLACE if is_named else clause.action,
                text=text,
                topic=other.topic,
                points_back=False,
                condition=condition,
            )
    return tuple(shared)


def _by_file(action: str, part: Part) -> list[Part]:
    """Makes a clause for each file of "the outline of a.py and b.py"."""
    topic = [at for at, tag in enumerate(_retagged(action, part).tags) if tag == TOPIC]
    files = [at for at in topic if part.words[at] == t.PATH]
    is_list = all(at in files or part.words[at] in _LISTING for at in topic)
    if action not in a.RELATIONS or len(files) < 2 or not is_list:
        return [part]

    def only(file: int) -> Part:
        kept = [at for at in range(len(part.tags)) if at == file or at not in topic]
        tags = tuple(TOPIC if at == file else part.tags[at] for at in kept)
        return Part(
            tuple(part.tokens[at] for at in kept), tuple(part.words[at] for at in kept), tags
        )

    return list(map(only, files))


def clauses_of(text: str, proposed: Sequence[tuple[str, Part]], scope: Scope) -> tuple[Clause, ...]:
    """Fills in the clauses of a proposal for `text`, which are searched for within `scope`."""
    is_alone = len(proposed) == 1
    proposed = [(action, each) for action, part in proposed for each in _by_file(action, part)]
    clauses = [
        _clause(action, part, _searched_text(text, part, is_alone), scope)
        for action, part in proposed
    ]
    return _sharing_topics(clauses, [part for _, part in proposed])
