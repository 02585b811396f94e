"""The action model: a term × action matrix that gives each action's probability for a clause.

It reads the action's words with the arguments masked. The topic counts by its shape, and the whole
clause by its grammar, which tells "retry policy" from "change the retry policy" even if the split
does not. After a change to the features, raise `FEATURES_VERSION` and run `make refit-actions`.
"""

from contextlib import suppress
from itertools import groupby, pairwise
from operator import add
from zlib import crc32

from qc.base.english.lexicon import FILLERS, FUNCTION_WORDS, VERB_CLASSES
from qc.base.english.shape import shape_of
from qc.base.errors import DamagedCacheError, InputError
from qc.base.home import home_path
from qc.kernels.models import cache
from qc.kernels.models.matrix import ALWAYS, Bag, Matrix, feature_keys, softmax
from qc.planning.actions import ACTIONS
from qc.planning.split import ACTION, OPENING, TOPIC, Part, role_of

WEIGHTS = "actions.qcm"
FEATURES_VERSION = "1"

# A request stands before or after a paste, so the middle of a long prompt is not read.
_HEAD_WORDS, _TAIL_WORDS = 24, 10
_USUAL_GRAMMAR_COUNT = 40
_EDGE = "$"
_MARKS = frozenset(".,?")
_JOINERS = _MARKS | {"and", "then", "but", "so", "or", ";", ":", "-"}
_LEAD_INS = FILLERS | _JOINERS | {"please", "pls", "can", "could", "would", "you", "u", "!", "+"}
_SKIPPED = frozenset(("the", "a", "an", "please", "pls", "?", ".", "!"))


def _masked(part: Part) -> list[str]:
    """Lists the action's words, with one mark for each run of an argument."""
    masked = list[str]()
    for tag, run in groupby(zip(part.tags, part.words, strict=True), key=lambda pair: pair[0]):
        masked += [word for _, word in run] if tag in (ACTION, OPENING) else [f"<{tag}>"]
    return [word for word in masked if word not in _SKIPPED]


def _action_features(masked: list[str]) -> list[str]:
    start = next((at for at, word in enumerate(masked) if word not in _LEAD_INS), 0)
    padded = [_EDGE, *masked[start:], _EDGE]
    stems = [word[:5] for word in padded]
    content = [it[:5] for it in padded[1:-1] if it not in FUNCTION_WORDS and it[0].isalpha()][:8]
    first, around = padded[1], padded.index("<topic>") if "<topic>" in padded else 0
    return [
        *[f"word {word}" for word in masked],
        *[f"pair {a} {b}" for a, b in pairwise(padded)],
        *[f"three {a} {b} {c}" for a, b, c in zip(stems, stems[1:], stems[2:], strict=False)],
        *[f"stem {stem}" for stem in content],
        *[f"first {first} {stem}" for stem in content],
        *[f"both {a} {b}" for at, a in enumerate(content) for b in content[at + 1 :]],
        *[f"side {at < around} {stem}" for at, stem in enumerate(stems) if stem in content],
        f"whole {padded}",
        f"content {content}",
    ]


def _letter_features(masked: list[str]) -> list[str]:
    words = (f" {it} " for it in masked if it.isalpha() and it not in FUNCTION_WORDS)
    return [f"letters {word[at : at + 4]}" for word in words for at in range(len(word) - 3)]


def _topic_features(part: Part, masked: list[str]) -> list[str]:
    words = [it.word for it in part.tagged(TOPIC)]
    roles = [role_of(word) for word in words[:_HEAD_WORDS]] or [_EDGE]
    form = roles[0] if len(words) == 1 and not roles[0].isalpha() else min(len(words), 4)
    first = next((word for word in masked if word not in _LEAD_INS), _EDGE)
    return [
        f"topic {form}",
        f"topic {form} {first}",
        f"topic {form} {min(len(masked), 4)}",
        f"topic {form} {[it.typed[0].isupper() for it in part.tagged(TOPIC)[:2] if it.typed]}",
        f"topic opens {roles[0]}",
        f"topic ends {roles[-1]}",
        *[f"topic {form} said {word[:5]}" for word in masked if word not in FUNCTION_WORDS],
        *[f"topic ends {word}" for word in words[-1:]],
        *[f"topic is {word}" for word in words if len(words) <= 2],
    ]


def _grammar_features(part: Part) -> list[str]:
    pairs = zip(part.words, part.tokens, part.tags, strict=True)
    everything = [token.word if tag == TOPIC else word for word, token, tag in pairs]
    start = 0
    while start < min(len(everything) - 1, _HEAD_WORDS) and everything[start] in _LEAD_INS:
        start += 1
    words = everything[start:] or [_EDGE]
    del words[_HEAD_WORDS:-_TAIL_WORDS]
    roles = [role_of(word) for word in words]
    outline = [key for key, _ in groupby("N" if it[0] in "NV" else it for it in roles[1:])]
    outline.insert(0, roles[0][0] if roles[0][0] in "NV" else roles[0])
    shape = shape_of(everything[:start] + words)
    request = shape.question_word or shape.verb_class or shape.verb is not None
    first, second, third = (*words, _EDGE, _EDGE)[:3]
    roles_first = (*roles, _EDGE, _EDGE)[:3]
    opening = part.tokens[0].typed[:1] if part.tokens else ""
    return [
        f"size {(len(everything) ** 2).bit_length()}",
        f"size {(len(everything) ** 2).bit_length()} {request}",
        f"capital {opening.isupper()} {min(len(everything), 4)} {request}",
        f"marks {min(sum([it in _MARKS for it in everything[:-1]]), 3)} {request}",
        f"verb {shape.verb}",
        f"class {shape.verb_class}",
        f"class {shape.verb_class} {shape.arity}",
        f"opens {first}",
        f"opens {first} {second}",
        f"opens {first} {second} {third}",
        f"mixed {first} {roles_first[1]}",
        f"suffix {first[-3:]}",
        *[f"roles {roles_first[:size]}" for size in (1, 2, 3)],
        *[f"outline {outline[:size]}" for size in (3, 5, _HEAD_WORDS)],
        f"last {words[-1]}",
        *[f"has {word}" for word in words],
        *[f"has {a} {b}" for a, b in pairwise(words)],
        *[f"joined {VERB_CLASSES.get(b, b)}" for a, b in pairwise(words) if a in _JOINERS],
        *[f"role {role} {request}" for role in roles],
    ]


def bags(part: Part) -> list[Bag]:
    """Gives the groups of features, each scaled so that a long clause is not overconfident."""
    masked = _masked(part)
    said, letters = map(feature_keys, (_action_features(masked), _letter_features(masked)))
    grammar = feature_keys(_grammar_features(part))
    return [
        (ALWAYS, 1.0),
        (said, min(1.0, (30 / len(said)) ** 0.5)),
        (letters, 1.5 / (len(letters) or 1) ** 0.5),
        (feature_keys(_topic_features(part, masked)), 0.7),
        (grammar, 0.6 * (_USUAL_GRAMMAR_COUNT / len(grammar)) ** 0.5),
    ]


def model_path() -> str:
    return home_path(WEIGHTS)


class ActionModel:
    """Gives each action's probability for a clause. An `adjustment` adds to the weights."""

    def __init__(self, matrix: Matrix, adjustment: Matrix | None = None) -> None:
        if matrix.columns != ACTIONS or matrix.notes.get("features") != FEATURES_VERSION:
            raise DamagedCacheError("the action model is of another version")
        self.matrix, self._adjustment = matrix, adjustment

    @classmethod
    def read(cls, path: str) -> "ActionModel":
        return cls(Matrix.load(path))

    @classmethod
    def shipped(cls) -> "ActionModel":
        return cache.shipped(WEIGHTS, cls.read)

    @classmethod
    def load(cls) -> "ActionModel":
        """Loads the shipped model, with what the user's history adds to it."""
        own = cache.load(model_path(), cls.read)
        return cls(cls.shipped().matrix, own.matrix) if own else cls.shipped()

    @property
    def version(self) -> int:
        return crc32(self.matrix.weights)

    def chances(self, part: Part) -> list[float]:
        """Gives the probability of each of `ACTIONS`."""
        features = bags(part)
        scores = self.matrix.bag_scores(features)
        if self._adjustment:
            # A large file's checksum is skipped, so its damage may show only now, as a NaN.
            with suppress(InputError):
                scores = list(map(add, scores, self._adjustment.bag_scores(features)))
        return softmax(scores)
