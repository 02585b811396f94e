/* Finds the words of a text: runs of ASCII letters, digits, "_" and bytes above 127. */
#ifndef QC_WORD_MAP_H
#define QC_WORD_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define QC_WORD_BATCH 256
#define QC_WORD_GROUP 4

static inline bool qc_is_word_byte(uint8_t c)
{
    return (uint8_t)((c | 32) - 'a') < 26 || (uint8_t)(c - '0') < 10 || c == '_' || c > 127;
}

typedef struct {
    uint32_t at;
    uint32_t line; /* only of a start */
} qc_edge;

/* Word n of a batch runs from edge 2n to edge 2n + 1. */
typedef struct {
    qc_edge edges[2 * QC_WORD_BATCH];
    const uint8_t *text;
    size_t length, at, edge_count;
    uint32_t line; /* after the last batch, one more than the text has newlines */
} qc_words;

/* 64 zero bytes must follow the text, which is below 4 GiB. */
static inline void qc_words_start(qc_words *words, const uint8_t *text, size_t length)
{
    words->text = text, words->length = length;
    words->at = words->edge_count = 0, words->line = 1;
}

/* Moves on to the next batch, and returns how many words it has: 0 at the end of the text. */
size_t qc_words_next(qc_words *words);

#endif
