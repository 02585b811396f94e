/* Turns a word into terms. The twin, _ext/python/index/terms.py, gives the rules. */
#ifndef QC_TERMS_H
#define QC_TERMS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define QC_MAX_TERM_BYTES 64

typedef void (*qc_term_sink)(void *context, const uint8_t *term, size_t length);

/* Gives `sink` the word's terms in order. The word need not be valid UTF-8. */
void qc_word_terms(const uint8_t *word, size_t length, qc_term_sink sink, void *context);

/* Copies valid UTF-8, joining letters to their accents. Returns its length, which never grows. */
size_t qc_compose(const uint8_t *name, size_t length, uint8_t *composed);

/* Stems a lower-case term in place, and returns its length, which never grows. */
size_t qc_stem(uint8_t *term, size_t length);

/* Whether an ASCII word may lack its own term, as when a non-ASCII symbol touches it.
 * 32 zero bytes must follow the text. */
bool qc_hides_words(const uint8_t *text, size_t length);

#endif
