/* The inner loops for processors with neither AVX2 nor NEON. */
#include <float.h>
#include <math.h>

#include "numeric/path.h"

QC_ALWAYS_INLINE bool add_rows(qc_matrix weights, const int32_t *terms, const int32_t *upcoming,
                               size_t count, float *sums) {
    (void)upcoming;
    for (size_t column = 0; column < weights.columns; column++) sums[column] = 0;
    for (size_t i = 0; i < count; i++) {
        size_t term = (size_t)terms[i];
        if (term >= weights.rows) return false;
        const float *row = weights.cells + term * weights.columns;
        for (size_t column = 0; column < weights.columns; column++) sums[column] += row[column];
    }
    return true;
}

static bool score(qc_matrix weights, const int32_t *terms, qc_batch intents, float *sums) {
    return qc_score_each(weights, terms, intents, sums, add_rows);
}

static bool all_finite(const float *cells, size_t count, float *copy) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(cells[i])) return false;
        if (copy) copy[i] = cells[i];
    }
    return true;
}

static float highest(const float *scores, size_t count) {
    float top = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(scores[i] >= 0 && scores[i] <= FLT_MAX)) return NAN;
        if (scores[i] > top) top = scores[i];
    }
    return top;
}

static double series_log(double x) {
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < QC_SQRT_HALF) {
        mantissa *= 2;
        exponent--;
    }
    double z = (mantissa - 1) / (mantissa + 1), zz = z * z;
    return exponent * QC_LN_2 + QC_LOG_SERIES(z, zz);
}

static void sum_shares(const float *scores, size_t count, double top, qc_share_sums *sums) {
    *sums = (qc_share_sums){{0}, {0}};
    for (size_t i = 0; i < count; i++) {
        double share = scores[i] / top;
        sums->mass[i % QC_SUM_LANES] += share;
        sums->weighted_log[i % QC_SUM_LANES] += share * series_log(share);
    }
}

static ptrdiff_t scan(const uint8_t *text, size_t length, const uint8_t *needle,
                      size_t needle_length) {
    for (size_t at = 0; at + needle_length <= length; at++)
        if (qc_equal_ignoring_case(text + at, needle, needle_length)) return (ptrdiff_t)at;
    return -1;
}

const qc_path qc_scalar_path = {{score, NULL, NULL}, all_finite, highest, sum_shares, scan};
