#include "network/network.h"

#include <string.h>

/* Every unit adds its inputs in feature order, so the compiler may vectorise across units
 * without changing a bit of the result. */
static float score_row(const float *restrict weights, size_t features, size_t units,
                       const float *restrict row) {
    float sums[QC_NETWORK_MAX_UNITS];
    const float *output = weights + (features + 1) * units;

    memcpy(sums, weights + features * units, units * sizeof(float));
    for (size_t feature = 0; feature < features; feature++) {
        const float value = row[feature];
        const float *incoming = weights + feature * units;
        if (value == 0)
            continue;
        for (size_t unit = 0; unit < units; unit++)
            sums[unit] += value * incoming[unit];
    }

    const float linear = sums[0] * output[0];
    for (size_t unit = 1; unit < units; unit++)
        sums[unit] = (sums[unit] > 0 ? sums[unit] : 0) * output[unit];
    float score = linear;
    for (size_t unit = 1; unit < units; unit++)
        score += sums[unit];
    return score;
}

void qc_network_score(const float *weights, size_t features, size_t units, const float *rows,
                      size_t count, float *scores) {
    for (size_t i = 0; i < count; i++)
        scores[i] = score_row(weights, features, units, rows + i * features);
}
