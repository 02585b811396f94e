"""One suite over all three back ends, with NumPy and `math` as independent judges."""

import hashlib
import math
import os
import subprocess
import sys
from array import array
from itertools import cycle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qc import kernels
from qc.base.errors import InputError, QcError

WIDTHS = [*range(1, 35), 47, 48, 49, 130]
REFERENCE = kernels.get("python")
weights_of_candidates = st.lists(st.floats(0, 2.0**127, width=32), max_size=40)


@pytest.fixture(params=["native", "numba", "python"], scope="module")
def kernel(request):
    if request.param == "numba":
        pytest.importorskip("numba")
    return kernels.get(request.param)


def ints(*values):
    return np.array(values, np.int32)


def floats(*values):
    return np.array(values, np.float32)


def random_offsets(random, rows, longest):
    return np.cumsum([0, *random.integers(0, longest, rows)]).astype(np.int32)


def run_python(code, **env):
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, env=os.environ | env, text=True).strip()


@pytest.mark.parametrize("tied", [False, True])
def test_ranking_equals_a_stable_sort_of_float32_sums(kernel, tied):
    random = np.random.default_rng(1)
    for columns in WIDTHS:
        weights = random.normal(size=(30, columns)).astype(np.float32)
        weights = weights.round() if tied else weights
        offsets = random_offsets(random, 70, 6)
        terms = random.integers(0, 30, offsets[-1], np.int32)
        sums = np.zeros((70, columns), np.float32)
        np.add.at(sums, np.repeat(np.arange(70), np.diff(offsets)), weights[terms])
        assert kernel.score_batch(weights, terms, offsets).tobytes() == sums.tobytes()
        first = terms[: offsets[1]].tolist()
        assert kernel.score_one(weights.ravel(), columns, first) == sums[0].tolist()
        for k in {0, 1, min(3, columns), min(5, columns), columns}:
            expected = np.argsort(-sums, kind="stable")[:, :k]
            for ids, best in kernel.rank(weights, terms, offsets, k), kernel.top_k_batch(sums, k):
                assert (ids.dtype, best.dtype) == (np.int32, np.float32)
                assert np.array_equal(ids, expected)
                assert np.array_equal(best, np.take_along_axis(sums, expected, 1))
            assert kernel.top_k(sums[0].tolist(), k) == expected[0].tolist()


@pytest.mark.parametrize("count", [8192, 8193, 30_001])
def test_a_batch_that_is_shared_among_threads_ranks_as_its_rows_do(count):
    chance, native = np.random.default_rng(count), kernels.get("native")
    weights = chance.integers(0, 3, (50, 16)).astype(np.float32)
    terms, offsets = chance.integers(0, 50, 3 * count, np.int32), ints(*range(0, 3 * count + 1, 3))
    sums = weights[terms].reshape(count, 3, 16).sum(axis=1)
    ids, best = native.rank(weights, terms, offsets, 5)
    assert (ids == np.argsort(-sums, axis=1, kind="stable")[:, :5]).all()
    assert (best == np.take_along_axis(sums, ids, 1)).all()


def test_weights_rank_alike_wherever_they_start_in_a_cache_line():
    chance, native = np.random.default_rng(5), kernels.get("native")
    weights = chance.normal(size=(10, 16)).astype(np.float32)
    batch = chance.integers(0, 10, 120, np.int32), ints(*range(0, 121, 3))
    expected = REFERENCE.rank(weights, *batch, 5)
    room = np.empty(weights.size + 16, np.float32)
    for start in range(16):
        moved = room[start : start + weights.size].reshape(weights.shape)
        moved[:] = weights
        assert np.array_equal(native.rank(moved, *batch, 5), expected)


def test_zeros_of_either_sign_tie_and_infinities_are_ordered(kernel):
    random = np.random.default_rng(2)
    for columns in WIDTHS:
        scores = random.choice(floats(0.0, -0.0, np.inf, -np.inf, 1e-45, -1e-45), (9, columns))
        ids, _ = kernel.top_k_batch(scores, columns)
        assert np.array_equal(ids, np.argsort(-scores, kind="stable"))


@given(st.lists(st.floats(allow_nan=False) | st.sampled_from([0.0, 1.0])), st.integers(0, 12))
def test_top_k_compares_doubles_and_gives_all_when_there_are_too_few(kernel, scores, k):
    assert kernel.top_k(scores, k) == sorted(range(len(scores)), key=lambda i: (-scores[i], i))[:k]


def test_empty_batches_and_matrices(kernel):
    ids, best = kernel.rank(np.ones((2, 3), np.float32), ints(), ints(0), 2)
    assert ids.shape == best.shape == (0, 2)
    ids, best = kernel.rank(np.ones((0, 3), np.float32), ints(), ints(0, 0), 2)
    assert (ids.tolist(), best.tolist()) == ([[0, 1]], [[0, 0]])
    assert kernel.distance_batch(ints(), floats(), ints(0)).shape == (0,)


def test_strided_unaligned_and_read_only_arrays_are_read_rightly(kernel):
    plain = np.arange(40, dtype=np.float32).reshape(4, 10)
    unaligned = np.frombuffer(b"\0" + plain.tobytes(), np.float32, offset=1).reshape(4, 10)
    read_only = np.frombuffer(plain.tobytes(), np.float32).reshape(4, 10)
    for weights in np.asfortranarray(plain), unaligned, read_only:
        ids, best = kernel.rank(weights, ints(1, 9, 3, 9)[::2], ints(0, 2), 1)
        assert (ids.tolist(), best.tolist()) == ([[9]], [[58]])


def test_contiguous_terms_are_not_copied():
    import tracemalloc

    weights, terms = np.ones((100_000, 16), np.float32), np.zeros(1_000_000, np.int32)
    native = kernels.get("native")
    native.rank(weights, ints(), ints(0), 1)
    tracemalloc.start()
    native.rank(weights, terms, ints(0, len(terms)), 1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < terms.nbytes / 10


@given(st.integers(0, 3), weights_of_candidates.filter(any))
def test_distance_is_precision_and_perplexity(kernel, precision, scores):
    shares = [score / math.fsum(scores) for score in scores if score]
    count = math.exp(-math.fsum(share * math.log(share) for share in shares))
    distance = kernel.distance(precision, scores)
    assert distance == pytest.approx(3 - precision + 1 - 1 / count, abs=1e-11)
    assert distance == REFERENCE.distance(precision, scores)


def test_batched_distances_have_the_bits_of_the_reference(kernel):
    random = np.random.default_rng(3)
    offsets = random_offsets(random, 400, 70)
    scores = (random.random(offsets[-1]) ** 8 * (random.random(offsets[-1]) < 0.9)).astype("f")
    precisions = random.integers(0, 4, 400, np.int32)
    expected = list(map(REFERENCE.distance, precisions, np.split(scores, offsets[1:-1])))
    assert kernel.distance_batch(precisions, scores, offsets).tolist() == expected


def test_precision_comes_before_count(kernel):
    for precision in range(3):
        assert kernel.distance(precision + 1, [1.0] * 20_000) < kernel.distance(precision, [1.0])
    assert kernel.distance(0, [1.0] * 20_000) < kernel.distance(3, []) == 4
    assert kernel.distance(3, [0.0, -0.0]) == 4


def test_a_clear_winner_is_nearer_than_a_tie(kernel):
    assert kernel.distance(3, [0.3]) == 0
    assert kernel.distance(3, array("f", [0.3] * 4)) == 0.75
    assert kernel.distance(1, [100, 1, 1, 1]) < kernel.distance(1, [5, 5])


@pytest.mark.parametrize("needle", [b"q", b"Ab", b"a[@`{z", b"\xc3\x89_x", b"Long_Needle" * 7])
def test_scan_finds_a_needle_at_every_place_across_vector_boundaries(kernel, needle):
    # Differs from the needle only in the case bit of bytes that are not letters.
    decoy = bytes(b if bytes([b]).isalpha() else b ^ 0x20 for b in needle)
    lead = b"" if decoy == needle else decoy
    for before in range(140):
        for after in (0, 1, 31, 64):
            text = lead + b"." * before + needle.swapcase() + b"." * after
            at = len(lead) + before
            assert kernel.scan(text, needle) == kernel.scan(text, needle, at) == at
            assert kernel.scan(text, needle, at + 1) == -1
            assert kernel.scan(memoryview(text)[: at + len(needle) - 1], needle) == -1


@given(st.text("aAb@`", max_size=300), st.text("aAb@`", max_size=6), st.integers(0, 310))
def test_scan_is_find_on_lowered_bytes(kernel, text, needle, start):
    assert kernel.scan(text.encode(), needle.encode(), start) == text.lower().find(
        needle.lower(), start
    )


ONES = np.ones((2, 3), np.float32)
REFUSALS = [
    ("rank", (ONES.astype("d"), ints(0), ints(0, 1), 1), "float32, not float64"),
    ("rank", (ONES.astype(">f"), ints(0), ints(0, 1), 1), "float32, not >f4"),
    ("rank", (ONES, np.zeros(1, np.int64), ints(0, 1), 1), "terms .* int32, not int64"),
    ("rank", (ONES, ints(0), [0, 1], 1), "offsets .* not list"),
    ("rank", (ONES.ravel(), ints(0), ints(0, 1), 1), "2-dimensional"),
    ("rank", (ONES[:, :0], ints(0), ints(0, 1), 0), "one column"),
    ("rank", (ONES * floats(1, np.nan, 1), ints(0), ints(0, 1), 1), "NaN"),
    ("rank", (ONES * floats(1, -np.inf, 1), ints(0), ints(0, 1), 1), "finite"),
    ("rank", (ONES, ints(2), ints(0, 1), 1), "term id 2 is out of range"),
    ("rank", (ONES, ints(-1), ints(0, 1), 1), "term id -1 is out of range"),
    ("rank", (ONES, ints(0), ints(), 1), "offsets must start"),
    ("rank", (ONES, ints(0), ints(1, 1), 1), "offsets must start"),
    ("rank", (ONES, ints(0), ints(0, 2), 1), "offsets must start"),
    ("rank", (ONES, ints(0), ints(0, 9, 1), 1), "never decrease"),
    ("rank", (ONES, ints(0), ints(0, 1), 4), "k must"),
    ("rank", (ONES, ints(0), ints(0, 1), -1), "k must"),
    ("rank", (ONES, ints(0), ints(0, 1), 1.0), "k must"),
    ("top_k_batch", (ONES * floats(1, np.nan, 1), 1), "NaN"),
    ("distance_batch", (ints(4), floats(1), ints(0, 1)), "precision must"),
    ("distance_batch", (ints(1, 1), floats(1), ints(0, 1)), "precisions"),
    ("distance_batch", (ints(1, 1), floats(1, -1), ints(0, 1, 2)), "state 1"),
    ("score_one", ([1.0], 1, [0]), "float32 buffer"),
    ("score_one", (array("d", [1]), 1, [0]), "float32 buffer"),
    ("score_one", (array("f", [1, 2, 3]), 2, [0]), "rows of 2"),
    ("score_one", (array("f", [1]), 0, []), "rows of 0"),
    ("score_one", (array("f", [1]), 1, [1]), "term id 1"),
    ("score_one", (array("f", [1]), 1, [-1]), "term id -1"),
    ("score_one", (array("f", [math.nan]), 1, [0]), "finite"),
    ("top_k", ([1, math.nan], 1), "NaN"),
    ("top_k", ([1], -1), "k must"),
    ("distance", (4, [1]), "precision must"),
    *(
        ("distance", (1, [1] * before + [bad]), "finite")
        for bad in (-1, math.nan, math.inf, 1e39)
        for before in (0, 20)
    ),
    ("scan", ("text", b"t"), "bytes"),
    ("scan", (b"text", b"t", -1), "start must"),
]


@pytest.mark.parametrize(("method", "arguments", "message"), REFUSALS)
def test_bad_arguments_are_refused(kernel, method, arguments, message):
    with pytest.raises(InputError, match=message):
        getattr(kernel, method)(*arguments)


@pytest.mark.parametrize("columns", [3, 16, 40])
def test_one_bad_number_is_refused_wherever_it_lies_in_a_batch(kernel, columns):
    batch = np.ones((9, columns), np.float32), np.zeros(150, np.int32), ints(*range(0, 151, 3))
    faults = (
        (0, (np.nan, np.inf, -np.inf), range(batch[0].size), "finite"),
        (1, (9, -1, 2**26, -(2**31)), range(150), "out of range"),
        (2, (-1, 151, 2**31 - 1, -(2**31)), range(1, 50), "never decrease"),
    )
    for which, values, places, message in faults:
        for place, value in zip(places, cycle(values)):
            spoilt = [part.copy() for part in batch]
            spoilt[which].flat[place] = value
            with pytest.raises(InputError, match=message):
                kernel.rank(*spoilt, 3)
            with pytest.raises(InputError, match=message):
                kernel.score_batch(*spoilt)


def test_a_name_wins_over_the_environment_which_wins_over_native(monkeypatch):
    monkeypatch.delenv("QC_BACKEND", raising=False)
    assert kernels.get().name == "native"
    monkeypatch.setenv("QC_BACKEND", "python")
    assert (kernels.get().name, kernels.get("native").name) == ("python", "native")
    with pytest.raises(InputError, match="native, numba, python"):
        kernels.get("cuda")


def test_an_unavailable_back_end_is_an_error(monkeypatch):
    monkeypatch.setattr(kernels, "_loaded", {})
    monkeypatch.delattr(kernels, "jitted", raising=False)
    monkeypatch.delitem(sys.modules, "qc.kernels.jitted", raising=False)
    monkeypatch.setitem(sys.modules, "numba", None)
    with pytest.raises(QcError, match="`numba` extra"):
        kernels.get("numba")


def digest_of_results(kernel):
    """Runs each routine on shapes that reach all of its loops, and hashes the results' bits."""
    random, digest = np.random.default_rng(4), hashlib.sha256()
    values = floats(0.0, -0.0, 1e-45, 3e38, -3e38, 1, 1, -1, *random.normal(size=24))
    # Intents of up to 300 terms overflow what the widest path holds of them at once.
    shapes = [*((columns, 5) for columns in WIDTHS), (16, 1), (16, 24), (16, 300)]
    for columns, longest in shapes:
        offsets = random_offsets(random, 50, longest)
        terms = random.integers(0, 20, offsets[-1], np.int32)
        weights = random.choice(values, (20, columns))
        digest.update(sums := kernel.score_batch(weights, terms, offsets))
        for k in range(17) if columns == 16 else {1, min(5, columns), min(16, columns)}:
            ranking = kernel.top_k_batch(sums, k)
            fused = kernel.rank(weights, terms, offsets, k) if kernel is not REFERENCE else ranking
            digest.update(b"".join(part.tobytes() for part in (*ranking, *fused)))
        scores = random.random(offsets[-1], np.float32)
        digest.update(kernel.distance_batch(np.ones(50, np.int32), scores, offsets))
        text = bytes(random.choice(list(b"aAb@`"), 9 * columns).tolist())
        digest.update(b"%d" % kernel.scan(text, b"Ab@a"))
    return digest.hexdigest()


@pytest.fixture(scope="module")
def reference_digest():
    return digest_of_results(REFERENCE)


def test_every_back_end_gives_the_same_bits(kernel, reference_digest):
    assert digest_of_results(kernel) == reference_digest


@pytest.mark.parametrize("name", ["scalar", "neon", "avx2", "avx512"])
def test_every_instruction_set_gives_the_same_bits(name, reference_digest):
    code = f"""if True:
        import runpy, qc
        native = qc.kernels.get("native")
        print(native.instruction_set, runpy.run_path({__file__!r})["digest_of_results"](native))"""
    best = kernels.get("native").instruction_set
    if name not in ("scalar", best) and (name, best) != ("avx2", "avx512"):
        pytest.skip(f"this processor's best is {best}")
    assert run_python(code, QC_SIMD=name).split() == [name, reference_digest]


def test_single_forms_import_nothing_heavy(backend):
    code = """if True:
        import sys, importlib.util  # An editable install loads compiled modules through the latter.
        before = set(sys.modules)
        import qc.kernels
        kernel = qc.kernels.get()
        scores = kernel.score_one(memoryview(bytes(16)).cast("f"), 2, [1])
        kernel.top_k(scores, 1), kernel.distance(1, scores), kernel.scan(b"a", b"A")
        print(*{name.split(".")[0] for name in set(sys.modules) - before})"""
    others = set(run_python(code).split()) - sys.stdlib_module_names
    assert {name for name in others if "cython" not in name} == {"qc"}
