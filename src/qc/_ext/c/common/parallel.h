/* Independent parts of one job, on as many threads as help. */
#ifndef QC_PARALLEL_H
#define QC_PARALLEL_H

#include <pthread.h>
#include <stddef.h>

/* Starts up to `wanted` threads on `run(shared)`, and returns how many did start. One that cannot
 * start must only leave its share to the others. Signals stay with the caller. */
size_t qc_start_threads(pthread_t *threads, size_t wanted, void *(*run)(void *), void *shared);

static inline size_t qc_fewer(size_t one, size_t other) { return one < other ? one : other; }

/* Calls `work` once for each part below `parts`, and returns when all are done. The caller works too. */
void qc_in_parallel(void (*work)(void *job, size_t part), void *job, size_t parts);

#endif
