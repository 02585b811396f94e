"""The routines of `qc._ext.python.text`, over the C library's vectorised searches."""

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
    cdef size_t count = 1, length = len(text), room = length // 32 + 4
    if length + 1 >> 32:
        raise OverflowError("the text is longer than 4 GiB")
    cdef bytearray table = bytearray(room * sizeof(uint32_t))
    cdef uint32_t *starts = <uint32_t *><char *>table
    while at:
        if count == room:
            table, room = table * 2, room * 2
            starts = <uint32_t *><char *>table
        at = <char *>memchr(at, b"\n", first + length - at)
        if at:
            at += 1
        starts[count], count = at - first if at else length + 1, count + 1
    return (<char *>starts)[: count * sizeof(uint32_t)]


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
