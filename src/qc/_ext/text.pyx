"""The routines of `qc._ext.python.text`."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport uint32_t


cdef extern from "text/text.h" nogil:
    const char *qc_find_word(const char *text, size_t length, const char *word, size_t word_length)
    size_t qc_count_breaks(const char *text, size_t length)
    size_t qc_after_breaks(const char *text, size_t length, size_t count)
    void qc_line_starts(const char *text, size_t length, uint32_t *starts)


def find(bytes text not None, bytes word not None, size_t start):
    cdef const char *first = text
    cdef size_t length = len(text)
    if not word or start > length:
        return -1
    cdef const char *found = qc_find_word(first + start, length - start, word, len(word))
    return found - first if found else -1


def count_breaks(bytes text not None, size_t start, size_t end):
    end = min(end, <size_t>len(text))
    return qc_count_breaks(<char *>text + start, end - start) if start < end else 0


def line(bytes text not None, number, Py_ssize_t count=1):
    cdef const char *first = text
    cdef size_t start, length = len(text)
    if not 0 < number <= len(text) or count < 1:
        return b""
    start = qc_after_breaks(first, length, number - 1)
    if start > length:
        return b""
    return first[start : start + qc_after_breaks(first + start, length - start, count) - 1]


def line_starts(bytes text not None):
    cdef size_t length = len(text)
    if length + 1 >> 32:
        raise OverflowError("the text is longer than 4 GiB")
    cdef size_t count = qc_count_breaks(text, length) + 2
    cdef bytes table = PyBytes_FromStringAndSize(NULL, count * sizeof(uint32_t))
    cdef uint32_t *starts = <uint32_t *><char *>table
    qc_line_starts(text, length, starts + 1)
    starts[0], starts[count - 1] = 0, length + 1
    return table


cdef inline bint _is_letter(char byte) noexcept:
    return c'a' <= byte | 32 <= c'z'


cdef inline bint _starts_with(const char *at, const char *end, bytes word) noexcept:
    cdef const char *letters = word
    cdef Py_ssize_t i
    if end - at < len(word):
        return False
    for i in range(len(word)):
        if (at[i] | 32 if _is_letter(at[i]) else at[i]) != letters[i]:
            return False
    return True


def has_pair(bytes text not None, size_t start, size_t stop, bytes first not None,
             bytes second not None, size_t slack):
    cdef const char *end = <char *>text + min(stop, <size_t>len(text))
    cdef const char *at = <char *>text + min(start, <size_t>len(text))
    cdef const char *after
    cdef size_t letters
    while at < end:
        if _starts_with(at, end, first):
            after, letters = at + len(first), 0
            while after < end and letters <= slack:
                if _starts_with(after, end, second):
                    return True
                letters += _is_letter(after[0])
                after += 1
        at += 1
    return False
