/* The terms met while a segment is built, and a memory of each word's terms: most words recur, so
 * most cost one hash and one look-up. */
#ifndef QC_VOCABULARY_H
#define QC_VOCABULARY_H

#include <stdint.h>
#include <string.h>

#include "index/buffer.h"

typedef struct {
    uint64_t key;
    uint32_t terms; /* the term itself when there is one, else a position in `lists` */
    uint32_t count;
} qc_word;

typedef struct {
    uint32_t hash, term; /* the term's number + 1; 0 for a free slot */
} qc_term_slot;

/* Start it zeroed. */
typedef struct {
    qc_word *words;
    size_t word_count, word_mask;
    qc_term_slot *slots;
    size_t slot_mask;
    QC_ARRAY(uint32_t) lists;
    QC_ARRAY(uint32_t) ends; /* of each term's text */
    QC_ARRAY(uint8_t) text;
    bool short_of_memory;
} qc_vocabulary;

static inline uint64_t qc_mix(uint64_t value)
{
    value *= 0x9E3779B97F4A7C15u;
    return value ^ value >> 32;
}

/* Never 0, and for up to 8 bytes never the same for two words. Reads 8 bytes past the word. */
static inline uint64_t qc_word_key(const uint8_t *word, size_t length)
{
    uint64_t key = 0, chunk;
    for (; length > 8; word += 8, length -= 8) {
        memcpy(&chunk, word, 8);
        key = qc_mix(qc_mix(key ^ chunk));
    }
    memcpy(&chunk, word, 8);
    key = qc_mix(key ^ (chunk & ~(uint64_t)0 >> (64 - 8 * length)));
    return key ? key : 1;
}

/* NULL when memory is short. The result is good until the next call. */
const qc_word *qc_vocabulary_learn(qc_vocabulary *vocabulary, uint64_t key, const uint8_t *word,
                                   size_t length);

static inline const qc_word *qc_vocabulary_find(qc_vocabulary *vocabulary, uint64_t key,
                                                const uint8_t *word, size_t length)
{
    if (vocabulary->words)
        for (size_t at = key; vocabulary->words[at &= vocabulary->word_mask].key; at++)
            if (vocabulary->words[at].key == key)
                return &vocabulary->words[at];
    return qc_vocabulary_learn(vocabulary, key, word, length);
}

static inline const uint32_t *qc_terms_of(const qc_vocabulary *vocabulary, const qc_word *word)
{
    return word->count > 1 ? vocabulary->lists.items + word->terms : &word->terms;
}

static inline const uint8_t *qc_term_text(const qc_vocabulary *vocabulary, uint32_t term,
                                          size_t *length)
{
    uint32_t start = term ? vocabulary->ends.items[term - 1] : 0;
    *length = vocabulary->ends.items[term] - start;
    return vocabulary->text.items + start;
}

/* The terms' numbers in the order of their bytes, for the caller to free. NULL if memory is short. */
uint32_t *qc_vocabulary_sort(const qc_vocabulary *vocabulary);

void qc_vocabulary_free(qc_vocabulary *vocabulary);

#endif
