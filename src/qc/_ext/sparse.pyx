from cpython.buffer cimport PyBUF_FORMAT, PyBUF_ND, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint32_t

from qc.base.errors import DamagedCacheError


cdef extern from "sparse/sparse.h" nogil:
    ctypedef struct qc_lists:
        const uint32_t *offsets
        size_t count
        const uint32_t *members
        size_t member_count

    bint qc_sparse_spread(qc_lists lists, const uint32_t *rows, const double *weights,
                          size_t count, double *sums, size_t width)
    size_t qc_sparse_best(const double *values, size_t count, uint32_t *ids, size_t wanted)
    void qc_sparse_locate(const uint32_t *sorted, size_t size, const uint32_t *keys, size_t count,
                          uint32_t *ids)
    void qc_sparse_jaccard(const double *overlaps, const double *sizes, size_t count, double size,
                           double *similarities)
    void qc_sparse_roots(const double *values, size_t size, const uint32_t *ids, size_t count,
                         double whole, float *roots)


cdef class _Held:
    """Keeps a buffer of one type of number in place."""
    cdef Py_buffer view
    cdef size_t count
    cdef uint32_t *ids
    cdef double *values
    cdef float *floats

    def __dealloc__(self):
        PyBuffer_Release(&self.view)


cdef _Held _hold(numbers, char code):
    cdef _Held held = _Held.__new__(_Held)
    PyObject_GetBuffer(numbers, &held.view, PyBUF_FORMAT | PyBUF_ND)
    if held.view.format[0] != code:
        raise TypeError(f"expected an array of type {chr(code)}")
    held.count = held.view.len // held.view.itemsize
    if held.count and <size_t>held.view.buf % held.view.itemsize:
        raise TypeError("an array is not aligned")
    held.ids = <uint32_t *>held.view.buf
    held.values = <double *>held.view.buf
    held.floats = <float *>held.view.buf
    return held


cdef object _zeros(str code, size_t count):
    return memoryview(bytearray(count * (8 if code == "d" else 4))).cast(code)


def spread(offsets, members, rows, weights, size_t width):
    cdef _Held starts = _hold(offsets, b"I"), listed = _hold(members, b"I")
    cdef _Held amounts = _hold(weights, b"d"), chosen = None if rows is None else _hold(rows, b"I")
    cdef qc_lists lists = qc_lists(starts.ids, max(starts.count, 1) - 1, listed.ids, listed.count)
    if chosen is not None and chosen.count != amounts.count:
        raise ValueError("each row needs one weight")
    sums = _zeros("d", width)
    if not qc_sparse_spread(lists, NULL if chosen is None else chosen.ids, amounts.values,
                            amounts.count, _hold(sums, b"d").values, width):
        raise DamagedCacheError("a list of ids is damaged")
    return sums


def product(*vectors):
    result = _zeros("d", len(vectors[0]))
    cdef _Held into = _hold(result, b"d"), factor
    cdef size_t i
    for i in range(into.count):
        into.values[i] = 1
    for vector in vectors:
        factor = _hold(vector, b"d")
        if factor.count != into.count:
            raise ValueError("the vectors differ in length")
        for i in range(into.count):
            into.values[i] *= factor.values[i]
    return result


def best(values, size_t wanted):
    cdef _Held scores = _hold(values, b"d")
    ids = _zeros("I", wanted)
    return ids[:qc_sparse_best(scores.values, scores.count, _hold(ids, b"I").ids, wanted)]


def locate(sorted_keys, keys):
    cdef _Held known = _hold(sorted_keys, b"I"), sought = _hold(keys, b"I")
    ids = _zeros("I", sought.count)
    qc_sparse_locate(known.ids, known.count, sought.ids, sought.count, _hold(ids, b"I").ids)
    return ids


def jaccard(overlaps, sizes, double size):
    cdef _Held shared = _hold(overlaps, b"d"), others = _hold(sizes, b"d")
    if shared.count != others.count:
        raise ValueError("the vectors differ in length")
    result = _zeros("d", shared.count)
    qc_sparse_jaccard(shared.values, others.values, shared.count, size, _hold(result, b"d").values)
    return result


def roots(values, ids, double whole):
    cdef _Held known = _hold(values, b"d"), sought = _hold(ids, b"I")
    column = _zeros("f", sought.count)
    qc_sparse_roots(known.values, known.count, sought.ids, sought.count, whole,
                    _hold(column, b"f").floats)
    return column
