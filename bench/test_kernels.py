"""Times the numeric kernels, through their public methods and so with their checks included."""

import ctypes
import platform
import subprocess
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
import stringzilla

from bench import inputs
from bench.timing import core_counts, pinned
from qc import kernels
from qc.base.display import counted

TERMS, OPS, TERMS_PER_INTENT, K = 50_000, 16, 10, 5
CACHE_LINE = 64
CANDIDATES_PER_STATE = 50
SCANNED_WORDS = ("urlencode", "timeout", "Traceback", "get_absolute_url", "zero-knowledge")


def on_each_back_end(method, *arguments):
    """Makes the native contender, and the others by name."""

    def contender(name):
        run = getattr(kernels.get(name), method)
        return lambda _: run(*arguments)

    return contender("native"), {name: contender(name) for name in inputs.BACK_ENDS}


@pytest.fixture(scope="module")
def intents(smoke):
    count, chance = 1000 if smoke else 100_000, np.random.default_rng(0)
    weights = chance.normal(size=(TERMS, OPS)).astype(np.float32)
    terms = chance.integers(0, TERMS, count * TERMS_PER_INTENT, np.int32)
    return weights, terms, np.arange(count + 1, dtype=np.int32) * TERMS_PER_INTENT


@pytest.fixture(scope="module")
def text(tree):
    return inputs.text_of(tree)


def test_rank_against_scipy(race, report, intents):
    weights, terms, offsets = intents
    matrix = scipy.sparse.csr_array(
        (np.ones(len(terms), np.float32), terms, offsets), (len(offsets) - 1, TERMS)
    )

    def with_scipy(_):
        scores = matrix @ weights
        ids = np.argpartition(-scores, K, axis=1)[:, :K]
        order = np.argsort(-np.take_along_axis(scores, ids, 1), axis=1)
        return np.take_along_axis(ids, order, 1)

    native, _ = on_each_back_end("rank", *intents, K)
    assert (native(0)[0] == with_scipy(0)).mean() > 0.999
    with pinned(core_counts()[0]):
        wall = race(native, {"scipy": with_scipy}, 21).wall
    work = f"score and top-{K}, {len(offsets) - 1:,} intents, {counted(core_counts()[0], 'thread')}"
    report.faster(work, wall["qc"], "SciPy sparse with argpartition", wall["scipy"], 3.5)


def on_a_cache_line(array):
    room = np.empty(array.nbytes + CACHE_LINE, np.uint8)
    start = -room.ctypes.data % CACHE_LINE
    copy = room[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[:] = array
    return copy


def test_rank_against_the_floor(race, report, intents, tmp_path):
    """Times qc on NumPy's own array, and `floor.c` on an aligned one, compiled for this CPU."""
    weights, terms, offsets = intents
    source, library = Path(__file__).with_name("floor.c"), tmp_path / "floor.so"
    tuning = "-march=native" if platform.machine() == "x86_64" else "-mcpu=native"
    subprocess.run(["cc", "-O3", tuning, "-shared", "-fPIC", source, "-o", library], check=True)
    add_rows = ctypes.CDLL(str(library)).add_rows
    rows, total = on_a_cache_line(weights), on_a_cache_line(weights[0])
    arguments = rows.ctypes, terms.ctypes, ctypes.c_size_t(len(terms)), total.ctypes
    add_rows(*arguments)
    assert np.allclose(total, weights[terms].sum(axis=0, dtype=float), atol=1)

    native, _ = on_each_back_end("rank", *intents, K)
    with pinned(core_counts()[0]):
        wall = race(native, {"floor": lambda _: add_rows(*arguments)}, 101).wall
    work = f"score and top-{K}, {len(offsets) - 1:,} intents, {counted(core_counts()[0], 'thread')}"
    report.share(work, wall["qc"], "only loading and adding the rows", wall["floor"], 2)


def test_rank_against_the_reference(race, report, intents):
    wall = race(*on_each_back_end("rank", *intents, K), 3).wall
    work = f"score and top-{K}, {len(intents[2]) - 1:,} intents"
    report.back_ends(work, wall)
    report.faster(work, wall["qc"], "the reference", wall["python"], 100)


def test_score(race, report, intents):
    weights, terms, offsets = intents
    offsets = offsets[: len(offsets) // 10 + 1]
    wall = race(*on_each_back_end("score_batch", weights, terms[: offsets[-1]], offsets), 5).wall
    report.back_ends(f"score, {len(offsets) - 1:,} intents", wall)


def test_top_k(race, report, intents):
    wall = race(*on_each_back_end("top_k_batch", intents[0], K), 5).wall
    report.back_ends(f"top-{K}, {TERMS:,} rows of {OPS}", wall)


def test_distance(race, report, smoke):
    states, chance = 100 if smoke else 10_000, np.random.default_rng(0)
    offsets = np.cumsum([0, *chance.integers(1, 2 * CANDIDATES_PER_STATE, states)], dtype=np.int32)
    batch = chance.integers(0, 4, states, np.int32), chance.random(offsets[-1], np.float32), offsets
    wall = race(*on_each_back_end("distance_batch", *batch), 5).wall
    work = f"distance, {states:,} states of about {CANDIDATES_PER_STATE} candidates"
    report.back_ends(work, wall)
    report.faster(work, wall["qc"], "the reference", wall["python"], 50)


def test_scan_against_stringzilla(race, report, text):
    """Times both scans. StringZilla folds all of Unicode, which is more work than qc's ASCII."""

    def finding_all(find):
        def count(_):
            found = 0
            for word in map(str.encode, SCANNED_WORDS):
                at = -1
                while (at := find(text, word, at + 1)) >= 0:
                    found += 1
            return found

        return count

    native = finding_all(kernels.get("native").scan)
    peer = finding_all(stringzilla.utf8_uncased_search)
    assert native(0) == peer(0)
    wall = race(native, {"peer": peer}, 15).wall
    work = f"case-insensitive scan, all matches of {len(SCANNED_WORDS)} words"
    report.faster(work, wall["qc"], "StringZilla", wall["peer"], 1.5)


def test_scan_against_the_reference(race, report, text):
    native, others = on_each_back_end("scan", text, b"zero-knowledge")
    wall = race(native, {"python": others["python"]}, 5).wall
    report.back_ends(f"scan, {len(text) / 1e6:.0f} MB", wall)
