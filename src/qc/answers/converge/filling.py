"""Fills in a proposed plan's clauses: each one's topic, place, and any condition."""

import re
from collections.abc import Sequence

from qc.answers.converge.clause import Clause
from qc.answers.converge.conditions import hidden_condition, other_deed
from qc.answers.converge.retagging import CHANGELOGS, NEGATIONS, mended, retagged
from qc.answers.question.names import Name, read_name
from qc.answers.question.topic import FILE, KINDS, Topic, points_back, read_topic, typed_text
from qc.answers.relations.scope import Scope, place_named
from qc.base.english.lexicon import FUNCTION_WORDS, word_set
from qc.planning import actions as a
from qc.planning import tokens as t
from qc.planning.spelling import Vocabulary
from qc.planning.split import ACTION, CONDITION, OUTSIDE, TOPIC, WITHIN, Part
from qc.planning.tokens import Token

_PLURAL_POINTERS = word_set("them they their these those")
# With no topic, these are about the project itself.
_NEED_NO_TOPIC = (a.CHANGED, a.ADDED, a.COMMITS, *a.PROJECT)
_RELATING = tuple(word_set("call use using import test cover referenc extend implement invok"))
_DEFINING = ("def", "decl", "impl", "sour", "sign", "body", "code", "定", "определ")
_CODE = (t.NAME, t.CONSTANT, t.PATH, t.QUOTE)
_LINES = r"(?i)\blines? (\d+)(?: ?(?:-|to) ?(\d+))?"
_EXCLUDING = word_set("except excluding ignoring")
# These narrow nothing.
_ADVERBS = Vocabulary(word_set("internally actually exactly currently anywhere directly really"))
_TAKE_A_NAMED_FILE = (a.IMPORTERS, a.OUTLINE, *a.HISTORY)
_FILE_OF = (
    r"the file (?:(?:that|which) (?:defines|declares|contains|holds|has)|containing|defining|with"
    rf"|where(?: is)?) (?:the )?({t.NAME}|{t.CONSTANT})"
    r"(?: (?:is|defined|lives|class|function|[?.]))*$"
)
_MAX_EXCLUSION_WORDS, _LONGEST_NAMES = 4, 300
_BEFORE_AN_EXCLUSION = word_set(
    "but not in under from outside of excluding ignoring except other than apart for the , ("
)


def _places(tokens: Sequence[Token]) -> list[str]:
    named = (it for it in tokens if it.word not in FUNCTION_WORDS and not it.is_punctuation)
    words = [it.typed for it in named]
    if " ".join(words).lower() in CHANGELOGS:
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


def _unchecked(action: str, part: Part) -> str:
    """Gives a condition that no operator checks. A negation is one, whatever the split says."""
    words = [word if tag == ACTION else "" for word, tag in zip(part.words, part.tags, strict=True)]
    for at, word in enumerate(words if action in a.RELATIONS and OUTSIDE not in part.tags else ()):
        is_negated = word in NEGATIONS and any(
            it.startswith(_RELATING) for it in words[at + 1 : at + 3]
        )
        if is_negated or word in _EXCLUDING or words[at : at + 2] == ["not", "in"]:
            return typed_text(part.tokens[at:]).rstrip("?.")
    # A name that follows the topic is no courtesy.
    after = part.tags.index(TOPIC) if TOPIC in part.tags else len(words)
    names = [
        it for it, word in zip(part.tokens[after:], words[after:], strict=True) if word in _CODE
    ]
    conditions = part.tagged(CONDITION)
    if len(conditions) == 1 and _ADVERBS.mended(conditions[0].word) in _ADVERBS.words:
        conditions = ()
    return typed_text(conditions or names)


def _file_of_a_name(action: str, part: Part) -> str:
    """Gives the name in "the file that defines NAME"."""
    found = action in _TAKE_A_NAMED_FILE and re.search(_FILE_OF, " ".join(part.words))
    return part.tokens[found.string.count(" ", 0, found.start(1))].typed if found else ""


def _clause(action: str, part: Part, text: str, scope: Scope) -> Clause:
    if held := _file_of_a_name(action, part):
        said, condition = part.words[: part.words.index("file")], hidden_condition(action, part)
        topic = Topic(kind=FILE)
        return Clause(action, text, topic, said, scope, condition, True, antecedent=f"`{held}`")
    part = retagged(action, part)
    topic, places = read_topic(part), _places(part.tagged(WITHIN))
    within, condition = "".join(places[:1]), _unchecked(action, part)
    is_pointing = points_back(part)
    if is_pointing:
        kinds = (KINDS[it.word] for it in part.tagged(TOPIC) if it.word in KINDS)
        topic = Topic(kind=next(kinds, topic.kind))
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
    if action == a.LOCATE and " " not in topic.text and {"defined", "declared"} & {*part.said}:
        action = a.DEFINITION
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
    if action not in a.RANKED:
        condition = condition or hidden_condition(action, part)
    if action in (a.PLACE, a.DEFINITION) and other_deed(action, part.said):
        action = a.USES  # Those are the better leads.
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
        other = next((it for it in others if it.topic.text), None)
        if is_lacking and other and not clause.antecedent:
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


def clauses_of(text: str, proposed: Sequence[tuple[str, Part]], scope: Scope) -> tuple[Clause, ...]:
    """Fills in the clauses of a proposal for `text`, which are searched for within `scope`."""
    is_alone = len(proposed) == 1
    proposed = mended(proposed)
    clauses = [
        _clause(action, part, _searched_text(text, part, is_alone), scope)
        for action, part in proposed
    ]
    return _sharing_topics(clauses, [part for _, part in proposed])
