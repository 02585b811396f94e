/* The inner loops, which exist once for each instruction set. */
#ifndef QC_NUMERIC_PATH_H
#define QC_NUMERIC_PATH_H

#include <stdbool.h>

#include "common/cpu.h"
#include "numeric/numeric.h"

/* Up to so many of the best are selected from several rows at once, which needs no branch. */
#define QC_FEW 16

/* How far ahead rows of weights are prefetched. */
#define QC_TERMS_AHEAD 32

#define QC_ALWAYS_INLINE static inline __attribute__((always_inline))

/* Sums over candidates run in this many interleaved lanes, whatever the vector width. */
#define QC_SUM_LANES 4

#define QC_LN_2 0.6931471805599453
#define QC_SQRT_HALF 0.7071067811865476

/* log(m) = 2 atanh(z) for z = (m - 1) / (m + 1). Takes a double or a vector of them. */
#define QC_LOG_SERIES(z, zz)                                                             \
    ((z) * (2.0 + (zz) * (2.0 / 3 + (zz) * (2.0 / 5 + (zz) * (2.0 / 7 + (zz) * (2.0 / 9 + \
     (zz) * (2.0 / 11 + (zz) * (2.0 / 13))))))))

/* Of the shares x = score / highest score: the sums of x and of x log x, lane by lane. */
typedef struct {
    double mass[QC_SUM_LANES];
    double weighted_log[QC_SUM_LANES];
} qc_share_sums;

typedef struct {
    /* As qc_score. False if a term or an offset is out of range. */
    bool (*score)(qc_matrix weights, const int32_t *terms, qc_batch intents, float *sums);
    /* As qc_top_k_rows for 0 < k <= QC_FEW, but may leave the last rows. Returns how many it did.
     * May be NULL. */
    size_t (*select_few)(qc_matrix scores, size_t k, int32_t *ids, float *best);
    /* As qc_rank, likewise. It stops short of anything out of range. */
    size_t (*rank_few)(qc_matrix weights, const int32_t *terms, qc_batch intents, size_t k,
                       int32_t *ids, float *best);
} qc_ranking_path;

typedef struct {
    qc_ranking_path ranking;
    /* Whether all the cells are finite. Unless `copy` is NULL, they are copied there meanwhile. */
    bool (*all_finite)(const float *cells, size_t count, float *copy);
    /* The highest of the scores and 0, or NaN if one is negative or not finite. */
    float (*highest)(const float *scores, size_t count);
    void (*sum_shares)(const float *scores, size_t count, double highest, qc_share_sums *sums);
    /* As qc_scan, for 0 < needle_length <= length. */
    ptrdiff_t (*scan)(const uint8_t *text, size_t length, const uint8_t *needle,
                      size_t needle_length);
} qc_path;

extern const qc_path qc_scalar_path, qc_avx2_path, qc_neon_path;
extern const qc_ranking_path qc_avx512_ranking;

static inline bool qc_row_span(qc_batch batch, size_t row, size_t *start, size_t *end) {
    *start = (size_t)batch.offsets[row];
    *end = (size_t)batch.offsets[row + 1];
    return *start <= *end && *end <= batch.items;
}

/* The term is unchecked, since a prefetch never faults. */
QC_ALWAYS_INLINE void qc_prefetch_cell(qc_matrix weights, int32_t term, size_t column) {
    const size_t cell = (size_t)term * weights.columns + column;
    __builtin_prefetch((const void *)((uintptr_t)weights.cells + cell * sizeof(float)));
}

/* The processor's own prefetching of the terms falls behind amid so many other misses. */
QC_ALWAYS_INLINE void qc_prefetch_terms(const int32_t *current) {
    __builtin_prefetch((const void *)((uintptr_t)current + 16 * QC_TERMS_AHEAD * sizeof *current));
}

/* Sums one intent's rows, and may prefetch those of as many `upcoming` terms. False if a term is not
 * a row of `weights`. */
typedef bool qc_add_rows(qc_matrix weights, const int32_t *terms, const int32_t *upcoming,
                         size_t count, float *sums);

/* The loop of `score`, compiled for each instruction set with its `add_rows` inlined. */
QC_ALWAYS_INLINE bool qc_score_each(qc_matrix weights, const int32_t *terms, qc_batch intents,
                                    float *sums, qc_add_rows *add_rows) {
    for (size_t row = 0, start, end; row < intents.rows; row++, sums += weights.columns) {
        if (!qc_row_span(intents, row, &start, &end)) return false;
        const int32_t *own = terms + start;
        const int32_t *upcoming = own + (intents.items - end >= QC_TERMS_AHEAD ? QC_TERMS_AHEAD : 0);
        qc_prefetch_terms(own);
        if (!add_rows(weights, own, upcoming, end - start, sums)) return false;
    }
    return true;
}

/* Selects the best `k` of as many rows as a vector has lanes. */
typedef void qc_select_in_lanes(const float *cells, size_t columns, int32_t *ids, float *best, size_t k);

/* The loop of `select_few`, likewise. With a constant k, the best so far stay in registers. */
QC_ALWAYS_INLINE size_t qc_select_each(qc_matrix scores, size_t k, int32_t *ids, float *best,
                                       size_t lanes, qc_select_in_lanes *select_in_lanes) {
    size_t row = 0;
    for (; row + lanes <= scores.rows; row += lanes, ids += lanes * k, best += lanes * k) {
        const float *cells = scores.cells + row * scores.columns;
        switch (k) {
        case 1: select_in_lanes(cells, scores.columns, ids, best, 1); break;
        case 3: select_in_lanes(cells, scores.columns, ids, best, 3); break;
        case 5: select_in_lanes(cells, scores.columns, ids, best, 5); break;
        default: select_in_lanes(cells, scores.columns, ids, best, k);
        }
    }
    return row;
}

static inline uint8_t qc_lower(uint8_t byte) {
    return (uint8_t)(byte - 'A') < 26 ? byte | 0x20 : byte;
}

static inline bool qc_equal_ignoring_case(const uint8_t *a, const uint8_t *b, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (qc_lower(a[i]) != qc_lower(b[i])) return false;
    return true;
}

#endif
