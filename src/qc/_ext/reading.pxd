# What the modules that read files share: the C declarations, and the call back into Python.

from libc.stdint cimport uint8_t

cdef extern from "Python.h" nogil:
    bint Py_IsInitialized()

cdef extern from "common/source.h" nogil:
    enum: QC_SOURCE_PADDING
    ctypedef enum qc_source_status: QC_SOURCE_TEXT, QC_SOURCE_BINARY, QC_SOURCE_FAILED
    ctypedef enum qc_conversion: QC_TO_UTF8, QC_TO_CELLS
    ctypedef struct qc_source:
        uint8_t *text
        size_t length, capacity
    ctypedef struct qc_reader:
        int root_fd
        qc_source_status (*convert)(qc_conversion, qc_source *, void *) noexcept nogil
        void *context
    qc_source_status qc_source_read(const qc_reader *, const char *path, bint included, qc_source *)
    qc_source_status qc_source_set(qc_source *, const char *text, size_t length)
    void qc_source_free(qc_source *)


cdef inline qc_source_status convert(
    qc_conversion kind, qc_source *source, void *errors
) noexcept nogil:
    # A background build can outlive the interpreter.
    if not Py_IsInitialized():
        return QC_SOURCE_FAILED
    with gil:
        try:
            from qc._ext.conversion import notebook_cells, to_utf8
            data = (<char *>source.text)[:source.length]
            text = to_utf8(data) if kind == QC_TO_UTF8 else notebook_cells(data)
            return QC_SOURCE_BINARY if text is None else qc_source_set(source, text, len(text))
        except BaseException as error:
            (<list>errors).append(error)
            return QC_SOURCE_FAILED


# An exception cannot cross the C threads, so it waits in `errors`, which must outlive the reader.
cdef inline qc_reader new_reader(int root_fd, list errors) noexcept:
    return qc_reader(root_fd, convert, <void *>errors)


cdef inline object failure(list errors):
    return errors[0] if errors else MemoryError()
