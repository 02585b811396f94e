"""Turns the wordings into tagged questions, with other topics, courtesy, slips and more clauses.

`training/data/wordings/README.md` defines their format.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from qc.base.english.lexicon import CONTRACTED_QUESTIONS, QUESTION_WORDS
from qc.planning import actions as a
from qc.planning.split import ACTION, CONDITION, OPENING, OUTSIDE, TOPIC, WITHIN
from qc.planning.tokens import Token, tokens_of
from training.actions.grammar import draw
from training.sources import DATA, SourceError, read_rows
from training.sources.lookups import APPLICATION_LOOKUPS, OWN_LOOKUPS

_SEVERAL = "several"
_SEARCH_TIMES = 2
_MARKED = re.compile(r"\[([^\]]*)\]|\{!([^}]*)\}|\{([^}]*)\}|<([^<>]*)>")
_TAG_OF_GROUP = {1: TOPIC, 2: OUTSIDE, 3: WITHIN, 4: CONDITION}
_SLOT = re.compile(r"\$[a-z]{4,}")
# Labelled lookups describe code more freely than any grammar. These openings are not their topic.
_OPENING = re.compile(
    r"(?i)(where (?:do we|does it|does the|do the|does|are the|are|is the|is)|where's the"
    r"|how (?:do we|does it|does the|are|is the|is)|(?:the )?(?:code|logic|function) (?:that|for)"
    r"|which (?:code|function|module|file|bit|part)|how\b)? ?(\w[\w '.:,/-]+?)(\??)"
)
_TAKE_A_FILE = (a.USES, a.IMPORTERS, a.OUTLINE, a.TESTS, a.IMPACT, *a.HISTORY)
_TAKE_A_PLACE = (
    a.DEFINITION,
    a.CALLERS,
    a.USES,
    a.SUBTYPES,
    a.IMPORTERS,
    a.MENTIONS,
    a.LOCATE,
    a.TEXT,
    a.VALUE,
)
_TAKE_A_CONDITION = (*a.RELATIONS, a.CHANGED, a.DEFINITION)
_PLACES = (
    "in {%s}", "under {%s}", "inside {%s}", "in the {%s} folder", "within {%s}", "in {tests}",
    "in the {tests}", "in the {docs}", "in the {readme}", ", not in {!tests}", "outside {!%s}",
    "excluding {!tests}", "except in {!%s}", "(ignoring {!tests})", "other than {!tests}",
    ", not in {!%s}", "except {!%s}", "except in the {!%s} folder", "but not under {!%s}",
)  # fmt: skip
_ARTICLES = ("the", "a", "an", "do", "does", "is")


class Wording(NamedTuple):
    """Is a line of a `voice`: each clause's action, with its text."""

    voice: str
    clauses: tuple[tuple[str, str], ...]


class Tagged(NamedTuple):
    """Is a question with each token's tag, and each clause's action."""

    voice: str
    text: str
    tokens: list[Token]
    tags: list[str]
    actions: tuple[str, ...]


def read_wordings(searches: Iterable[str] = ()) -> Iterator[Wording]:
    """Gives qc's own wordings, and those of others' `searches` for code."""
    rows = (row for path in (*OWN_LOOKUPS, *APPLICATION_LOOKUPS) for row in read_rows(path))
    concepts = (it["query"] for it in rows if it["kind"] == "concept" and not it.get("tag"))
    yield from _described("corpus", concepts)
    yield from _described("searches", [it for it in searches if " " in it] * _SEARCH_TIMES)
    for path in sorted((DATA / "wordings").glob("*.txt")):
        action = ""
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if line.startswith("== "):
                action = line[3:].strip()
            elif line.strip():
                count, _, line = line.rpartition("× ")
                each = [it.strip().partition(": ")[::2] for it in line.split("¦")]
                clauses = tuple(each) if action == _SEVERAL else ((action, line),)
                if unknown := [name for name, _ in clauses if name not in a.ACTIONS]:
                    raise SourceError(f"{path}:{number}: there is no action {unknown[0]!r}")
                yield from [Wording(path.stem, clauses)] * int(count or 1)


def _described(voice: str, queries: Iterable[str]) -> Iterator[Wording]:
    for found in filter(None, map(_OPENING.fullmatch, queries)):
        if found[2].split()[0].lower() not in (*QUESTION_WORDS, *CONTRACTED_QUESTIONS):
            yield Wording(voice, ((a.LOCATE, f"{found[1] or ''} [{found[2]}]{found[3]}".strip()),))


def _filled(action: str, text: str, chance: Random) -> str:
    def fill(found: re.Match[str]) -> str:
        slot, before = found[0], text[: found.start()]
        if slot == "$symbol" and action in _TAKE_A_FILE and chance.random() < 0.15:
            slot = "$file"
        elif slot == "$symbol" and text.count(" ") < 2:  # "Template rendering" is a search.
            slot = "$name"
        is_framed = action == a.MENTIONS and slot == "$topic" and chance.random() < 0.25
        filler = draw("framed_topic" if is_framed else slot, chance)
        if before.lower().endswith(("the ", "a ", "our ", "my ")):
            filler = filler.removeprefix("the ")
        is_marked = any(
            before.count(left) > before.count(right) for left, right in ("[]", "{}", "<>")
        )
        return re.sub(r"[][]", "", filler) if is_marked else filler

    return _SLOT.sub(fill, text).replace("\\n", "\n")


def _slipped(word: str, chance: Random) -> str:
    at, letter = chance.randrange(1, len(word)), chance.choice("aeioursntlcdmw")
    swapped = word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :]
    dropped, doubled = word[:at] + word[at + 1 :], word[:at] + word[at] + word[at:]
    return chance.choice(
        (swapped, swapped, dropped, dropped, doubled, word[:at] + letter + word[at + 1 :])
    )


def _runs(text: str) -> Iterator[tuple[str, str]]:
    at = 0
    for found in _MARKED.finditer(text):
        group = found.lastindex or 1
        yield from ((ACTION, text[at : found.start()]), (_TAG_OF_GROUP[group], found[group]))
        at = found.end()
    yield ACTION, text[at:]


def _varied(action: str, text: str, chance: Random) -> str:
    """Adds a place or a condition to a clause that ends with its topic or soon after it."""
    body, roll = text.rstrip("?.! "), chance.random()
    if "]" not in body[-12:] or re.search("[{<]", body) or body.startswith("["):
        return text
    if roll < 0.1 and action in _TAKE_A_PLACE:
        place = chance.choice(_PLACES).replace(
            "%s", draw(chance.choice(("folder", "file", "usual_folder")), chance)
        )
        return f"{body} {place}".replace(" ,", ",")
    if (
        roll > 0.93
        and action in _TAKE_A_CONDITION
        and " " not in body[body.rfind("[") : body.rfind("]")]
    ):
        return f"{body} <{draw('restriction', chance)}>"
    return f"{body} {draw('whole_tree', chance)}" if 0.5 < roll < 0.54 else text


def _tagged(voice: str, clauses: Sequence[tuple[str, str]], chance: Random) -> Tagged:
    """Writes the clauses out as a person might type them."""
    is_careless, is_clipped = chance.random() < 0.15, chance.random() < 0.08

    def typed(word: re.Match[str]) -> str:
        if is_clipped and word[0] in _ARTICLES:
            return ""
        slips = is_careless and len(word[0]) > 2 and chance.random() < 0.3
        return _slipped(word[0], chance) if slips else word[0]

    text, tag_at, starts = "", list[str](), list[int]()
    for _, clause in clauses:
        gap = " " * (bool(text) and clause[0] not in ",.;?")
        text, tag_at = text + gap, tag_at + [ACTION] * len(gap)
        starts.append(len(text))
        for tag, run in _runs(clause):
            run = re.sub(r"\b[a-z]+\b", typed, run) if tag == ACTION else run
            text, tag_at = text + run, tag_at + [tag] * len(run)
    roll = chance.random()
    if roll < 0.2 and tag_at[0] == ACTION:
        text = text[0].upper() + text[1:]
    elif roll > 0.7:
        text = text[0].lower() + text[1:] if tag_at[0] == ACTION else text
        text = text.rstrip("?.")
    if text[-1:].isalnum() and chance.random() < 0.25 and ACTION in tag_at[:1]:
        text, tag_at = f"{text}?", [*tag_at[: len(text)], ACTION]
    tokens = tokens_of(text)
    tags = [tag_at[token.start + bool(token.mark)] for token in tokens]
    for start in starts[1:]:
        first = next((at for at, token in enumerate(tokens) if token.start >= start), None)
        if first is not None:
            # A clause may open with its topic, after the mark that ends the one before.
            is_after_mark = tokens[first - 1].is_punctuation and tags[first - 1] == ACTION
            tags[first - is_after_mark] = OPENING
    return Tagged(voice, text, tokens, tags, tuple(action for action, _ in clauses))


def _clauses(wording: Wording, chance: Random) -> list[tuple[str, str]]:
    return [
        (action, _varied(action, _filled(action, text, chance), chance))
        for action, text in wording.clauses
    ]


def _with_courtesy(clauses: list[tuple[str, str]], chance: Random) -> list[tuple[str, str]]:
    if chance.random() < 0.1:
        clauses[0] = clauses[0][0], f"{draw('courtesy', chance)} {clauses[0][1]}"
    if chance.random() < 0.08:
        text = f"{clauses[-1][1].rstrip('?.')} {draw('thanks', chance)}"
        clauses[-1] = clauses[-1][0], re.sub(r" ([,?])", r"\1", text)
    return clauses


def _joined(first: Wording, second: Wording, chance: Random) -> list[tuple[str, str]]:
    (action, text), (next_action, next_text) = first.clauses[0], second.clauses[0]
    if chance.random() < 0.5:
        next_text = re.sub(r"(?:the )?\$(?:symbol|name)\b", "[it]", next_text)
    next_text = f"{draw('joiner', chance)} {next_text[0].lower()}{next_text[1:]}"
    clauses = ((action, text.rstrip("?.")), (next_action, next_text))
    return _clauses(Wording(first.voice, clauses), chance)


def tagged_questions(wordings: Iterable[Wording], times: int, seed: int = 0) -> list[Tagged]:
    """Writes each wording out several times, and joins some of each voice's in pairs."""
    chance, questions, short = Random(seed), list[Tagged](), dict[str, list[Wording]]()
    for wording in wordings:
        for _ in range(times * len(wording.clauses)):
            clauses = _with_courtesy(_clauses(wording, chance), chance)
            questions.append(_tagged(wording.voice, clauses, chance))
        text = wording.clauses[0][1]
        is_plain = not re.search(r"[,.?:;!-] |\$paste|\\n|^[\[$]\S*$|^\[.*\]$", text)
        if len(wording.clauses) == 1 and is_plain and text.count(" ") < 10:
            short.setdefault(wording.voice, []).append(wording)
    for voice, own in short.items():
        for _ in range(len(own) * times // 6):
            first, second = chance.sample(own, 2)
            questions.append(_tagged(voice, _joined(first, second, chance), chance))
    return questions


def action_words(wording: Wording) -> set[str]:
    lookups = (text for action, text in wording.clauses if action != a.OTHER)
    runs = (run for text in lookups for tag, run in _runs(text) if tag == ACTION)
    tokens = tokens_of(_SLOT.sub(" ", " ".join(runs)).replace("\\n", " "))
    return {token.word for token in tokens if token.word.isalpha()}
