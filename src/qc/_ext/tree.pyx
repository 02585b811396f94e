"""Reads a working tree: its files' text, its folders and what has changed."""

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.exc cimport PyErr_SetFromErrno, PyErr_SetFromErrnoWithFilenameObject
from libc cimport errno
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t, uintptr_t
from libc.string cimport memcpy, memset


from qc._ext.reading cimport (
    QC_SOURCE_FAILED, failure, new_reader, qc_reader, qc_source, qc_source_free, qc_source_read,
)

from qc.base.formats.tree import composed


cdef extern from "common/signals.h" nogil:
    bint qc_python_interrupted()


cdef extern from "tree/walk.h" nogil:
    ctypedef struct qc_pattern:
        int line
        bint negated

    ctypedef struct qc_patterns:
        qc_pattern *items
        size_t count

    ctypedef struct qc_table:
        qc_patterns patterns
        const uint8_t *kinds

    ctypedef struct qc_ignore_file:
        qc_patterns patterns
        const uint8_t *prefix
        size_t prefix_length, skip
        const qc_ignore_file *outer

    ctypedef struct qc_ignores:
        const qc_ignore_file *plain
        const qc_ignore_file *git

    ctypedef struct qc_column:
        uint8_t *data
        size_t length

    ctypedef struct qc_walk:
        int root_fd
        qc_table forbidden, exclusions, markers
        qc_ignores ignores
        bint fold_case, descend
        int64_t settled_ns, future_ns
        size_t entries_left
        bint (*interrupted)()
        size_t (*compose)(const uint8_t *, size_t, uint8_t *) except 0 nogil
        qc_column paths, starts, stamps, sizes, kinds

    bint qc_patterns_parse(qc_patterns *patterns, const uint8_t *text, size_t length)
    const qc_pattern *qc_patterns_match(const qc_patterns *, const uint8_t *path, size_t length)
    void qc_patterns_free(qc_patterns *patterns)
    int qc_walk_run(qc_walk *walk, const char *start) except? 4  # EINTR
    void qc_walk_free(qc_walk *walk)


cdef extern from "tree/sweep.h" nogil:
    ctypedef struct qc_sweep_input:
        const char *paths
        size_t paths_length
        const uint32_t *starts
        const uint64_t *stamps
        size_t count

    ctypedef struct qc_sweep:
        pass

    qc_sweep *qc_sweep_start(const char *root, qc_sweep_input input, int threads)
    bint qc_sweep_help(qc_sweep *sweep)
    const uint8_t *qc_sweep_join(qc_sweep *sweep)
    void qc_sweep_free(qc_sweep *sweep)


cdef extern from "Python.h":
    int PyErr_CheckSignals() except -1


def read_source(int root_fd, bytes path not None, bint included=False):
    cdef qc_source source = qc_source(NULL, 0, 0)
    cdef const char *name = path
    cdef list errors = []
    cdef qc_reader reader = new_reader(root_fd, errors)
    cdef int status
    with nogil:
        status = qc_source_read(&reader, name, included, &source)
    try:
        if status == QC_SOURCE_FAILED:
            raise failure(errors)
        if status:
            return status
        return (<char *>source.text)[:source.length]
    finally:
        qc_source_free(&source)


cdef class Patterns:
    cdef qc_patterns parsed
    cdef bytes text

    def __cinit__(self, bytes text not None):
        self.text = text
        if not qc_patterns_parse(&self.parsed, text, len(text)):
            raise MemoryError

    def __dealloc__(self):
        qc_patterns_free(&self.parsed)

    def match(self, bytes path not None, bint fold_case=False):
        cdef bytes alias = composed(path)
        cdef bytes form = alias.lower() if fold_case else alias
        cdef const qc_pattern *found = qc_patterns_match(&self.parsed, form, len(form))
        if not found and len(alias) < len(path):
            form = path.lower() if fold_case else path
            found = qc_patterns_match(&self.parsed, form, len(form))
        return found.line if found else -1

    def is_negated(self, int line):
        cdef size_t i
        for i in range(self.parsed.count):
            if self.parsed.items[i].line == line:
                return self.parsed.items[i].negated
        return False


cdef class IgnoreFile:
    """One link in the C list of ignore files. It keeps alive the objects that it points into."""

    cdef qc_ignore_file file
    cdef tuple owned

    def __cinit__(
        self, Patterns patterns not None, bytes prefix not None, size_t skip, IgnoreFile outer
    ):
        self.owned = (patterns, prefix, outer)
        self.file.patterns = patterns.parsed
        self.file.prefix = prefix
        self.file.prefix_length = len(prefix)
        self.file.skip = skip
        self.file.outer = NULL if outer is None else &outer.file


cdef IgnoreFile chain(files):
    cdef IgnoreFile innermost = None
    for patterns, prefix, skip in files:
        innermost = IgnoreFile(patterns, prefix, skip, innermost)
    return innermost


cdef qc_table table(tuple pair) except *:
    cdef Patterns patterns = pair[0]
    cdef bytes kinds = pair[1]
    if patterns is None or len(kinds) <= patterns.text.count(b"\n"):
        raise ValueError("a table needs a kind for each line of its patterns")
    return qc_table(patterns.parsed, kinds)


cdef bytes column(qc_column *values):
    return (<char *>values.data)[:values.length]


cdef size_t compose(const uint8_t *path, size_t length, uint8_t *out) except 0 with gil:
    cdef bytes alias = composed((<const char *>path)[:length])
    memcpy(out, <const char *>alias, len(alias))
    return len(alias)


def walk(int root_fd, bytes start not None, rules, bint descend, settled, size_t max_entries):
    cdef IgnoreFile plain = chain(rules.plain_ignores), git = chain(rules.git_ignores)
    cdef qc_walk job
    memset(&job, 0, sizeof(job))
    job.root_fd = root_fd
    job.forbidden = table(rules.forbidden)
    job.exclusions = table(rules.exclusions)
    job.markers = table(rules.markers)
    job.ignores.plain = NULL if plain is None else &plain.file
    job.ignores.git = NULL if git is None else &git.file
    job.fold_case, job.descend = rules.fold_case, descend
    job.settled_ns, job.future_ns = settled
    job.entries_left = max_entries
    job.interrupted, job.compose = qc_python_interrupted, compose
    cdef const char *folder = start
    cdef int error
    try:
        with nogil:
            error = qc_walk_run(&job, folder)
        if error:
            errno.errno = error
            PyErr_SetFromErrno(OSError)
        return (
            column(&job.paths),
            column(&job.starts),
            column(&job.stamps),
            column(&job.sizes),
            column(&job.kinds),
        )
    finally:
        qc_walk_free(&job)


cdef class Sweep:
    """Checks stored stamps against the disk, starting at once. Use it from one thread at a time."""

    cdef qc_sweep *sweep
    cdef Py_buffer paths, starts, stamps

    def __cinit__(self, bytes root not None, paths, starts, stamps, int threads):
        PyObject_GetBuffer(paths, &self.paths, PyBUF_SIMPLE)
        PyObject_GetBuffer(starts, &self.starts, PyBUF_SIMPLE)
        PyObject_GetBuffer(stamps, &self.stamps, PyBUF_SIMPLE)
        cdef qc_sweep_input columns = qc_sweep_input(
            <const char *>self.paths.buf,
            self.paths.len,
            <const uint32_t *>self.starts.buf,
            <const uint64_t *>self.stamps.buf,
            self.stamps.len // 8,
        )
        if <size_t>self.starts.len != 4 * (columns.count + 1):
            raise ValueError("the columns differ in length")
        if <uintptr_t>columns.starts % 4 or (columns.count and <uintptr_t>columns.stamps % 8):
            raise ValueError("a column is not aligned")
        self.sweep = qc_sweep_start(root, columns, threads)
        if not self.sweep:
            PyErr_SetFromErrnoWithFilenameObject(OSError, root)

    def __dealloc__(self):
        if self.sweep:
            qc_sweep_free(self.sweep)
        PyBuffer_Release(&self.paths)
        PyBuffer_Release(&self.starts)
        PyBuffer_Release(&self.stamps)

    def verdicts(self):
        cdef bint more = True
        cdef const uint8_t *found
        while more:
            PyErr_CheckSignals()
            with nogil:
                more = qc_sweep_help(self.sweep)
        with nogil:
            found = qc_sweep_join(self.sweep)
        return (<const char *>found)[:self.stamps.len // 8]
