#ifndef QC_FEATURES_H
#define QC_FEATURES_H

#include <stddef.h>
#include <stdint.h>

/* Continues zlib's CRC-32, which starts at 0. */
uint32_t qc_crc32(uint32_t crc, const uint8_t *bytes, size_t length);

/* Sorts keys and drops repeats. Returns how many are left. */
size_t qc_distinct_keys(uint32_t *keys, size_t count);

/* `known` ascends, and `weights` has a row of `columns` floats for each of its `rows` keys. */
typedef struct {
    const uint32_t *known;
    const float *weights;
    size_t rows, columns;
} qc_features;

/* Adds to `sums`, in order, the row of each key that the model knows. */
void qc_add_known_rows(qc_features model, const uint32_t *keys, size_t count, float *sums);

#endif
