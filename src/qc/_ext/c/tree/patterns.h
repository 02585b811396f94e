/* Patterns in the syntax of .gitignore. Matching never takes exponential time. */
#ifndef QC_PATTERNS_H
#define QC_PATTERNS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define QC_PATTERN_CHAINS 32

typedef struct {
    const uint8_t *start, *end;
    int32_t line;
    int16_t first_byte, last_byte; /* what a match must begin and end with, or -1 */
    uint32_t earlier;              /* the next pattern in its chain */
    bool negated, folders_only, anchored;
} qc_pattern;

/* Patterns are chained by their last byte, latest first, so that a path meets few of them. The last
 * chain has those that may end in any byte. They are numbered from 1 there, and 0 ends a chain. */
typedef struct {
    qc_pattern *items;
    size_t count;
    uint32_t chains[QC_PATTERN_CHAINS + 1];
} qc_patterns;

/* The patterns point into `text`, which must outlive them. False if memory ran out. */
bool qc_patterns_parse(qc_patterns *patterns, const uint8_t *text, size_t length);

/* The last pattern that matches, or NULL. A folder's `path` ends in a slash. */
const qc_pattern *qc_patterns_match(const qc_patterns *patterns, const uint8_t *path, size_t length);

void qc_patterns_free(qc_patterns *patterns);

#endif
