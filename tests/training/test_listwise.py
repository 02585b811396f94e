import numpy as np

from qc.kernels.models.network import sigmoid
from training.listwise import Options, Query, fit_classifier, fit_ranker, scores_of


def nearest_to_a_hundred(seed, count):
    """No linear score can rank these, and the inputs are far from standard."""
    tables = np.random.default_rng(seed).normal(100, 30, (count, 8, 2)).astype(np.float32)
    return [Query(t, np.arange(8) == np.abs(t[:, 0] - 100).argmin()) for t in tables]


def test_a_ranker_learns_a_bend_and_is_reproducible():
    network = fit_ranker(["x", "noise"], nearest_to_a_hundred(0, 400))
    unseen = nearest_to_a_hundred(1, 200)
    assert np.mean([q.positives[scores_of(network, q.rows).argmax()] for q in unseen]) > 0.8
    assert fit_ranker(["x", "noise"], nearest_to_a_hundred(0, 400)).weights == network.weights


def test_a_classifier_states_the_true_rates():
    random = np.random.default_rng(0)
    flags = random.integers(0, 2, 4000)
    labels = random.random(4000) < np.where(flags, 0.7, 0.1)
    rows = np.column_stack([flags, np.ones(4000)])
    network = fit_classifier(["flag", "constant"], rows, labels, Options(epochs=5))
    stated = [sigmoid(score) for score in scores_of(network, [[0, 1], [1, 1]])]
    assert np.allclose(stated, [0.1, 0.7], atol=0.03)


def test_a_sign_holds_even_against_the_data():
    network = fit_ranker(["x", "noise"], nearest_to_a_hundred(0, 200), Options(signs={"x": 1}))
    scores = scores_of(network, [[x, 100] for x in range(0, 200, 5)])
    assert (np.diff(scores) >= -1e-4).all()
