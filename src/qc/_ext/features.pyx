"""The routines of `qc._ext.python.features`."""

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.unicode cimport PyUnicode_DATA
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset


cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object)

cdef extern from "features/features.h" nogil:
    ctypedef struct qc_features:
        const uint32_t *known
        const float *weights
        size_t rows, columns

    uint32_t qc_crc32(uint32_t crc, const uint8_t *bytes, size_t length)
    size_t qc_distinct_keys(uint32_t *keys, size_t count)
    void qc_add_known_rows(qc_features model, const uint32_t *keys, size_t count, float *sums)


cdef uint32_t _hash(uint32_t crc, feature) except? 0:
    if isinstance(feature, str):
        if PyUnicode_IS_ASCII(feature):
            return qc_crc32(crc, <uint8_t *>PyUnicode_DATA(feature), len(<str>feature))
        feature = feature.encode("utf-8", "replace")
    return qc_crc32(crc, <bytes?>feature, len(feature))


def keys(features, prefix=b""):
    cdef list listed = list(features)
    cdef bytearray room = bytearray(len(listed) * sizeof(uint32_t))
    cdef uint32_t *hashes = <uint32_t *><char *>room
    cdef uint32_t start = _hash(0, prefix)
    cdef size_t i, count = len(listed)
    for i in range(count):
        hashes[i] = _hash(start, listed[i])
    return [hashes[i] for i in range(qc_distinct_keys(hashes, count))]


cdef list _scores(qc_features model, bags):
    cdef bytearray wanted, room = bytearray(model.columns * (sizeof(double) + sizeof(float)))
    cdef double *totals = <double *><char *>room
    cdef float *sums = <float *>(totals + model.columns)
    cdef double scale
    cdef size_t i
    cdef tuple listed
    memset(totals, 0, model.columns * sizeof(double))
    for bag_keys, scale in bags:
        listed = tuple(bag_keys)
        wanted = bytearray(len(listed) * sizeof(uint32_t))
        for i in range(<size_t>len(listed)):
            (<uint32_t *><char *>wanted)[i] = listed[i]
        memset(sums, 0, model.columns * sizeof(float))
        qc_add_known_rows(model, <uint32_t *><char *>wanted, len(listed), sums)
        for i in range(model.columns):
            totals[i] += scale * sums[i]
    return [totals[i] for i in range(model.columns)]


def bag_scores(known, weights, size_t columns, bags):
    cdef Py_buffer sorted_keys, cells
    cdef size_t rows
    memset(&sorted_keys, 0, sizeof(sorted_keys))
    memset(&cells, 0, sizeof(cells))
    try:
        PyObject_GetBuffer(known, &sorted_keys, PyBUF_SIMPLE)
        PyObject_GetBuffer(weights, &cells, PyBUF_SIMPLE)
        rows = sorted_keys.len // sizeof(uint32_t)
        if not columns or <size_t>cells.len // sizeof(float) // columns != rows:
            raise ValueError("the weights do not fit the keys")
        if rows and (<size_t>sorted_keys.buf | <size_t>cells.buf) % sizeof(float):
            raise ValueError("a buffer is not aligned")
        return _scores(
            qc_features(<uint32_t *>sorted_keys.buf, <float *>cells.buf, rows, columns), bags
        )
    finally:
        PyBuffer_Release(&cells)
        PyBuffer_Release(&sorted_keys)
