/* Runs the independent parts of one job on several threads. */
#ifndef QC_PARALLEL_H
#define QC_PARALLEL_H

#include <pthread.h>
#include <stddef.h>

/* Starts up to `wanted` threads on `run(shared)`, and returns how many did start. The work must
 * not depend on any of them starting. They block all signals, so the caller receives those. */
size_t qc_start_threads(pthread_t *threads, size_t wanted, void *(*run)(void *), void *shared);

static inline size_t qc_fewer(size_t one, size_t other) { return one < other ? one : other; }

/* Calls `work` once for each part below `parts`, and returns when all are done. The caller works too. */
void qc_in_parallel(void (*work)(void *job, size_t part), void *job, size_t parts);

#endif
