import numpy as np
import pytest

from qc.answers.leads.ranking import chances_of
from qc.answers.leads.signals import FEATURES
from training.leads.examples import SESSION, Example
from training.leads.fitting import fit_chances, rank_each, rankers_left_out


def examples(repository, telling, count=400):
    """In half of them the file with the feature `telling` is opened; in the rest, none."""
    random = np.random.default_rng(0)
    for number in range(count):
        rows, marked = np.zeros((8, len(FEATURES)), np.float32), np.arange(8) == random.integers(8)
        rows[marked, FEATURES.index(telling)] = 1
        opened = marked & bool(number % 2)
        yield Example(repository, SESSION, rows, opened, np.ones(8, bool))


def test_a_repository_is_ranked_by_what_the_others_teach():
    given = [*examples("a", "bm25"), *examples("b", "bm25"), *examples("c", "path")]
    rankings = rank_each(rankers_left_out(given, seeds=1), given)
    first = {
        name: np.mean([opened[0] for e, _, opened in rankings if e.repository == name])
        for name in "ac"
    }
    assert first["a"] == 0.5 and first["c"] < 0.15


def test_the_stated_chance_counts_the_prompts_that_open_nothing():
    given = [*examples("a", "bm25", 1500), *examples("b", "bm25", 1500)]
    rankings = rank_each(rankers_left_out(given, seeds=1), given)
    network = fit_chances(rankings)
    best, second, *_ = chances_of(network, rankings[0].chance_rows.data)
    assert best == pytest.approx(0.5, abs=0.1) and second < 0.05
