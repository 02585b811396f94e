/* Two steps. The plan merges the shards' sorted terms, and records in each term's state where its
 * postings go (`bytes`) and which file precedes them (`last_file`). Writing copies them there. */
#include "index/join.h"

#include "common/parallel.h"

#define PREFETCH_TERMS 8

/* A shard's place in the merge. */
typedef struct {
    qc_shard *shard;
    uint32_t files_before;
    size_t next, length;
    const uint8_t *text; /* NULL past its last term */
    qc_term_state *state;
} source;

static void advance(source *from)
{
    const qc_shard *s = from->shard;
    if (from->next + PREFETCH_TERMS < s->states.count) {
        size_t length;
        uint32_t soon = s->order[from->next + PREFETCH_TERMS];
        __builtin_prefetch(qc_term_text(&s->vocabulary, soon, &length));
        __builtin_prefetch(&s->states.items[soon]);
    }
    from->text = NULL;
    if (from->next < s->states.count) {
        uint32_t term = s->order[from->next++];
        from->text = qc_term_text(&s->vocabulary, term, &from->length);
        from->state = &s->states.items[term];
    }
}

static int compare(const source *one, const source *other)
{
    size_t shared = one->length < other->length ? one->length : other->length;
    int order = memcmp(one->text, other->text, shared);
    return order ? order : (one->length > shared) - (other->length > shared);
}

/* Lists the sources that are at the lowest term, in order, and returns how many they are. */
static size_t find_lowest(source *sources, size_t count, source **lowest)
{
    size_t found = 0;
    for (source *each = sources; each < sources + count; each++) {
        int order = !each->text ? 1 : found ? compare(each, lowest[0]) : -1;
        found = order < 0 ? 0 : found;
        if (order <= 0)
            lowest[found++] = each;
    }
    return found;
}

size_t qc_join_plan(qc_join *join)
{
    source sources[QC_MAX_SHARDS], *lowest[QC_MAX_SHARDS];
    uint64_t files = 0, definitions = 0, path_bytes = 0, posting_bytes = 0, text_bytes = 0;
    for (size_t i = 0; i < join->shard_count; i++) {
        qc_shard *s = join->shards[i];
        sources[i] = (source){.shard = s, .files_before = (uint32_t)files};
        advance(&sources[i]);
        files += s->files.count, definitions += s->definitions.count;
        path_bytes += s->paths.count, text_bytes += s->text_bytes;
    }
    for (;;) {
        if (!QC_RESERVE(join->terms, 1))
            return 0;
        join->terms.items[join->terms.count++] =
            (qc_term){(uint32_t)join->term_text.count, (uint32_t)posting_bytes};
        size_t count = find_lowest(sources, join->shard_count, lowest);
        if (!count)
            break;
        if (!QC_RESERVE(join->term_text, lowest[0]->length))
            return 0;
        memcpy(join->term_text.items + join->term_text.count, lowest[0]->text, lowest[0]->length);
        join->term_text.count += lowest[0]->length;
        uint32_t before = 0;
        for (size_t i = 0; i < count; advance(lowest[i++])) {
            qc_term_state *state = lowest[i]->state, own = *state;
            state->bytes = (uint32_t)posting_bytes, state->last_file = before;
            posting_bytes += qc_varint_size(lowest[i]->files_before + own.first_file - before);
            posting_bytes += own.bytes;
            before = lowest[i]->files_before + own.last_file;
        }
    }
    if ((files | definitions | path_bytes | posting_bytes | join->term_text.count) > UINT32_MAX)
        return 0;
    join->header = (qc_header){(uint32_t)files, (uint32_t)join->terms.count - 1,
                               (uint32_t)definitions, (uint32_t)path_bytes,
                               (uint32_t)join->term_text.count, (uint32_t)posting_bytes, text_bytes};
    return sizeof(qc_header) + (files + 1) * sizeof(qc_file) + join->terms.count * sizeof(qc_term) +
           definitions * sizeof(qc_definition) + path_bytes + join->term_text.count + posting_bytes;
}

static uint8_t *put(uint8_t *to, const void *from, size_t size)
{
    return size ? (uint8_t *)memcpy(to, from, size) + size : to;
}

static uint32_t take_u32(const uint8_t **from)
{
    uint32_t value;
    memcpy(&value, *from, sizeof value);
    *from += sizeof value;
    return value;
}

typedef struct {
    qc_shard **shards;
    uint8_t *postings;
} dealing;

/* Copies one file's staged postings to their places, and returns what follows them. */
static const uint8_t *deal_file(const uint8_t *from, uint32_t file, qc_term_state *states,
                                uint8_t *postings)
{
    for (uint32_t count = take_u32(&from); count; count--) {
        qc_term_state *state = &states[take_u32(&from)];
        uint32_t size = *from++;
        if (size == QC_LONG_POSTING)
            size = take_u32(&from);
        uint8_t *to = qc_put_small_varint(postings + state->bytes, file - state->last_file);
        state->bytes = (uint32_t)(to + size - postings), state->last_file = file;
        memcpy(to, from, size);
        from += size;
    }
    return from;
}

/* The plan gave each shard places of its own, so shards can be written in parallel. */
static void deal_postings(void *shared, size_t number)
{
    const dealing *job = shared;
    qc_shard *s = job->shards[number];
    uint32_t files_before = 0;
    for (size_t i = 0; i < number; i++)
        files_before += (uint32_t)job->shards[i]->files.count;
    uint32_t file = files_before;
    for (const qc_chunk *chunk = s->staged.items; file < files_before + s->files.count; chunk++)
        for (const uint8_t *from = chunk->bytes; from < chunk->bytes + chunk->count;)
            from = deal_file(from, ++file, s->states.items, job->postings);
}

void qc_join_write(qc_join *join, uint8_t *segment)
{
    qc_shard **shards = join->shards, **end = shards + join->shard_count, **each;
    uint8_t *to = put(segment, &join->header, sizeof join->header);
    qc_file before = {0};
    for (each = shards; each < end; each++) {
        for (size_t i = 0; i < (*each)->files.count; i++) {
            qc_file file = (*each)->files.items[i];
            file.path += before.path, file.definitions += before.definitions;
            to = put(to, &file, sizeof file);
        }
        before.path += (uint32_t)(*each)->paths.count;
        before.definitions += (uint32_t)(*each)->definitions.count;
    }
    to = put(to, &before, sizeof before);
    to = put(to, join->terms.items, join->terms.count * sizeof(qc_term));
    for (each = shards; each < end; each++)
        to = put(to, (*each)->definitions.items, (*each)->definitions.count * sizeof(qc_definition));
    for (each = shards; each < end; each++)
        to = put(to, (*each)->paths.items, (*each)->paths.count);
    to = put(to, join->term_text.items, join->term_text.count);
    qc_in_parallel(deal_postings, &(dealing){shards, to}, join->shard_count);
}

void qc_join_free(qc_join *join)
{
    free(join->terms.items);
    free(join->term_text.items);
}
