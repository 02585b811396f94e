from array import array

import numpy as np
import pytest

from qc.base.errors import DamagedCacheError, InputError, QcError
from qc.base.formats import mapped
from qc.kernels.models.network import Network, load_networks, save_networks, shipped_networks

# 2a - b + 1 + 3 * max(0, a - b)
SMALL = Network(["a", "b"], array("f", [2, 1, -1, -1, 1, 0, 1, 3]))


def test_the_linear_unit_passes_negatives_and_the_others_do_not(backend):
    assert SMALL.score(array("f", [3, 1, 0, 5, 0, 0])) == [12, -4, 1]
    assert SMALL.score(b"") == []


@pytest.mark.parametrize("units", [1, 2, 7, 8, 9, 33, 65, 512])
def test_the_twins_agree_to_the_bit(units, monkeypatch):
    random = np.random.default_rng(units)
    weights = random.normal(size=(13, units)).astype(np.float32)
    rows = (random.normal(size=(20, 11)) * (random.random((20, 11)) < 0.7)).astype(np.float32)
    network = Network(list("abcdefghijk"), weights.data)
    monkeypatch.setenv("QC_BACKEND", "native")
    compiled = network.score(rows.data)
    monkeypatch.setenv("QC_BACKEND", "python")
    assert network.score(rows.data) == compiled


def test_features_are_matched_by_name():
    assert SMALL.over(["b", "unused", "a"]).score(array("f", [1, 99, 3])) == [12]
    with pytest.raises(InputError, match="'b'"):
        SMALL.over(["a"])


@pytest.mark.parametrize("rows", [array("f", [1, 2, 3]), array("d", [1, 2]), b"12345"])
def test_rows_of_the_wrong_shape_or_type_are_refused(rows, backend):
    with pytest.raises(InputError):
        SMALL.score(rows)


def test_a_file_holds_several_networks(tmp_path):
    path = str(tmp_path / "weights")
    save_networks(path, {"small": SMALL, "double": Network(["x"], array("f", [2, 0, 1]))})
    loaded = load_networks(path)
    assert loaded["small"].features == ("a", "b")
    assert loaded["small"].score(array("f", [3, 1])) == [12]
    assert loaded["double"].score(array("f", [4])) == [8]


@pytest.mark.parametrize("sections", [[b"n\na"], [b"n\na", bytes(16)], [b"n\n\xff", bytes(12)]])
def test_a_malformed_file_is_damage(tmp_path, sections):
    mapped.write(str(tmp_path / "weights"), "net", 1, sections)
    with pytest.raises(DamagedCacheError):
        load_networks(str(tmp_path / "weights"))


def test_missing_shipped_weights_name_the_remedy():
    with pytest.raises(QcError, match="reinstall"):
        shipped_networks("absent.bin")
