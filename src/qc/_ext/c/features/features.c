#include "features/features.h"

#include <stdlib.h>

enum { FEW_KEYS = 64 };

/* A CRC is linear, so a byte's entry is the XOR of those of its bits. */
#define CRC(b)                                                                                  \
    (((b) & 1 ? 0x77073096u : 0) ^ ((b) & 2 ? 0xEE0E612Cu : 0) ^ ((b) & 4 ? 0x076DC419u : 0) ^  \
     ((b) & 8 ? 0x0EDB8832u : 0) ^ ((b) & 16 ? 0x1DB71064u : 0) ^ ((b) & 32 ? 0x3B6E20C8u : 0) ^ \
     ((b) & 64 ? 0x76DC4190u : 0) ^ ((b) & 128 ? 0xEDB88320u : 0))
#define CRC4(b) CRC(b), CRC((b) + 1), CRC((b) + 2), CRC((b) + 3)
#define CRC16(b) CRC4(b), CRC4((b) + 4), CRC4((b) + 8), CRC4((b) + 12)
#define CRC64(b) CRC16(b), CRC16((b) + 16), CRC16((b) + 32), CRC16((b) + 48)
static const uint32_t CRC_OF_BYTE[256] = {CRC64(0), CRC64(64), CRC64(128), CRC64(192)};

uint32_t qc_crc32(uint32_t crc, const uint8_t *bytes, size_t length) {
    crc = ~crc;
    for (size_t i = 0; i < length; i++) crc = CRC_OF_BYTE[(crc ^ bytes[i]) & 0xFF] ^ crc >> 8;
    return ~crc;
}

static int compare(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

size_t qc_distinct_keys(uint32_t *keys, size_t count) {
    if (count > FEW_KEYS) qsort(keys, count, sizeof *keys, compare);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t key = keys[i];
        size_t at = kept;
        while (at && keys[at - 1] > key) at--;
        if (at && keys[at - 1] == key) continue;
        for (size_t moved = kept++; moved > at; moved--) keys[moved] = keys[moved - 1];
        keys[at] = key;
    }
    return kept;
}

/* The binary searches go in step and without branches, so that their cache misses overlap. */
static void add_few(qc_features model, const uint32_t *keys, size_t count, float *restrict sums) {
    size_t found[FEW_KEYS] = {0};
    for (size_t left = model.rows; left > 1; left -= left / 2)
        for (size_t i = 0; i < count; i++)
            found[i] += (model.known[found[i] + left / 2] <= keys[i]) * (left / 2);
    for (size_t i = 0; i < count; i++) __builtin_prefetch(model.weights + found[i] * model.columns);
    for (size_t i = 0; i < count; i++) {
        if (model.known[found[i]] != keys[i]) continue;
        const float *row = model.weights + found[i] * model.columns;
        for (size_t column = 0; column < model.columns; column++) sums[column] += row[column];
    }
}

void qc_add_known_rows(qc_features model, const uint32_t *keys, size_t count, float *sums) {
    for (size_t at = 0; model.rows && at < count; at += FEW_KEYS)
        add_few(model, keys + at, count - at < FEW_KEYS ? count - at : FEW_KEYS, sums);
}
