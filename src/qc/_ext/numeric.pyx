"""The routines of `qc._ext.python.numeric`, compiled. `qc.kernels.Backend` explains bad input."""

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stddef cimport ptrdiff_t
from libc.stdint cimport INT32_MAX, int32_t, uint8_t, uint32_t, uintptr_t

cdef extern from "numeric/numeric.h" nogil:
    ctypedef enum qc_numeric_status:
        QC_NUMERIC_OK
        QC_NUMERIC_OUT_OF_RANGE
        QC_NUMERIC_NO_MEMORY

    ctypedef struct qc_matrix:
        const float *cells
        size_t rows
        size_t columns

    ctypedef struct qc_batch:
        const int32_t *offsets
        size_t rows
        size_t items

    const char *qc_instruction_set()
    qc_numeric_status qc_score(qc_matrix, const int32_t *, qc_batch, float *)
    qc_numeric_status qc_score_batch(qc_matrix, const int32_t *, qc_batch, float *)
    void qc_top_k(const double *, size_t, size_t, int32_t *)
    qc_numeric_status qc_top_k_rows(qc_matrix, size_t, int32_t *, float *)
    qc_numeric_status qc_rank(qc_matrix, const int32_t *, qc_batch, size_t, int32_t *, float *)
    double qc_distance(int, const float *, size_t)
    qc_numeric_status qc_distances(const int32_t *, const float *, qc_batch, double *)
    ptrdiff_t qc_scan(const uint8_t *, size_t, const uint8_t *, size_t)


cdef class _Items:
    """An aligned array, borrowed from a buffer or allocated, which lives as long as this object."""

    cdef Py_buffer view
    cdef void *owned
    cdef void *data
    cdef size_t count

    def __dealloc__(self):
        PyBuffer_Release(&self.view)
        PyMem_Free(self.owned)


cdef _Items _borrow(object source, size_t size, int flags=0):
    cdef _Items items = _Items.__new__(_Items)
    PyObject_GetBuffer(source, &items.view, PyBUF_C_CONTIGUOUS | flags)
    items.data, items.count = items.view.buf, items.view.len // size
    if items.count and <uintptr_t>items.data % size:
        raise ValueError("the buffer is not aligned")
    return items


cdef _Items _output(object target, size_t size, size_t rows, size_t columns):
    cdef _Items items = _borrow(target, size, PyBUF_WRITABLE)
    if columns and items.count // columns < rows:
        raise ValueError("the output is too small")
    return items


cdef _Items _allocate(size_t count, size_t size):
    cdef _Items items = _Items.__new__(_Items)
    if count > INT32_MAX:
        raise OverflowError("too many items")
    items.data = items.owned = PyMem_Malloc(count * size)
    items.count = count
    if not items.data:
        raise MemoryError
    return items


cdef qc_matrix _matrix(_Items cells, size_t columns) except *:
    if not 0 < columns <= INT32_MAX:
        raise ValueError("the number of columns is out of range")
    return qc_matrix(<const float *>cells.data, cells.count // columns, columns)


cdef qc_batch _batch(_Items offsets, _Items items) except *:
    if not offsets.count:
        raise ValueError("there are no offsets")
    return qc_batch(<const int32_t *>offsets.data, offsets.count - 1, items.count)


cdef bint _accepted(qc_numeric_status status) except -1:
    if status == QC_NUMERIC_NO_MEMORY:
        raise MemoryError
    return status == QC_NUMERIC_OK


cdef _check(qc_numeric_status status):
    if not _accepted(status):
        raise IndexError("an id or an offset is out of range")


def instruction_set():
    return qc_instruction_set().decode("ascii")


def score_one(weights, size_t columns, terms):
    cdef _Items cells = _borrow(weights, 4), ids = _allocate(len(terms), 4)
    cdef _Items sums = _allocate(columns, 4)
    cdef int32_t[2] offsets = [0, <int32_t>ids.count]
    cdef size_t i
    for i in range(ids.count):
        (<int32_t *>ids.data)[i] = terms[i]
    # Given the array itself, Cython would copy it to wherever the unset pointer field points.
    cdef qc_batch intent = qc_batch(&offsets[0], 1, ids.count)
    _check(qc_score(_matrix(cells, columns), <int32_t *>ids.data, intent, <float *>sums.data))
    return [(<float *>sums.data)[i] for i in range(columns)]


def top_k(scores, size_t k):
    cdef _Items values = _allocate(len(scores), 8), ids = _allocate(min(k, values.count), 4)
    cdef double score
    cdef size_t i
    for i in range(values.count):
        (<double *>values.data)[i] = score = scores[i]
        if score != score:
            return None
    qc_top_k(<double *>values.data, values.count, ids.count, <int32_t *>ids.data)
    return [(<int32_t *>ids.data)[i] for i in range(ids.count)]


def distance(int precision, scores):
    cdef _Items values = _allocate(len(scores), 4)
    cdef size_t i
    for i in range(values.count):
        (<float *>values.data)[i] = scores[i]
    return qc_distance(precision, <float *>values.data, values.count)


def scan(haystack, needle, size_t start):
    cdef _Items text = _borrow(haystack, 1), word = _borrow(needle, 1)
    if start > text.count:
        return -1
    cdef ptrdiff_t found = qc_scan(<uint8_t *>text.data + start, text.count - start,
                                   <uint8_t *>word.data, word.count)
    return found if found < 0 else found + <ptrdiff_t>start


def score_batch(weights, size_t columns, terms, offsets, sums):
    cdef _Items cells = _borrow(weights, 4), ids = _borrow(terms, 4), ends = _borrow(offsets, 4)
    cdef qc_matrix matrix = _matrix(cells, columns)
    cdef qc_batch intents = _batch(ends, ids)
    cdef _Items out = _output(sums, 4, intents.rows, columns)
    with nogil:
        status = qc_score_batch(matrix, <int32_t *>ids.data, intents, <float *>out.data)
    return _accepted(status)


def top_k_batch(scores, size_t columns, size_t k, ids, best):
    cdef _Items cells = _borrow(scores, 4)
    cdef qc_matrix matrix = _matrix(cells, columns)
    cdef _Items out_ids = _output(ids, 4, matrix.rows, k)
    cdef _Items out_best = _output(best, 4, matrix.rows, k)
    with nogil:
        status = qc_top_k_rows(matrix, k, <int32_t *>out_ids.data, <float *>out_best.data)
    _check(status)


def rank(weights, size_t columns, terms, offsets, size_t k, ids, best):
    cdef _Items cells = _borrow(weights, 4), rows = _borrow(terms, 4), ends = _borrow(offsets, 4)
    cdef qc_matrix matrix = _matrix(cells, columns)
    cdef qc_batch intents = _batch(ends, rows)
    cdef _Items out_ids = _output(ids, 4, intents.rows, k)
    cdef _Items out_best = _output(best, 4, intents.rows, k)
    with nogil:
        status = qc_rank(matrix, <int32_t *>rows.data, intents, k, <int32_t *>out_ids.data,
                         <float *>out_best.data)
    return _accepted(status)


def distance_batch(precisions, scores, offsets, distances):
    cdef _Items levels = _borrow(precisions, 4), values = _borrow(scores, 4)
    cdef _Items ends = _borrow(offsets, 4)
    cdef qc_batch states = _batch(ends, values)
    cdef _Items out = _output(distances, 8, states.rows, 1)
    if levels.count != states.rows:
        raise ValueError("each state needs one precision")
    with nogil:
        status = qc_distances(<int32_t *>levels.data, <float *>values.data, states,
                              <double *>out.data)
    _check(status)
