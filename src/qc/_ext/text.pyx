"""The routines of `qc._ext.python.text`, over the C library's vectorised searches."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint32_t
from libc.string cimport memchr


cdef extern from "<string.h>" nogil:
    void *memmem(const void *, size_t, const void *, size_t)


def find(bytes text not None, bytes word not None, size_t start):
    cdef const char *first = text
    cdef size_t length = len(text)
    if not word or start > length:
        return -1
    cdef const char *found = <char *>memmem(first + start, length - start, <char *>word, len(word))
    return found - first if found else -1


def count_breaks(bytes text not None, size_t start, size_t end):
    cdef const char *first = text
    cdef size_t at, count = 0
    for at in range(start, min(end, <size_t>len(text))):
        count += first[at] == b"\n"
    return count


def line(bytes text not None, number):
    cdef const char *start = text
    cdef const char *end = start + len(text)
    cdef const char *stop
    if not 0 < number <= len(text):
        return b""
    cdef Py_ssize_t above = number - 1
    while True:
        stop = <char *>memchr(start, b"\n", end - start)
        if not above:
            return start[: (stop if stop else end) - start]
        if not stop:
            return b""
        start, above = stop + 1, above - 1


def line_starts(bytes text not None):
    cdef const char *first = text
    cdef const char *at = first
    cdef size_t line, length = len(text), breaks = count_breaks(text, 0, length)
    if length + 1 >> 32:
        raise OverflowError("the text is longer than 4 GiB")
    table = PyBytes_FromStringAndSize(NULL, (breaks + 2) * sizeof(uint32_t))
    cdef uint32_t *starts = <uint32_t *>PyBytes_AS_STRING(table)
    starts[0], starts[breaks + 1] = 0, length + 1
    for line in range(1, breaks + 1):
        at = <char *>memchr(at, b"\n", first + length - at) + 1
        starts[line] = at - first
    return table
