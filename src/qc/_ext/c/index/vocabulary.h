/* The terms met while a segment is built, and a cache of each word's terms: most words recur, so
 * most cost one hash and one look-up. */
#ifndef QC_VOCABULARY_H
#define QC_VOCABULARY_H

#include <stdint.h>
#include <string.h>

#include "index/buffer.h"
#include "index/word_map.h"

/* So many items may be read from the start of any word's terms, whatever their count. */
#define QC_TERMS_READABLE 4

typedef struct {
    uint32_t terms; /* the term itself when there is one, else a position in `lists` */
    uint32_t count;
    uint64_t key; /* 0 in a free slot; it comes last, to be what is read past a single term */
} qc_word;

/* Open addressing, by the key's low bits. */
typedef struct {
    qc_word *slots;
    size_t count, mask;
} qc_word_table;

/* A term of a new word, waiting to be looked up with others. */
typedef struct {
    uint64_t key;
    size_t text, length;
    size_t listed;    /* where in `lists` its number goes, */
    qc_word *only_of; /* unless it is the only term of this word */
} qc_pending_term;

/* Start it zeroed. */
typedef struct {
    qc_word_table words, terms;
    QC_ARRAY(uint32_t) lists;
    QC_ARRAY(uint32_t) ends; /* of each term's text */
    QC_ARRAY(uint8_t) text;
    QC_ARRAY(qc_pending_term) pending;
    QC_ARRAY(uint8_t) pending_text;
    bool short_of_memory;
} qc_vocabulary;

/* Eight bytes from `offset` on, which is 0 or 8, of a text of up to 16. Zeros stand past its end. */
static inline uint64_t qc_eight_of(const uint8_t *text, size_t length, size_t offset)
{
    static const uint8_t masks[32] = {[0 ... 15] = 255};
    uint64_t chunk, mask;
    memcpy(&chunk, text + offset, 8);
    memcpy(&mask, masks + 16 - length + offset, 8);
    return chunk & mask;
}

/* The product's best bits are its highest, and the swap brings them down. */
static inline uint64_t qc_stir(uint64_t value) { return __builtin_bswap64(value * 0x9E3779B97F4A7C15u); }

/* Hashes a word: never 0, and for up to 8 bytes never the same for two words. Words of up to
 * 16 bytes take no branch. Reads up to 16 bytes past the word. */
static inline uint64_t qc_word_key(const uint8_t *word, size_t length)
{
    uint64_t key = 0;
    for (; __builtin_expect(length > 16, 0); word += 8, length -= 8)
        key = qc_stir(qc_stir(key ^ qc_eight_of(word, 8, 0)));
    key = qc_stir(qc_stir(key ^ qc_eight_of(word, length, 0)));
    key = qc_stir(key ^ qc_eight_of(word, length, 8));
    return key + !key;
}

/* Looks up a batch's words, adding new ones. They are valid until the next call. False if memory is short. */
bool qc_vocabulary_find(qc_vocabulary *vocabulary, const qc_words *batch, size_t count,
                        const qc_word **found);

static inline const uint32_t *qc_terms_of(const qc_vocabulary *vocabulary, const qc_word *word)
{
    /* In arithmetic, since a branch here could not be predicted. */
    const uintptr_t own = (uintptr_t)&word->terms;
    const uintptr_t listed = (uintptr_t)vocabulary->lists.items + word->terms * sizeof(uint32_t);
    return (const uint32_t *)(own ^ ((own ^ listed) & -(uintptr_t)(word->count != 1)));
}

static inline const uint8_t *qc_term_text(const qc_vocabulary *vocabulary, uint32_t term,
                                          size_t *length)
{
    uint32_t start = term ? vocabulary->ends.items[term - 1] : 0;
    *length = vocabulary->ends.items[term] - start;
    return vocabulary->text.items + start;
}

/* The terms' numbers in the order of their bytes, for the caller to free. NULL if memory is short.
 * No word can be looked up afterwards. */
uint32_t *qc_vocabulary_sort(qc_vocabulary *vocabulary);

void qc_vocabulary_free(qc_vocabulary *vocabulary);

#endif
