#include "index/reader.h"

#include <stdlib.h>
#include <string.h>

/* More than a file of the largest size can have. It bounds what a query allocates. */
#define MAX_LINES (1u << 24)

static bool open_segment(qc_segment *segment, qc_text data)
{
    qc_header *header = &segment->header;
    if (data.length < sizeof *header || (uintptr_t)data.bytes % 4)
        return false;
    memcpy(header, data.bytes, sizeof *header);
    uint64_t terms = sizeof *header + (header->files + 1ull) * sizeof(qc_file);
    uint64_t definitions = terms + (header->terms + 1ull) * sizeof(qc_term);
    uint64_t paths = definitions + (uint64_t)header->definitions * sizeof(qc_definition);
    if (paths + header->path_bytes + header->term_bytes + header->posting_bytes != data.length)
        return false;
    segment->files = (const qc_file *)(data.bytes + sizeof *header);
    segment->terms = (const qc_term *)(data.bytes + terms);
    segment->definitions = (const qc_definition *)(data.bytes + definitions);
    segment->paths = data.bytes + paths;
    segment->term_text = segment->paths + header->path_bytes;
    segment->postings = segment->term_text + header->term_bytes;

    const qc_file *file = segment->files;
    for (; file < segment->files + header->files; file++)
        if (file->path > file[1].path || file->definitions > file[1].definitions || !file->lines ||
            file->lines > MAX_LINES || file->kind >= QC_FILE_KINDS)
            return false;
    return file->path == header->path_bytes && file->definitions == header->definitions;
}

qc_outcome qc_index_open(qc_index *index, const qc_text *segments, size_t count,
                         const uint32_t *dead, size_t dead_count)
{
    *index = (qc_index){.segment_count = count};
    uint64_t files = 0, lines = 0, live = 0;
    for (size_t i = 0; i < count; i++) {
        if (!open_segment(&index->segments[i], segments[i]))
            return QC_DAMAGED;
        index->segments[i].first_file = (uint32_t)files;
        files += index->segments[i].header.files;
    }
    if (files >= UINT32_MAX)
        return QC_DAMAGED;
    index->files = (uint32_t)files;
    if (!(index->dead = calloc(files + 1, 2)))
        return QC_NO_MEMORY;
    index->holders = index->dead + files + 1;
    for (size_t i = 0; i < dead_count; i++) {
        if (dead[i] >= files)
            return QC_DAMAGED;
        index->dead[dead[i]] = 1;
    }
    for (size_t i = 0; i < count; i++) {
        const qc_segment *segment = &index->segments[i];
        memset(index->holders + segment->first_file, (int)i, segment->header.files);
        for (uint32_t file = 0; file < segment->header.files; file++)
            if (!index->dead[segment->first_file + file])
                lines += segment->files[file].lines, live++;
    }
    index->mean_lines = live ? (double)lines / (double)live : 1;
    return QC_OK;
}

void qc_index_close(qc_index *index)
{
    free(index->dead);
    *index = (qc_index){0};
}

int qc_compare_texts(qc_text left, qc_text right)
{
    int order = memcmp(left.bytes, right.bytes, left.length < right.length ? left.length : right.length);
    return order ? order : (left.length > right.length) - (left.length < right.length);
}

bool qc_term_at(const qc_segment *segment, uint32_t number, qc_text *text, qc_text *postings)
{
    qc_term start = segment->terms[number], end = segment->terms[number + 1];
    if (start.text > end.text || end.text > segment->header.term_bytes ||
        start.postings > end.postings || end.postings > segment->header.posting_bytes)
        return false;
    *text = (qc_text){segment->term_text + start.text, end.text - start.text};
    *postings = (qc_text){segment->postings + start.postings, end.postings - start.postings};
    return true;
}

uint32_t qc_term_position(const qc_segment *segment, qc_text text, bool *damaged)
{
    uint32_t low = 0, high = segment->header.terms;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        qc_text found, postings;
        if (!qc_term_at(segment, middle, &found, &postings)) {
            *damaged = true;
            return segment->header.terms;
        }
        if (qc_compare_texts(found, text) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

qc_cursor qc_cursor_start(const qc_index *index, qc_text term)
{
    return (qc_cursor){.index = index, .term = term};
}

static void enter_next_segment(qc_cursor *cursor)
{
    const qc_segment *segment = &cursor->index->segments[cursor->next_segment++];
    uint32_t number = qc_term_position(segment, cursor->term, &cursor->damaged);
    qc_text found, postings;
    if (number < segment->header.terms && qc_term_at(segment, number, &found, &postings) &&
        !qc_compare_texts(found, cursor->term))
        cursor->list = postings;
    cursor->past = segment->first_file, cursor->end = cursor->past + segment->header.files;
}

bool qc_cursor_next(qc_cursor *cursor)
{
    const qc_index *index = cursor->index;
    qc_text *list = &cursor->list;
    while (!cursor->damaged) {
        if (!list->length) {
            if (cursor->next_segment == index->segment_count)
                return false;
            enter_next_segment(cursor);
            continue;
        }
        uint32_t step, size;
        cursor->damaged = !qc_take_varint(list, &step) || !qc_take_varint(list, &cursor->bits) ||
                          !qc_take_varint(list, &cursor->count) || !qc_take_varint(list, &size) ||
                          !step || cursor->past + step > cursor->end || size > list->length;
        if (cursor->damaged)
            break;
        cursor->entries = (qc_text){list->bytes, size};
        list->bytes += size, list->length -= size;
        cursor->past += step;
        cursor->file = (uint32_t)cursor->past - 1;
        if (!index->dead[cursor->file])
            return true;
    }
    return false;
}
