"""The searcher: against its twin, across a base and its delta, and on damaged segments."""

import random
from contextlib import suppress

import pytest

from qc._ext import index as native
from qc._ext.python import index as twins
from qc.base.errors import DamagedCacheError
from qc.base.formats import segment as f
from qc.index.segment import Segment
from tests.index.trees import answers, build_with, some_files, some_request


def segment_of(root, files):
    return build_with(native.build, root, files)[0]


@pytest.mark.parametrize("with_delta", [False, True])
def test_the_searcher_equals_its_twin(make_tree, with_delta):
    base, delta = some_files(1, 25), some_files(2, 5)
    parts = [[segment_of(make_tree(base), base)], []]
    if with_delta:
        later = segment_of(make_tree(delta, "delta"), delta)
        parts = [[*parts[0], segment_of(make_tree({}), {}), later], [0, 7, 24, 26]]
    files = [file for file in range(25 + 5 * with_delta) if file not in parts[1]]
    compiled, twin = native.Searcher(*parts), twins.Searcher(*parts)
    for seed in range(15):
        (exact, features), expected = answers(compiled, seed, files), answers(twin, seed, files)
        assert exact == expected[0]
        assert features == pytest.approx(expected[1], rel=1e-6)


def test_a_base_and_its_delta_answer_as_one_segment(make_tree):
    files = some_files(3, 30)
    base = segment_of(make_tree(files), files)
    edits = dict(zip(list(files)[:5], some_files(4, 5).values(), strict=True))
    root = make_tree(edits)
    whole, delta = segment_of(root, files), segment_of(root, edits)
    dead = sorted(Segment(base).find(path.encode()) for path in edits)
    as_in_whole = [*range(30), *dead]
    live = sorted((n for n in range(35) if n not in dead), key=as_in_whole.__getitem__)
    joined, fresh = native.Searcher([base, delta], dead), native.Searcher([whole], [])
    for seed in range(20):
        request = some_request(random.Random(seed))
        query = request, [1.0] * len(f.FILE_KINDS), 10, 0, 0, b""
        best, total = joined.shortlist(*query)
        assert ([(as_in_whole[n], score) for n, score in best], total) == fresh.shortlist(*query)
        assert joined.describe(request, live, 0) == fresh.describe(request, range(30), 0)


@pytest.mark.parametrize(("routines", "trials"), [(native, 1500), (twins, 150)], ids=["c", "twin"])
def test_damage_is_refused_or_harmless(make_tree, routines, trials):
    files = some_files(5, 4, most_lines=12)
    whole, chance, survived = segment_of(make_tree(files), files), random.Random(0), 0
    for seed in range(trials):
        damaged = bytearray(whole)
        for _ in range(chance.choice((1, 4, 30))):
            damaged[chance.randrange(len(whole))] = chance.choice((0, 255, chance.randrange(256)))
        with suppress(DamagedCacheError):
            answers(routines.Searcher([memoryview(damaged)], []), seed, range(4))
            survived += 1
    assert 0 < survived < trials


@pytest.mark.parametrize("routines", [native, twins], ids=["c", "twin"])
def test_a_segment_of_the_wrong_length_is_refused(make_tree, routines):
    whole = segment_of(make_tree({"a.py": "x"}), ["a.py"])
    for damaged in (*(whole[:length] for length in range(len(whole))), bytes(whole) + b"\0"):
        with pytest.raises(DamagedCacheError):
            routines.Searcher([memoryview(damaged)], [])
