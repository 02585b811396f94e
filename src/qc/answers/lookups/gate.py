"""Judges whether a prompt asks only where something is in the repository.

A logistic model over the prompt's wording and grammar, fitted by `python -m training.gate`. Run
that again after any change to the features, here or in `qc.answers.question`.
"""

from __future__ import annotations

from itertools import pairwise

from qc.base.english.lexicon import FILLERS, FUNCTION_WORDS, VERB_CLASSES
from qc.base.english.shape import shape_of
from qc.base.english.words import MARKS, clip, words
from qc.kernels.models.cache import shipped
from qc.kernels.models.matrix import Bag, Matrix, feature_keys, softmax

WEIGHTS = "gate.qcm"
COLUMNS = ("other", "lookup")
CONSTANT_KEYS = feature_keys(["always"])

# A request stands before or after a paste, so the middle of a long prompt is not read.
_HEAD_WORDS, _TAIL_WORDS = 20, 8
_USUAL_FEATURE_COUNT = 50

_PLACEHOLDER = "§"
_EDGE = "$"
_LINE_BREAK = "\n"
_NOUN, _VERB = "N", "V"
_JOINERS = MARKS | {"and", "then", "but", "so", "or"}
_LEAD_INS = FILLERS | MARKS | {"please", "pls", "can", "could", "would", "you", "u"}
_ENDINGS = ("ing", "ion", "ed", "er", "ly", "s")

# Words of one theme share a feature, so that a rare one gains from what the common ones teach.
_WORDS_BY_THEME = {
    "unit": "file files function functions method class module code helper component script "
    "handler struct logic util endpoint decorator macro package header crate folder place places",
    "use": "defined definition declared declaration implemented implementation used uses usage "
    "usages called calls calling callers referenced references mentioned mention documented "
    "located lives live anywhere somewhere everywhere",
    "emit": "raise raised raises throw throws thrown prints printed logged emits emitted",
    "advice": "should would best better good worth ought think recommend idea ideas way ways "
    "needs must",
    "trouble": "bug bugs broken wrong fail fails failed failing failure crash crashes slow problem "
    "problems issue issues flaky doesnt isnt wont",
    "history": "pr prs commit commits diff changes changed last latest staged status",
    "pointer": "it this that them these those",
    "listener": "you your u youre youve",
}
_THEMES = {word: theme for theme, text in _WORDS_BY_THEME.items() for word in text.split()}


def _mask_quotations(text: str) -> str:
    """Masks quoted text, so that a search for "delete the file" is not taken for an order."""
    for mark in "\"`'":
        before, *opened = f" {text}".split(f" {mark}")
        kept = [before]
        for part in opened:
            # A single quote may also be an apostrophe, so the last one closes.
            _, closed, after = part.rpartition(mark) if mark == "'" else part.partition(mark)
            kept.append(f"{_PLACEHOLDER}quotation{after}" if closed else part)
        text = " ".join(kept)
    return text


def _is_mixed_case(word: str) -> bool:
    return word.isalnum() and not (word.isupper() or word.islower() or word.istitle())


def _mask_code(piece: str) -> str:
    """Replaces a link, a path or an identifier with a placeholder."""
    if piece.isalpha() and piece.islower():
        return piece
    core = piece.rstrip(".,?!:;")
    if len(core) < 3 or not core.isascii() or not any(map(str.isalpha, core)):
        return piece
    if "://" in core:
        kind = "link"
    elif core[0] == "/" and core.count("/") == 1:
        kind = "command"
    elif "/" in core or "." in core:
        kind = "path"
    elif "_" in core or "::" in core or "()" in core or core[:2] == "--" or _is_mixed_case(core):
        kind = "name"
    else:
        return piece
    return f"{_PLACEHOLDER}{kind}{piece[len(core) :]}"


def _masked_words(intent: str) -> list[str]:
    lines = _mask_quotations(clip(intent)).split("\n")
    return words("\n".join([" ".join(map(_mask_code, line.split())) for line in lines]))


def _role(word: str) -> str:
    """Gives a word's likely part of speech. A function word stands for itself."""
    if word in FUNCTION_WORDS or word in MARKS or word[0] == _PLACEHOLDER:
        return word
    if word in VERB_CLASSES:
        return _VERB + VERB_CLASSES[word]
    if not word.isascii():
        return "FOREIGN"
    if word[0].isdigit():
        return "DIGITS"
    if word.endswith(_ENDINGS):
        return _NOUN + next(filter(word.endswith, _ENDINGS))
    return _NOUN


def _outline(roles: list[str]) -> list[str]:
    """Keeps the function words, with one mark for each run of others: `where do we N the N`."""
    outline = [_VERB if roles[0][0] == _VERB else _NOUN if roles[0][0] == _NOUN else roles[0]]
    for role in roles[1:]:
        part = _NOUN if role[0] in (_NOUN, _VERB) else role
        if part != outline[-1]:
            outline.append(part)
    return outline


def _features(intent: str) -> list[str]:
    intent = intent.strip()
    everything = _masked_words(intent)
    start = 0
    while start < min(len(everything) - 1, _HEAD_WORDS) and everything[start] in _LEAD_INS:
        start += 1
    said = everything[start:] or [_EDGE]
    del said[_HEAD_WORDS:-_TAIL_WORDS]
    roles = [_role(word) for word in said]
    outline = _outline(roles)
    themes = [_THEMES[word] for word in said if word in _THEMES]

    shape = shape_of(everything[:start] + said)
    has_verb = shape.verb is not None
    request = shape.question_word or shape.verb_class or has_verb
    size = (len(everything) ** 2).bit_length()
    content = sum([role[0] in (_NOUN, _VERB) for role in roles])
    first, second, third = (*said, _EDGE, _EDGE)[:3]
    first_role, second_role, third_role = (*roles, _EDGE, _EDGE)[:3]
    marks = sum([word in MARKS for word in everything[:-1]])
    pairs = list(pairwise(said))
    return [
        f"size {size}",
        f"size {size} {request}",
        f"characters {len(intent).bit_length()}",
        f"capital {intent[:1].isupper()} {min(len(everything), 4)} {request}",
        f"ending {'' if intent[-1:].isalnum() else intent[-1:]} {request}",
        f"lines {len(intent.split(_LINE_BREAK, 3))}",
        f"marks {min(marks, 3)} {request}",
        f"content {min(content, 6)} {has_verb}",
        f"grammar {min(len(said) - content, 5)} {has_verb}",
        f"verb {shape.verb}",
        f"class {shape.verb_class}",
        f"class {shape.verb_class} {shape.arity}",
        f"first {first}",
        f"first {first} {second}",
        f"first {first} {second} {third}",
        f"mixed {first} {second_role}",
        f"prefix {first[:2]}",
        f"suffix {first[-3:]}",
        f"opening {first_role}",
        f"opening {first_role} {second_role}",
        f"opening {first_role} {second_role} {third_role}",
        f"outline {outline[:3]}",
        f"outline {outline[:5]}",
        f"whole {outline}",
        f"last {said[-1]}",
        *[f"lead {word}" for word in everything[:start]],
        *[f"word {word}" for word in said],
        *[f"pair {word} {following}" for word, following in pairs],
        *[f"joined {following}" for word, following in pairs if word in _JOINERS],
        *[f"role {role} {request}" for role in roles],
        *[f"theme {theme}" for theme in themes],
        *[f"theme {theme} {request}" for theme in themes],
    ]


def bags(intent: str) -> list[Bag]:
    """Returns the intercept and the features, scaled so that a long prompt is not overconfident."""
    keys = feature_keys(_features(intent))
    return [(CONSTANT_KEYS, 1.0), (keys, (_USUAL_FEATURE_COUNT / len(keys)) ** 0.5)]


def lookup_probability(intent: str) -> float:
    """Gives the probability that `intent` asks where something is, and for nothing else."""
    return softmax(shipped(WEIGHTS, Matrix.load).bag_scores(bags(intent)))[COLUMNS.index("lookup")]
