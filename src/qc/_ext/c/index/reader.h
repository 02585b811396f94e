/* Reads several segments as one index. Every offset is checked, since a file may be damaged. */
#ifndef QC_READER_H
#define QC_READER_H

#include <stdbool.h>
#include <stddef.h>

#include "index/format.h"

#define QC_MAX_SEGMENTS 32

typedef enum { QC_OK, QC_DAMAGED, QC_NO_MEMORY } qc_outcome;

typedef struct {
    qc_header header;
    uint32_t first_file;
    const qc_file *files;
    const qc_term *terms;
    const qc_definition *definitions;
    const uint8_t *paths, *term_text, *postings;
} qc_segment;

/* Files are numbered consecutively across the segments. */
typedef struct {
    qc_segment segments[QC_MAX_SEGMENTS];
    size_t segment_count;
    uint32_t files;
    uint8_t *dead, *holders; /* for each file: whether it is deleted or superseded, and its segment */
    double mean_lines;
} qc_index;

typedef struct {
    const uint8_t *bytes;
    size_t length;
} qc_text;

/* At most QC_MAX_SEGMENTS segments, which are aligned to 4 bytes and outlive the index. */
qc_outcome qc_index_open(qc_index *index, const qc_text *segments, size_t count,
                         const uint32_t *dead, size_t dead_count);
void qc_index_close(qc_index *index);

static inline const qc_segment *qc_segment_of(const qc_index *index, uint32_t file)
{
    return &index->segments[index->holders[file]];
}

/* `file` is below `index->files`. The record after it may be read too. */
static inline const qc_file *qc_file_of(const qc_index *index, uint32_t file)
{
    const qc_segment *segment = qc_segment_of(index, file);
    return segment->files + (file - segment->first_file);
}

static inline qc_text qc_path_of(const qc_index *index, uint32_t file)
{
    const qc_file *record = qc_file_of(index, file);
    return (qc_text){qc_segment_of(index, file)->paths + record->path,
                     record[1].path - record->path};
}

int qc_compare_texts(qc_text left, qc_text right);

/* False if the term's record is damaged. */
bool qc_term_at(const qc_segment *segment, uint32_t number, qc_text *text, qc_text *postings);

/* The number of the first term that is not below `text`. */
uint32_t qc_term_position(const qc_segment *segment, qc_text text, bool *damaged);

static inline bool qc_take_varint(qc_text *from, uint32_t *value)
{
    *value = 0;
    for (int shift = 0; from->length && shift < 35; shift += 7) {
        uint8_t byte = *from->bytes++;
        from->length--;
        *value |= (uint32_t)(byte & 127) << shift;
        if (byte < 128)
            return true;
    }
    return false;
}

/* Walks one term's postings, live files only, in the order of the files' numbers. The term's
 * bytes must outlive it. */
typedef struct {
    uint32_t file, bits, count;
    qc_text entries;
    bool damaged;
    const qc_index *index;
    qc_text term, list; /* what is left of its postings in the current segment */
    uint64_t past, end;
    size_t next_segment;
} qc_cursor;

qc_cursor qc_cursor_start(const qc_index *index, qc_text term);
bool qc_cursor_next(qc_cursor *cursor);

/* Steps `line` on to the posting's next entry. False at the end, or with `*damaged` set. */
static inline bool qc_take_entry(qc_text *entries, uint32_t lines, uint32_t *line, uint32_t *role,
                                 bool *damaged)
{
    uint32_t value;
    if (!entries->length)
        return false;
    if (!qc_take_varint(entries, &value) || value >> QC_ROLE_BITS == 0 ||
        value >> QC_ROLE_BITS > lines - *line)
        return !(*damaged = true);
    *line += value >> QC_ROLE_BITS, *role = value & 7;
    return true;
}

#endif
