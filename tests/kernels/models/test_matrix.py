import numpy as np
import pytest

from qc.base.errors import DamagedCacheError, InputError
from qc.base.formats import mapped
from qc.kernels.models.linear import Examples, fit_matrix
from qc.kernels.models.matrix import Matrix

COLUMNS = ("a", "b", "c")


def random_problem(count=200):
    generator = np.random.default_rng(0)
    present = generator.random((count, 30)) < np.linspace(0.02, 0.9, 30)
    present[0] = False
    scores = present @ generator.normal(size=(30, 3)) + generator.gumbel(size=(count, 3))
    features = [[f"f{column}" for column in np.flatnonzero(row)] for row in present]
    return present, features, scores.argmax(axis=1)


def test_the_fit_is_the_optimum_of_the_stated_objective():
    present, features, labels = random_problem()
    importance = np.linspace(0.5, 2, len(labels))
    prior = fit_matrix(Examples.of([["f3"], ["f4"], ["other"]]), [0, 1, 2], COLUMNS, min_count=1)
    matrix = fit_matrix(
        Examples.of(features),
        labels,
        COLUMNS,
        penalty=2,
        min_count=1,
        steps=200,
        importance=importance,
        prior=prior,
    )
    errors = np.array([matrix.probabilities(row) for row in features]) - np.eye(3)[labels]
    drift = np.array(
        [np.subtract(matrix.scores([f"f{n}"]), prior.scores([f"f{n}"])) for n in range(30)]
    )
    assert np.abs(present.T @ (errors * importance[:, None]) + 2 * drift).max() < 0.02
    assert matrix.scores(["other"]) == prior.scores(["other"]) != [0, 0, 0]


def test_labels_put_down_to_noise_do_not_blunt_the_fit():
    examples, labels = Examples.of([["x"]] * 100 + [["y"]] * 100), [0] * 80 + [1] * 100 + [0] * 20
    for noise, share in ((0, 0.8), (0.2, (0.8 - 0.2 / 2) / (1 - 0.2))):
        matrix = fit_matrix(examples, labels, "ab", penalty=0.01, noise=noise)
        assert matrix.probabilities(["x"])[0] == pytest.approx(share, abs=0.005)


def test_rare_unknown_and_repeated_features(backend):
    matrix = fit_matrix(Examples.of([["x", "rare"], ["x"], ["y"], ["y"]]), [0, 0, 1, 1], COLUMNS)
    assert matrix.scores(["rare", "unseen", "\udc80"]) == [0, 0, 0]
    assert matrix.scores(["x", "x"]) == matrix.scores(["x"])
    assert np.argmax(matrix.scores(["y"])) == 1
    with pytest.raises(InputError, match="more examples"):
        fit_matrix(Examples.of([["once"]]), [0], COLUMNS)


def test_a_selection_equals_examples_built_from_it():
    _, features, labels = random_problem()
    chosen = Examples.of(features).select(labels == 1)
    expected = Examples.of(row for row, label in zip(features, labels, strict=True) if label == 1)
    assert chosen.keys.tolist() == expected.keys.tolist()
    assert chosen.offsets.tolist() == expected.offsets.tolist()


def test_a_written_matrix_reads_back(tmp_path):
    _, features, labels = random_problem()
    matrix = fit_matrix(Examples.of(features), labels, COLUMNS).with_notes(why="a=b")
    matrix.write(str(tmp_path / "m"))
    loaded = Matrix.load(str(tmp_path / "m"))
    assert (loaded.columns, loaded.notes) == (COLUMNS, {"why": "a=b"})
    assert loaded.scores(features[1]) == matrix.scores(features[1])


@pytest.mark.parametrize(
    "sections",
    [
        [b"a", bytes(4), bytes(4)],
        [b"a", bytes(3), bytes(4), b""],
        [b"a\nb", bytes(4), bytes(4), b""],
        [b"a", b"", b"", b""],
        [b"\xff", bytes(4), bytes(4), b""],
        [b"a", bytes(4), bytes(4), b"no value"],
    ],
)
def test_sections_that_do_not_fit_are_damage(tmp_path, sections):
    mapped.write(str(tmp_path / "m"), "matrix", 1, sections)
    with pytest.raises(DamagedCacheError):
        Matrix.load(str(tmp_path / "m"))
