import random
from array import array
from zlib import crc32

import numpy as np
import pytest

from qc._ext import backends


@pytest.mark.parametrize("count", [0, 1, 63, 64, 65, 500])
def test_keys_are_the_distinct_crcs_in_order(backend, count):
    chance = random.Random(count)
    words = ["".join(chance.choices("ab é§\0\udc80", k=chance.randrange(5))) for _ in range(count)]
    encoded = [word.encode(errors="replace") for word in words]
    assert backends.features.keys(iter(words)) == sorted(set(map(crc32, encoded)))
    assert backends.features.keys(encoded, b"a ") == sorted({crc32(b"a " + it) for it in encoded})


@pytest.mark.parametrize("rows", [0, 1, 2, 3, 100, 257])
def test_bags_add_the_rows_of_known_keys_bit_for_bit(backend, rows):
    chance = random.Random(rows)
    pool = [0, 2**32 - 1, *chance.sample(range(1, 2**32 - 1), 300)]
    known = sorted(pool[:rows])
    weights = np.random.default_rng(rows).normal(size=(rows, 5)).astype(np.float32)
    bags = [(sorted(chance.sample(pool, size)), chance.random()) for size in (0, 1, 64, 65, 302)]

    expected = np.zeros(5)
    for keys, scale in bags:
        found = (weights[known.index(key)] for key in keys if key in known)
        expected += scale * sum(found, np.zeros(5, np.float32)).astype(float)
    cells = memoryview(array("f", weights.ravel()))
    assert backends.features.bag_scores(array("I", known), cells, 5, bags) == expected.tolist()


def test_the_compiled_routines_refuse_what_they_cannot_read():
    native = backends.load("features", "native")
    with pytest.raises(ValueError, match="do not fit"):
        native.bag_scores(array("I", [1, 2]), array("f", [0] * 5), 5, [([2], 1.0)])
    with pytest.raises(TypeError):
        native.keys(["a", None])
