#ifndef QC_TEXT_H
#define QC_TEXT_H

#include <stddef.h>
#include <stdint.h>

/* As memmem, but quicker for the short words that are sought. `word` is not empty. */
const char *qc_find_word(const char *text, size_t length, const char *word, size_t word_length);

size_t qc_count_breaks(const char *text, size_t length);

/* Gives the offset after the `count`th break, or length + 1 if there are fewer. */
size_t qc_after_breaks(const char *text, size_t length, size_t count);

/* Writes the offset after each break. `starts` has room for one more than that. */
void qc_line_starts(const char *text, size_t length, uint32_t *starts);

#endif
