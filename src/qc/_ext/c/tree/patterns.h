/* Patterns in the syntax of .gitignore. Matching never takes exponential time. */
#ifndef QC_PATTERNS_H
#define QC_PATTERNS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *start, *end;
    int32_t line;
    int16_t first_byte, last_byte; /* what a match must begin and end with, or -1 */
    bool negated, folders_only, anchored;
} qc_pattern;

typedef struct {
    qc_pattern *items;
    size_t count;
} qc_patterns;

/* The patterns point into `text`, which must outlive them. False if memory ran out. */
bool qc_patterns_parse(qc_patterns *patterns, const uint8_t *text, size_t length);

/* The last pattern that matches, or NULL. A folder's `path` ends in a slash. */
const qc_pattern *qc_patterns_match(const qc_patterns *patterns, const uint8_t *path, size_t length);

void qc_patterns_free(qc_patterns *patterns);

#endif
