/* The index of a run of neighbouring files, as one thread builds it. Shards are joined into a
 * segment. Its twin is _ext/python/index/builder.py. */
#ifndef QC_SHARD_H
#define QC_SHARD_H

#include "index/format.h"
#include "index/outline.h"
#include "index/vocabulary.h"

#define QC_LONG_POSTING 255

/* Files are numbered from 1 here, so that 0 is none. */
typedef struct {
    uint32_t draft; /* the serial number of its latest draft */
    uint32_t first_file, last_file;
    uint32_t bytes; /* of its postings, without the first one's file delta */
} qc_term_state;

/* A posting under construction: one term's path positions and mentions in the current file. */
typedef struct {
    uint32_t term, bits;
    uint32_t lines;
    uint32_t best, latest; /* its highest mark, and the place of that line's entry */
    uint32_t bytes; /* of its entries, and then where the next one goes */
} qc_draft;

/* Postings of whole files. For each file a u32 count of postings. For each of those a u32 term, a u8
 * size (or QC_LONG_POSTING and a u32 size), and the posting without its file delta. */
typedef struct {
    uint8_t *bytes;
    size_t count, room;
} qc_chunk;

typedef struct {
    uint32_t term; /* later replaced by the number of the term's draft */
    uint32_t mark; /* line << QC_ROLE_BITS | role; later the line counts from the term's last */
} qc_mention;

typedef struct {
    qc_vocabulary vocabulary;
    uint32_t *order; /* of the terms, once the shard is finished */
    QC_ARRAY(qc_term_state) states;
    QC_ARRAY(qc_file) files;
    QC_ARRAY(qc_definition) definitions;
    QC_ARRAY(uint8_t) paths;
    QC_ARRAY(qc_chunk) staged;
    uint64_t staged_bytes;
    uint64_t text_bytes;
    /* Scratch space for the current file. */
    qc_outline outline;
    uint32_t first_draft;
    QC_ARRAY(qc_draft) drafts;
    QC_ARRAY(qc_mention) mentions;
} qc_shard;

static inline uint32_t qc_varint_size(uint32_t value)
{
    return (uint32_t)(38 - __builtin_clz(value | 1)) / 7;
}

static inline uint8_t *qc_put_varint(uint8_t *to, uint32_t value)
{
    for (; value > 127; value >>= 7)
        *to++ = (uint8_t)(value | 128);
    *to++ = (uint8_t)value;
    return to;
}

/* The same with no branch for up to two bytes. It may write a byte past the number. */
static inline uint8_t *qc_put_small_varint(uint8_t *to, uint32_t value)
{
    if (__builtin_expect(value >> 14, 0))
        return qc_put_varint(to, value);
    const uint32_t wide = value > 127;
    const uint16_t bytes = (uint16_t)(value + (value & ~127u) + (wide << 7));
    memcpy(to, &bytes, 2);
    return to + 1 + wide;
}

/* NULL and false mean that memory is short, or that a section would pass 4 GiB. */
qc_shard *qc_shard_new(void);

/* Paths come in ascending order. 64 zero bytes must follow the text, which is a qc_source's. */
bool qc_shard_add(qc_shard *shard, const char *path, int kind, int syntax, const uint8_t *text,
                  size_t length);

bool qc_shard_finish(qc_shard *shard);

void qc_shard_free(qc_shard *shard);

#endif
