"""Reads a working tree: its files' text, its folders and what has changed."""

from libc.stdint cimport uint8_t


cdef extern from "common/source.h" nogil:
    ctypedef struct qc_source:
        uint8_t *text
        size_t length
        size_t capacity

    enum:
        QC_SOURCE_NO_MEMORY

    int qc_source_read(int root_fd, const char *path, qc_source *source)
    void qc_source_free(qc_source *source)


def read_source(int root_fd, bytes path not None):
    cdef qc_source source = qc_source(NULL, 0, 0)
    cdef const char *name = path
    cdef int status
    with nogil:
        status = qc_source_read(root_fd, name, &source)
    try:
        if status == QC_SOURCE_NO_MEMORY:
            raise MemoryError
        if status:
            return status
        return (<char *>source.text)[:source.length]
    finally:
        qc_source_free(&source)
