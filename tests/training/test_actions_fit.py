import re

import pytest

from qc.kernels.models.matrix import feature_keys
from qc.planning.actions import OTHER
from qc.planning.split import Splitter
from training.actions.fitting import fit_actions
from training.actions.prompts import LISTED, REAL, Prompt, written_prompts
from training.actions.wordings import Wording, read_wordings, tagged_questions


@pytest.fixture(scope="module")
def wordings():
    return list(read_wordings())


def test_a_word_of_few_repositories_is_not_shipped(wordings):
    real = [Prompt("tidy the zeppelin", (OTHER,), REAL, name) for name in "aaabbb"]
    real += [Prompt("tidy the gazebo", (OTHER,), REAL, name) for name in "abcabc"]
    model = fit_actions(tagged_questions(wordings[::60], 1), real, Splitter.shipped())
    keys = set(model.matrix.keys)
    assert keys.isdisjoint(feature_keys(["has zeppelin", "last zeppelin", "has the zeppelin"]))
    assert keys.issuperset(feature_keys(["has gazebo"]))


def test_marks_become_tags():
    clauses = ("callers", "callers of [moor_ship] in {port} <at night>"), ("tests", "+ [its] tests")
    plain = "callers of moor_ship in port at night + its tests"
    question = next(it for it in tagged_questions([Wording("", clauses)], 5) if it.text == plain)
    assert question.tags == [
        *("action", "action", "topic", "action", "within", "condition", "condition"),
        *("opening", "topic", "action"),
    ]


def test_every_slot_is_filled_and_the_same_each_time(wordings):
    questions = tagged_questions(wordings[::3], 1)
    assert questions[:50] == tagged_questions(wordings[::3], 1)[:50]
    assert not [it.text for it in questions if re.search(r"\$[a-z]{4}|[][{}¦]", it.text)]


def test_no_listed_prompt_is_repeated_or_in_both_classes():
    texts = [prompt.text for prompt in written_prompts() if prompt.origin == LISTED]
    assert len(texts) == len(set(texts))
