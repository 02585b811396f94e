"""`qc._ext.python.spawn`, compiled: posix_spawn and one poll loop, without the GIL."""

from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.errno cimport EINTR
from libc.string cimport memset, strerror

cdef extern from "spawn/fanout.h" nogil:
    ctypedef struct qc_output:
        char *data
        size_t length

    ctypedef struct qc_job:
        const char *program
        char **argv
        int outcome
        int code
        qc_output outputs[2]

    ctypedef struct qc_fanout:
        qc_job *jobs
        size_t job_count
        char **envp
        const char *folder
        size_t max_workers
        double timeout
        double deadline
        size_t max_output

    bint qc_child_is_supported()
    int qc_fanout_advance(qc_fanout *)
    void qc_fanout_close(qc_fanout *)

# In the order of qc_outcome.
cdef tuple _OUTCOMES = ("not-started", "ended", "spawn-failed", "timed-out", "truncated")


def is_supported():
    return qc_child_is_supported()


cdef void *_zeroed(size_t size) except NULL:
    cdef void *memory = PyMem_Malloc(size)
    if not memory:
        raise MemoryError
    return memset(memory, 0, size)


cdef char **_point_at(tuple words, char **slots) except NULL:
    """Borrows the words, leaves the next slot NULL, and returns the one after it."""
    cdef bytes word
    for word in words:
        slots[0] = word
        slots += 1
    return slots + 1


cdef bytes _text(qc_output output):
    return output.data[:output.length] if output.length else b""


def run(tuple jobs, tuple environment, bytes folder, size_t workers, double timeout,
        double deadline, size_t max_output, check):
    cdef qc_fanout fanout
    cdef char **words = NULL
    cdef char **free_slots
    cdef bytes program
    cdef tuple argv
    cdef size_t i, slots = len(environment) + 1
    cdef int error = EINTR
    for program, argv in jobs:
        slots += len(argv) + 1
    memset(&fanout, 0, sizeof(fanout))
    fanout.max_workers, fanout.max_output = workers, max_output
    fanout.timeout, fanout.deadline = timeout, deadline
    if folder is not None:
        fanout.folder = folder
    try:
        fanout.jobs = <qc_job *>_zeroed(len(jobs) * sizeof(qc_job))
        fanout.job_count = len(jobs)
        fanout.envp = words = <char **>_zeroed(slots * sizeof(char *))
        free_slots = _point_at(environment, words)
        for i in range(fanout.job_count):
            program, argv = jobs[i]
            fanout.jobs[i].program = program
            fanout.jobs[i].argv = free_slots
            free_slots = _point_at(argv, free_slots)
        while error == EINTR:
            PyErr_CheckSignals()
            with nogil:
                error = qc_fanout_advance(&fanout)
            if error == EINTR:
                check()
        if error:
            raise OSError(error, strerror(error).decode("utf-8", "replace"))
        return [
            (_OUTCOMES[job.outcome], job.code, _text(job.outputs[0]), _text(job.outputs[1]))
            for job in fanout.jobs[:fanout.job_count]
        ]
    finally:
        with nogil:
            qc_fanout_close(&fanout)
        PyMem_Free(fanout.jobs)
        PyMem_Free(words)
