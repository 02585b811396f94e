/* The inner loops, which exist once for each instruction set. */
#ifndef QC_NUMERIC_PATH_H
#define QC_NUMERIC_PATH_H

#include <stdbool.h>

#include "common/cpu.h"
#include "numeric/numeric.h"

/* Up to so many of the best are selected from several rows at once, which needs no branch. */
#define QC_FEW 16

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
    /* False if a term is not a row of `weights`. The rows of as many `upcoming` terms may be
     * prefetched meanwhile. */
    bool (*add_rows)(const qc_matrix *weights, const int32_t *terms, const int32_t *upcoming,
                     size_t count, float *sums);
    /* As qc_top_k_rows for 0 < k <= QC_FEW, but may leave the last rows. Returns how many it did.
     * May be NULL. */
    size_t (*select_few)(qc_matrix scores, size_t k, int32_t *ids, float *best);
    /* The highest of the scores and 0, or NaN if one is negative or not finite. */
    float (*highest)(const float *scores, size_t count);
    void (*sum_shares)(const float *scores, size_t count, double highest, qc_share_sums *sums);
    /* As qc_scan, for 0 < needle_length <= length. */
    ptrdiff_t (*scan)(const uint8_t *text, size_t length, const uint8_t *needle,
                      size_t needle_length);
} qc_path;

extern const qc_path qc_scalar_path, qc_avx2_path, qc_neon_path;

static inline uint8_t qc_lower(uint8_t byte) {
    return (uint8_t)(byte - 'A') < 26 ? byte | 0x20 : byte;
}

static inline bool qc_equal_ignoring_case(const uint8_t *a, const uint8_t *b, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (qc_lower(a[i]) != qc_lower(b[i])) return false;
    return true;
}

#endif
