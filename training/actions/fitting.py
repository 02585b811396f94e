"""Fits the split on the tagged wordings, and the action model on those and on whole prompts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

import numpy as np
from numpy.typing import NDArray

from qc.kernels.models.linear import Examples, fit_matrix
from qc.kernels.models.matrix import Matrix
from qc.planning.actions import ACTIONS, OTHER
from qc.planning.learning import labelled_parts, masks_of, shares_among
from qc.planning.model import FEATURES_VERSION, ActionModel, bags
from qc.planning.spelling import Vocabulary
from qc.planning.split import (
    ACTION,
    MAX_TOKENS,
    OPENING,
    TAGS,
    TOPIC,
    Part,
    Splitter,
    history_features,
    parts_of,
    token_features,
)
from qc.planning.tokens import tokens_of
from training.actions.prompts import CORPUS, GENERATED, LISTED, REAL, Prompt
from training.actions.wordings import Tagged, Wording, action_words, tagged_questions
from training.sources.logs import MIN_REPOSITORIES

SPLIT_TIMES, ACTION_TIMES = 4, 3
WORDING = "wording"
# Generated prompts are many and alike, and a mistake on a real one costs most.
IMPORTANCE = {WORDING: 0.7, LISTED: 1.0, CORPUS: 1.5, GENERATED: 0.2, REAL: 1.5}
SPLIT_PENALTY, ACTION_PENALTY = 1.5, 0.3
SPLIT_DROPOUT = 0.25
# Most features weigh little. Each model is fitted again on its weightiest, which keeps it small.
SPLIT_FEATURES, ACTION_FEATURES = 32_000, 20_000


def _weightiest(matrix: Matrix, examples: Examples, count: int) -> NDArray[np.uint32]:
    rows, _ = examples.rows_in(matrix.keys)
    uses = np.bincount(rows, minlength=len(matrix.keys))
    worth = np.ptp(np.asarray(matrix.weights), axis=1) * uses**0.25
    return np.asarray(matrix.keys)[np.argsort(-worth, kind="stable")[:count]]


def _vocabulary_notes(wordings: Sequence[Wording], others: Sequence[str]) -> dict[str, str]:
    """Lists the actions' words, and the words of `others` that would pass for slips of them."""
    counts = Counter(word for wording in dict.fromkeys(wordings) for word in action_words(wording))
    words = [word for word, count in counts.most_common() if count > 1]
    used = {token.word for text in others for token in tokens_of(text)} | set(counts)
    mended = Vocabulary(words).mended
    no_slips = sorted(word for word in used if mended(word) != word)
    return {"words": " ".join(words), "no_slips": " ".join(no_slips)}


def fit_split(
    wordings: Sequence[Wording], questions: Sequence[Tagged], prompts: Sequence[Prompt]
) -> Splitter:
    written = [it.text for it in prompts if it.origin != REAL]
    topics = [
        " ".join(text for _, text in it.clauses).replace("[", "").replace("]", "")
        for it in wordings
    ]
    notes = _vocabulary_notes(wordings, [*written, *topics])
    vocabulary = Vocabulary(notes["words"].split(), notes["no_slips"].split())
    labels = list[int]()

    def features() -> Iterator[list[str]]:
        for question in (it for it in questions if len(it.tokens) <= MAX_TOKENS):
            words, tags, clause = vocabulary.words_of(question.tokens), question.tags, 0
            for at, own in enumerate(token_features(question.tokens, vocabulary)):
                clause += tags[at] == OPENING
                # Only a lookup has a topic, so the split learns to read everything as one.
                if question.actions[clause] != OTHER or tags[at] == OPENING:
                    labels.append(TAGS.index(tags[at]))
                    # A new sentence shows few of the longer features, so some are hidden here too.
                    kept = [it for it in own if chance.random() > SPLIT_DROPOUT]
                    yield kept + history_features(tags[:at], words)

    chance = Random(0)
    examples = Examples.of(features())
    fit_tags = partial(fit_matrix, examples, labels, TAGS, penalty=SPLIT_PENALTY, min_count=3)
    wide = fit_tags(steps=25)
    fitted = fit_tags(steps=35, start=wide, vocabulary=_weightiest(wide, examples, SPLIT_FEATURES))
    return Splitter(fitted.with_notes(**notes))


def true_parts(question: Tagged, splitter: Splitter) -> list[tuple[Part, str]]:
    words = splitter.vocabulary.words_of(question.tokens)
    parts = parts_of(question.tokens, words, question.tags)
    return (
        list(zip(parts, question.actions, strict=True))
        if len(parts) == len(question.actions)
        else []
    )


def _parts_as_met(question: Tagged, splitter: Splitter) -> list[tuple[Part, str]]:
    """The split has not learned the tags of other requests, so they get those that it gives."""
    pairs = true_parts(question, splitter)
    if OTHER not in question.actions:
        return pairs
    parts = splitter.splits(question.tokens)[0].parts
    return list(zip(parts, question.actions, strict=True)) if len(parts) == len(pairs) else pairs


def _mistagged(part: Part, number: int) -> Part:
    """Moves a word across the topic's edge, as the split will do with words that are new to it."""
    tags = list(part.tags)
    edges = [at for at in range(1, len(tags)) if {tags[at - 1], tags[at]} == {ACTION, TOPIC}]
    if edges:
        at = edges[number % len(edges)]
        if part.tags.count(TOPIC) > 1 and number % 3 == 0:
            tags[at - 1] = tags[at] = ACTION
        elif part.tags.count(ACTION) > 1:
            tags[at - 1] = tags[at] = TOPIC
    return part._replace(tags=tuple(tags))


def _shippable_keys(groups: Sequence[str], examples: Examples) -> NDArray[np.uint32]:
    """What only real prompts show must be common to several repositories, so it is nobody's."""
    sources = np.array(groups)
    used = {name: np.unique(examples.select(sources == name).keys) for name in set(groups)}
    written = used.pop("")
    keys, counts = np.unique(np.concatenate([written[:0], *used.values()]), return_counts=True)
    return np.union1d(written, keys[counts >= MIN_REPOSITORIES])


def _model(matrix: Matrix) -> ActionModel:
    return ActionModel(matrix.with_notes(features=FEATURES_VERSION))


def fit_actions(
    questions: Sequence[Tagged], prompts: Sequence[Prompt], splitter: Splitter
) -> ActionModel:
    """A first fit, on the wordings alone, says which of its possible actions a prompt has."""
    pairs = [pair for question in questions for pair in _parts_as_met(question, splitter)]
    rows = [bags(_mistagged(it, n) if n % 7 == 0 else it) for n, (it, _) in enumerate(pairs)]
    labels = [ACTIONS.index(action) for _, action in pairs]
    first = fit_matrix(Examples.of_bags(rows), labels, ACTIONS, penalty=1.0, steps=15, min_count=6)
    possible: list[tuple[str, ...]] = [(action,) for _, action in pairs]
    importance, groups = [IMPORTANCE[WORDING]] * len(rows), [""] * len(rows)
    for prompt in prompts:
        for part in labelled_parts(prompt.text, prompt.actions, splitter, _model(first)):
            rows.append(bags(part))
            possible.append(prompt.actions)
            importance.append(IMPORTANCE[prompt.origin])
            groups.append(prompt.group)
    examples = Examples.of_bags(rows)
    shares = shares_among(masks_of(possible), examples, first)
    fit_shares = partial(
        fit_matrix, examples, shares, ACTIONS, penalty=ACTION_PENALTY, importance=importance
    )
    wide = fit_shares(
        steps=15, min_count=4, start=first, vocabulary=_shippable_keys(groups, examples)
    )
    kept = _weightiest(wide, examples, ACTION_FEATURES)
    return _model(fit_shares(steps=90, start=wide, vocabulary=kept))


def fit(wordings: Sequence[Wording], prompts: Sequence[Prompt]) -> tuple[Splitter, ActionModel]:
    questions = tagged_questions(wordings, SPLIT_TIMES)
    splitter = fit_split(wordings, questions, prompts)
    return splitter, fit_actions(tagged_questions(wordings, ACTION_TIMES), prompts, splitter)
