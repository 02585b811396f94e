/* Queries. The twins, _ext/python/index/search.py and evidence.py, say what each figure means. */
#ifndef QC_SEARCH_H
#define QC_SEARCH_H

#include "index/buffer.h"
#include "index/features.h"
#include "index/reader.h"

#define QC_MAX_QUERY_TERMS 64
#define QC_MAX_NAMES 16

/* A term to look up. A match counts for the query terms whose bits are set in `credit`. */
typedef struct {
    qc_text term;
    uint64_t credit;
    bool loose;
} qc_probe;

/* Terms past the query's own have the weight 0. */
typedef struct {
    const qc_probe *probes;
    size_t probe_count;
    double weights[QC_MAX_QUERY_TERMS], totals[QC_MAX_QUERY_TERMS];
    uint64_t focus;
    uint32_t names[QC_MAX_NAMES];
    size_t name_count;
} qc_request;

typedef struct {
    double priors[QC_FILE_KINDS];
    uint64_t required;
    uint32_t required_bits;
    qc_text scope;
} qc_filter;

typedef struct {
    uint32_t file;
    double score;
} qc_scored;

typedef struct {
    uint32_t start, best_line;
    uint32_t owner; /* the place of its file among those that were asked for */
    float features[QC_BLOCK_FEATURES];
} qc_block;

typedef QC_ARRAY(qc_block) qc_blocks;
typedef QC_ARRAY(qc_text) qc_texts;

static inline double qc_cover(const qc_request *request, uint64_t terms)
{
    double sum = 0;
    for (; terms; terms &= terms - 1)
        sum += request->weights[__builtin_ctzll(terms)];
    return sum;
}

/* Writes the best min(`keep`, `*total`) files to `best`. `keep` is at least 1. */
qc_outcome qc_shortlist(const qc_index *index, const qc_request *request, const qc_filter *filter,
                        qc_scored *best, size_t keep, size_t *total);

/* Fills the first QC_FILE_FEATURES of each row, and with `blocks` also lists the files' blocks.
 * The files are distinct and below `index->files`. */
qc_outcome qc_describe(const qc_index *index, const qc_request *request, const uint32_t *files,
                       size_t count, float *rows, size_t width, qc_blocks *blocks);

/* Adds the terms that start as `term` does and are at most `edits` edits from it. */
qc_outcome qc_similar_terms(const qc_index *index, qc_text term, size_t edits, qc_texts *found);

#endif
