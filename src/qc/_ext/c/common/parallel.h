/* Independent parts of one job, on as many threads as help. */
#ifndef QC_PARALLEL_H
#define QC_PARALLEL_H

#include <stddef.h>

/* Calls `work` once for each part below `parts`, and returns when all are done. The caller works
 * too, so a thread that cannot start only leaves its share to the others. */
void qc_in_parallel(void (*work)(void *job, size_t part), void *job, size_t parts);

#endif
