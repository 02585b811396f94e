/* Joins finished shards, given in the order of their files, into a segment. */
#ifndef QC_JOIN_H
#define QC_JOIN_H

#include "index/shard.h"

#define QC_MAX_SHARDS 32

/* Start it zeroed but for the shards, which stay the caller's. */
typedef struct {
    qc_shard *shards[QC_MAX_SHARDS];
    size_t shard_count;
    qc_header header;
    QC_ARRAY(qc_term) terms;
    QC_ARRAY(uint8_t) term_text;
} qc_join;

/* Lays the segment out and returns its size: 0 if memory is short, or a section would pass 4 GiB. */
size_t qc_join_plan(qc_join *join);

/* Fills that many bytes, which are aligned as malloc aligns them. Call it once. */
void qc_join_write(qc_join *join, uint8_t *segment);

void qc_join_free(qc_join *join);

#endif
