import pytest
from hypothesis import given
from hypothesis import strategies as st

from qc._ext import sparse as native
from qc._ext.python import sparse as reference
from qc._ext.python.sparse import ABSENT
from qc.base.errors import DamagedCacheError
from qc.kernels.floats import packed

ids = st.lists(st.integers(0, 9) | st.just(ABSENT), max_size=12)
vectors = st.lists(st.floats(width=32) | st.sampled_from([0.0, 1.0]), max_size=12)
twins = pytest.mark.parametrize("twin", [native, reference])


def agree(name, *arguments):
    def outcome(twin):
        try:
            return repr(list(getattr(twin, name)(*arguments)))
        except DamagedCacheError:
            return "damaged"

    assert outcome(native) == outcome(reference)


@given(ids, ids, ids, vectors, st.booleans(), st.integers(0, 12))
def test_the_twins_agree_even_on_damaged_tables(offsets, members, rows, values, ordered, count):
    offsets = packed("I", sorted(offsets) if ordered else offsets)
    vector, backwards = packed("d", values), packed("d", values[::-1])
    rows = packed("I", (rows + [0] * 12)[: len(values)])
    agree("spread", offsets, packed("I", members), rows, vector, count)
    agree("spread", offsets, packed("I", members), None, vector, count)
    agree("locate", packed("I", sorted(members)), rows)
    agree("best", vector, count)
    agree("product", vector, backwards)
    agree("jaccard", vector, backwards, count)
    agree("roots", vector, rows, ordered)


@twins
def test_known_values(twin):
    offsets, members = packed("I", [0, 2, 3]), packed("I", [0, 2, 2])
    assert list(twin.spread(offsets, members, None, packed("d", [1, 10]), 3)) == [1, 0, 11]
    assert list(twin.best(packed("d", [1, 0, 2, 1]), 9)) == [2, 0, 3]
    assert list(twin.jaccard(packed("d", [2, 0]), packed("d", [3, 5]), 3)) == [0.5, 0]
    assert list(twin.roots(packed("d", [1, 4]), packed("I", [0, 1, ABSENT]), 0)) == [0.5, 1, 0]
