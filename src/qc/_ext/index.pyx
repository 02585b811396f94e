from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_FillInfo, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from qc._ext.reading cimport (
    QC_SOURCE_FAILED, QC_SOURCE_PADDING, QC_SOURCE_TEXT, failure, new_reader, qc_reader,
)

cdef extern from "<stdbool.h>":
    ctypedef bint cbool "bool"

cdef extern from "common/pages.h" nogil:
    void *qc_pages_new(size_t size)
    void qc_pages_free(void *memory, size_t size)

cdef extern from "common/signals.h" nogil:
    cbool qc_python_interrupted()

cdef extern from "index/word_map.h" nogil:
    ctypedef struct qc_edge:
        uint32_t at
    ctypedef struct qc_words:
        qc_edge *edges
    void qc_words_start(qc_words *words, const uint8_t *text, size_t length)
    size_t qc_words_next(qc_words *words)

cdef extern from "index/terms.h":
    ctypedef void (*qc_term_sink)(void *, const uint8_t *, size_t) noexcept
    void qc_word_terms(const uint8_t *word, size_t length, qc_term_sink sink, void *context)

cdef extern from "index/build.h" nogil:
    ctypedef struct qc_join:
        pass
    ctypedef struct qc_build:
        qc_reader reader
        int threads
        size_t count
        const char **paths
        const uint8_t *kinds
        const uint8_t *syntaxes
        const uint8_t *included
        uint8_t *statuses
        cbool (*interrupted)()
        qc_join join
    size_t qc_build_run(qc_build *) except? 0
    void qc_join_write(qc_join *, uint8_t *)
    void qc_build_free(qc_build *)

cdef extern from "index/digests.h" nogil:
    ctypedef struct qc_digest_job:
        qc_reader reader
        size_t count
        const char **paths
        const uint8_t *included
        uint8_t *statuses
        uint64_t *digests
    void qc_digest_files(qc_digest_job *)

cdef extern from "index/search.h" nogil:
    enum: QC_MAX_QUERY_TERMS, QC_MAX_NAMES, QC_FILE_FEATURES, QC_BLOCK_FEATURES, QC_FILE_KINDS
    enum: QC_SLASH, QC_MAX_SEGMENTS
    ctypedef enum qc_outcome: QC_OK, QC_DAMAGED, QC_NO_MEMORY
    ctypedef struct qc_text:
        const uint8_t *bytes
        size_t length
    ctypedef struct qc_texts:
        qc_text *items
        size_t count
    ctypedef struct qc_file:
        uint32_t lines
        uint8_t kind
    ctypedef struct qc_index:
        uint32_t files
        uint8_t *holders
    ctypedef struct qc_cursor:
        uint32_t file, bits, count
        qc_text entries
        cbool damaged
        size_t next_segment
    ctypedef struct qc_probe:
        qc_text term
        uint64_t credit
        cbool loose
    ctypedef struct qc_request:
        qc_probe *probes
        size_t probe_count, name_count
        double *weights
        double *totals
        uint64_t focus
        uint32_t *names
    ctypedef struct qc_filter:
        double *priors
        uint64_t required
        uint32_t required_bits
        qc_text scope
    ctypedef struct qc_scored:
        uint32_t file
        double score
    ctypedef struct qc_block:
        uint32_t start, best_line, owner
        float *features
    ctypedef struct qc_blocks:
        qc_block *items
        size_t count
    qc_outcome qc_index_open(qc_index *, const qc_text *, size_t, const uint32_t *, size_t)
    void qc_index_close(qc_index *)
    const qc_file *qc_file_of(const qc_index *, uint32_t)
    qc_cursor qc_cursor_start(const qc_index *, qc_text)
    cbool qc_cursor_next(qc_cursor *)
    cbool qc_take_entry(qc_text *, uint32_t, uint32_t *, uint32_t *, cbool *)
    qc_outcome qc_shortlist(const qc_index *, const qc_request *, const qc_filter *, qc_scored *,
                            size_t, size_t *)
    qc_outcome qc_describe(const qc_index *, const qc_request *, const uint32_t *, size_t, float *,
                           size_t, qc_blocks *)
    qc_outcome qc_similar_terms(const qc_index *, qc_text, size_t, qc_texts *)

cdef extern from "index/passages.h" nogil:
    ctypedef struct qc_nearness:
        qc_probe *probes
        size_t probe_count
        uint32_t least, reach
        double *weights
    ctypedef struct qc_passage_file:
        uint32_t file
        size_t first, count
    ctypedef struct qc_passages:
        qc_passage_file *files "files.items"
        size_t file_count "files.count"
        uint32_t *starts "starts.items"
    qc_outcome qc_find_passages(const qc_index *, const qc_nearness *, qc_passages *)


cdef class _Memory:
    """Zeroed C memory that lives as long as this object does."""
    cdef void *address

    def __cinit__(self, size_t count, size_t size):
        self.address = calloc(count + 1, size)
        if self.address == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.address)


cdef class _Pages:
    """A new segment's memory, which Python may only read."""
    cdef uint8_t *address
    cdef size_t size

    def __cinit__(self, size_t size):
        self.address, self.size = <uint8_t *>qc_pages_new(size), size
        if self.address == NULL:
            raise MemoryError

    def __getbuffer__(self, Py_buffer *view, int flags):
        PyBuffer_FillInfo(view, self, self.address, self.size, True, flags)

    def __dealloc__(self):
        qc_pages_free(self.address, self.size)


cdef qc_text _text(bytes data) except *:
    return qc_text(<const uint8_t *><char *>data, len(data))


cdef int _check(qc_outcome outcome) except -1:
    if outcome == QC_NO_MEMORY:
        raise MemoryError
    if outcome == QC_DAMAGED:
        from qc.base.errors import DamagedCacheError
        raise DamagedCacheError("the index is damaged")
    return 0


cdef void _list_term(void *found, const uint8_t *term, size_t length) noexcept:
    (<list>found).append(term[:length])


def tokenise(bytes text not None):
    cdef size_t length = len(text), word, count = 1, start, end
    if length >> 31:
        raise ValueError("the text is longer than 2 GiB")
    cdef _Memory padded = _Memory(length + QC_SOURCE_PADDING, 1)
    cdef const uint8_t *copy = <const uint8_t *>memcpy(padded.address, <char *>text, length)
    cdef qc_words batch
    qc_words_start(&batch, copy, length)
    words = []
    while count:
        count = qc_words_next(&batch)
        for word in range(count):
            start, end, terms = batch.edges[2 * word].at, batch.edges[2 * word + 1].at, []
            qc_word_terms(copy + start, end - start, _list_term, <void *>terms)
            words.append((start, end, tuple(terms)))
    return words


def digest_files(int root_fd, paths, included):
    cdef tuple names = tuple(paths)
    cdef bytes wanted = bytes([name in included for name in names])
    cdef size_t i, count = len(names)
    cdef _Memory pointers = _Memory(count, sizeof(char *)), statuses = _Memory(count, 1)
    cdef _Memory digests = _Memory(count, sizeof(uint64_t))
    cdef qc_digest_job job
    cdef list errors = []
    job.reader, job.count, job.included = new_reader(root_fd, errors), count, wanted
    job.paths, job.statuses = <const char **>pointers.address, <uint8_t *>statuses.address
    job.digests = <uint64_t *>digests.address
    for i in range(count):
        job.paths[i] = <bytes?>names[i]
    with nogil:
        qc_digest_files(&job)
    found, skipped = {}, {}
    for i in range(count):
        if job.statuses[i] == QC_SOURCE_FAILED:
            raise failure(errors)
        if job.statuses[i] == QC_SOURCE_TEXT:
            found[names[i]] = job.digests[i]
        else:
            skipped[names[i]] = job.statuses[i]
    return found, skipped


def build(int root_fd, paths, bytes kinds not None, bytes syntaxes not None, int threads,
          included=()):
    cdef tuple names = tuple(paths)
    cdef bytes wanted = bytes([name in included for name in names])
    cdef size_t i, size, count = len(names)
    if not len(names) == len(kinds) == len(syntaxes):
        raise ValueError("each path needs one kind and one syntax")
    cdef _Memory pointers = _Memory(count, sizeof(char *)), statuses = _Memory(count, 1)
    cdef qc_build job
    memset(&job, 0, sizeof(job))
    cdef list errors = []
    job.reader, job.threads, job.count = new_reader(root_fd, errors), max(threads, 1), count
    job.paths, job.statuses = <const char **>pointers.address, <uint8_t *>statuses.address
    job.kinds, job.syntaxes, job.included = kinds, syntaxes, wanted
    job.interrupted = qc_python_interrupted
    for i in range(count):
        if job.kinds[i] >= QC_FILE_KINDS or job.syntaxes[i] > QC_SLASH:
            raise ValueError("no such kind of file or syntax")
        job.paths[i] = <bytes?>names[i]
    cdef _Pages segment
    try:
        with nogil:
            size = qc_build_run(&job)
        if not size:
            raise failure(errors)
        segment = _Pages(size)
        with nogil:
            qc_join_write(&job.join, segment.address)
    finally:
        qc_build_free(&job)
    return memoryview(segment), {
        names[i]: job.statuses[i] for i in range(count) if job.statuses[i] != QC_SOURCE_TEXT}


cdef class _Request:
    cdef qc_request c
    cdef _Memory memory
    cdef list terms

    def __cinit__(self, request):
        probes, weights, totals, names = request.probes, request.weights, request.totals, request.names
        if not len(weights) == len(totals) <= QC_MAX_QUERY_TERMS or len(names) > QC_MAX_NAMES:
            raise ValueError("the request has too many terms or names")
        self.terms = [term for term, _, _ in probes]
        self.memory = _Memory(len(self.terms), sizeof(qc_probe))
        cdef qc_probe *listed = <qc_probe *>self.memory.address
        cdef size_t i
        for i in range(len(self.terms)):
            listed[i] = qc_probe(_text(self.terms[i]), probes[i][1], bool(probes[i][2]))
        for i in range(len(weights)):
            self.c.weights[i], self.c.totals[i] = weights[i], totals[i]
        for i in range(len(names)):
            self.c.names[i] = names[i]
        self.c.probes, self.c.probe_count = listed, len(self.terms)
        self.c.name_count, self.c.focus = len(names), request.focus


cdef class Searcher:
    cdef qc_index index
    cdef Py_buffer buffers[QC_MAX_SEGMENTS]
    cdef size_t buffer_count

    def __cinit__(self, segments, dead):
        cdef qc_text texts[QC_MAX_SEGMENTS]
        cdef size_t i, count = len(dead)
        if len(segments) > QC_MAX_SEGMENTS:
            _check(QC_DAMAGED)
        for i in range(len(segments)):
            PyObject_GetBuffer(segments[i], &self.buffers[i], PyBUF_SIMPLE)
            self.buffer_count += 1
            texts[i] = qc_text(<uint8_t *>self.buffers[i].buf, self.buffers[i].len)
        cdef _Memory memory = _Memory(count, sizeof(uint32_t))
        cdef uint32_t *numbers = <uint32_t *>memory.address
        for i in range(count):
            numbers[i] = dead[i]
        _check(qc_index_open(&self.index, texts, self.buffer_count, numbers, count))

    def __dealloc__(self):
        qc_index_close(&self.index)
        for i in range(self.buffer_count):
            PyBuffer_Release(&self.buffers[i])

    def frequency(self, bytes term not None):
        cdef qc_cursor cursor = qc_cursor_start(&self.index, _text(term))
        cdef uint64_t files = 0, sources = 0, lines = 0
        cdef uint32_t bits = 0
        while qc_cursor_next(&cursor):
            files += 1
            lines += cursor.count
            if qc_file_of(&self.index, cursor.file).kind <= 1:
                sources += 1
                bits |= cursor.bits
        _check(QC_DAMAGED if cursor.damaged else QC_OK)
        return files, sources, lines, bits

    def files_with(self, bytes term not None, uint32_t bits):
        cdef qc_cursor cursor = qc_cursor_start(&self.index, _text(term))
        found = []
        while qc_cursor_next(&cursor):
            if cursor.bits & bits:
                found.append(cursor.file)
        _check(QC_DAMAGED if cursor.damaged else QC_OK)
        return found

    def lines_with(self, bytes term not None, uint32_t file):
        cdef qc_cursor cursor = qc_cursor_start(&self.index, _text(term))
        cdef uint32_t line = 0, role = 0
        found = []
        if file < self.index.files:
            cursor.next_segment = self.index.holders[file]
        while qc_cursor_next(&cursor) and cursor.file <= file:
            while cursor.file == file and qc_take_entry(
                    &cursor.entries, qc_file_of(&self.index, file).lines, &line, &role,
                    &cursor.damaged):
                found.append((line, role))
        _check(QC_DAMAGED if cursor.damaged else QC_OK)
        return found

    def passages(self, dict words not None, uint32_t least, uint32_t reach, weights):
        cdef list terms = list(words)
        cdef _Memory memory = _Memory(len(terms), sizeof(qc_probe))
        cdef qc_probe *probes = <qc_probe *>memory.address
        cdef qc_nearness asked
        cdef qc_passages found
        cdef qc_outcome outcome
        cdef size_t i
        for i in range(len(terms)):
            probes[i] = qc_probe(_text(terms[i]), words[terms[i]], False)
        asked.probes, asked.probe_count, asked.least, asked.reach = probes, len(terms), least, reach
        for i in range(QC_FILE_KINDS * 8):
            asked.weights[i] = weights[i]
        memset(&found, 0, sizeof(found))
        try:
            with nogil:
                outcome = qc_find_passages(&self.index, &asked, &found)
            _check(outcome)
            return [
                (found.files[i].file,
                 (<char *>(found.starts + found.files[i].first))[:4 * found.files[i].count])
                for i in range(found.file_count)]
        finally:
            free(found.files)
            free(found.starts)

    def similar_terms(self, bytes term not None, size_t edits):
        cdef qc_texts found
        memset(&found, 0, sizeof(found))
        try:
            _check(qc_similar_terms(&self.index, _text(term), min(edits, 2), &found))
            return sorted({found.items[i].bytes[:found.items[i].length] for i in range(found.count)})
        finally:
            free(found.items)

    def shortlist(self, request, priors, size_t keep, uint64_t required, uint32_t required_bits,
                  bytes scope not None):
        cdef _Request asked = _Request(request)
        cdef qc_filter allowed
        cdef size_t kind, total = 0
        for kind in range(QC_FILE_KINDS):
            allowed.priors[kind] = priors[kind]
        allowed.required, allowed.required_bits, allowed.scope = required, required_bits, _text(scope)
        keep = max(1, min(keep, self.index.files))
        cdef _Memory memory = _Memory(keep, sizeof(qc_scored))
        cdef qc_scored *best = <qc_scored *>memory.address
        cdef qc_outcome outcome
        with nogil:
            outcome = qc_shortlist(&self.index, &asked.c, &allowed, best, keep, &total)
        _check(outcome)
        return [(best[i].file, best[i].score) for i in range(min(keep, total))], total

    cdef bytearray _describe(self, request, files, size_t spare, qc_blocks *blocks):
        cdef _Request asked = _Request(request)
        cdef size_t i, count = len(files), width = QC_FILE_FEATURES + spare
        cdef _Memory memory = _Memory(count, sizeof(uint32_t))
        cdef uint32_t *numbers = <uint32_t *>memory.address
        for i in range(count):
            numbers[i] = files[i]
            if numbers[i] >= self.index.files:
                raise IndexError("the index has no such file")
        rows = bytearray((QC_FILE_FEATURES + <object>spare) * count * sizeof(float))
        cdef float *table = <float *><char *>rows
        cdef qc_outcome outcome
        with nogil:
            outcome = qc_describe(&self.index, &asked.c, numbers, count, table, width, blocks)
        _check(outcome)
        return rows

    def describe(self, request, files, size_t spare):
        return self._describe(request, files, spare, NULL)

    def blocks(self, request, files):
        cdef qc_blocks found
        cdef qc_block *block
        cdef size_t i
        memset(&found, 0, sizeof(found))
        try:
            self._describe(request, files, 0, &found)
            by_file = [([], []) for _ in files]
            for i in range(found.count):
                block = found.items + i
                lines, rows = by_file[block.owner]
                lines.append((block.start, block.best_line))
                rows.append((<char *>block.features)[:QC_BLOCK_FEATURES * sizeof(float)])
            return [(lines, b"".join(rows)) for lines, rows in by_file]
        finally:
            free(found.items)
