/* Finds the words of a text: runs of ASCII letters, digits, "_" and bytes above 127. */
#ifndef QC_WORD_MAP_H
#define QC_WORD_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool qc_is_word_byte(uint8_t c)
{
    return (uint8_t)((c | 32) - 'a') < 26 || (uint8_t)(c - '0') < 10 || c == '_' || c > 127;
}

/* Writes each word's start and end to `edges`, and returns how many it wrote.
 * 64 zero bytes must follow the text, and `edges` must have room for `length + 1`. */
size_t qc_word_edges(const uint8_t *text, size_t length, uint32_t *edges);

#endif
