/* Builds a segment from working files, on several threads. Its bytes do not depend on how many. */
#ifndef QC_BUILD_H
#define QC_BUILD_H

#include "common/source.h"
#include "index/join.h"

#define QC_BUILD_MAX_THREADS 8

/* Start it zeroed, and fill in all but `join`. */
typedef struct {
    qc_reader reader;
    int threads;
    size_t count;
    const char **paths; /* ascending */
    const uint8_t *kinds, *syntaxes;
    const uint8_t *included;   /* whether each file is wanted even if it is generated */
    uint8_t *statuses;         /* receives each file's qc_source_status */
    bool (*interrupted)(void); /* asked now and then, on the calling thread */
    qc_join join;
} qc_build;

/* Returns the segment's size, for `qc_join_write`. 0 means interrupted, short of memory, or
 * that a conversion failed. */
size_t qc_build_run(qc_build *build);

void qc_build_free(qc_build *build);

#endif
