import numpy as np
import pytest

from qc.kernels.models.matrix import Matrix, feature_keys
from training import gate
from training.gate_data import (
    GENERATED,
    LISTED,
    REAL,
    Prompt,
    generated_prompts,
    listed_prompts,
)


@pytest.fixture(scope="module")
def written():
    return list(listed_prompts())[::10]


def test_a_word_of_few_repositories_is_not_shipped(written, monkeypatch):
    monkeypatch.setattr(gate, "MIN_WEIGHT", 0)
    real = [Prompt("tidy the zeppelin", False, REAL, name) for name in "aaab"]
    real += [Prompt("tidy the gazebo", False, REAL, name) for name in "abc"]
    prompts = written + real
    keys = set(gate.fit(prompts, gate.examples_of(prompts)).keys)
    assert keys.isdisjoint(feature_keys(["word zeppelin", "last zeppelin", "pair the zeppelin"]))
    assert keys.issuperset(feature_keys(["word gazebo"]))


def test_a_held_out_score_does_not_depend_on_the_label_of_its_group(written):
    def scores(is_lookup):
        prompts = [Prompt("zeppelin", is_lookup, LISTED, "airships")] * 5 + written
        prompts.append(Prompt("where is it", True, GENERATED, ""))
        return gate.held_out_log_odds(prompts, gate.examples_of(prompts))

    as_lookup, as_other = scores(True), scores(False)
    assert as_lookup[0] == as_other[0]
    assert np.isnan(as_lookup).tolist() == [False] * (len(as_lookup) - 1) + [True]


def test_calibration_recovers_a_known_line():
    chance = np.random.default_rng(0)
    true_odds = chance.normal(0, 3, 20_000)
    truths = chance.random(len(true_odds)) < gate.sigmoid(true_odds)
    assert gate.platt(2 * true_odds + 1, truths) == pytest.approx((0.5, -0.5), abs=0.06)


def test_calibration_is_folded_into_the_stored_weights(written, tmp_path):
    examples = gate.examples_of(written)
    fitted = gate.fit(written, examples)
    gate.calibrated(fitted, 0.5, 2.0).write(str(tmp_path / "gate.qcm"))
    stored = gate.log_odds(Matrix.load(str(tmp_path / "gate.qcm")), examples)
    assert stored == pytest.approx(0.5 * gate.log_odds(fitted, examples) + 2, abs=1e-4)


def test_the_grammar_expands_fully_and_the_same_each_time():
    prompts = list(generated_prompts(500))
    assert prompts == list(generated_prompts(500))
    assert not any("{" in prompt.text for prompt in prompts)


def test_no_listed_prompt_is_repeated_or_in_both_classes():
    texts = [prompt.text for prompt in listed_prompts()]
    assert len(texts) == len(set(texts))
