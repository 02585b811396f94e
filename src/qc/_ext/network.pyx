from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.string cimport memset


cdef extern from "network/network.h" nogil:
    enum: QC_NETWORK_MAX_UNITS
    void qc_network_score(const float *weights, size_t features, size_t units, const float *rows,
                          size_t count, float *scores)


def score(weights, size_t features, rows):
    cdef Py_buffer model, table
    cdef float *scores = NULL
    cdef size_t units, count
    memset(&model, 0, sizeof(model))
    memset(&table, 0, sizeof(table))
    try:
        PyObject_GetBuffer(weights, &model, PyBUF_SIMPLE)
        PyObject_GetBuffer(rows, &table, PyBUF_SIMPLE)
        if not 0 < features <= <size_t>model.len:
            raise ValueError("the weights do not fit the features")
        units = <size_t>model.len // sizeof(float) // (features + 2)
        count = <size_t>table.len // sizeof(float) // features
        if not 0 < units <= QC_NETWORK_MAX_UNITS:
            raise ValueError("the weights do not fit the features")
        if count and (<size_t>model.buf | <size_t>table.buf) % sizeof(float):
            raise ValueError("a buffer is not aligned for float32")
        scores = <float *>PyMem_Malloc(count * sizeof(float))
        if scores == NULL:
            raise MemoryError
        qc_network_score(<float *>model.buf, features, units, <float *>table.buf, count, scores)
        return [scores[i] for i in range(count)]
    finally:
        PyMem_Free(scores)
        PyBuffer_Release(&table)
        PyBuffer_Release(&model)
