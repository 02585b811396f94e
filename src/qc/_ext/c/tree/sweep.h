/* Finds the changed files of a stored listing, by a stat of each path, on several threads. */
#ifndef QC_SWEEP_H
#define QC_SWEEP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define QC_SWEEP_MAX_THREADS 8

/* Columns of a snapshot, not trusted. Entry i's path lies from starts[i] to starts[i + 1], and ends
 * in a NUL. They must outlive the sweep. */
typedef struct {
    const char *paths;
    size_t paths_length;
    const uint32_t *starts;
    const uint64_t *stamps;
    size_t count;
} qc_sweep_input;

enum { QC_SWEEP_SAME, QC_SWEEP_CHANGED, QC_SWEEP_DAMAGED, QC_SWEEP_LINKED };

typedef struct qc_sweep qc_sweep;

/* Starts up to `threads` background threads. NULL, with errno, if `root` cannot be opened. */
qc_sweep *qc_sweep_start(const char *root, qc_sweep_input input, int threads);

/* Does a share of the work on this thread. False once none is left to take. */
bool qc_sweep_help(qc_sweep *sweep);

/* Waits for the threads. If qc_sweep_help has returned false, gives one verdict per entry. */
const uint8_t *qc_sweep_join(qc_sweep *sweep);

void qc_sweep_free(qc_sweep *sweep);

#endif
